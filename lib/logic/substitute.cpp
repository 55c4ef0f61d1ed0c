#include "logic/substitute.hpp"

#include <array>
#include <unordered_map>

namespace partialmodel::logic {

Formula substitute(const Formulas& from, Formula formula, Formulas& to, const std::function<Formula(Atom)>& replace,
                   const Budget& budget) {
    std::unordered_map<std::uint32_t, Formula> images;
    const auto imageOf = [&](Formula part) { return part.negated() ? !images[part.node()] : images[part.node()]; };
    std::vector<Formula> parts;
    for (const Formula node : from.cone(std::array{formula})) {
        parts.clear();
        for (const Formula operand : from.operands(node)) {
            parts.push_back(imageOf(operand));
        }
        budget.tick(8 + parts.size());
        images[node.node()] = from.isAtom(node) ? replace(from.atom(node)) : to.all(parts);
    }
    return imageOf(formula);
}

Formulas withVariablesOf(const Formulas& formulas) {
    Formulas fresh;
    for (const Interval& domain : formulas.domains()) {
        fresh.addVariable(domain);
    }
    return fresh;
}

} // namespace partialmodel::logic
