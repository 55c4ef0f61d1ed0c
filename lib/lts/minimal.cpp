#include "lts/minimal.hpp"

#include "lts/bisimulation.hpp"
#include "lts/set_table.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

namespace partialmodel::lts {
namespace {

/// The steps that bypassing may take, beyond some for each edge, before the system is shrunk first.
constexpr std::size_t bypassAllowance = 30'000'000;

/// Makes the origins of `later`, which was derived from some system, those of that system.
Derived after(const std::vector<State>& origin, Derived later) {
    for (State& state : later.origin) {
        state = origin[state];
    }
    return later;
}

/// Turns `a -> (tau -> P | tau -> Q)` into `a -> P | a -> Q`.
///
/// LTSA moves each edge one step on through the passing states, round after round, until a round makes no state
/// unreachable. So a cycle of passing states stays, and the number of rounds tells where edges enter it.
class Bypass {
public:
    Bypass(const Lts& lts, const Budget& budget)
        : lts_(quotient(lts, Classes::discrete(lts.size()), TauLoops::Drop, budget)), budget_(budget),
          exitsOf_(lts.size(), noState), seenAt_(lts.size()) {
        countRounds();
    }

    std::optional<Derived> run(std::size_t workLimit) {
        Derived result{{}, {lts_.start}};
        std::vector<State> numberOf(lts_.size(), noState);
        numberOf[lts_.start] = 0;
        const auto add = [&](Label label, State to) {
            if (numberOf[to] == noState) {
                numberOf[to] = static_cast<State>(result.origin.size());
                result.origin.push_back(to);
            }
            result.lts.add(label, numberOf[to]);
        };
        for (State next = 0; next < result.origin.size(); ++next) {
            const State state = result.origin[next];
            for (const Edge& edge : lts_.leaving(state)) {
                if (isPassing(state) || !isPassing(edge.to)) {
                    spend(1);
                    add(edge.label, edge.to);
                    continue;
                }
                for (const State exit : exits(edge.to, workLimit)) {
                    spend(1);
                    add(edge.label, exit);
                }
                if (work_ > workLimit) {
                    return std::nullopt;
                }
            }
            result.lts.closeState();
        }
        return result;
    }

private:
    bool isPassing(State state) const {
        return state != lts_.start && !lts_.leaving(state).empty() && lts_.leaving(state).back().label == tau;
    }

    void spend(std::size_t work) {
        work_ += work;
        budget_.tick(work);
    }

    /// Each round removes the passing states that no other leads to.
    void countRounds() {
        std::vector<State> entering(lts_.size());
        std::vector<State> layer;
        for (State state = 0; state < lts_.size(); ++state) {
            if (isPassing(state)) {
                layer.push_back(state);
                for (const Edge& edge : lts_.leaving(state)) {
                    ++entering[edge.to];
                }
            }
        }
        std::size_t left = layer.size();
        std::erase_if(layer, [&](State state) { return entering[state] != 0; });
        for (std::vector<State> next; !layer.empty(); ++rounds_, layer.swap(next), next.clear()) {
            left -= layer.size();
            for (const State state : layer) {
                budget_.tick();
                for (const Edge& edge : lts_.leaving(state)) {
                    if (isPassing(edge.to) && --entering[edge.to] == 0) {
                        next.push_back(edge.to);
                    }
                }
            }
        }
        hasCycle_ = left != 0;
    }

    /// Where an edge into a passing state leads after all rounds.
    std::span<const State> exits(State entry, std::size_t workLimit) {
        if (exitsOf_[entry] == noState) {
            std::vector<State> found;
            std::vector<State> front{entry};
            std::vector<State> next;
            for (std::size_t round = 0; round < rounds_ && !front.empty() && work_ <= workLimit; ++round) {
                // Without a cycle every path runs to its end, so one visit to a state is enough.
                visit_ += round == 0 || hasCycle_ ? 1 : 0;
                for (const State state : front) {
                    spend(lts_.leaving(state).size());
                    for (const Edge& edge : lts_.leaving(state)) {
                        if (std::exchange(seenAt_[edge.to], visit_) != visit_) {
                            (isPassing(edge.to) ? next : found).push_back(edge.to);
                        }
                    }
                }
                front.swap(next);
                next.clear();
            }
            found.insert(found.end(), front.begin(), front.end());
            makeSet(found);
            exitsOf_[entry] = sets_.number(found);
        }
        return sets_[exitsOf_[entry]];
    }

