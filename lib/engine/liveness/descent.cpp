// Under fair choice a run ends up in a terminal set, and takes every step of it. Rank the states in any way. A terminal
// set has a state of least rank, from which no path leads lower, and all that a path from there does happens in the
// set. So ask the solver for such a state in a violating set, and refute it by a short path: to a lower rank, or to an
// event that the violation avoids. A path moves few processes, and so refutes many states. When none is left, that is a
// proof.

#include "engine/liveness/liveness.hpp"
#include "engine/liveness/path_search.hpp"
#include "engine/liveness/ranking.hpp"
#include "model/enabled_actions.hpp"

#include <random>
#include <set>

namespace partialmodel::engine {
namespace {

using namespace model;
using logic::Formula;

class Descent {
public:
    Descent(const Context& context, Candidates& candidates, const Events& events)
        : context_(context), network_(context.task.network()), tuning_(context.tuning().liveness),
          candidates_(candidates), circuit_(candidates.circuit()), events_(events),
          live_(candidates.invariants().live()), components_(localComponents(live_, context.budget())),
          ranking_(rankingOf(live_, components_, context.task.plainNetwork().processes.size())),
          rules_(ranking_, circuit_, candidates.scope()), search_(context, ranking_),
          eventsOf_(network_.actions.size()), goal_(candidates.newGoal(events.violated())) {
        for (std::size_t index = 0; index < events.all().size(); ++index) {
            const Events::Event& event = events.all()[index];
            if (event.isAvoided && events.isPlain(event)) {
                for (const ActionId action : events.nodes()[event.node].actions) {
                    eventsOf_[action].push_back(index);
                }
            } else if (event.isAvoided) {
                compoundEvents_.push_back(index);
            }
        }
    }

    std::optional<Ranking> run() {
        limitWantedEvents();
        for (ActionId action = 0; action < network_.actions.size(); ++action) {
            learn({action});
        }
        std::size_t roundsLeft = tuning_.leastRounds + tuning_.roundsPerAction * network_.actions.size();
        for (bool isFirst = true; roundsLeft-- > 0; isFirst = false) {
            const std::optional<Candidate> candidate = candidates_.find(goal_);
            if (!candidate) {
                ranking_.paths.assign(known_.begin(), known_.end());
                return ranking_;
            }
            search_.adopt(candidate->design);
            if (!descendFrom(candidate->state) && !reachEvents(*candidate) &&
                !candidates_.strengthenAgainst(candidate->state)) {
                break;
            }
            if (isFirst) {
                descendFrom(typicalState(candidate->design));
            }
        }
        return std::nullopt;
    }

private:
    /// An action recurs only if each participant can take it without leaving its component.
    void limitWantedEvents() {
        if (std::ranges::none_of(events_.all(), &Events::Event::isWanted)) {
            return;
        }
        std::map<std::pair<ActionId, ProcessId>, std::set<std::uint32_t>> cyclesOn;
        for (ProcessId id = 0; id < ranking_.order.size(); ++id) {
            for (const Transition* t : live_.processes()[id].transitions) {
                if (components_[id][t->from] == components_[id][t->to]) {
                    cyclesOn[{t->action, id}].insert(components_[id][t->from]);
                }
            }
        }
        const auto anyRecurs = [&](const std::vector<ActionId>& actions) {
            std::vector<Formula> ways;
            for (const ActionId action : actions) {
                std::vector<Formula> each;
                for (const ProcessId id : live_.participants(action)) {
                    std::vector<StateId> states;
                    context_.budget().tick(4 * components_[id].size());
                    for (StateId state = 0; state < components_[id].size(); ++state) {
                        if (id >= ranking_.order.size() || cyclesOn[{action, id}].contains(components_[id][state])) {
                            states.push_back(state);
                        }
                    }
                    each.push_back(circuit_.atAny(id, states));
                }
                ways.push_back(circuit_.formulas.all(each));
            }
            return circuit_.formulas.any(ways);
        };
        const std::vector<Formula> mayRecur = events_.fold(
            [&](const ltl::Node& atom) {
                return atom.op == ltl::Op::Fluent
                           ? circuit_.formulas.either(circuit_.at(atom.observer, atom.negated ? 0 : 1),
                                                      anyRecurs(causesOf(atom)))
                       : atom.negated ? logic::always
                                      : anyRecurs(atom.actions);
            },
            true);
        for (const Events::Event& event : events_.all()) {
            candidates_.require(
                circuit_.formulas.implies(event.recurs, event.isWanted ? mayRecur[event.node] : logic::always), goal_);
        }
    }

