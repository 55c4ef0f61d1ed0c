// The meaning of a network as one plain relation: a variable for each process before and after a step, and one for the
// step's action.

#include "certify/verify/induction.hpp"

#include "certify/verify/long_run.hpp"
#include "certify/verify/sums.hpp"
#include "certify/verify/vocabulary.hpp"
#include "model/pending_fluents.hpp"

namespace partialmodel::proof {
namespace {

using namespace model;
using Parts = std::vector<Formula>;

class System {
public:
    System(const Subject& subject, const Property& property, const Invariant& invariant, bool isLiveness,
           const Budget& budget)
        : subject_(subject), network_(subject.network), property_(property), isLiveness_(isLiveness), budget_(budget),
          words_(subject, property), formulas_(words_.formulas), formula_(words_.read(invariant.nodes, budget)),
          stateVariables_(static_cast<logic::VariableId>(formulas_.variableCount() - words_.firstProcess)) {
        for (std::size_t id = words_.firstProcess; id < words_.firstProcess + stateVariables_; ++id) {
            words_.add("next " + words_.names[id], formulas_.domains()[id]);
        }
        // The last value is no action, so that the variable has a value even in a network without any.
        action_ = words_.add("action", {0, static_cast<int>(network_.actions.size())});
        findEnabled();
        for (const Invariant::Sum& sum : invariant.sums) {
            addSum(sum);
        }
    }

    std::vector<Obligation> obligations(const std::optional<logic::Valuation>& design, Fairness fairness,
                                        const std::optional<Ranking>& ranking) {
        Parts designs{subject_.constraints(formulas_)};
        for (logic::VariableId id = 0; design && id < design->size(); ++id) {
            designs.push_back(formulas_.equals(id, (*design)[id]));
        }
        const Formula scope = formulas_.all(designs);
        const Formula given = all({scope, formula_, formulas_.all(sumsHold_)});
        std::vector<Obligation> result{{"start", "the invariant is false at the start"},
                                       {"step", "a step leaves the invariant"},
                                       {"bad", "the invariant allows a violation"}};
        Parts formulas{all({scope, start(), any({!formula_, formulas_.any(weighted_)})}),
                       all({given, step(), any({!next(formula_), formulas_.any(sumsChange_)})}), all({given, bad()})};
        if (isLiveness_) {
            result.push_back({"live", "the invariant allows a run that violates the property in the long run"});
            formulas.push_back(all({given, violatesInTheLongRun({subject_, words_, action_, enabled_}, property_,
                                                                fairness, ranking, budget_)}));
        }
        for (std::size_t index = 0; index < result.size(); ++index) {
            encode(formulas_, formulas[index], words_.names, result[index], budget_);
        }
        return result;
    }

private:
    // Braces fix the order in which nodes are made, and so the text of the obligations, under any compiler.
    Formula all(const Parts& parts) { return formulas_.all(parts); }
    Formula any(const Parts& parts) { return formulas_.any(parts); }

    Formula at(ProcessId id, StateId state) { return formulas_.equals(words_.process(id), static_cast<int>(state)); }
    Formula goesTo(ProcessId id, StateId state) {
        return formulas_.equals(words_.process(id) + stateVariables_, static_cast<int>(state));
    }
    Formula takes(ActionId action) { return formulas_.equals(action_, static_cast<int>(action)); }
    Formula takesAny(const std::vector<ActionId>& actions) {
        Parts cases;
        for (const ActionId action : actions) {
            cases.push_back(takes(action));
        }
        return any(cases);
    }
    Formula next(Formula formula) {
        const auto later = [&](logic::Atom atom) {
            return formulas_.within(atom.variable + (atom.variable < words_.firstProcess ? 0 : stateVariables_),
                                    atom.values);
        };
        return substitute(formulas_, formula, formulas_, later, budget_);
    }

