#include "lts/bisimulation.hpp"

#include "lts/components.hpp"
#include "lts/partition.hpp"
#include "lts/set_table.hpp"

#include <numeric>
#include <queue>

namespace partialmodel::lts {
namespace {

/// Splits blocks by signature: the set of (label, block of the target) over a state's edges.
///
/// Only a state with a successor that has changed its block is looked at again, and the largest part of a split keeps
/// its number, so a chain costs one step a link and not one round (Jacobs and Wißmann, "Fast coalgebraic bisimilarity
/// minimization"). Blocks that were cheap last time go first, so that a state with an edge to every link waits until
/// the chain has settled.
///
/// For branching bisimulation, a `tau` within a block is inert. It counts with its target's signature, and a state
/// that adds nothing to that signature takes it over (Blom and van de Pol's inductive signatures). Every `tau` must
/// then lead to a lower state.
class Refiner {
public:
    Refiner(const Lts& lts, bool branching, std::optional<State> apart, const Budget& budget)
        : lts_(lts), branching_(branching), budget_(budget), partition_(lts.size(), apart), groupOf_(lts.size()),
          lastCost_(lts.size()) {}

    Classes run() {
        for (State state = 0; state < lts_.size(); ++state) {
            mark(state);
        }
        while (!waiting_.empty()) {
            const Block block = waiting_.top().second;
            waiting_.pop();
            const Block firstNew = partition_.count();
            split(block);
            if (partition_.count() == lts_.size()) {
                break;
            }
            markPredecessors(firstNew);
        }
        return partition_.classes();
    }

private:
    using Block = Partition::Block;
    using Entry = std::uint64_t;
    /// Stands in a signature for the label of an inert step, beside the group of its target. It sorts last.
    static constexpr Label inert = ~Label{0};
    static Entry entry(Label label, std::uint32_t target) { return Entry{label} << 32U | target; }

    const Lts& backward() {
        if (!backward_) {
            backward_ = lts_.reversed(budget_);
        }
        return *backward_;
    }

    void mark(State state) {
        if (partition_.mark(state)) {
            const Block block = partition_.blockOf(state);
            waiting_.emplace(lastCost_[block], block);
        }
    }

    void markPredecessors(Block firstNew) {
        for (Block block = firstNew; block < partition_.count(); ++block) {
            // Marking reorders the members.
            states_.assign(partition_.members(block).begin(), partition_.members(block).end());
            for (const State state : states_) {
                const auto edges = backward().leaving(state);
                budget_.tick(1 + edges.size());
                for (const Edge& edge : edges) {
                    if (!isInert(edge, block)) {
                        mark(edge.to);
                    }
                }
            }
        }
    }

    bool isInert(const Edge& edge, Block block) const {
        return branching_ && edge.label == tau && partition_.blockOf(edge.to) == block;
    }

    /// The unmarked states stay together, and differ from all others: only those reach a block that is new.
    void split(Block block) {
        for (State at = 0; branching_ && at < partition_.marked(block).size(); ++at) {
            budget_.tick();
            for (const Edge& edge : backward().leaving(partition_.marked(block)[at], tau)) {
                if (isInert(edge, block)) {
                    partition_.mark(edge.to);
                }
            }
        }
        states_.assign(partition_.marked(block).begin(), partition_.marked(block).end());
        std::ranges::sort(states_);
        signatures_.clear();
        std::size_t cost = 0;
        for (const State state : states_) {
            groupOf_[state] = group(state, block);
            cost += 1 + lts_.leaving(state).size();
        }
        lastCost_[block] = static_cast<std::uint32_t>(cost);

        sizes_.assign(signatures_.size(), 0);
        for (const State state : states_) {
            ++sizes_[groupOf_[state]];
        }
        next_.resize(sizes_.size());
        std::exclusive_scan(sizes_.begin(), sizes_.end(), next_.begin(), State{0});
        grouped_.resize(states_.size());
        for (const State state : states_) {
            grouped_[next_[groupOf_[state]]++] = state;
        }
        partition_.split(block, grouped_, sizes_);
    }

    std::uint32_t group(State state, Block block) {
        budget_.tick(4 + 2 * lts_.leaving(state).size());
        signature_.clear();
        for (const Edge& edge : lts_.leaving(state)) {
            const bool toMarked = isInert(edge, block) && partition_.isMarked(edge.to);
            signature_.push_back(toMarked ? entry(inert, groupOf_[edge.to])
                                          : entry(edge.label, partition_.blockOf(edge.to)));
        }
        makeSet(signature_);
        if (!signature_.empty() && signature_.back() >= entry(inert, 0)) {
            // Only the latest group can have inert steps to all the others.
            const auto latest = static_cast<std::uint32_t>(signature_.back());
            const auto offered = [&](Entry step) { return std::ranges::binary_search(signatures_[latest], step); };
            if (std::all_of(signature_.begin(), signature_.end() - 1, offered)) {
                return latest;
            }
        }
        return signatures_.number(signature_);
    }

    const Lts& lts_;
    bool branching_;
    const Budget& budget_;
    std::optional<Lts> backward_;
    Partition partition_;
    std::vector<std::uint32_t> groupOf_;
    std::vector<std::uint32_t> lastCost_;
    using Waiting = std::pair<std::uint32_t, Block>;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting_;
    SetTable<Entry> signatures_;
    std::vector<Entry> signature_;
    std::vector<State> states_;
    std::vector<State> grouped_;
    std::vector<State> sizes_;
    std::vector<State> next_;
};

} // namespace

Classes strongBisimulation(const Lts& lts, const Budget& budget) {
    return Refiner(lts, false, std::nullopt, budget).run();
}

std::optional<State> standsApart(const Lts& lts, TauToError rule) {
    return rule == TauToError::Noticed ? lts.marked(errorMark) : std::nullopt;
}

Quotient branchingQuotient(const Lts& lts, Divergence divergence, TauToError rule, const Budget& budget) {
    const Classes cycles = tauComponents(lts, budget);
    const TauLoops loops = divergence == Divergence::Kept ? TauLoops::MarkAsDivergence : TauLoops::Drop;
    const Lts acyclic = quotient(lts, cycles, loops, budget);
    const Classes classes = Refiner(acyclic, true, standsApart(acyclic, rule), budget).run();
    return {quotient(acyclic, classes, TauLoops::Drop, budget), cycles.then(classes)};
}

} // namespace partialmodel::lts
