#include "lts/equivalence.hpp"

#include "lts/bisimulation.hpp"
#include "lts/set_table.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

namespace partialmodel::lts {
namespace {

/// Follows both systems breadth first, as the pair of the sets of states that each can be in after a trace.
class PairSearch {
public:
    PairSearch(const Lts& lts, bool seesTau, const Budget& budget)
        : lts_(lts), seesTau_(seesTau), budget_(budget), closure_(lts, budget) {}

    Difference run(State first, State second, std::size_t limit) {
        reach({Set{first}, Set{second}}, {});
        for (std::uint32_t pair = 0; pair < pairs_.size(); ++pair) {
            if (work_ > limit) {
                return {Difference::Kind::Unexplained};
            }
            if (std::optional<Difference> found = expand(pair)) {
                return *found;
            }
        }
        return {Difference::Kind::Branching};
    }

    /// After `run`: the first pair met in which a state of one set offers what no state of the other does.
    std::optional<Difference> unlikeOffers(std::size_t limit) {
        work_ = 0;
        for (std::uint32_t pair = 0; pair < pairs_.size(); ++pair) {
            std::array<std::set<std::vector<Label>>, 2> offers;
            for (const int side : {0, 1}) {
                for (const State state : sets_[pairs_[pair].sets[side]]) {
                    offers[side].insert(offersOf(state));
                    if (work_ > limit) {
                        return std::nullopt;
                    }
                }
            }
            // The smallest offer shows best what is refused.
            std::optional<Difference> best;
            for (const int side : {0, 1}) {
                for (const std::vector<Label>& offer : offers[side]) {
                    if (!offers[1 - side].contains(offer) && (!best || offer.size() < best->offers.size())) {
                        best = {Difference::Kind::Offers, side == 0, traceTo(pair), offer};
                    }
                }
            }
            if (best) {
                return best;
            }
        }
        return std::nullopt;
    }

private:
    using Set = std::vector<State>;
    struct Pair {
        std::array<std::uint32_t, 2> sets;
        /// Leads back to the pair before this one.
        Edge origin;
    };

    void reach(std::array<Set, 2> states, Edge origin) {
        Pair pair{{}, origin};
        for (const int side : {0, 1}) {
            if (!seesTau_) {
                closure_.close(states[side]);
            }
            makeSet(states[side]);
            pair.sets[side] = sets_.number(states[side]);
        }
        const auto fresh = static_cast<std::uint32_t>(pairs_.size());
        const auto same = [&](std::uint32_t other) { return pairs_[other].sets == pair.sets; };
        if (pair.sets[0] != pair.sets[1] &&
            table_.findOrAdd(mix(mix(0, pair.sets[0]), pair.sets[1]), fresh, same) == fresh) {
            pairs_.push_back(pair);
            work_ += states[0].size() + states[1].size();
        }
    }

    std::optional<Difference> expand(std::uint32_t pair) {
        // The lowest bit of a target tells its side.
        std::vector<Edge> edges;
        for (const State side : {0U, 1U}) {
            for (const State state : sets_[pairs_[pair].sets[side]]) {
                budget_.tick(1 + 4 * lts_.leaving(state).size());
                for (const Edge& edge : lts_.leaving(state)) {
                    if (seesTau_ || edge.label != tau) {
                        edges.push_back({edge.label, 2 * edge.to + side});
                    }
                }
            }
        }
        std::optional<Difference> found;
        forEachLabel(edges, [&](Label label, const Set& targets) {
            std::array<Set, 2> next;
            for (const State target : targets) {
                next[target % 2].push_back(target / 2);
            }
            if (!next[0].empty() && !next[1].empty()) {
                reach(std::move(next), {label, pair});
            } else if (!found || isMark(found->trace.back())) {
                found = {Difference::Kind::Trace, next[1].empty(), traceTo(pair)};
                found->trace.push_back(label);
            }
        });
        return found;
    }

    std::vector<Label> traceTo(std::uint32_t pair) const {
        std::vector<Label> trace;
        for (; pair != 0; pair = pairs_[pair].origin.to) {
            trace.push_back(pairs_[pair].origin.label);
        }
        std::ranges::reverse(trace);
        return trace;
    }

    std::vector<Label> offersOf(State state) {
        Set states{state};
        if (!seesTau_) {
            closure_.close(states);
        }
        std::vector<Label> labels;
        for (const State reached : states) {
            work_ += 1 + lts_.leaving(reached).size();
            budget_.tick(1 + lts_.leaving(reached).size());
            for (const Edge& edge : lts_.leaving(reached)) {
                if (seesTau_ || edge.label != tau) {
                    labels.push_back(edge.label);
                }
            }
        }
        makeSet(labels);
        return labels;
    }

    const Lts& lts_;
    bool seesTau_;
    const Budget& budget_;
    TauClosure closure_;
    SetTable<State> sets_;
    std::vector<Pair> pairs_;
    IndexTable table_;
    std::size_t work_ = 0;
};

} // namespace

std::optional<Difference> difference(Lts first, const Lts& second, Relation relation, const Budget& budget) {
    Lts both = std::move(first);
    const State secondStart = both.append(second);
    const bool strong = relation == Relation::Strong;
    const Classes classes = strong ? strongBisimulation(both, budget)
                            : relation == Relation::Weak
                                ? weakBisimulation(both, TauToError::Silent, budget)
                                : branchingQuotient(both, Divergence::Ignored, TauToError::Silent, budget).classes;
    if (classes.of[both.start] == classes.of[secondStart]) {
        return std::nullopt;
    }
    both = quotient(both, classes, strong ? TauLoops::Keep : TauLoops::Drop, budget);

    PairSearch search(both, strong, budget);
    if (relation != Relation::Trace) {
        const Difference found = search.run(both.start, classes.of[secondStart], maxExplainingStates + 4 * both.size());
        return found.kind == Difference::Kind::Trace ? found : search.unlikeOffers(maxExplainingStates).value_or(found);
    }
    const Difference found = search.run(both.start, classes.of[secondStart], maxComparedStates);
    if (found.kind == Difference::Kind::Unexplained) {
        throw TooLarge(fmt::format("comparing the traces passes the limit of {} states, over all the sets of states "
                                   "that they lead to; weakly equivalent systems have the same traces",
                                   maxComparedStates));
    }
    return found.kind == Difference::Kind::Trace ? std::optional(found) : std::nullopt;
}

} // namespace partialmodel::lts
