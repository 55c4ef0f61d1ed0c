#include "engine/liveness/path_search.hpp"

#include <numeric>
#include <queue>
#include <unordered_set>

namespace partialmodel::engine {

using namespace model;

PathSearch::PathSearch(const Context& context, const Ranking& ranking, std::size_t work)
    : network_(context.task.network()), budget_(context.budget()), workLeft_(static_cast<std::int64_t>(work)),
      tuning_(context.tuning().liveness), ranking_(ranking), placeInOrder_(ranking.order.size()),
      interpreter_(network_, context.space), state_(interpreter_.words()), actionMarks_(network_.actions.size()),
      processMarks_(network_.processes.size()) {
    for (std::size_t place = 0; place < ranking.order.size(); ++place) {
        placeInOrder_[ranking.order[place]] = place;
        locations_ += ranking.heights[place].size();
    }
}

void PathSearch::adopt(const logic::Valuation& design) {
    const logic::Evaluation truth(network_.formulas, design);
    interpreter_.adopt(std::cref(truth), std::cref(truth));
}

void PathSearch::adoptCommonPart(logic::Scope& scope) {
    const auto isCommon = [&](logic::Formula guard) { return scope.simplify(guard) == logic::always; };
    interpreter_.adopt(isCommon, isCommon);
}

void PathSearch::moveTo(const GlobalState& state) {
    for (ProcessId id = 0; id < state.size(); ++id) {
        interpreter_.perform(state_.data(), {id, state[id]});
    }
}

std::int64_t PathSearch::rise(const Node& node, ProcessId id) const {
    return std::int64_t{ranking_.heights[id][local(node.state.data(), id)]} - ranking_.heights[id][local(id)];
}

std::optional<PathSearch::Path> PathSearch::descend(ProcessId id, std::size_t effort) {
    const auto estimate = [&](const Node& node) {
        std::int64_t steps = 0;
        for (const ProcessId other : node.movers) {
            steps += placeInOrder_[other] <= placeInOrder_[id]
                         ? std::max<std::int64_t>(rise(node, other) + (other == id ? 1 : 0), 0)
                         : 0;
        }
        return static_cast<std::size_t>(steps);
    };
    const auto isLower = [&](const Node& node) {
        const auto placeIfChanged = [&](ProcessId other) {
            return rise(node, other) != 0 ? placeInOrder_[other] : placeInOrder_.size();
        };
        return rise(node, std::ranges::min(node.movers, {}, placeIfChanged)) < 0;
    };
    std::optional<Path> path = search({id}, estimate, isLower, effort, tuning_.nodesByEffort.at(effort));
    if (path) {
        state_ = nodes_.back().state;
    }
    return path;
}

std::optional<PathSearch::Path> PathSearch::reach(std::span<const ActionId> wanted, const GoalTest& isGoal,
                                                  std::size_t effort) {
    std::vector<ProcessId> seeds;
    std::vector<std::vector<std::pair<ProcessId, const std::vector<std::uint32_t>*>>> guides;
    for (const ActionId action : wanted) {
        guides.emplace_back();
        for (const ProcessId id : interpreter_.participants(action)) {
            if (id >= placeInOrder_.size()) {
                continue;
            }
            seeds.push_back(id);
            if (effort > 0 || network_.processes[id].states.size() <= tuning_.busyProcess) {
                guides.back().emplace_back(id, &distancesTo(id, action));
            }
        }
    }
    std::ranges::sort(seeds);
    seeds.erase(std::unique(seeds.begin(), seeds.end()), seeds.end());
    const auto estimate = [&](const Node& node) {
        std::size_t least = ~std::uint32_t{0};
        for (const auto& guide : guides) {
            std::size_t steps = 0;
            for (const auto& [id, distances] : guide) {
                steps += (*distances)[local(node.state.data(), id)];
            }
            least = std::min(least, steps);
        }
        return least;
    };
    const auto ends = [&](const Node& node) { return isGoal(node.action, node.state.data()); };
    const std::size_t limit =
        tuning_.nodesByEffort.at(effort) + (effort > 1 ? tuning_.nodesPerLocation * locations_ : 0);
    return search(std::move(seeds), estimate, ends, effort, limit);
}

const std::vector<std::uint32_t>& PathSearch::distancesTo(ProcessId id, ActionId action) {
    if (const auto known = distances_.find({id, action}); known != distances_.end()) {
        return known->second;
    }
    const Process& process = network_.processes[id];
    tick(4 * process.transitions.size());
    const auto far = static_cast<std::uint32_t>(process.states.size());
    std::vector<std::uint32_t> distance(far, far);
    std::vector<std::vector<StateId>> sources(far);
    std::vector<StateId> queue;
    for (const Transition& t : process.transitions) {
        if (t.to != errorState) {
            sources[t.to].push_back(t.from);
            if (t.action == action && std::exchange(distance[t.from], 0) != 0) {
                queue.push_back(t.from);
            }
        }
    }
    for (std::size_t next = 0; next < queue.size(); ++next) {
        for (const StateId source : sources[queue[next]]) {
            if (distance[source] == far) {
                distance[source] = distance[queue[next]] + 1;
                queue.push_back(source);
            }
        }
    }
    return distances_[{id, action}] = std::move(distance);
}

/// On success the path's end is the last node.
std::optional<PathSearch::Path> PathSearch::search(std::vector<ProcessId> seeds, const Estimate& estimate,
                                                   const std::function<bool(const Node&)>& isGoal, std::size_t effort,
                                                   std::size_t limit) {
    const auto hashOf = [](const Node& node) {
        return std::accumulate(node.state.begin(), node.state.end(), Word{1}, mix);
    };
    nodes_.assign(1, {state_, std::move(seeds)});
    std::unordered_set<Word> seen{hashOf(nodes_[0])};
    using Entry = std::pair<std::size_t, std::ptrdiff_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const std::size_t mostNodes = tuning_.successorsPerNode * limit + locations_;
    for (queue.emplace(0, 0); !queue.empty() && limit-- > 0 && !isSpent() && nodes_.size() < mostNodes;) {
        const std::size_t parent = std::abs(queue.top().second);
        queue.pop();
        for (const ActionId action : enabledNear(nodes_[parent], effort)) {
            for (Node& node : successors(parent, action)) {
                tick(32 + node.state.size() + node.movers.size());
                if (isGoal(node)) {
                    nodes_.push_back(std::move(node));
                    Path path;
                    for (std::size_t index = nodes_.size() - 1; index != 0; index = nodes_[index].parent) {
                        path.push_back(nodes_[index].action);
                    }
                    return Path(path.rbegin(), path.rend());
                }
                if (seen.insert(hashOf(node)).second) {
                    // At the greatest effort the newest node goes first, which takes a token far round a ring.
                    const auto index = static_cast<std::ptrdiff_t>(nodes_.size());
                    const bool goesDeep = effort + 1 == efforts;
                    queue.emplace(2 * estimate(node) + (goesDeep ? 0 : node.movers.size()), goesDeep ? -index : index);
                    nodes_.push_back(std::move(node));
                }
            }
        }
    }
    return std::nullopt;
}

std::vector<ActionId> PathSearch::enabledNear(const Node& node, std::size_t effort) {
    ++expansion_;
    std::vector<ActionId> enabled;
    std::vector<ProcessId> asked = node.movers;
    for (const ProcessId id : asked) {
        processMarks_[id] = expansion_;
    }
    for (std::size_t index = 0; index < asked.size(); ++index) {
        const auto leaving = network_.processes[asked[index]].leaving(local(node.state.data(), asked[index]));
        const bool asksBlockers = effort > 2 || (effort == 2 && index < node.movers.size());
        for (const Transition& t : effort == 0 && leaving.size() > tuning_.busyProcess ? leaving.first(0) : leaving) {
            if (std::exchange(actionMarks_[t.action], expansion_) == expansion_) {
                continue;
            }
            const std::span<const ProcessId> parties = interpreter_.participants(t.action);
            tick(4 * parties.size());
            const auto blocker = std::ranges::find_if(parties, [&](ProcessId id) {
                return interpreter_.offers(node.state.data(), id, t.action) == logic::noDesigns;
            });
            if (blocker == parties.end()) {
                enabled.push_back(t.action);
            } else if (asksBlockers && std::exchange(processMarks_[*blocker], expansion_) != expansion_) {
                asked.push_back(*blocker);
            }
        }
    }
    return enabled;
}

std::vector<PathSearch::Node> PathSearch::successors(std::size_t parent, ActionId action) const {
    const Node& from = nodes_[parent];
    std::vector<Node> found{{from.state, from.movers, parent, action}};
    const std::span<const ProcessId> parties = interpreter_.participants(action);
    for (std::size_t place = 0; place < parties.size() && !found.empty(); ++place) {
        std::vector<Move> moves;
        interpreter_.forEachMove(from.state.data(), action, place, [&](const Move& move, logic::DesignSet) {
            if (move.to != errorState && (moves.empty() || (moves.size() + 1) * found.size() <= tuning_.mostChoices)) {
                moves.push_back(move);
            }
        });
        const bool joins =
            parties[place] < placeInOrder_.size() && std::ranges::count(from.movers, parties[place]) == 0;
        const std::size_t partial = found.size();
        found.resize(partial * moves.size());
        for (std::size_t index = found.size(); index-- > 0;) {
            if (index >= partial) {
                found[index] = found[index % partial];
            }
            const Move& move = moves[index / partial];
            if (joins && move.to != local(from.state.data(), move.process)) {
                found[index].movers.push_back(move.process);
            }
            interpreter_.perform(found[index].state.data(), move);
        }
    }
    return found;
}

} // namespace partialmodel::engine