    void findEnabled() {
        std::vector<Parts> offers(network_.actions.size());
        std::vector<Parts> errors(network_.actions.size());
        for (ProcessId id = 0; id < network_.processes.size(); ++id) {
            std::map<ActionId, Parts> cases;
            for (const Transition& t : network_.processes[id].transitions) {
                budget_.tick(16);
                cases[t.action].push_back(all({at(id, t.from), t.guard}));
                if (t.to == errorState) {
                    errors[t.action].push_back(cases[t.action].back());
                }
            }
            for (const ActionId action : network_.processes[id].alphabet) {
                offers[action].push_back(any(cases[action]));
            }
        }
        Parts urgent;
        for (const ActionId action : subject_.urgent) {
            urgent.push_back(all(offers[action]));
        }
        const Formula preempted = any(urgent);
        for (ActionId action = 0; action < offers.size(); ++action) {
            enabled_.push_back(
                all({all(offers[action]), network_.actions[action].urgent ? logic::always : !preempted}));
            failing_.push_back(all({enabled_.back(), any(errors[action])}));
        }
    }

    /// A sum is 0 at the start if no start has a weight, and stays 0 if the changes in each step cancel.
    void addSum(const Invariant::Sum& sum) {
        std::vector<Summand> values;
        std::map<ActionId, std::vector<Summand>> changes;
        for (const auto& [name, listed] : sum) {
            const ProcessId id = subject_.processes.find(name);
            const Process& process = network_.processes[id];
            std::vector<std::int64_t> weights(process.states.size());
            for (const auto& [state, weight] : listed) {
                if (state < 0 || state >= std::ssize(weights)) {
                    throw Refusal("a sum names a state that " + name + " does not have");
                }
                weights[state] = weight;
                weighted_.push_back(at(id, state));
            }
            values.emplace_back();
            for (StateId state = 0; state < weights.size(); ++state) {
                values.back()[weights[state]].push_back(at(id, state));
            }
            std::map<ActionId, Summand> own;
            for (const Transition& t : process.transitions) {
                budget_.tick(4);
                if (t.to != errorState) {
                    own[t.action][weights[t.to] - weights[t.from]].push_back(all({at(id, t.from), goesTo(id, t.to)}));
                }
            }
            for (auto& [action, change] : own) {
                changes[action].push_back(std::move(change));
            }
        }
        // A sum that is too large to encode is not assumed, and a change that is counts against the invariant.
        sumsHold_.push_back(!differsFromZero(formulas_, values, budget_).value_or(logic::never));
        for (const auto& [action, parts] : changes) {
            sumsChange_.push_back(
                all({takes(action), differsFromZero(formulas_, parts, budget_).value_or(logic::always)}));
        }
    }

    Monitor::Values fluents() {
        Monitor::Values values;
        for (std::size_t id = 0; id < words_.monitor->fluents.size(); ++id) {
            values.push_back(formulas_.equals(words_.fluent(id), 1));
        }
        return values;
    }

    /// That whatever is owed is true.
    Formula pays(const Monitor::Values& truth) {
        Parts debts;
        for (const std::uint32_t node : words_.monitor->owable) {
            debts.push_back(formulas_.implies(words_.owed[node], truth[node]));
        }
        return all(debts);
    }

    Formula start() {
        Parts rules;
        for (ProcessId id = 0; id < network_.processes.size(); ++id) {
            Parts cases;
            for (const Start& first : network_.processes[id].starts) {
                cases.push_back(all({at(id, first.state), first.guard}));
            }
            rules.push_back(any(cases));
        }
        if (const std::optional<Monitor>& monitor = words_.monitor) {
            const Monitor::Values values = fluents();
            for (std::size_t id = 0; id < values.size(); ++id) {
                rules.push_back(formulas_.same(values[id], monitor->fluents[id].initially));
            }
            for (const std::uint32_t node : monitor->owable) {
                rules.push_back(node == monitor->root ? words_.owed[node] : !words_.owed[node]);
            }
        }
        return all(rules);
    }

    /// The action updates the fluents. The position that it leads to pays what is owed, and may owe more for that.
    Formula monitorStep() {
        if (!words_.monitor) {
            return logic::always;
        }
        const auto happens = [&](const std::vector<ActionId>& actions) { return takesAny(actions); };
        const Monitor::Values before = fluents();
        const Monitor::Values after = words_.monitor->fluentsAfter(formulas_, happens, before);
        Monitor::Values later;
        for (const Formula owed : words_.owed) {
            later.push_back(next(owed));
        }
        Parts rules{isLiveness_ ? logic::always : pays(words_.monitor->truth(formulas_, happens, after, &later))};
        for (std::size_t id = 0; id < after.size(); ++id) {
            rules.push_back(formulas_.same(next(before[id]), after[id]));
        }
        return all(rules);
    }

