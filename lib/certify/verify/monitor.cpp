#include "certify/verify/monitor.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace partialmodel::proof {
namespace {

using Op = Monitor::Op;
using Source = model::Temporal::Op;
using Ids = std::vector<std::uint32_t>;

/// Pushes negations inwards. Equal nodes are one, and constants are folded.
class Rewriter {
public:
    explicit Rewriter(const model::Temporal& property) {
        for (const model::Temporal::Node& node : property.nodes) {
            forms_.push_back({rewrite(node, false), rewrite(node, true)});
        }
    }

    std::uint32_t negatedWhole() const { return forms_.back()[1]; }
    const std::vector<Monitor::Node>& nodes() const { return nodes_; }

private:
    std::uint32_t add(const Monitor::Node& node) {
        if (ids_.emplace(node, nodes_.size()).second) {
            nodes_.push_back(node);
        }
        return ids_.at(node);
    }

    std::uint32_t constant(bool value) { return add({.condition = Formula::constant(value)}); }

    std::uint32_t junction(bool isAnd, Ids parts) {
        std::erase(parts, constant(isAnd));
        if (std::ranges::count(parts, constant(!isAnd)) > 0) {
            return constant(!isAnd);
        }
        return parts.empty() ? constant(isAnd) : parts.size() == 1 ? parts[0] : add({isAnd ? Op::And : Op::Or, parts});
    }

    std::uint32_t span(bool isUntil, std::uint32_t left, std::uint32_t right) {
        return nodes_[right].op == Op::Rigid ? right : add({isUntil ? Op::Until : Op::Release, {left, right}});
    }

    std::uint32_t rewrite(const model::Temporal::Node& node, bool negated) {
        Ids same;
        Ids opposite;
        for (const std::uint32_t operand : node.operands) {
            same.push_back(forms_[operand].at(negated ? 1 : 0));
            opposite.push_back(forms_[operand].at(negated ? 0 : 1));
        }
        switch (node.op) {
        case Source::Rigid:
            return add({.condition = negated ? !node.condition : node.condition});
        case Source::Fluent:
            return add({.op = Op::Fluent, .fluent = node.fluent, .negated = negated});
        case Source::Actions:
            return node.actions.empty() ? constant(negated)
                                        : add({.op = Op::Actions, .actions = node.actions, .negated = negated});
        case Source::Not:
            return opposite[0];
        case Source::And:
        case Source::Or:
            return junction((node.op == Source::And) != negated, same);
        case Source::Implies:
            return junction(negated, {opposite[0], same[1]});
        case Source::Iff:
            return junction(!negated,
                            {junction(negated, {opposite[0], same[1]}), junction(negated, {same[0], opposite[1]})});
        case Source::Next:
            return add({Op::Next, same});
        case Source::Always:
            return span(negated, constant(negated), same[0]);
        case Source::Eventually:
            return span(!negated, constant(!negated), same[0]);
        case Source::Until:
            return span(!negated, same[0], same[1]);
        case Source::WeakUntil:
            return span(negated, same[1], junction(negated, same));
        }
        throw std::logic_error("a temporal operator has no negation normal form");
    }

    std::vector<Monitor::Node> nodes_;
    std::map<Monitor::Node, std::uint32_t> ids_;
    /// For each node of the property, itself and its negation.
    std::vector<std::array<std::uint32_t, 2>> forms_;
};

} // namespace

Monitor::Monitor(const model::Temporal& property) {
    const Rewriter rewriter(property);
    std::map<std::uint32_t, std::uint32_t> kept{{rewriter.negatedWhole(), 0}};
    for (auto entry = kept.rbegin(); entry != kept.rend(); ++entry) {
        for (const std::uint32_t operand : rewriter.nodes()[entry->first].operands) {
            kept.emplace(operand, 0);
        }
    }
    root = static_cast<std::uint32_t>(kept.size() - 1);
    std::set<std::uint32_t> owed{root};
    std::map<std::uint32_t, std::uint32_t> keptFluents;
    for (auto& [old, id] : kept) {
        id = static_cast<std::uint32_t>(nodes.size());
        Node& node = nodes.emplace_back(rewriter.nodes()[old]);
        std::ranges::transform(node.operands, node.operands.begin(), [&](std::uint32_t part) { return kept.at(part); });
        if (node.op == Op::Fluent) {
            if (keptFluents.emplace(node.fluent, fluents.size()).second) {
                fluents.push_back(property.fluents[node.fluent]);
            }
            node.fluent = keptFluents.at(node.fluent);
        } else if (node.op >= Op::Next) {
            owed.insert(node.op == Op::Next ? node.operands[0] : id);
        }
    }
    owable.assign(owed.begin(), owed.end());
}

bool Monitor::isSafety() const {
    return std::ranges::count(nodes, Op::Release, &Node::op) == 0;
}

Monitor::Values Monitor::initialFluents() const {
    Values values;
    std::ranges::transform(fluents, std::back_inserter(values), &model::Fluent::initially);
    return values;
}

Monitor::Values Monitor::fluentsAfter(logic::Formulas& formulas, const Happens& happens, const Values& before) const {
    Values after;
    for (const model::Fluent& fluent : fluents) {
        const Formula stays = formulas.both(before[after.size()], !happens(fluent.terminating));
        after.push_back(formulas.either(happens(fluent.initiating), stays));
    }
    return after;
}

Monitor::Values Monitor::truth(logic::Formulas& formulas, const Happens& happens, const Values& fluentValues,
                               const Values* later) const {
    Values values;
    Values parts;
    for (const Node& node : nodes) {
        parts.clear();
        std::ranges::transform(node.operands, std::back_inserter(parts), [&](std::uint32_t id) { return values[id]; });
        Formula value = node.condition;
        if (node.op == Op::Fluent || node.op == Op::Actions) {
            value = node.op == Op::Fluent ? fluentValues[node.fluent] : happens(node.actions);
        } else if (node.op == Op::And || node.op == Op::Or) {
            value = node.op == Op::And ? formulas.all(parts) : formulas.any(parts);
        } else if (node.op != Op::Rigid && later == nullptr) {
            value = parts.back();
        } else if (node.op == Op::Next) {
            value = (*later)[node.operands[0]];
        } else if (node.op == Op::Until) {
            value = formulas.either(parts[1], formulas.both(parts[0], (*later)[values.size()]));
        } else if (node.op == Op::Release) {
            value = formulas.both(parts[1], formulas.either(parts[0], (*later)[values.size()]));
        }
        values.push_back(node.negated ? !value : value);
    }
    return values;
}

Monitor::Values Monitor::truthWhenIdle(logic::Formulas& formulas, const Values& fluentValues) const {
    return truth(
        formulas, [](const std::vector<model::ActionId>&) { return logic::never; }, fluentValues, nullptr);
}

} // namespace partialmodel::proof
