#include "model/designs.hpp"

#include <algorithm>
#include <queue>
#include <set>

namespace partialmodel::model {
namespace {

using logic::Formula;
using logic::VariableId;

/// Decisions that something ties together, ascending.
using Tie = std::vector<VariableId>;

/// A formula or an action over more decisions than this says little about which should be neighbours.
constexpr std::size_t widestTie = 12;

void absorb(Tie& tie, const Tie& more) {
    if (tie.size() <= widestTie && !std::ranges::includes(tie, more)) {
        Tie joined;
        std::ranges::set_union(tie, more, std::back_inserter(joined));
        tie = std::move(joined);
    }
}

std::set<Tie> findTies(const Network& network, const std::vector<bool>& nodes) {
    const logic::Formulas& formulas = network.formulas;
    std::vector<Tie> ofNode(formulas.size());
    for (std::uint32_t node = 0; node < ofNode.size(); ++node) {
        if (!nodes.empty() && !nodes[node]) {
            continue;
        }
        if (formulas.isAtom(Formula::ofNode(node))) {
            ofNode[node] = {formulas.atom(Formula::ofNode(node)).variable};
        }
        for (const Formula operand : formulas.operands(Formula::ofNode(node))) {
            absorb(ofNode[node], ofNode[operand.node()]);
        }
    }
    std::vector<Tie> ofProcess(network.processes.size());
    std::vector<Tie> ofAction(network.actions.size());
    for (ProcessId id = 0; id < ofProcess.size(); ++id) {
        for (const Transition& transition : network.processes[id].transitions) {
            if (transition.guard != logic::always) {
                absorb(ofProcess[id], ofNode[transition.guard.node()]);
            }
        }
        for (const ActionId action : network.processes[id].alphabet) {
            absorb(ofAction[action], ofProcess[id]);
        }
    }
    std::set<Tie> ties;
    for (const std::vector<Tie>* candidates : {&ofNode, &ofProcess, &ofAction}) {
        for (const Tie& tie : *candidates) {
            if (tie.size() > 1 && tie.size() <= widestTie) {
                ties.insert(tie);
            }
        }
    }
    return ties;
}

/// A diagram's width grows with the ties that span a level. So the next decision is always a neighbour of those placed
/// that opens the fewest ties and closes the most.
class Placement {
public:
    Placement(std::size_t decisions, const std::set<Tie>& ties) : tiesOf_(decisions), placed_(decisions) {
        for (const Tie& tie : ties) {
            for (const VariableId member : tie) {
                tiesOf_[member].push_back(ties_.size());
            }
            ties_.push_back({&tie, tie.size()});
        }
        for (const auto& own : tiesOf_) {
            gain_.push_back(-static_cast<std::int64_t>(own.size()));
        }
    }

    std::vector<VariableId> run() {
        for (VariableId seed = 0; seed < placed_.size(); ++seed) {
            for (candidates_.push({0, 0, seed}); !candidates_.empty();) {
                const VariableId next = candidates_.top().decision;
                candidates_.pop();
                if (!placed_[next]) {
                    place(next);
                }
            }
        }
        return std::move(order_);
    }

private:
    struct TieState {
        const Tie* members;
        std::size_t unplaced;
    };
    struct Candidate {
        std::int64_t gain;
        std::size_t recency;
        VariableId decision;
        bool operator<(const Candidate& other) const {
            return std::tie(gain, recency, other.decision) < std::tie(other.gain, other.recency, decision);
        }
    };

    void place(VariableId decision) {
        placed_[decision] = true;
        order_.push_back(decision);
        for (const std::size_t index : tiesOf_[decision]) {
            TieState& tie = ties_[index];
            const bool opened = tie.unplaced-- == tie.members->size();
            for (const VariableId member : *tie.members) {
                if (!placed_[member]) {
                    gain_[member] += (opened ? 1 : 0) + (tie.unplaced == 1 ? 1 : 0);
                    candidates_.push({gain_[member], order_.size(), member});
                }
            }
        }
    }

    std::vector<TieState> ties_;
    std::vector<std::vector<std::size_t>> tiesOf_;
    std::vector<std::int64_t> gain_;
    std::vector<bool> placed_;
    std::priority_queue<Candidate> candidates_;
    std::vector<VariableId> order_;
};

} // namespace

std::vector<VariableId> decisionOrder(const Network& network, const std::vector<bool>& nodes) {
    return Placement(network.formulas.variableCount(), findTies(network, nodes)).run();
}

} // namespace partialmodel::model