    /// That the action is one for which its condition holds.
    Formula takesOneOf(const Parts& conditions) {
        Parts rules{!takes(static_cast<ActionId>(conditions.size()))};
        for (ActionId action = 0; action < conditions.size(); ++action) {
            rules.push_back(formulas_.implies(takes(action), conditions[action]));
        }
        return all(rules);
    }

    /// A step that does not lead to ERROR.
    Formula step() {
        Parts rules{takesOneOf(enabled_), monitorStep()};
        for (ProcessId id = 0; id < network_.processes.size(); ++id) {
            const Process& process = network_.processes[id];
            std::map<ActionId, Parts> cases;
            for (const Transition& t : process.transitions) {
                budget_.tick(16);
                if (t.to != errorState) {
                    cases[t.action].push_back(all({at(id, t.from), t.guard, goesTo(id, t.to)}));
                }
            }
            for (const ActionId action : process.alphabet) {
                rules.push_back(any({!takes(action), any(cases[action])}));
            }
            const Formula moves = takesAny(process.alphabet);
            for (StateId state = 0; state < process.states.size(); ++state) {
                budget_.tick(16);
                rules.push_back(any({moves, !at(id, state), goesTo(id, state)}));
            }
        }
        return all(rules);
    }

    Formula finished() {
        Parts ended{Formula::constant(network_.canFinish)};
        for (ProcessId id = 0; id < network_.processes.size(); ++id) {
            const Process& process = network_.processes[id];
            Parts ends{Formula::constant(!process.mustFinish)};
            for (StateId state = 0; state < process.states.size(); ++state) {
                ends.push_back(all({at(id, state), process.states[state].finished}));
            }
            ended.push_back(any(ends));
        }
        return all(ended);
    }

    Formula bad() {
        if (const auto* consistency = property_.as<Consistency>()) {
            return inconsistent(*consistency, formulas_);
        }
        if (property_.as<Safety>() != nullptr || isLiveness_) {
            return any(failing_);
        }
        const Formula stuck = !any(enabled_);
        if (!words_.monitor) {
            return all({stuck, !finished()});
        }
        const Formula idlingPays = pays(words_.monitor->truthWhenIdle(formulas_, fluents()));
        return any({!any(words_.owed), all({stuck, idlingPays}),
                    all({takesOneOf(failing_), monitorStep(), next(idlingPays)})});
    }

    const Subject& subject_;
    const Network& network_;
    const Property& property_;
    /// The invariant then excludes ERROR, and speaks of the fluents but not of what is owed.
    bool isLiveness_;
    const Budget& budget_;
    Vocabulary words_;
    logic::Formulas& formulas_;
    Formula formula_;
    /// How far each variable of the state is from its copy after the step.
    logic::VariableId stateVariables_;
    logic::VariableId action_ = 0;
    /// By action: whether it can be taken, and whether it can then lead to ERROR.
    Parts enabled_;
    Parts failing_;
    Parts weighted_;
    Parts sumsHold_;
    Parts sumsChange_;
};

} // namespace

bool isLiveness(const Property& property) {
    const auto* temporal = property.as<Temporal>();
    return temporal != nullptr ? !Monitor(*temporal).isSafety() : property.as<Progress>() != nullptr;
}

std::vector<Obligation> inductionObligations(const Subject& subject, const Property& property,
                                             const std::optional<logic::Valuation>& design, const Invariant& invariant,
                                             Fairness fairness, const Budget& budget) {
    const std::optional<Property> rewritten = isLiveness(property) ? withPendingFluents(property) : std::nullopt;
    return System(subject, rewritten ? *rewritten : property, invariant, isLiveness(property), budget)
        .obligations(design, fairness, invariant.ranking);
}

Formula inconsistent(const Consistency& consistency, logic::Formulas& formulas) {
    Parts conditions;
    for (const Consistency::Condition& condition : consistency.conditions) {
        conditions.push_back(condition.holds);
    }
    return !formulas.all(conditions);
}

} // namespace partialmodel::proof
