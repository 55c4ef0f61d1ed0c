#include "export/promela_variables.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace partialmodel::exporting::promela {
namespace {

/// A longer condition is evaluated once and stored.
constexpr std::size_t longestCondition = 200;
/// More intervals than this are searched by halving.
constexpr std::size_t mostListedIntervals = 8;

} // namespace

Text Variable::isIn(std::span<const logic::Interval> values) const {
    if (values.size() > mostListedIntervals) {
        const std::size_t half = values.size() / 2;
        return conditional(fmt::format("{} < {}", name, values[half].low), isIn(values.first(half)),
                           isIn(values.subspan(half)));
    }
    Texts tests;
    for (const auto [low, high] : values) {
        if (low == high && highest > 0) {
            tests.push_back(fmt::format("({} == {})", name, low));
        } else {
            tests.push_back(all({low == 0 ? "true" : fmt::format("({} >= {})", name, low),
                                 high == highest ? "true" : fmt::format("({} <= {})", name, high)}));
        }
    }
    return any(tests);
}

Text Variable::is(int value) const {
    const logic::Interval only{value, value};
    return isIn({&only, 1});
}

Text Variable::becomes(const Text& value) const {
    return value == name ? "" : fmt::format("{} = {}", name, value);
}

Variable Declarations::add(char prefix, const std::string& name, int highest) {
    if (highest == 0) {
        return {"0"};
    }
    Variable variable{fmt::format("{}{}_{}", prefix, count_++, restricted(name, "")), highest};
    text_ += fmt::format("unsigned {} : {};\n", variable.name, std::bit_width(static_cast<unsigned>(highest)));
    return variable;
}

Conditions::Conditions(const logic::Formulas& formulas, const std::vector<Variable>& decisions,
                       Declarations& declarations)
    : formulas_(formulas), decisions_(decisions), declarations_(declarations), mentioned_(decisions.size()) {}

Text Conditions::of(logic::Formula formula) {
    for (std::vector<std::uint32_t> open{formula.node()}; !open.empty();) {
        const logic::Formula node = logic::Formula::ofNode(open.back());
        const std::size_t height = open.size();
        if (!texts_.contains(node.node())) {
            for (const logic::Formula operand : formulas_.operands(node)) {
                if (!texts_.contains(operand.node())) {
                    open.push_back(operand.node());
                }
            }
            if (open.size() > height) {
                continue;
            }
            texts_.emplace(node.node(), describe(node));
        }
        open.pop_back();
    }
    return known(formula);
}

Texts Conditions::takeAssignments() {
    return std::exchange(assignments_, {});
}

Text Conditions::known(logic::Formula formula) const {
    const Text& text = texts_.at(formula.node());
    return formula.negated() ? negation(text) : text;
}

Text Conditions::describe(logic::Formula node) {
    if (formulas_.isAtom(node)) {
        const auto [decision, values] = formulas_.atom(node);
        const int lowest = formulas_.domains()[decision].low;
        const logic::Interval stored{values.low - lowest, values.high - lowest};
        mentioned_[decision] = true;
        return decisions_[decision].isIn({&stored, 1});
    }
    Texts operands;
    for (const logic::Formula operand : formulas_.operands(node)) {
        operands.push_back(known(operand));
    }
    Text text = all(operands);
    if (text.size() <= longestCondition) {
        return text;
    }
    const Variable stored = declarations_.add('c', "condition");
    assignments_.push_back(stored.becomes(text));
    return stored.name;
}

} // namespace partialmodel::exporting::promela
