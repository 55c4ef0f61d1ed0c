#include "fsp/constraint.hpp"

#include "fsp/operators.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::fsp {
namespace {

using model::Temporal;
using Op = Temporal::Op;

/// A node of the formula, and the truth value that it must have.
using Duty = std::pair<std::uint32_t, bool>;
/// What the rest of a run owes: all the duties of one alternative. None includes another.
using Debt = std::set<std::set<Duty>>;

/// Formula progression (Bacchus and Kabanza, 2000): what a duty leaves for the next step, given this one.
class Progression {
public:
    Progression(const Temporal& formula, const std::vector<bool>& fluents, ActionId action, Context& context)
        : formula_(formula), fluents_(fluents), action_(action), context_(context) {}

    Debt after(const Debt& debt) {
        Debt result;
        for (const std::set<Duty>& alternative : debt) {
            Debt all = constant(true);
            for (const Duty& duty : alternative) {
                all = join(true, all, after(duty));
            }
            result = join(false, result, all);
        }
        return result;
    }

private:
    static Debt constant(bool value) { return value ? Debt{std::set<Duty>()} : Debt(); }

    Debt join(bool both, const Debt& left, const Debt& right) const {
        Debt joined;
        const auto add = [&](const std::set<Duty>& next) {
            context_.budget.tick(10 * joined.size() + 10);
            if (std::ranges::none_of(joined, [&](const auto& known) { return std::ranges::includes(next, known); })) {
                std::erase_if(joined, [&](const auto& known) { return std::ranges::includes(known, next); });
                joined.insert(next);
            }
            if (joined.size() > maxAlternatives) {
                context_.evaluator.fail(
                    spanAt(formula_.nodes.back().where),
                    fmt::format("this constraint needs more than the limit of {} alternatives", maxAlternatives));
            }
        };
        if (!both) {
            joined = left;
            std::ranges::for_each(right, add);
            return joined;
        }
        for (const std::set<Duty>& a : left) {
            for (std::set<Duty> b : right) {
                b.insert(a.begin(), a.end());
                add(b);
            }
        }
        return joined;
    }

    const Debt& after(Duty duty) {
        const auto known = known_.find(duty);
        return known != known_.end() ? known->second : known_[duty] = unfold(duty);
    }

    Debt unfold(Duty duty) {
        const Temporal::Node& node = formula_.nodes[duty.first];
        const bool wanted = duty.second;
        const auto operand = [&](std::size_t at, bool truth) -> auto& { return after({node.operands[at], truth}); };
        const Debt again{{duty}};
        switch (node.op) {
        case Op::Rigid:
            return constant((node.condition == logic::always) == wanted);
        case Op::Fluent:
            return constant(fluents_[node.fluent] == wanted);
        case Op::Actions:
            return constant(std::ranges::binary_search(node.actions, action_) == wanted);
        case Op::Not:
            return operand(0, !wanted);
        case Op::Implies:
            return join(!wanted, operand(0, !wanted), operand(1, wanted));
        case Op::Iff:
            return join(false, join(true, operand(0, true), operand(1, wanted)),
                        join(true, operand(0, false), operand(1, !wanted)));
        case Op::Next:
            return {{{node.operands[0], wanted}}};
        case Op::Always:
        case Op::Eventually:
            return join(true, operand(0, wanted), again);
        case Op::Until:
        case Op::WeakUntil:
            return join(!wanted, operand(1, wanted), join(wanted, operand(0, wanted), again));
        case Op::And:
        case Op::Or:
            break;
        }
        const bool all = (node.op == Op::And) == wanted;
        Debt result = constant(all);
        for (const std::uint32_t next : node.operands) {
            result = join(all, result, after({next, wanted}));
        }
        return result;
    }

    const Temporal& formula_;
    const std::vector<bool>& fluents_;
    ActionId action_;
    Context& context_;
    std::map<Duty, Debt> known_;
};

/// Throws if the formula promises that something happens eventually, or depends on a decision.
void requireSafety(const Temporal& formula, const syntax::Evaluator& evaluator) {
    std::set<Duty> duties{{formula.nodes.size() - 1, true}};
    while (!duties.empty()) {
        const Duty duty = duties.extract(std::prev(duties.end())).value();
        const Temporal::Node& node = formula.nodes[duty.first];
        if (duty.second ? node.op == Op::Eventually || node.op == Op::Until
                        : node.op == Op::Always || node.op == Op::WeakUntil) {
            evaluator.fail(spanAt(node.where),
                           "a constraint must be a safety formula, but this promises that something "
                           "happens eventually");
        }
        const Formula fixed = node.op == Op::Fluent ? formula.fluents[node.fluent].initially : node.condition;
        if (fixed != logic::always && fixed != logic::never) {
            evaluator.fail(spanAt(node.where), "a constraint cannot depend on a decision; write it as a process with "
                                               "'when' guards");
        }
        for (const std::uint32_t& operand : node.operands) {
            const bool flips = node.op == Op::Not || (node.op == Op::Implies && &operand == node.operands.data());
            duties.emplace(operand, duty.second != flips);
            if (node.op == Op::Iff) {
                duties.emplace(operand, !duty.second);
            }
        }
    }
}

} // namespace

Process monitorOf(const ConstraintDefinition& constraint, const Scope& parameters, syntax::Assertions& assertions,
                  Context& context) {
    const syntax::AssertDefinition& definition = constraint.definition;
    const Span where = definition.name.span;
    if (!definition.indices.parts.empty()) {
        context.evaluator.fail(definition.indices.span, "a constraint has parameters, as in NAME(I=0), and no indices");
    }
    Process process{.name = definition.name.text, .where = where.begin};
    const syntax::ActionLookup mention = [&](const std::string& label) {
        return std::vector{process.alphabet.emplace_back(context.action(label, where))};
    };
    const Temporal formula = assertions.lower(definition.formula, parameters, mention);
    requireSafety(formula, context.evaluator);
    if (!definition.extension.parts.empty()) {
        actionsOf(definition.extension, parameters, mention, context.evaluator);
    }
    normalise(process, context.formulas);

    using State = std::pair<std::vector<bool>, Debt>;
    std::map<State, StateId> numbers;
    std::vector<const State*> states;
    const auto numberOf = [&](State state) {
        const auto [entry, fresh] = numbers.emplace(std::move(state), states.size());
        if (fresh) {
            context.grow(100 + process.alphabet.size(), where);
            states.push_back(&entry->first);
            process.states.push_back({.where = where.begin});
        }
        return entry->second;
    };
    std::vector<bool> initially;
    initially.reserve(formula.fluents.size());
    for (const model::Fluent& fluent : formula.fluents) {
        initially.push_back(fluent.initially == logic::always);
    }
    numberOf({initially, {{{formula.nodes.size() - 1, true}}}});
    for (StateId from = 0; from < states.size(); ++from) {
        for (const ActionId action : process.alphabet) {
            std::vector<bool> fluents = states[from]->first;
            for (std::size_t at = 0; at < fluents.size(); ++at) {
                fluents[at] = std::ranges::binary_search(formula.fluents[at].initiating, action) ||
                              (fluents[at] && !std::ranges::binary_search(formula.fluents[at].terminating, action));
            }
            if (Debt debt = Progression(formula, fluents, action, context).after(states[from]->second); !debt.empty()) {
                process.transitions.push_back({from, action, numberOf({fluents, std::move(debt)}), {}, where.begin});
            }
        }
    }
    reduce(process, lts::Operator::MinimalProcess, context);
    if (constraint.property) {
        makeProperty(process, context);
    }
    return process;
}

} // namespace partialmodel::fsp
