#include "logic/formula.hpp"

#include <algorithm>
#include <array>
#include <queue>

namespace partialmodel::logic {

Formulas::Formulas() : nodes_(1) {}

VariableId Formulas::addVariable(Interval domain) {
    domains_.push_back(domain);
    return static_cast<VariableId>(domains_.size() - 1);
}

Formula Formulas::within(VariableId variable, Interval values) {
    const Interval domain = domains_[variable];
    values = {std::max(values.low, domain.low), std::min(values.high, domain.high)};
    if (values.low > values.high) {
        return never;
    }
    if (values == domain) {
        return always;
    }
    // An interval and its complement share one node.
    if (values.low == domain.low) {
        return !within(variable, {values.high + 1, domain.high});
    }
    const auto fresh = static_cast<std::uint32_t>(nodes_.size());
    const std::uint64_t hash = mix(mix(mix(1, variable), values.low), values.high);
    const std::uint32_t node = table_.findOrAdd(hash, fresh, [&](std::uint32_t other) {
        const Formula known = Formula::ofNode(other);
        return isAtom(known) && atom(known).variable == variable && atom(known).values == values;
    });
    if (node == fresh) {
        nodes_.push_back({static_cast<std::uint32_t>(atoms_.size()), atomMark});
        atoms_.push_back({variable, values});
    }
    return Formula::ofNode(node);
}

Formula Formulas::both(Formula a, Formula b) {
    if (a == always || b == always) {
        return a == always ? b : a;
    }
    return all(std::array{a, b});
}

Formula Formulas::choose(Formula condition, Formula then, Formula otherwise) {
    if (then == otherwise) {
        return then;
    }
    if (then == always || otherwise == always) {
        return then == always ? either(condition, otherwise) : implies(condition, then);
    }
    const Formula whenTrue = both(condition, then);
    return either(whenTrue, both(!condition, otherwise));
}

Formula Formulas::conjoin(std::span<const Formula> operands, bool negateEach) {
    scratch_.clear();
    for (const Formula given : operands) {
        const Formula operand = negateEach ? !given : given;
        if (operand == never) {
            return never;
        }
        if (operand != always) {
            scratch_.push_back(operand);
        }
    }
    std::ranges::sort(scratch_);
    scratch_.erase(std::unique(scratch_.begin(), scratch_.end()), scratch_.end());
    if (scratch_.size() <= 1) {
        return scratch_.empty() ? always : scratch_[0];
    }
    if (std::ranges::adjacent_find(scratch_, [](Formula a, Formula b) { return a == !b; }) != scratch_.end()) {
        return never;
    }
    std::uint64_t hash = 0;
    for (const Formula operand : scratch_) {
        hash = mix(hash, operand.code());
    }
    const auto fresh = static_cast<std::uint32_t>(nodes_.size());
    const std::uint32_t node = table_.findOrAdd(hash, fresh, [&](std::uint32_t other) {
        return std::ranges::equal(this->operands(Formula::ofNode(other)), scratch_);
    });
    if (node == fresh) {
        nodes_.push_back({static_cast<std::uint32_t>(operands_.size()), static_cast<std::uint32_t>(scratch_.size())});
        operands_.insert(operands_.end(), scratch_.begin(), scratch_.end());
    }
    return Formula::ofNode(node);
}

std::span<const Formula> Formulas::operands(Formula formula) const {
    const Node& node = nodes_[formula.node()];
    return isAtom(formula) ? std::span<const Formula>() : std::span(operands_).subspan(node.first, node.count);
}

std::vector<Formula> Formulas::cone(std::span<const Formula> roots) const {
    // Taking the largest node first brings its repeats together, so that no table of visited nodes is needed.
    std::priority_queue<std::uint32_t> pending;
    for (const Formula root : roots) {
        pending.push(root.node());
    }
    std::vector<Formula> nodes;
    while (!pending.empty()) {
        const Formula next = Formula::ofNode(pending.top());
        pending.pop();
        if (nodes.empty() || nodes.back() != next) {
            nodes.push_back(next);
            for (const Formula operand : operands(next)) {
                pending.push(operand.node());
            }
        }
    }
    std::ranges::reverse(nodes);
    return nodes;
}

std::vector<VariableId> Formulas::support(Formula formula) const {
    std::vector<VariableId> variables;
    for (const Formula node : cone(std::array{formula})) {
        if (isAtom(node)) {
            variables.push_back(atom(node).variable);
        }
    }
    std::ranges::sort(variables);
    variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
    return variables;
}

Evaluation::Evaluation(const Formulas& formulas, const Valuation& values) : truth_(formulas.size()) {
    for (std::uint32_t node = 0; node < truth_.size(); ++node) {
        const Formula formula = Formula::ofNode(node);
        const bool holds = formulas.isAtom(formula)
                               ? formulas.atom(formula).values.contains(values[formulas.atom(formula).variable])
                               : std::ranges::all_of(formulas.operands(formula), std::cref(*this));
        truth_[node] = holds ? 1 : 0;
    }
}

} // namespace partialmodel::logic
