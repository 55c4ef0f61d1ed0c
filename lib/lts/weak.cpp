#include "lts/bisimulation.hpp"
#include "lts/partition.hpp"

#include <queue>

namespace partialmodel::lts {
namespace {

/// Splits every block by whether its states can reach another block, the splitter, by a weak step with some label.
/// The weak steps are found by searching backwards each time and never stored, since there may be quadratically many.
/// Small splitters go first, so that a large block is searched only when little else is left to split it. One search
/// serves 64 splitters. Every `tau` must lead to a lower state.
class WeakRefiner {
public:
    /// The states `ignored` end up in one class, and only carry weak steps between the others.
    WeakRefiner(const Lts& lts, std::optional<State> apart, std::span<const State> ignored, const Budget& budget)
        : budget_(budget), backward_(lts.reversed(budget)), closure_(backward_, budget), partition_(lts.size(), apart),
          isWaiting_(lts.size()), reaches_(lts.size()), mostBlocks_(lts.size()) {
        if (!ignored.empty()) {
            for (const State state : ignored) {
                partition_.mark(state);
            }
            partition_.split(partition_.blockOf(ignored.front()));
            ignored_ = partition_.blockOf(ignored.front());
            mostBlocks_ -= static_cast<State>(ignored.size() - 1);
        }
    }

    Classes run() {
        for (Block block = 0; block < partition_.count(); ++block) {
            enqueue(block);
        }
        while (!waiting_.empty() && partition_.count() < mostBlocks_) {
            splitBy(nextSplitters());
        }
        return partition_.classes();
    }

private:
    using Block = Partition::Block;
    /// A bit for each splitter in hand.
    using Mask = std::uint64_t;

    void enqueue(Block block) {
        isWaiting_[block] = block != ignored_;
        waiting_.emplace(partition_.members(block).size(), block);
    }

    /// The states of some waiting blocks of about the smallest size, each with its block's bit set.
    std::vector<State> nextSplitters() {
        std::vector<State> states;
        const std::size_t largest = std::size_t{4} * waiting_.top().first;
        for (Mask bit = 1; bit != 0 && !waiting_.empty() && waiting_.top().first <= largest; waiting_.pop()) {
            if (const Block block = waiting_.top().second; isWaiting_[block]) {
                isWaiting_[block] = false;
                for (const State state : partition_.members(block)) {
                    states.push_back(state);
                    reaches_[state] = bit;
                }
                bit <<= 1U;
            }
        }
        return states;
    }

    void splitBy(std::vector<State> states) {
        separate(states);
        // Each edge here leads to the position of a state and its mask.
        std::vector<std::pair<State, Mask>> sources;
        std::vector<Edge> edges;
        for (const State state : states) {
            const auto visible = backward_.leaving(state).subspan(backward_.leaving(state, tau).size());
            budget_.tick(1 + 8 * visible.size());
            for (const Edge& edge : visible) {
                edges.push_back({edge.label, static_cast<State>(sources.size())});
                sources.emplace_back(edge.to, reaches_[state]);
            }
        }
        forget(states);
        forEachLabel(edges, [&](Label, std::vector<State>& before) {
            for (State& entry : before) {
                const auto [state, mask] = sources[entry];
                reaches_[state] |= mask;
                entry = state;
            }
            separate(before);
            forget(before);
        });
    }

    void forget(const std::vector<State>& states) {
        for (const State state : states) {
            reaches_[state] = 0;
        }
    }

    /// Adds the states that reach these by `tau`, passes the masks on to them, and splits every block by mask.
    void separate(std::vector<State>& states) {
        closure_.close(states);
        std::ranges::sort(states);
        std::vector<Block> touched;
        for (const State state : states) {
            budget_.tick(4);
            for (const Edge& edge : backward_.leaving(state, tau)) {
                reaches_[edge.to] |= reaches_[state];
            }
            if (partition_.blockOf(state) != ignored_ && partition_.mark(state)) {
                touched.push_back(partition_.blockOf(state));
            }
        }
        for (const Block block : touched) {
            splitByMask(block);
        }
    }

    void splitByMask(Block block) {
        grouped_.assign(partition_.marked(block).begin(), partition_.marked(block).end());
        std::ranges::sort(grouped_, {}, [&](State state) { return reaches_[state]; });
        sizes_.clear();
        for (std::size_t at = 0; at < grouped_.size(); ++at) {
            if (at == 0 || reaches_[grouped_[at]] != reaches_[grouped_[at - 1]]) {
                sizes_.push_back(0);
            }
            ++sizes_.back();
        }
        const Block firstNew = partition_.count();
        partition_.split(block, grouped_, sizes_);
        for (Block fresh = firstNew; fresh < partition_.count(); ++fresh) {
            enqueue(fresh);
        }
        if (partition_.count() > firstNew) {
            enqueue(block);
        }
    }

    const Budget& budget_;
    Lts backward_;
    TauClosure closure_;
    Partition partition_;
    std::vector<bool> isWaiting_;
    std::vector<Mask> reaches_;
    Block mostBlocks_;
    std::optional<Block> ignored_;
    using Waiting = std::pair<State, Block>;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting_;
    std::vector<State> grouped_;
    std::vector<State> sizes_;
};

} // namespace

Classes weakBisimulation(const Lts& lts, TauToError rule, const Budget& budget) {
    if (!lts.uses(tau)) {
        return strongBisimulation(lts, budget);
    }
    // Branching bisimulation is finer and far cheaper, and usually leaves little to do.
    const Quotient small = branchingQuotient(lts, Divergence::Ignored, rule, budget);
    if (!small.lts.uses(tau)) {
        return small.classes;
    }
    return small.classes.then(WeakRefiner(small.lts, standsApart(small.lts, rule), {}, budget).run());
}

State countWeakClasses(const Lts& lts, std::span<const State> ignored, const Budget& budget) {
    return WeakRefiner(lts, lts.marked(errorMark), ignored, budget).run().count - (ignored.empty() ? 0 : 1);
}

} // namespace partialmodel::lts
