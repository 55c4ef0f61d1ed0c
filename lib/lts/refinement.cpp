#include "lts/refinement.hpp"

#include "lts/bisimulation.hpp"
#include "lts/set_table.hpp"

#include <fmt/format.h>

#include <unordered_map>

namespace partialmodel::lts {
namespace {

/// Follows the system one state at a time, beside the set of states in which the same trace can leave the
/// specification. Each such pair carries the designs that reach it, so only the specification's guards split designs.
class RefinementSearch {
public:
    using DesignSet = logic::DesignSet;
    using Places = GuardedGraph::Places;

    RefinementSearch(const GuardedGraph& graph, Relation relation)
        : graph_(graph), space_(graph.space()), seesRefusals_(relation == Relation::Failures) {}

    /// Returns the designs that fail.
    DesignSet run(const Places& system, const Places& specification) {
        for (const Outcome& outcome : outcomesOf(specification)) {
            for (const auto& [state, designs] : system) {
                nextDepth_.push_back({state, outcome.set, space_.both(designs, outcome.designs), {tau, noState}});
            }
        }
        // One round for each length of trace. The system's `tau` steps stay within a round.
        while (!nextDepth_.empty()) {
            for (thisDepth_ = std::exchange(nextDepth_, {}); !thisDepth_.empty() && !allFail_;) {
                const Arrival arrival = thisDepth_.back();
                thisDepth_.pop_back();
                visit(arrival);
            }
        }
        return failing_;
    }

    /// The first that was found.
    const std::optional<Difference>& breach() const { return breach_; }

private:
    /// In these designs, the specification can be in just the states of the set.
    struct Outcome {
        std::uint32_t set;
        DesignSet designs;
    };
    struct Arrival {
        State state;
        std::uint32_t set;
        DesignSet designs;
        /// Leads back to the pair before this one.
        Edge origin;
    };

    void visit(const Arrival& arrival) {
        space_.budget().tick(8);
        // A state refines any set that holds it.
        if (std::ranges::binary_search(sets_[arrival.set], arrival.state)) {
            return;
        }
        const auto fresh = static_cast<std::uint32_t>(pairs_.size());
        const std::uint32_t pair = table_.findOrAdd(mix(mix(0, arrival.state), arrival.set), fresh, [&](auto other) {
            return pairs_[other].state == arrival.state && pairs_[other].set == arrival.set;
        });
        if (pair == fresh) {
            pairs_.push_back({arrival.state, arrival.set, logic::noDesigns, arrival.origin});
            checkSize();
        }
        const DesignSet here = space_.minus(space_.minus(arrival.designs, pairs_[pair].designs), failing_);
        if (graph_.scope().meets(here)) {
            pairs_[pair].designs = space_.either(pairs_[pair].designs, here);
            expand(pair, here);
        }
    }

    void expand(std::uint32_t pair, DesignSet here) {
        const Arrival at = pairs_[pair];
        for (const GuardedGraph::Edge& edge : graph_.leaving(at.state)) {
            space_.budget().tick(4);
            const DesignSet moving = space_.both(here, edge.designs);
            if (edge.label == tau) {
                thisDepth_.push_back({edge.to, at.set, moving, {tau, pair}});
            } else if (moving != logic::noDesigns) {
                follow(pair, edge, moving);
            }
        }
        if (seesRefusals_ && fail(refusingMore(at, here))) {
            breach_ = {Difference::Kind::Refusal, true, traceTo(pair), refusedAt(at)};
        }
    }

    void follow(std::uint32_t pair, const GuardedGraph::Edge& edge, DesignSet moving) {
        for (const Outcome& outcome : successors(pairs_[pair].set, edge.label)) {
            const DesignSet designs = space_.both(moving, outcome.designs);
            if (!sets_[outcome.set].empty()) {
                nextDepth_.push_back({edge.to, outcome.set, designs, {edge.label, pair}});
            } else if (fail(designs)) {
                breach_ = {Difference::Kind::Trace, true, traceTo(pair)};
                breach_->trace.push_back(edge.label);
            }
        }
    }

    /// Returns whether they are the first to fail.
    bool fail(DesignSet designs) {
        if (!graph_.scope().meets(designs)) {
            return false;
        }
        failing_ = space_.either(failing_, designs);
        allFail_ = !graph_.scope().meets(space_.complement(failing_));
        return !breach_;
    }