    Lts lts_;
    const Budget& budget_;
    std::size_t rounds_ = 1;
    bool hasCycle_ = false;
    std::size_t work_ = 0;
    SetTable<State> sets_;
    std::vector<std::uint32_t> exitsOf_;
    std::vector<std::uint64_t> seenAt_;
    std::uint64_t visit_ = 0;
};

bool isDeterministic(const Lts& lts) {
    for (State state = 0; state < lts.size(); ++state) {
        if (std::ranges::adjacent_find(lts.leaving(state), {}, &Edge::label) != lts.leaving(state).end()) {
            return false;
        }
    }
    return !lts.uses(tau);
}

/// The subset construction.
Derived subsets(const Lts& lts, const Budget& budget) {
    const std::optional<State> error = lts.marked(errorMark);
    TauClosure closure(lts, budget);
    SetTable<State> sets;
    const auto number = [&](std::vector<State>& states) {
        closure.close(states);
        std::ranges::sort(states);
        if (error && std::ranges::binary_search(states, *error)) {
            states = {*error};
        }
        if (sets.size() > maxSubsets || sets.itemCount() > maxSubsetMembers) {
            throw TooLarge(fmt::format("making it deterministic passes the limit of {} sets of states, or of {} "
                                       "members in all",
                                       maxSubsets, maxSubsetMembers));
        }
        return sets.number(states);
    };
    std::vector<State> start{lts.start};
    number(start);

    Derived result;
    std::vector<Edge> edges;
    for (State set = 0; set < sets.size(); ++set) {
        const bool alone = sets[set].size() == 1;
        result.origin.push_back(sets[set].front());
        edges.clear();
        for (const State state : sets[set]) {
            budget.tick(1 + 4 * lts.leaving(state).size());
            edges.insert(edges.end(), lts.leaving(state).begin(), lts.leaving(state).end());
        }
        forEachLabel(edges, [&](Label label, std::vector<State>& targets) {
            if (label >= firstAction || (isMark(label) && alone)) {
                result.lts.add(label, number(targets));
            }
        });
        result.lts.closeState();
    }
    return result;
}

} // namespace

Derived minimalProcess(const Lts& lts, const Budget& budget) {
    const Classes classes = weakBisimulation(lts, TauToError::Noticed, budget);
    return {quotient(lts, classes, TauLoops::Drop, budget), classes.representatives()};
}

Derived minimalComposite(const Lts& lts, const Budget& budget) {
    if (!lts.uses(tau)) {
        return minimalProcess(lts, budget);
    }
    std::optional<Derived> direct = Bypass(lts, budget).run(bypassAllowance + 4 * lts.edgeCount());
    if (!direct) {
        // Bypassing can square the edges. Shrinking first keeps the traces, END and ERROR, and what becomes stuck.
        const Quotient small = branchingQuotient(lts, Divergence::Ignored, TauToError::Noticed, budget);
        direct = after(small.classes.representatives(),
                       *Bypass(small.lts, budget).run(std::numeric_limits<std::size_t>::max()));
    }
    return after(direct->origin, minimalProcess(direct->lts, budget));
}

Derived deterministic(const Lts& lts, const Budget& budget) {
    if (isDeterministic(lts)) {
        return {lts, Classes::discrete(lts.size()).of};
    }
    const Derived sets = subsets(lts, budget);
    return after(sets.origin, minimalProcess(sets.lts, budget));
}

Lts completed(const Lts& lts, std::span<const Label> alphabet, const Budget& budget) {
    const State error = lts.marked(errorMark).value_or(lts.size());
    Lts result;
    result.start = lts.start;
    for (State state = 0; state < lts.size(); ++state) {
        budget.tick(1 + alphabet.size());
        for (const Edge& edge : lts.leaving(state)) {
            if (edge.label != endMark) {
                result.add(edge.label, edge.to);
            }
        }
        for (const Label label : alphabet) {
            if (state != error && !lts.has(state, label)) {
                result.add(label, error);
            }
        }
        result.closeState();
    }
    if (error == lts.size() && result.edgeCount() + (lts.uses(endMark) ? 1 : 0) > lts.edgeCount()) {
        result.add(errorMark, error);
        result.closeState();
    }
    return result;
}

} // namespace partialmodel::lts
