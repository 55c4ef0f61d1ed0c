#include "conform/call_automaton.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::java {
namespace {

constexpr std::size_t maxInlinedPoints = 1'000'000;
constexpr std::size_t maxCallStates = 10'000;

void requireWithin(std::size_t size, std::size_t limit, std::string_view things) {
    if (size > limit) {
        throw InputError(fmt::format(
            "the paths of an entry method have more than the limit of {} {}; choose fewer classes with --class", limit,
            things));
    }
}

/// The flow with a copy of each routine for each chain of calls that leads to it.
class Inlined {
public:
    struct State {
        std::size_t copy;
        PointId point;
        std::vector<std::pair<std::optional<Callee>, std::size_t>> edges;
    };

    Inlined(const std::deque<Point>& flow, const Budget& budget) : flow_(flow) {
        stateFor(0, 0);
        for (std::size_t state = 0; state < states.size(); ++state) {
            budget.tick(100);
            requireWithin(states.size(), maxInlinedPoints, "steps");
            expand(state);
        }
    }

    bool isFinal(std::size_t state) const { return states[state].copy == 0 && flow_[states[state].point].end; }

    std::deque<State> states;

private:
    struct Copy {
        PointId start = 0;
        std::size_t parent = 0;
        /// With the copy that each comes from.
        std::vector<std::pair<const Point::Descent*, std::size_t>> callers;
        std::vector<std::size_t> ends;
    };

    std::size_t stateFor(std::size_t copy, PointId point) {
        const auto [entry, isNew] = ids_.try_emplace({copy, point}, states.size());
        if (isNew) {
            states.push_back({copy, point});
        }
        return entry->second;
    }

    void addReturns(std::size_t end, const Point::Descent& descent, std::size_t copy) {
        for (const auto& [outcome, to] : descent.returns) {
            if (outcome == flow_[states[end].point].end) {
                states[end].edges.emplace_back(std::nullopt, stateFor(copy, to));
            }
        }
    }

    void expand(std::size_t id) {
        State& state = states[id];
        const Point& point = flow_[state.point];
        if (point.end) {
            copies_[state.copy].ends.push_back(id);
            for (const auto& [descent, copy] : copies_[state.copy].callers) {
                addReturns(id, *descent, copy);
            }
        }
        for (const Point::Move& move : point.moves) {
            state.edges.emplace_back(move.kept, stateFor(state.copy, move.to));
        }
        for (const Point::Descent& descent : point.descents) {
            descend(state, descent);
        }
    }

    void descend(State& state, const Point::Descent& descent) {
        std::size_t callee = state.copy;
        while (callee != 0 && copies_[callee].start != descent.start) {
            callee = copies_[callee].parent;
        }
        if (callee == 0) {
            callee = copies_.size();
            copies_.push_back({descent.start, state.copy});
        }
        copies_[callee].callers.emplace_back(&descent, state.copy);
        state.edges.emplace_back(descent.kept, stateFor(callee, descent.start));
        for (const std::size_t end : copies_[callee].ends) {
            addReturns(end, descent, state.copy);
        }
        for (const auto& [outcome, to] : descent.returns) {
            // A call that throws has not taken effect.
            if (descent.kept && outcome != returned) {
                state.edges.emplace_back(std::nullopt, stateFor(state.copy, to));
            }
        }
    }

    const std::deque<Point>& flow_;
    std::deque<Copy> copies_{Copy{}};
    std::map<std::pair<std::size_t, PointId>, std::size_t> ids_;
};

std::vector<CallState> determinise(const Inlined& inlined, const Budget& budget) {
    using Subset = std::set<std::size_t>;
    std::map<Subset, std::size_t> ids{{{0}, 0}};
    std::vector<const Subset*> subsets{&ids.begin()->first};
    std::vector<CallState> automaton;
    while (automaton.size() < subsets.size()) {
        requireWithin(subsets.size(), maxCallStates, "states");
        Subset seen = *subsets[automaton.size()];
        CallState& state = automaton.emplace_back();
        std::map<Callee, Subset> after;
        for (std::vector<std::size_t> open(seen.begin(), seen.end()); !open.empty();) {
            const std::size_t member = open.back();
            open.pop_back();
            budget.tick(20);
            state.mayEnd = state.mayEnd || inlined.isFinal(member);
            for (const auto& [call, to] : inlined.states[member].edges) {
                if (call) {
                    after[*call].insert(to);
                } else if (seen.insert(to).second) {
                    open.push_back(to);
                }
            }
        }
        for (auto& [call, subset] : after) {
            const auto [entry, isNew] = ids.try_emplace(std::move(subset), subsets.size());
            if (isNew) {
                subsets.push_back(&entry->first);
            }
            state.next[call] = entry->second;
        }
    }
    return automaton;
}

/// Moore's refinement. Blocks are numbered by their first states, so the start stays 0.
std::vector<CallState> minimise(const std::vector<CallState>& automaton, const Budget& budget) {
    std::vector<std::size_t> blockOf(automaton.size());
    for (;;) {
        std::map<CallState, std::size_t> ids;
        std::vector<CallState> blocks;
        std::vector<std::size_t> refined;
        for (CallState state : automaton) {
            budget.tick(50);
            for (auto& [call, to] : state.next) {
                to = blockOf[to];
            }
            const auto [entry, isNew] = ids.try_emplace(state, blocks.size());
            if (isNew) {
                blocks.push_back(std::move(state));
            }
            refined.push_back(entry->second);
        }
        if (refined == blockOf) {
            return blocks;
        }
        blockOf = std::move(refined);
    }
}

} // namespace

std::vector<CallState> callAutomaton(const std::deque<Point>& flow, const Budget& budget) {
    return minimise(determinise(Inlined(flow, budget), budget), budget);
}

} // namespace partialmodel::java
