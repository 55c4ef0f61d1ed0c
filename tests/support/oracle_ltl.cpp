// LTL without automata: each temporal operator in turn splits the points of a graph by whether it will turn out true.
// Keeping every consistent guess is the classical tableau. Keeping only the guesses of positive probability is the
// method of Courcoubetis and Yannakakis, "The complexity of probabilistic verification" (1995).

#include "support/oracle.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <set>

namespace partialmodel::testing {
namespace {

using namespace model;
using Op = Temporal::Op;
using Graph = std::vector<std::vector<std::size_t>>;
using Flags = std::vector<bool>;

/// The positions of all runs. `truth[point][node]` is filled in node by node.
struct Points {
    Graph successors;
    Flags initial;
    std::vector<Flags> truth;
};

/// An `Always`, `Eventually`, `Until` or `WeakUntil` at one point: its value if that is settled here.
std::optional<bool> settled(const Temporal::Node& node, const Flags& truth) {
    const bool left = node.op == Op::Eventually || truth[node.operands.front()];
    const bool right = node.op != Op::Always && truth[node.operands.back()];
    return right || !left ? std::optional(right) : std::nullopt;
}

/// Its value on a run that never settles it.
bool valueIfNeverSettled(const Temporal::Node& node) {
    return node.op == Op::Always || node.op == Op::WeakUntil;
}

Flags canReach(const Graph& successors, Flags targets, const Flags& through) {
    for (bool changed = true; changed;) {
        changed = false;
        for (std::size_t from = successors.size(); from-- > 0;) {
            if (!targets[from] && through[from] &&
                std::ranges::any_of(successors[from], [&](std::size_t to) { return targets[to]; })) {
                targets[from] = changed = true;
            }
        }
    }
    return targets;
}

/// For false and for true, the points at which the node can have that value.
std::array<Flags, 2> possibleValues(const Points& points, const Temporal::Node& node, bool fair) {
    const std::size_t size = points.truth.size();
    std::array possible{Flags(size), Flags(size)};
    Flags open(size);
    for (std::size_t point = 0; point < size; ++point) {
        if (node.op == Op::Next) {
            for (const std::size_t next : points.successors[point]) {
                possible.at(points.truth[next][node.operands[0]] ? 1 : 0)[point] = true;
            }
        } else if (const auto value = settled(node, points.truth[point])) {
            possible.at(*value ? 1 : 0)[point] = true;
        } else {
            open[point] = true;
        }
    }
    Flags closed = open;
    closed.flip();
    const Flags canSettle = canReach(points.successors, closed, open);
    for (std::size_t point = 0; point < size; ++point) {
        if (open[point] && (!fair || !canSettle[point])) {
            possible.at(valueIfNeverSettled(node) ? 1 : 0)[point] = true;
        }
    }
    return {canReach(points.successors, possible[0], open), canReach(points.successors, possible[1], open)};
}

Points split(const Points& points, const Temporal::Node& node, bool fair) {
    const std::array<Flags, 2> possible = possibleValues(points, node, fair);
    Points result;
    Graph halves(points.truth.size());
    for (std::size_t point = 0; point < halves.size(); ++point) {
        for (const bool value : {false, true}) {
            if (possible.at(value ? 1 : 0)[point]) {
                halves[point].push_back(result.truth.size());
                result.truth.emplace_back(points.truth[point]).push_back(value);
                result.initial.push_back(points.initial[point]);
            }
        }
    }
    const auto consistent = [&](const Flags& now, const Flags& next) {
        return node.op == Op::Next ? now.back() == next[node.operands[0]]
                                   : settled(node, now).has_value() || now.back() == next.back();
    };
    result.successors.resize(result.truth.size());
    for (std::size_t point = 0; point < halves.size(); ++point) {
        for (const std::size_t from : halves[point]) {
            for (const std::size_t next : points.successors[point]) {
                std::ranges::copy_if(halves[next], std::back_inserter(result.successors[from]),
                                     [&](std::size_t to) { return consistent(result.truth[from], result.truth[to]); });
            }
        }
    }
    return result;
}

bool isTemporal(const Temporal::Node& node) {
    return node.op >= Op::Next;
}

bool connective(const Temporal::Node& node, const Flags& truth) {
    const auto value = [&](std::uint32_t operand) { return truth[operand]; };
    switch (node.op) {
    case Op::Not:
        return !value(node.operands[0]);
    case Op::And:
        return std::ranges::all_of(node.operands, value);
    case Op::Or:
        return std::ranges::any_of(node.operands, value);
    case Op::Implies:
        return !value(node.operands[0]) || value(node.operands[1]);
    default:
        return value(node.operands[0]) == value(node.operands[1]);
    }
}

/// Cuts off the points that no fair run passes for ever. From `first` on, a point's truth says of each thread whether
/// it can move, and whether it has just moved.
Points withoutUnfairCycles(Points points, std::size_t first, std::size_t threads, bool isWeak) {
    for (bool changed = true; changed;) {
        changed = false;
        const std::vector<std::size_t> component = components(points.successors);
        for (std::size_t canMove = first; canMove < first + 2 * threads; canMove += 2) {
            Flags isExcused(component.size());
            for (std::size_t point = 0; point < component.size(); ++point) {
                if (points.truth[point][canMove + 1] || (isWeak && !points.truth[point][canMove])) {
                    isExcused[component[point]] = true;
                }
            }
            for (std::size_t point = 0; point < component.size(); ++point) {
                if (!isExcused[component[point]] && points.truth[point][canMove] && !points.successors[point].empty()) {
                    points.successors[point].clear();
                    changed = true;
                }
            }
        }
    }
    return points;
}

/// The points on a cycle along which every guess comes true. Node `i`'s truth is at `offset + i`.
Flags honestCycles(const Points& points, const std::vector<Temporal::Node>& nodes, std::size_t offset) {
    const std::vector<std::size_t> component = components(points.successors);
    std::vector<std::set<std::size_t>> kept(component.size());
    Flags onCycle(component.size());
    for (std::size_t point = 0; point < component.size(); ++point) {
        onCycle[point] = std::ranges::any_of(points.successors[point],
                                             [&](std::size_t to) { return component[to] == component[point]; });
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            if (nodes[i].op <= Op::Next || settled(nodes[i], points.truth[point]) ||
                points.truth[point][offset + i] == valueIfNeverSettled(nodes[i])) {
                kept[component[point]].insert(i);
            }
        }
    }
    for (std::size_t point = 0; point < component.size(); ++point) {
        onCycle[point] = onCycle[point] && kept[component[point]].size() == nodes.size();
    }
    return onCycle;
}

} // namespace