    const std::vector<ActionId>& causesOf(const ltl::Node& atom) const {
        if (atom.op != ltl::Op::Fluent) {
            return atom.actions;
        }
        const ltl::Violation& violation = *context_.task.violation();
        const Fluent& fluent = violation.fluents[atom.observer - violation.firstObserver];
        return atom.negated ? fluent.terminating : fluent.initiating;
    }

    /// Returns false if the path is known.
    bool learn(const PathSearch::Path& path) {
        if (!known_.insert(path).second) {
            return false;
        }
        const PathRules::Rule rule = rules_.of(path);
        std::vector<Formula> shown;
        for (const ActionId action : path) {
            for (const std::size_t event : eventsOf_[action]) {
                shown.push_back(events_.all()[event].recurs);
            }
        }
        const bool mayShowMore =
            !compoundEvents_.empty() && (path.size() > 1 || context_.task.violation()->sees[path[0]]);
        const std::vector<Formula> truth = mayShowMore ? events_.truthAfter(path) : std::vector<Formula>();
        context_.budget().tick(4 * truth.size());
        for (std::size_t index = 0; mayShowMore && index < compoundEvents_.size(); ++index) {
            const Events::Event& event = events_.all()[compoundEvents_[index]];
            shown.push_back(circuit_.formulas.implies(truth[event.node], event.recurs));
        }
        candidates_.require(!rule.descends, goal_);
        candidates_.require(circuit_.formulas.implies(rule.follows, circuit_.formulas.all(shown)), goal_);
        return true;
    }

    /// Goes down as far as it can, since the states on the way would be the next candidates. Says whether it moved.
    bool descendFrom(const GlobalState& state) {
        search_.moveTo(state);
        std::size_t paths = 0;
        for (std::size_t effort = 0;
             effort < PathSearch::efforts && paths < tuning_.pathsPerProcess * state.size() + tuning_.leastRounds;) {
            const std::size_t before = paths;
            std::size_t triesLeft = effort < 2 ? state.size() : tuning_.processesForGreatEffort;
            for (auto id = ranking_.order.begin();
                 id != ranking_.order.end() && triesLeft > 0 && (effort == 0 || paths == before); ++id) {
                if (ranking_.heights[*id][search_.local(*id)] == 0) {
                    continue;
                }
                --triesLeft;
                if (std::optional<PathSearch::Path> path = search_.descend(*id, effort)) {
                    ++paths;
                    // What is left of a short path after its first steps usually descends too.
                    while (learn(*path) && path->size() > 1 && path->size() <= tuning_.shortPath) {
                        path->erase(path->begin());
                    }
                }
            }
            effort = paths > before ? 0 : effort + 1;
        }
        return paths > 0;
    }

    /// Where a random walk ends. Most processes are away from home there, so one descent finds most paths.
    GlobalState typicalState(const logic::Valuation& design) const {
        Simulator simulator(network_, context_.space);
        simulator.start(design);
        EnabledActions enabled(simulator);
        enabled.restart();
        std::mt19937_64 random;
        GlobalState state = simulator.state();
        for (std::size_t steps = tuning_.pathsPerProcess * state.size(); steps > 0 && !enabled.all().empty(); --steps) {
            const ActionId action = enabled.all()[random() % enabled.all().size()];
            context_.budget().tick(64);
            for (std::size_t place = 0; place < simulator.participants(action).size(); ++place) {
                Move chosen;
                simulator.forEachMove(action, place, [&](const Move& move) { chosen = move; });
                if (chosen.to == errorState) {
                    return state;
                }
                enabled.perform(chosen);
            }
        }
        return simulator.state();
    }

