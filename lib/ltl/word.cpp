#include "ltl/word.hpp"

namespace partialmodel::ltl {

using logic::allDesigns;
using logic::DesignSet;
using logic::noDesigns;

DesignSet violatingDesigns(const Violation& violation, const std::vector<Letter>& word,
                           std::optional<std::size_t> loopStart, logic::DesignSpace& space) {
    // truth[node][position], with one more position that stands for what follows the last.
    std::vector<std::vector<DesignSet>> truth;
    for (const Node& node : violation.nodes) {
        const std::size_t id = truth.size();
        std::vector<DesignSet> own(word.size() + 1, noDesigns);
        const auto at = [&](std::size_t position) {
            const auto operand = [&](std::size_t index) { return truth[node.operands[index]][position]; };
            switch (node.op) {
            case Op::Rigid:
                return space.of(node.condition);
            case Op::Next:
                return truth[node.operands[0]][position + 1];
            case Op::Until:
                return space.either(operand(1), space.both(operand(0), own[position + 1]));
            case Op::Release:
                return space.both(operand(1), space.either(operand(0), own[position + 1]));
            case Op::And:
            case Op::Or: {
                DesignSet value = operand(0);
                for (std::size_t index = 1; index < node.operands.size(); ++index) {
                    value =
                        node.op == Op::And ? space.both(value, operand(index)) : space.either(value, operand(index));
                }
                return value;
            }
            default:
                return word[position][id] ? allDesigns : noDesigns;
            }
        };
        // The first pass round the loop starts from the fixpoint's extreme, and settles the loop's first position.
        own.back() = loopStart && node.op == Op::Release ? allDesigns : noDesigns;
        for (int pass = 0; pass < (loopStart ? 2 : 1); ++pass) {
            for (std::size_t position = word.size(); position-- > 0;) {
                space.budget().tick();
                own[position] = at(position);
            }
            own.back() = loopStart ? own[*loopStart] : noDesigns;
        }
        truth.push_back(std::move(own));
    }
    return truth[violation.root][0];
}

} // namespace partialmodel::ltl
