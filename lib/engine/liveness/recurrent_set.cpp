// What must be true of a recurrent set around the current state. Seen from one process, the set is strongly connected,
// so each of its local states has a way in and a way out, unless it is the only one. Under fair choice the set is also
// closed, so whatever a process can do with partners that stand still is part of it. Hence a thread that waits for ever
// needs a lock that stands still, whose holder then waits for ever too, and so on round a cycle that the invariants can
// refute. Weak and strong fairness ask less: that such a thread moves at all.

#include "engine/liveness/liveness.hpp"

#include <algorithm>
#include <array>

namespace partialmodel::engine {
namespace {

using namespace model;
using logic::Formula;

class RecurrentSet {
public:
    RecurrentSet(const Context& context, const LiveParts& live, encode::StateCircuit& circuit)
        : context_(context), live_(live), circuit_(circuit), formulas_(circuit.formulas),
          happens_(live.network().actions.size()),
          // Under priority an offered action need not ever happen. With variables, a location does not tell what is
          // offered.
          fairness_(live.network().hasPriority() || live.network().hasVariables() ? Fairness::None
                                                                                  : context.task.fairness()) {
        std::ranges::generate(happens_, [&] { return circuit.newBit(); });
        for (ProcessId id = 0; id < live.processes().size(); ++id) {
            std::vector<Formula>& own = visits_.emplace_back();
            std::vector<Formula> elsewhere;
            for (StateId state = 0; state < live.processes()[id].reachedIn.size(); ++state) {
                own.push_back(live.processes()[id].isLive(state) ? circuit.newBit() : logic::never);
                require(circuit.at(id, state), own.back());
                elsewhere.push_back(formulas_.both(own.back(), !circuit.at(id, state)));
            }
            still_.push_back(!formulas_.any(elsewhere));
        }
        for (ProcessId id = 0; id < live.processes().size(); ++id) {
            constrain(id);
        }
    }

    Formula explains(const Events& events) {
        const auto surelyRecurs = [&](const ltl::Node& atom) {
            return atom.op == ltl::Op::Fluent ? visits_[atom.observer][atom.negated ? 0 : 1]
                   : atom.negated             ? logic::never
                                              : anyHappens(atom.actions);
        };
        const auto mayRecur = [&](const ltl::Node& atom) {
            return atom.op == ltl::Op::Actions && atom.negated ? logic::always : surelyRecurs(atom);
        };
        const std::vector<Formula> surely = events.fold(surelyRecurs, false);
        const std::vector<Formula> maybe = events.fold(mayRecur, true);
        for (const Events::Event& event : events.all()) {
            require(surely[event.node], event.recurs);
            require(event.recurs, maybe[event.node]);
        }
        require(!formulas_.any(happens_), circuit_.stuck());
        return formulas_.all(rules_);
    }

private:
    void require(Formula condition, Formula consequence) {
        rules_.push_back(formulas_.implies(condition, consequence));
    }

    Formula anyHappens(const std::vector<ActionId>& actions) {
        std::vector<Formula> parts;
        std::ranges::transform(actions, std::back_inserter(parts), [&](ActionId action) { return happens_[action]; });
        return formulas_.any(parts);
    }

    Formula partnersAlwaysOffer(ProcessId id, ActionId action) {
        // Leaving the rule out is sound.
        const std::size_t mostPartners = context_.tuning().invariants.mostPartnersForClosure;
        std::vector<Formula> conditions{Formula::constant(live_.participants(action).size() <= mostPartners)};
        for (const ProcessId other : live_.participants(action)) {
            if (other != id && conditions[0] == logic::always) {
                conditions.push_back(formulas_.both(still_[other], steadilyOffers(other, action)));
            }
        }
        return formulas_.all(conditions);
    }

    Formula steadilyOffers(ProcessId id, ActionId action) {
        return formulas_.both(circuit_.offers(id, action), !circuit_.fails(id, action));
    }

    /// That the action can be taken now, and not into ERROR.
    Formula safelyEnabled(ActionId action) {
        if (!safelyEnabled_.contains(action)) {
            std::vector<Formula> conditions;
            for (const ProcessId id : live_.participants(action)) {
                conditions.push_back(steadilyOffers(id, action));
            }
            safelyEnabled_[action] = formulas_.all(conditions);
        }
        return safelyEnabled_[action];
    }

    void constrain(ProcessId id) {
        const std::vector<Formula>& visits = visits_[id];
        std::vector<std::vector<Formula>> waysIn(visits.size());
        std::vector<std::vector<Formula>> waysOut(visits.size());
        std::unordered_map<ActionId, std::vector<Formula>> waysOn;
        for (const Transition* t : live_.processes()[id].transitions) {
            context_.budget().tick(32);
            const Formula within = formulas_.both(happens_[t->action], visits[t->to]);
            const Formula available = formulas_.both(visits[t->from], t->guard);
            const Formula used = formulas_.both(available, within);
            waysOn[t->action].push_back(used);
            if (t->from != t->to) {
                waysOut[t->from].push_back(used);
                waysIn[t->to].push_back(used);
            }
            if (fairness_ == Fairness::Choice) {
                require(formulas_.all(std::array{circuit_.at(id, t->from), t->guard, safelyEnabled(t->action)}),
                        within);
                require(formulas_.both(available, partnersAlwaysOffer(id, t->action)), within);
            }
        }
        for (StateId state = 0; state < visits.size(); ++state) {
            const Formula passing = formulas_.both(visits[state], !still_[id]);
            require(passing, formulas_.any(waysIn[state]));
            require(passing, formulas_.any(waysOut[state]));
        }
        for (const ActionId action : live_.network().processes[id].alphabet) {
            require(happens_[action], formulas_.any(waysOn[action]));
        }
        const Process& process = live_.network().processes[id];
        if (process.role == Role::Thread && (fairness_ == Fairness::Weak || fairness_ == Fairness::Strong)) {
            std::vector<Formula> chances;
            for (const ActionId action : process.alphabet) {
                chances.push_back(fairness_ == Fairness::Strong
                                      ? circuit_.enabled(action)
                                      : formulas_.both(circuit_.offers(id, action), partnersAlwaysOffer(id, action)));
            }
            require(formulas_.any(chances), anyHappens(process.alphabet));
        }
    }

    const Context& context_;
    const LiveParts& live_;
    encode::StateCircuit& circuit_;
    logic::Formulas& formulas_;
    std::vector<Formula> happens_;
    Fairness fairness_;
    std::vector<std::vector<Formula>> visits_;
    std::vector<Formula> still_;
    std::unordered_map<ActionId, Formula> safelyEnabled_;
    std::vector<Formula> rules_;
};

} // namespace

Formula inRecurrentSet(const Context& context, const LiveParts& live, const Events& events,
                       encode::StateCircuit& circuit) {
    return RecurrentSet(context, live, circuit).explains(events);
}

} // namespace partialmodel::engine
