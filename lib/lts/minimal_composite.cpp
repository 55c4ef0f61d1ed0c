#include "lts/bisimulation.hpp"
#include "lts/minimal.hpp"
#include "lts/set_table.hpp"

#include <limits>
#include <utility>

namespace partialmodel::lts {
namespace {

/// The steps that bypassing may take, beyond some for each edge, before the system is shrunk first.
constexpr std::size_t bypassAllowance = 30'000'000;

/// Whether a state is to be bypassed. The system must have no `tau` loops.
bool passes(const Lts& lts, State state) {
    return state != lts.start && !lts.leaving(state).empty() && lts.leaving(state).back().label == tau;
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

    bool hasCycle() const { return hasCycle_; }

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
    bool isPassing(State state) const { return passes(lts_, state); }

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

Lts withStartMark(const Lts& lts, bool marked, const Budget& budget) {
    Lts result;
    result.start = lts.start;
    for (State state = 0; state < lts.size(); ++state) {
        budget.tick(1 + lts.leaving(state).size());
        for (const Edge& edge : lts.leaving(state)) {
            if (edge.label != startMark) {
                result.add(edge.label, edge.to);
            }
        }
        if (marked && state == lts.start) {
            result.add(startMark, state);
        }
        result.closeState();
    }
    return result;
}

/// Bypassing can square the edges. Shrinking by branching bisimulation first changes which edges the minimised result
/// has, but not its states, unless passing states form a cycle. Even then it keeps the traces, END and ERROR.
Quotient shrunk(const Lts& lts, const Budget& budget) {
    // The start is never bypassed, so it must not stand for states that are.
    Quotient small =
        branchingQuotient(withStartMark(lts, true, budget), Divergence::Ignored, TauToError::Noticed, budget);
    return {withStartMark(small.lts, false, budget), std::move(small.classes)};
}

std::size_t workLimitFor(const Lts& lts) {
    return bypassAllowance + 4 * lts.edgeCount();
}

} // namespace

Derived minimalComposite(const Lts& lts, const Budget& budget) {
    if (!lts.uses(tau)) {
        return minimalProcess(lts, budget);
    }
    std::optional<Derived> bypassed = Bypass(lts, budget).run(workLimitFor(lts));
    if (!bypassed) {
        const Quotient small = shrunk(lts, budget);
        bypassed = Bypass(small.lts, budget)
                       .run(std::numeric_limits<std::size_t>::max())
                       .value()
                       .after(small.classes.representatives());
    }
    return minimalProcess(bypassed->lts, budget).after(bypassed->origin);
}

State minimalCompositeSize(const Lts& lts, const Budget& budget) {
    if (!lts.uses(tau)) {
        return strongBisimulation(lts, budget).count;
    }
    if (Bypass bypass(lts, budget); bypass.hasCycle()) {
        if (const std::optional<Derived> bypassed = bypass.run(workLimitFor(lts))) {
            return weakBisimulation(bypassed->lts, TauToError::Noticed, budget).count;
        }
    }
    // Bypassing keeps the weak steps between the other states, so it need not be carried out.
    const Lts small = shrunk(lts, budget).lts;
    std::vector<State> passing = Classes::discrete(small.size()).of;
    std::erase_if(passing, [&](State state) { return !passes(small, state); });
    return countWeakClasses(small, passing, budget);
}

} // namespace partialmodel::lts
