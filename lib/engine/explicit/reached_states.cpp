// The strongest invariant: the reached states, folded into a decision diagram. Each state of the network carries the
// designs that reach it, together with what a violation of the formula would still owe there.

#include "engine/explicit/exploration.hpp"

#include <numeric>
#include <utility>

namespace partialmodel::engine {
namespace {

class Folding {
public:
    Folding(const Context& context, Exploration& search, InductiveInvariant& invariant)
        : processes_(context.task.network().processes), outer_(context.space), search_(search), invariant_(invariant),
          space_(invariant.formulas, order(), outer_.budget()) {}

    /// From the last process up, joins the states that agree on all the processes before it.
    DesignSet fold() {
        const auto count = static_cast<model::ProcessId>(processes_.size());
        const std::vector<std::uint32_t> states = sortedStates();
        std::vector<std::vector<logic::DesignSpace::Edge>> edges(count);
        DesignSet below = logic::noDesigns;
        DesignSet leaf = logic::noDesigns;
        for (std::size_t index = 0; index < states.size(); ++index) {
            const bool isLast = index + 1 == states.size();
            const model::ProcessId parting = isLast ? 0 : firstDifference(states[index], states[index + 1]);
            // States of the product that differ only in the automaton's share a leaf.
            leaf = space_.either(leaf, leafOf(states[index]));
            if (!isLast && parting == count) {
                continue;
            }
            below = std::exchange(leaf, logic::noDesigns);
            for (model::ProcessId id = count; id-- > parting;) {
                const auto value = static_cast<int>(local(states[index], id));
                skipTo(edges[id], value - 1);
                edges[id].push_back({value, below});
                if (isLast || id > parting) {
                    skipTo(edges[id], static_cast<int>(processes_[id].states.size()) - 1);
                    below = space_.make(id, std::exchange(edges[id], {}));
                }
            }
        }
        return below;
    }

    const logic::DesignSpace& space() const { return space_; }

private:
    /// The processes come first, so that the sets that the states carry are the diagram's leaves.
    std::vector<logic::VariableId> order() const {
        std::vector<logic::VariableId> variables(invariant_.formulas.variableCount() - invariant_.firstLocation);
        std::iota(variables.begin(), variables.end(), invariant_.firstLocation);
        variables.insert(variables.end(), outer_.order().begin(), outer_.order().end());
        return variables;
    }

    model::StateId local(std::uint32_t state, model::ProcessId id) const {
        return search_.product().interpreter().local(search_.store()[state], id);
    }

    model::ProcessId firstDifference(std::uint32_t a, std::uint32_t b) const {
        model::ProcessId id = 0;
        while (id < processes_.size() && local(a, id) == local(b, id)) {
            ++id;
        }
        outer_.budget().tick(1 + id);
        return id;
    }

    std::vector<std::uint32_t> sortedStates() const {
        std::vector<std::uint32_t> states(search_.store().size());
        std::iota(states.begin(), states.end(), 0);
        std::ranges::sort(states, [&](std::uint32_t a, std::uint32_t b) {
            const model::ProcessId id = firstDifference(a, b);
            return id < processes_.size() && local(a, id) < local(b, id);
        });
        return states;
    }

    /// Owing more only makes a violation harder, so the leaf says "at least these nodes".
    DesignSet leafOf(std::uint32_t state) {
        const DesignSet reached = search_.reached(state);
        if (!designs_.contains(reached)) {
            designs_[reached] = space_.of(outer_.toFormula(reached, invariant_.formulas));
        }
        DesignSet leaf = designs_[reached];
        for (const ltl::NodeId node : search_.product().obligations(search_.store()[state])) {
            leaf = space_.both(leaf, space_.within(invariant_.owes(node), {1, 1}));
        }
        return leaf;
    }

    static void skipTo(std::vector<logic::DesignSpace::Edge>& edges, int value) {
        if (value > (edges.empty() ? -1 : edges.back().high)) {
            edges.push_back({value, logic::noDesigns});
        }
    }

    const std::vector<model::Process>& processes_;
    const logic::DesignSpace& outer_;
    Exploration& search_;
    InductiveInvariant& invariant_;
    logic::DesignSpace space_;
    /// The search's sets of designs in the diagram's space.
    std::unordered_map<DesignSet, DesignSet> designs_;
};

} // namespace

SharedInvariant reachedStates(const Context& context, Exploration& search) {
    const Tuning::Search& tuning = context.tuning().search;
    if (search.skippedSteps() || search.store().size() > tuning.mostStatesInInvariant) {
        return nullptr;
    }
    auto invariant = std::make_shared<InductiveInvariant>(context.task);
    Folding folding(context, search, *invariant);
    const DesignSet diagram = folding.fold();
    if (folding.space().nodesUnder(diagram).size() > tuning.mostNodesInInvariant) {
        return nullptr;
    }
    invariant->holds = folding.space().toFormula(diagram, invariant->formulas);
    return invariant;
}

} // namespace partialmodel::engine