    /// The designs in which the system's state is stable, and each stable state of the set offers something more.
    DesignSet refusingMore(const Arrival& at, DesignSet designs) {
        designs = space_.minus(designs, graph_.offering(at.state, tau));
        for (const State other : sets_[at.set]) {
            if (designs == logic::noDesigns) {
                break;
            }
            DesignSet matches = designs;
            for (const GuardedGraph::Edge& edge : graph_.leaving(other)) {
                space_.budget().tick(2);
                const DesignSet shared = edge.label == tau ? logic::noDesigns : graph_.offering(at.state, edge.label);
                matches = space_.minus(matches, space_.minus(edge.designs, shared));
            }
            designs = space_.minus(designs, matches);
        }
        return designs;
    }

    /// For one design: what the set's stable states offer, and the system's state does not.
    std::vector<Label> refusedAt(const Arrival& at) const {
        std::vector<Label> refused;
        for (const State other : sets_[at.set]) {
            for (const GuardedGraph::Edge& edge : graph_.leaving(other)) {
                if (graph_.leaving(other, tau).empty() && graph_.leaving(at.state, edge.label).empty()) {
                    refused.push_back(edge.label);
                }
            }
        }
        makeSet(refused);
        return refused;
    }

    const std::vector<Outcome>& successors(std::uint32_t set, Label label) {
        const auto [entry, isNew] = successors_.try_emplace(std::uint64_t{set} << 32U | label);
        if (isNew) {
            Places places;
            for (const State state : sets_[set]) {
                places.emplace_back(state, logic::allDesigns);
            }
            entry->second = outcomesOf(graph_.after(places, label));
        }
        return entry->second;
    }

    /// Divides the designs by the states that they can reach from these places without a visible action.
    std::vector<Outcome> outcomesOf(const Places& places) {
        std::vector<std::pair<std::vector<State>, DesignSet>> parts{{{}, logic::allDesigns}};
        for (const auto& [state, designs] : graph_.afterTaus(places)) {
            for (std::size_t part = parts.size(); part-- > 0;) {
                space_.budget().tick(4);
                const DesignSet inside = space_.both(parts[part].second, designs);
                if (!graph_.scope().meets(inside)) {
                    continue;
                }
                if (const DesignSet outside = space_.minus(parts[part].second, designs);
                    graph_.scope().meets(outside)) {
                    space_.budget().tick(parts[part].first.size());
                    parts.emplace_back(parts[part].first, outside);
                    parts[part].second = inside;
                }
                parts[part].first.push_back(state);
            }
        }
        std::vector<Outcome> outcomes;
        for (const auto& [states, designs] : parts) {
            outcomes.push_back({sets_.number(states), designs});
        }
        checkSize();
        return outcomes;
    }

    void checkSize() const {
        if (pairs_.size() + sets_.itemCount() > maxComparedStates) {
            throw TooLarge(fmt::format("the check of refinement passes the limit of {} states, over all the sets of "
                                       "states that the traces lead to",
                                       maxComparedStates));
        }
    }

    std::vector<Label> traceTo(std::uint32_t pair) const {
        std::vector<Label> trace;
        for (; pair != noState; pair = pairs_[pair].origin.to) {
            if (pairs_[pair].origin.label != tau) {
                trace.push_back(pairs_[pair].origin.label);
            }
        }
        std::ranges::reverse(trace);
        return trace;
    }

    const GuardedGraph& graph_;
    logic::DesignSpace& space_;
    bool seesRefusals_;
    SetTable<State> sets_;
    std::unordered_map<std::uint64_t, std::vector<Outcome>> successors_;
    /// Each with its first origin, and with all the designs that have been there.
    std::vector<Arrival> pairs_;
    IndexTable table_;
    std::vector<Arrival> thisDepth_;
    std::vector<Arrival> nextDepth_;
    DesignSet failing_ = logic::noDesigns;
    bool allFail_ = false;
    std::optional<Difference> breach_;
};

} // namespace

std::optional<Difference> breachOfRefinement(Lts system, const Lts& specification, Relation relation,
                                             const Budget& budget) {
    const State systemStart = system.start;
    const State specificationStart = system.append(specification);
    // This keeps traces and stable failures. What the two have in common becomes one state, where the search stops.
    const Quotient both = branchingQuotient(system, Divergence::Kept, TauToError::Silent, budget);
    const logic::Formulas noDecisions;
    logic::DesignSpace space(noDecisions, {}, budget);
    logic::Scope scope(space, logic::allDesigns);
    GuardedGraph graph(scope);
    graph.add(both.lts);
    RefinementSearch search(graph, relation);
    search.run({{both.classes.of[systemStart], logic::allDesigns}},
               {{both.classes.of[specificationStart], logic::allDesigns}});
    return search.breach();
}

logic::DesignSet designsWithoutRefinement(const GuardedGraph& graph, const GuardedGraph::Places& system,
                                          const GuardedGraph::Places& specification, Relation relation) {
    return RefinementSearch(graph, relation).run(system, specification);
}

} // namespace partialmodel::lts
