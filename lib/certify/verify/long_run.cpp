// An event is a formula about one position: its action and its fluents. Each has a variable that says whether it
// happens in the recurrent set. The property says which events a violation needs, and the network which it can have.

#include "certify/verify/long_run.hpp"

#include "certify/verify/paths.hpp"

#include <array>

namespace partialmodel::proof {
namespace {

using namespace model;
using Parts = std::vector<Formula>;
using Op = Monitor::Op;

class LongRun {
public:
    LongRun(const StateAndStep& system, const Budget& budget)
        : system_(system), network_(system.subject.network), words_(system.words), formulas_(words_.formulas),
          budget_(budget), stuck_(!formulas_.any(system.enabled)) {}

    void violate(const Progress& progress) {
        Parts missed;
        for (const Progress::Goal& goal : progress.goals) {
            const Formula met = recurs(takesAny(goal.actions));
            for (const ActionId action : goal.actions) {
                goalsOf_[action].push_back(met);
            }
            needsEvents_ = needsEvents_ || goal.onlyIf;
            missed.push_back(all({!met, goal.onlyIf ? recurs(takesAny(*goal.onlyIf)) : logic::always,
                                  goal.unlessFinished ? !atEnd(*goal.unlessFinished) : logic::always}));
        }
        rules_.push_back(any(missed));
    }

    /// For each node, what it needs in order to hold once, infinitely often, and always from some point on.
    void violate(const Monitor& monitor) {
        Parts fluents;
        for (std::size_t id = 0; id < monitor.fluents.size(); ++id) {
            fluents.push_back(formulas_.equals(words_.fluent(id), 1));
        }
        position_ = monitor.truth(
            formulas_, [&](const std::vector<ActionId>& actions) { return takesAny(actions); }, fluents, nullptr);
        for (const Monitor::Node& node : monitor.nodes) {
            isTemporal_.push_back(node.op >= Op::Next || std::ranges::any_of(node.operands, [&](std::uint32_t id) {
                                      return isTemporal_[id];
                                  }));
        }
        rules_.push_back(needs(monitor.root, once));
    }

    /// A terminal set has all that a path from one of its states does, and no path leads down from its lowest state.
    void follow(const Ranking& ranking) {
        Paths paths(system_.subject, words_, ranking, budget_);
        for (const std::vector<std::string>& names : ranking.paths) {
            const Paths::Rule rule = paths.ruleOf(names);
            Parts shown;
            std::map<logic::VariableId, bool> fluents;
            for (const ActionId action : rule.actions) {
                shown.insert(shown.end(), goalsOf_[action].begin(), goalsOf_[action].end());
                for (std::size_t id = 0; words_.monitor && id < words_.monitor->fluents.size(); ++id) {
                    const bool initiates = std::ranges::binary_search(words_.monitor->fluents[id].initiating, action);
                    if (initiates || std::ranges::binary_search(words_.monitor->fluents[id].terminating, action)) {
                        fluents[words_.fluent(id)] = initiates;
                    }
                }
                for (auto event = events_.begin(); words_.monitor && event != events_.end(); ++event) {
                    shown.push_back(formulas_.implies(truthAfter(event->first, action, fluents), event->second));
                }
            }
            rules_.push_back(all({!rule.descends, formulas_.implies(rule.follows, all(shown))}));
        }
    }

    /// Guesses the set's actions and locations. Seen from one process, it is strongly connected.
    void guessSet(Fairness fairness) {
        for (ActionId action = 0; action < network_.actions.size(); ++action) {
            happens_.push_back(newBit("recurs " + system_.subject.actions[action]));
        }
        rules_.push_back(any({any(happens_), stuck_}));
        for (ProcessId id = 0; id < network_.processes.size(); ++id) {
            guessLocations(id);
        }
        for (ProcessId id = 0; id < network_.processes.size() && !network_.hasPriority(); ++id) {
            Parts chances;
            for (const ActionId action : network_.processes[id].alphabet) {
                // Under weak fairness, the action must stay enabled while the thread waits.
                Parts lasts{system_.enabled[action]};
                for (const ProcessId other : system_.subject.participants[action]) {
                    budget_.tick(4);
                    lasts.push_back(other == id || fairness != Fairness::Weak ? logic::always : standsStill_[other]);
                }
                chances.push_back(all(lasts));
            }
            if (network_.processes[id].role == Role::Thread &&
                (fairness == Fairness::Weak || fairness == Fairness::Strong)) {
                rules_.push_back(formulas_.implies(any(chances), anyHappens(network_.processes[id].alphabet)));
            }
        }
        for (std::size_t id = 0; words_.monitor && id < words_.monitor->fluents.size(); ++id) {
            const Fluent& fluent = words_.monitor->fluents[id];
            const Formula isTrue = formulas_.equals(words_.fluent(id), 1);
            const Formula rises = anyHappens(fluent.initiating);
            const Formula falls = anyHappens(fluent.terminating);
            rules_.push_back(all({any({!rises, falls, isTrue}), any({!falls, rises, !isTrue})}));
            fluentTakes_[words_.fluent(id)] = {any({!isTrue, falls}), any({isTrue, rises})};
        }
        for (const auto& [event, bit] : events_) {
            rules_.push_back(
                all({formulas_.implies(inSet(event, true), bit), formulas_.implies(bit, inSet(event, false))}));
        }
    }

