#include "encode/encodings.hpp"

namespace partialmodel::encode {

Formula atMostOne(logic::Formulas& formulas, std::span<const Formula> operands) {
    // Each operand excludes the few before it. Every so often those are gathered into one disjunction.
    constexpr std::size_t mostExcluded = 4;
    std::vector<Formula> earlier;
    std::vector<Formula> exclusions;
    for (const Formula operand : operands) {
        if (operand == logic::never) {
            continue;
        }
        if (earlier.size() > mostExcluded) {
            earlier = {formulas.any(earlier)};
        }
        for (const Formula other : earlier) {
            exclusions.push_back(!formulas.both(operand, other));
        }
        earlier.push_back(operand);
    }
    return formulas.all(exclusions);
}

Formula interleavingSteps(logic::Formulas& formulas, const Task& /*task*/, std::span<const Formula> fires) {
    return atMostOne(formulas, fires);
}

} // namespace partialmodel::encode