bool Oracle::holds(const Temporal& formula, Fairness fairness) const {
    const bool fair = fairness == Fairness::Choice;
    std::vector<const Process*> threads;
    for (const Process& process : network_.processes) {
        if (process.role == Role::Thread && (fairness == Fairness::Weak || fairness == Fairness::Strong)) {
            threads.push_back(&process);
        }
    }
    // A point starts with the truth of each fluent, then of each action, then two flags for each thread.
    const std::size_t firstThread = formula.fluents.size() + network_.actions.size();
    const std::size_t offset = firstThread + 2 * threads.size();
    Points points;
    std::vector<std::size_t> stateOf;
    std::map<std::pair<std::size_t, Flags>, std::size_t> numbers;
    const auto pointsAfter = [&](std::size_t state, Flags before) {
        before.resize(formula.fluents.size());
        before.resize(offset);
        std::vector<std::pair<std::size_t, Flags>> found;
        for (const Edge& edge : states_[state].edges) {
            Flags& after = found.emplace_back(edge.to, before).second;
            after[formula.fluents.size() + edge.action] = true;
            for (std::size_t i = 0; i < threads.size(); ++i) {
                const auto takesPart = [&](const Edge& step) {
                    return std::ranges::count(threads[i]->alphabet, step.action) > 0;
                };
                after[firstThread + 2 * i] = std::ranges::any_of(states_[edge.to].edges, takesPart);
                after[firstThread + 2 * i + 1] = takesPart(edge);
            }
            for (std::size_t i = 0; i < formula.fluents.size(); ++i) {
                after[i] = std::ranges::count(formula.fluents[i].initiating, edge.action) > 0 ||
                           (before[i] && std::ranges::count(formula.fluents[i].terminating, edge.action) == 0);
            }
        }
        if (found.empty()) {
            found.emplace_back(state, before);
        }
        std::vector<std::size_t> result;
        for (const auto& key : found) {
            const auto [entry, isNew] = numbers.emplace(key, stateOf.size());
            if (isNew) {
                stateOf.push_back(key.first);
                points.truth.push_back(key.second);
            }
            result.push_back(entry->second);
        }
        return result;
    };
    Flags initially;
    for (const Fluent& fluent : formula.fluents) {
        initially.push_back(truth_(fluent.initially));
    }
    pointsAfter(0, initially);
    points.initial.assign(stateOf.size(), true);
    while (points.successors.size() < stateOf.size()) {
        const std::size_t point = points.successors.size();
        points.successors.push_back(pointsAfter(stateOf[point], points.truth[point]));
    }
    points.initial.resize(stateOf.size());

    std::vector<Temporal::Node> nodes = formula.nodes;
    for (Temporal::Node& node : nodes) {
        for (std::uint32_t& operand : node.operands) {
            operand += offset;
        }
        if (isTemporal(node)) {
            points = split(points, node, fair);
            continue;
        }
        for (Flags& truth : points.truth) {
            const auto happens = [&](ActionId action) { return truth[formula.fluents.size() + action]; };
            truth.push_back(node.op == Op::Rigid     ? truth_(node.condition)
                            : node.op == Op::Fluent  ? static_cast<bool>(truth[node.fluent])
                            : node.op == Op::Actions ? std::ranges::any_of(node.actions, happens)
                                                     : connective(node, truth));
        }
    }
    const Flags everywhere(points.truth.size(), true);
    const Points fairPart = withoutUnfairCycles(points, firstThread, threads.size(), fairness == Fairness::Weak);
    const Flags real =
        fair ? everywhere : canReach(points.successors, honestCycles(fairPart, nodes, offset), everywhere);
    for (std::size_t point = 0; point < real.size(); ++point) {
        if (points.initial[point] && real[point] && !points.truth[point].back()) {
            return false;
        }
    }
    return true;
}

} // namespace partialmodel::testing