    /// Says whether it found a path to an event that the candidate takes not to recur.
    bool reachEvents(const Candidate& candidate) {
        search_.moveTo(candidate.state);
        const logic::Evaluation design(network_.formulas, candidate.design);
        std::vector<bool> isReached(events_.all().size());
        int failuresLeft = tuning_.mostUnreachedEvents;
        bool found = false;
        for (std::size_t index = 0; index < isReached.size() && failuresLeft > 0; ++index) {
            const Events::Event& event = events_.all()[index];
            if (!event.isAvoided || isReached[index] ||
                candidate.values[circuit_.formulas.atom(event.recurs).variable] != 0) {
                continue;
            }
            const auto isGoal = [&](ActionId last, const Word* state) {
                return holds(event.node, last, state, design);
            };
            const std::vector<ActionId> wanted = actionsFor(event.node);
            std::optional<PathSearch::Path> path;
            for (std::size_t effort = 0; !path && effort < PathSearch::efforts; ++effort) {
                path = search_.reach(wanted, isGoal, effort);
            }
            if (!path && context_.task.progress() != nullptr && !hasConditionalGoals()) {
                return false;
            }
            if (!path) {
                --failuresLeft;
                continue;
            }
            found = learn(*path) || found;
            for (const ActionId action : *path) {
                for (const std::size_t other : eventsOf_[action]) {
                    isReached[other] = true;
                }
            }
        }
        return found;
    }

    bool hasConditionalGoals() const {
        return std::ranges::any_of(context_.task.progress()->goals,
                                   [](const Progress::Goal& goal) { return goal.onlyIf || goal.unlessFinished; });
    }

    /// A few of the actions that make the atoms of a proposition true.
    std::vector<ActionId> actionsFor(ltl::NodeId proposition) const {
        std::vector<ActionId> actions;
        for (std::set pending{proposition}; !pending.empty(); pending.erase(std::prev(pending.end()))) {
            const ltl::Node& node = events_.nodes()[*pending.rbegin()];
            pending.insert(node.operands.begin(), node.operands.end());
            if (node.op != ltl::Op::Fluent || (search_.local(node.observer) == 1) == node.negated) {
                actions.insert(actions.end(), causesOf(node).begin(), causesOf(node).end());
            }
        }
        actions.resize(std::min(actions.size(), tuning_.mostWantedActions));
        return actions;
    }

    bool holds(ltl::NodeId id, ActionId last, const Word* state, const logic::Evaluation& design) const {
        const ltl::Node& node = events_.nodes()[id];
        const auto partHolds = [&](ltl::NodeId part) { return holds(part, last, state, design); };
        context_.budget().tick();
        switch (node.op) {
        case ltl::Op::Fluent:
            return (search_.local(state, node.observer) == 1) != node.negated;
        case ltl::Op::Actions:
            return std::ranges::binary_search(node.actions, last) != node.negated;
        case ltl::Op::And:
            return std::ranges::all_of(node.operands, partHolds);
        case ltl::Op::Or:
            return std::ranges::any_of(node.operands, partHolds);
        default:
            return design(node.condition);
        }
    }

    const Context& context_;
    const Network& network_;
    const Tuning::Liveness& tuning_;
    Candidates& candidates_;
    encode::StateCircuit& circuit_;
    const Events& events_;
    const LiveParts& live_;
    LocalComponents components_;
    Ranking ranking_;
    PathRules rules_;
    PathSearch search_;
    /// The avoided events: the plain ones by their actions, and the others.
    std::vector<std::vector<std::size_t>> eventsOf_;
    std::vector<std::size_t> compoundEvents_;
    logic::Literal goal_;
    std::set<PathSearch::Path> known_;
};

} // namespace

std::optional<Ranking> findRanking(const Context& context, Candidates& candidates, const Events& events) {
    // Under priority a path depends on all the processes. With variables, a location does not tell what is offered.
    const model::Network& network = context.task.network();
    if (context.task.fairness() != Fairness::Choice || network.hasPriority() || network.hasVariables()) {
        return std::nullopt;
    }
    return Descent(context, candidates, events).run();
}

} // namespace partialmodel::engine
