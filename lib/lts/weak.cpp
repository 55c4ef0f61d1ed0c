#include "lts/bisimulation.hpp"
#include "lts/partition.hpp"

#include <queue>

namespace partialmodel::lts {
namespace {

/// Splits every block by whether its states can reach another block, the splitter, by a weak step with some label.
/// The weak steps are found by searching backwards each time and never stored, since there may be quadratically many.
/// Small splitters go first, so that a large block is searched only when little else is left to split it.
class WeakRefiner {
public:
    WeakRefiner(const Lts& lts, std::optional<State> apart, const Budget& budget)
        : budget_(budget), backward_(lts.reversed(budget)), closure_(backward_, budget), partition_(lts.size(), apart),
          isWaiting_(lts.size()) {}

    Classes run() {
        for (Block block = 0; block < partition_.count(); ++block) {
            enqueue(block);
        }
        while (!waiting_.empty() && !isDiscrete()) {
            const Block block = waiting_.top().second;
            waiting_.pop();
            if (isWaiting_[block]) {
                isWaiting_[block] = false;
                splitBy(block);
            }
        }
        return partition_.classes();
    }

private:
    using Block = Partition::Block;

    bool isDiscrete() const { return partition_.count() == backward_.size(); }

    void enqueue(Block block) {
        isWaiting_[block] = true;
        waiting_.emplace(partition_.members(block).size(), block);
    }

    void splitBy(Block splitter) {
        std::vector<State> before(partition_.members(splitter).begin(), partition_.members(splitter).end());
        separate(before);
        edges_.clear();
        for (const State state : before) {
            budget_.tick(4 * backward_.leaving(state).size());
            const auto edges = backward_.leaving(state).subspan(backward_.leaving(state, tau).size());
            edges_.insert(edges_.end(), edges.begin(), edges.end());
        }
        forEachLabel(edges_, [&](Label, std::vector<State>& sources) { separate(sources); });
    }

    /// Adds the states that reach these by `tau`, and separates them all from the others.
    void separate(std::vector<State>& states) {
        closure_.close(states);
        touched_.clear();
        for (const State state : states) {
            if (partition_.mark(state)) {
                touched_.push_back(partition_.blockOf(state));
            }
        }
        for (const Block block : touched_) {
            const Block fresh = partition_.count();
            partition_.split(block);
            if (partition_.count() > fresh) {
                enqueue(block);
                enqueue(fresh);
            }
        }
    }

    const Budget& budget_;
    Lts backward_;
    TauClosure closure_;
    Partition partition_;
    std::vector<bool> isWaiting_;
    using Waiting = std::pair<State, Block>;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting_;
    std::vector<Edge> edges_;
    std::vector<Block> touched_;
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
    return small.classes.then(WeakRefiner(small.lts, standsApart(small.lts, rule), budget).run());
}

} // namespace partialmodel::lts