    /// Whether a violation needs some event to recur.
    bool needsEvents() const { return needsEvents_; }

    /// After a stop, the idle position is the only one. An event that names no action happens in each state that has
    /// it.
    Formula conclude() {
        for (const auto& [event, bit] : events_) {
            const Formula idle = truthAfter(event, static_cast<ActionId>(network_.actions.size()), {});
            rules_.push_back(all({formulas_.implies(stuck_, formulas_.same(idle, bit)),
                                  idle == event ? formulas_.implies(event, bit) : logic::always}));
        }
        return all(rules_);
    }

private:
    enum Frequency : std::uint8_t { once, often, always };

    // Braces fix the order in which nodes are made, and so the text of the obligations, under any compiler.
    Formula all(const Parts& parts) { return formulas_.all(parts); }
    Formula any(const Parts& parts) { return formulas_.any(parts); }
    Formula newBit(const std::string& name) { return formulas_.equals(words_.add(name, {0, 1}), 1); }
    Formula at(ProcessId id, StateId state) { return formulas_.equals(words_.process(id), static_cast<int>(state)); }

    Formula atEnd(ProcessId id) {
        Parts ends;
        for (StateId state = 0; state < network_.processes[id].states.size(); ++state) {
            ends.push_back(all({at(id, state), network_.processes[id].states[state].finished}));
        }
        return any(ends);
    }

    Formula takesAny(const std::vector<ActionId>& actions) {
        Parts cases;
        for (const ActionId action : actions) {
            cases.push_back(formulas_.equals(system_.action, static_cast<int>(action)));
        }
        return any(cases);
    }

    Formula anyHappens(const std::vector<ActionId>& actions) {
        Parts cases;
        std::ranges::transform(actions, std::back_inserter(cases), [&](ActionId action) { return happens_[action]; });
        return any(cases);
    }

    Formula recurs(Formula event) {
        return events_.contains(event) ? events_[event]
                                       : events_[event] = newBit("event " + std::to_string(events_.size()));
    }

    Formula needs(std::uint32_t id, Frequency frequency) {
        if (!needs_.contains({id, frequency})) {
            const Monitor::Node& node = words_.monitor->nodes[id];
            needsEvents_ = needsEvents_ || (!isTemporal_[id] && frequency == often);
            needs_[{id, frequency}] = node.op == Op::Rigid ? node.condition
                                      : isTemporal_[id]    ? needsOfTemporal(node, frequency)
                                      : frequency == once  ? logic::always
                                      : frequency == often ? recurs(position_[id])
                                                           : !recurs(!position_[id]);
        }
        return needs_[{id, frequency}];
    }

    Formula needsOfTemporal(const Monitor::Node& node, Frequency frequency) {
        const std::uint32_t last = node.operands.back();
        if (node.op == Op::Next || node.op == Op::Until) {
            return needs(last, node.op == Op::Next ? frequency : std::min(frequency, often));
        }
        if (node.op == Op::Release) {
            const Formula releases = frequency == always ? logic::never : needs(node.operands[0], frequency);
            return any(
                {releases == logic::never ? releases : all({releases, needs(last, frequency)}), needs(last, always)});
        }
        Parts parts;
        Parts propositions;
        for (const std::uint32_t operand : node.operands) {
            if (node.op == Op::Or && frequency == always && !isTemporal_[operand]) {
                propositions.push_back(position_[operand]);
            } else {
                parts.push_back(needs(operand, node.op == Op::And ? frequency : std::min(frequency, often)));
            }
        }
        if (!propositions.empty()) {
            parts.push_back(!recurs(!any(propositions)));
        }
        return node.op == Op::And ? all(parts) : any(parts);
    }

    /// The other fluents keep their values.
    Formula truthAfter(Formula event, ActionId action, const std::map<logic::VariableId, bool>& fluents) {
        return substitute(
            formulas_, event, formulas_,
            [&](logic::Atom atom) {
                if (atom.variable == system_.action) {
                    return Formula::constant(atom.values.contains(static_cast<int>(action)));
                }
                return fluents.contains(atom.variable)
                           ? Formula::constant(atom.values.contains(fluents.at(atom.variable) ? 1 : 0))
                           : formulas_.within(atom.variable, atom.values);
            },
            budget_);
    }

