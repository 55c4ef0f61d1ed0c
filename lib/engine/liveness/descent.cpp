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
    Descent(const Context& context, Candidates& candidates, const Events& events, const std::optional<Ranking>& home)
        : context_(context), network_(context.task.network()), tuning_(context.tuning().liveness),
          candidates_(candidates), circuit_(candidates.circuit()), events_(events),
          live_(candidates.invariants().live()), components_(localComponents(live_, context.budget())),
          ranking_(home ? *home : rankingOf(live_, components_, context.task.plainNetwork().processes.size())),
          rules_(ranking_, circuit_, candidates.scope()),
          search_(context, ranking_, tuning_.work + tuning_.workPerTransition * live_.transitionCount()),
          eventsOf_(network_.actions.size()) {}

    /// Whether every state leads to one in which all processes are at home.
    std::optional<Ranking> leadHome() {
        require(!allAtHome());
        learnFromSteps();
        return refuteCandidates([](const Candidate&) { return false; });
    }

    std::optional<Ranking> leadToEvents(bool startsAtHome) {
        require(events_.violated());
        listEvents();
        limitWantedEvents();
        if (startsAtHome) {
            require(allAtHome());
        } else {
            learnFromSteps();
        }
        return refuteCandidates([&](const Candidate& candidate) {
            // A path that every design has serves them all.
            search_.adoptCommonPart(candidates_.scope());
            triesCommonPart_ = triesCommonPart_ && reachEvents(candidate);
            if (triesCommonPart_) {
                return true;
            }
            search_.adopt(candidate.design);
            return reachEvents(candidate) || candidates_.strengthenAgainst(candidate.state);
        });
    }

private:
    /// All that is learnt holds of the lowest state of a violating set, and a solver makes most of plain facts.
    void require(Formula fact) { candidates_.require(fact, logic::trueLiteral); }

    void listEvents() {
        for (std::size_t index = 0; index < events_.all().size(); ++index) {
            const Events::Event& event = events_.all()[index];
            if (event.isAvoided && events_.isPlain(event)) {
                for (const ActionId action : events_.nodes()[event.node].actions) {
                    eventsOf_[action].push_back(index);
                }
            } else if (event.isAvoided) {
                compoundEvents_.push_back(index);
            }
        }
    }

    Formula allAtHome() {
        std::vector<Formula> each;
        for (const ProcessId id : ranking_.order) {
            std::vector<StateId> homes;
            for (StateId state = 0; state < ranking_.heights[id].size(); ++state) {
                if (ranking_.heights[id][state] == 0) {
                    homes.push_back(state);
                }
            }
            each.push_back(circuit_.atAny(id, homes));
        }
        return circuit_.formulas.all(each);
    }

    void learnFromSteps() {
        for (ActionId action = 0; action < network_.actions.size(); ++action) {
            learn({action});
        }
        learnFromWalks();
    }

    std::optional<Ranking> refuteCandidates(const std::function<bool(const Candidate&)>& refutesLowest) {
        for (std::size_t left = tuning_.leastRounds + tuning_.roundsPerAction * network_.actions.size();
             left > 0 && !search_.isSpent(); --left) {
            const std::optional<Candidate> candidate = candidates_.find(logic::trueLiteral);
            if (!candidate) {
                known_.insert(ranking_.paths.begin(), ranking_.paths.end());
                ranking_.paths.assign(known_.begin(), known_.end());
                return ranking_;
            }
            search_.adopt(candidate->design);
            if (!descendFrom(candidate->state) && !refutesLowest(*candidate)) {
                break;
            }
        }
        return std::nullopt;
    }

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
            require(circuit_.formulas.implies(event.recurs, event.isWanted ? mayRecur[event.node] : logic::always));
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
        require(!rule.descends);
        require(circuit_.formulas.implies(rule.follows, circuit_.formulas.all(shown)));
        return true;
    }

    /// Goes down for as long as it learns, since the states on the way would be the next candidates. Says whether it
    /// moved.
    bool descendFrom(const GlobalState& state) {
        search_.moveTo(state);
        std::size_t paths = 0;
        std::vector<ProcessId> order = ranking_.order;
        for (std::size_t effort = 0, idleSweeps = 0;
             effort < PathSearch::efforts && idleSweeps < tuning_.mostIdleSweeps;) {
            const std::size_t known = known_.size();
            const std::size_t before = paths;
            std::size_t triesLeft = effort < 2 ? state.size() : tuning_.processesForGreatEffort;
            // A chain of waiting processes comes loose in one sweep if that goes the right way.
            if (effort > 0) {
                order = ranking_.order;
            } else if (paths > 0) {
                std::ranges::reverse(order);
            }
            for (auto id = order.begin(); id != order.end() && triesLeft > 0 && (effort == 0 || paths == before);
                 ++id) {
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
            idleSweeps = known_.size() > known ? 0 : idleSweeps + 1;
        }
        return paths > 0;
    }

    /// A candidate costs the solver a pass over the whole network, and shows few paths. Where a random walk ends, most
    /// processes are away from home, so one descent from there shows many.
    void learnFromWalks() {
        Simulator simulator(network_, context_.space);
        EnabledActions enabled(simulator);
        std::mt19937_64 random;
        for (std::size_t known = 0; std::exchange(known, known_.size()) < known_.size();) {
            const logic::Valuation design = logic::sample(context_.space, candidates_.scope().designs(), random);
            simulator.start(design);
            search_.adopt(design);
            descendFrom(walk(simulator, enabled, random));
        }
    }

    GlobalState walk(Simulator& simulator, EnabledActions& enabled, std::mt19937_64& random) const {
        enabled.restart();
        GlobalState start = simulator.state();
        // A step of a lock costs as much as the transitions that it offers.
        const std::size_t mostWork = tuning_.walkPerTransition * live_.transitionCount() / (2 + random() % 8);
        for (std::size_t work = 0; work < mostWork && !enabled.all().empty();) {
            const ActionId action = enabled.all()[random() % enabled.all().size()];
            context_.budget().tick(64);
            for (std::size_t place = 0; place < simulator.participants(action).size(); ++place) {
                Move chosen;
                unsigned ways = 0;
                simulator.forEachMove(action, place,
                                      [&](const Move& move) { chosen = random() % ++ways == 0 ? move : chosen; });
                if (chosen.to == errorState) {
                    return start;
                }
                enabled.perform(chosen);
                work += 1 + network_.processes[chosen.process].leaving(chosen.to).size();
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
        // Later actions tend to lie further on, and the way there shows the earlier ones.
        for (std::size_t index = isReached.size(); index-- > 0 && failuresLeft > 0;) {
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

    std::set<PathSearch::Path> known_;
    bool triesCommonPart_ = !candidates_.scope().isSingleDesign();
};

/// Under priority a path depends on all the processes. With variables, a location does not tell what is offered.
bool suitsRanking(const Task& task) {
    return task.fairness() == Fairness::Choice && !task.network().hasPriority() && !task.network().hasVariables();
}

} // namespace

std::optional<Ranking> findWaysHome(const Context& context, DesignSet designs) {
    if (!suitsRanking(context.task)) {
        return std::nullopt;
    }
    Candidates candidates(context, designs, logic::Workload::Structural);
    const Events events(candidates.circuit());
    return Descent(context, candidates, events, std::nullopt).leadHome();
}

std::optional<Ranking> findRanking(const Context& context, Candidates& candidates, const Events& events,
                                   const std::optional<Ranking>& home) {
    return suitsRanking(context.task) ? Descent(context, candidates, events, home).leadToEvents(home.has_value())
                                      : std::nullopt;
}

} // namespace partialmodel::engine
