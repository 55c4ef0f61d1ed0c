#include "constraints/random_constraints.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <random>

namespace partialmodel::testing {

model::PartialModel randomConstraints(std::uint64_t seed) {
    using logic::Formula;
    std::mt19937_64 random(seed);
    const auto below = [&](std::size_t bound) { return static_cast<int>(random() % bound); };
    model::PartialModel model{.system = "S"};
    logic::Formulas& formulas = model.network.formulas;
    for (int id = 0, wide = 0, count = 2 + below(10); id < count; ++id) {
        const bool isWide = below(5) == 0 && ++wide <= 2;
        model.addDecision({"D" + std::to_string(id)},
                          isWide ? logic::Interval{-1, below(4) - 1} : logic::Interval{0, 1});
    }
    const std::function<Formula(int, std::size_t)> draw = [&](int depth, std::size_t decisions) {
        std::vector<Formula> operands(depth == 0 ? 0 : 1 + below(3));
        std::ranges::generate(operands, [&] { return draw(below(depth), decisions); });
        const auto id = static_cast<logic::VariableId>(below(decisions));
        const logic::Interval domain = formulas.domains()[id];
        const Formula formula =
            depth == 0 ? formulas.equals(id, domain.low + below(domain.size())) : formulas.all(operands);
        return below(2) == 0 ? formula : !formula;
    };
    const std::size_t decisions = model.decisions.size();
    for (int count = below(3 * decisions / 2 + 1); count > 0; --count) {
        const Formula first = draw(0, decisions);
        const Formula second = draw(below(3), decisions);
        const Formula third = draw(below(2), decisions);
        const std::array kinds{formulas.either(first, second), formulas.same(first, second),
                               formulas.any(std::array{first, second, third}),
                               formulas.any(std::array{first, !second, !third})};
        model.constraints.push_back({kinds.at(below(kinds.size())), "a random constraint", {}, true});
    }
    const Formula early = draw(3, 1 + decisions / 2);
    const Formula condition = formulas.same(early, draw(2, 1 + decisions / 2));
    model.properties.push_back({"P", model::Consistency{{{condition, "P is false"}}}});
    return model;
}

} // namespace partialmodel::testing