    void guessLocations(ProcessId id) {
        const Process& process = network_.processes[id];
        Parts visits;
        Parts elsewhere;
        for (StateId state = 0; state < process.states.size(); ++state) {
            visits.push_back(newBit("visits " + system_.subject.processes[id] + " " + std::to_string(state)));
            rules_.push_back(formulas_.implies(at(id, state), visits.back()));
            elsewhere.push_back(all({visits.back(), !at(id, state)}));
        }
        const Formula moves = any(elsewhere);
        standsStill_.push_back(!moves);
        std::vector<Parts> waysIn(visits.size());
        std::vector<Parts> waysOut(visits.size());
        std::map<ActionId, Parts> waysOn;
        for (const Transition& t : process.transitions) {
            budget_.tick(16);
            const Formula used =
                t.to == errorState ? logic::never : all({visits[t.from], t.guard, happens_[t.action], visits[t.to]});
            waysOn[t.action].push_back(used);
            if (t.to != errorState && t.to != t.from) {
                waysOut[t.from].push_back(used);
                waysIn[t.to].push_back(used);
            }
        }
        for (StateId state = 0; state < visits.size(); ++state) {
            rules_.push_back(any({!moves, !visits[state], all({any(waysIn[state]), any(waysOut[state])})}));
        }
        for (const ActionId action : process.alphabet) {
            rules_.push_back(any({!happens_[action], any(waysOn[action])}));
        }
    }

    /// That an event surely happens in the guessed set, or that it may. Parts that each happen need not do so together.
    Formula inSet(Formula event, bool surely) {
        if (!inSet_.contains({event, surely})) {
            Parts parts;
            const auto own = formulas_.operands(event);
            for (const Formula operand : Parts(own.begin(), own.end())) {
                parts.push_back(inSet(event.negated() ? !operand : operand, surely));
            }
            inSet_[{event, surely}] = formulas_.isAtom(event)    ? literalInSet(event)
                                      : event.negated()          ? any(parts)
                                      : surely && !parts.empty() ? logic::never
                                                                 : all(parts);
        }
        return inSet_[{event, surely}];
    }

    Formula literalInSet(Formula literal) {
        const logic::Atom atom = formulas_.atom(literal);
        if (atom.variable != system_.action) {
            return fluentTakes_.contains(atom.variable) ? fluentTakes_[atom.variable].at(literal.negated() ? 0 : 1)
                                                        : literal;
        }
        Parts cases;
        const auto none = static_cast<int>(happens_.size());
        for (int action = literal.negated() ? 0 : atom.values.low;
             action <= (literal.negated() ? none : atom.values.high); ++action) {
            budget_.tick();
            if (atom.values.contains(action) != literal.negated()) {
                cases.push_back(action == none ? stuck_ : happens_[action]);
            }
        }
        return any(cases);
    }

    const StateAndStep& system_;
    const Network& network_;
    Vocabulary& words_;
    logic::Formulas& formulas_;
    const Budget& budget_;
    Formula stuck_;
    Parts rules_;
    std::map<Formula, Formula> events_;
    bool needsEvents_ = false;
    /// For progress, the events that each action is one of.
    std::map<ActionId, Parts> goalsOf_;
    /// For a formula, by node.
    Parts position_;
    std::vector<bool> isTemporal_;
    std::map<std::pair<std::uint32_t, Frequency>, Formula> needs_;
    Parts happens_;
    Parts standsStill_;
    /// Whether a fluent is ever false in the set, and ever true.
    std::map<logic::VariableId, std::array<Formula, 2>> fluentTakes_;
    std::map<std::pair<Formula, bool>, Formula> inSet_;
};

} // namespace

Formula violatesInTheLongRun(const StateAndStep& system, const Property& property, Fairness fairness,
                             const std::optional<Ranking>& ranking, const Budget& budget) {
    if (ranking && (fairness != Fairness::Choice || system.subject.network.hasPriority())) {
        throw Refusal("a ranking proves something only under fair choice, and without priority");
    }
    LongRun run(system, budget);
    if (const auto* progress = property.as<Progress>()) {
        run.violate(*progress);
    } else {
        run.violate(*system.words.monitor);
    }
    if (ranking) {
        run.follow(*ranking);
    }
    if (!ranking || run.needsEvents()) {
        run.guessSet(fairness);
    }
    return run.conclude();
}

} // namespace partialmodel::proof
