#include "lts/guarded_graph.hpp"

#include "logic/reachability.hpp"
#include "lts/compose.hpp"

#include <fmt/format.h>

#include <map>

namespace partialmodel::lts {

void GuardedGraph::add(const Lts& lts) {
    const State offset = size();
    for (State state = 0; state < lts.size(); ++state) {
        space().budget().tick(1 + lts.leaving(state).size());
        for (const auto [label, to] : lts.leaving(state)) {
            edges_.push_back({label == divergenceMark ? tau : label, offset + to, logic::allDesigns});
        }
        closeState();
    }
}

GuardedGraph::Places GuardedGraph::add(const model::Network& network, logic::Formulas& formulas, Labels& labels) {
    const std::optional<Product> whole = product(network, scope_, formulas, maxComposedSize);
    if (!whole) {
        throw TooLarge(fmt::format("the state space of all designs passes the limit of {} states and transitions; "
                                   "settle some decisions with --assume",
                                   maxComposedSize));
    }
    std::vector<Label> labelOf;
    for (const model::Action& action : network.actions) {
        labelOf.push_back(labels.of(action));
    }
    const model::Process& process = whole->process;
    const State offset = size();
    const State error = offset + static_cast<State>(process.states.size());
    for (model::StateId state = 0; state < process.states.size(); ++state) {
        for (const model::Transition& step : process.leaving(state)) {
            space().budget().tick(4);
            edges_.push_back(
                {labelOf[step.action], step.to == model::errorState ? error : offset + step.to, scope_.of(step.guard)});
        }
        if (const logic::Formula finished = process.states[state].finished; finished != logic::never) {
            edges_.push_back({endMark, offset + state, scope_.of(finished)});
        }
        closeState();
    }
    edges_.push_back({errorMark, error, logic::allDesigns});
    closeState();

    std::map<State, logic::DesignSet> starts;
    for (const model::Start& start : process.starts) {
        starts[offset + start.state] = space().either(starts[offset + start.state], scope_.of(start.guard));
    }
    return {starts.begin(), starts.end()};
}

void GuardedGraph::closeState() {
    std::ranges::stable_sort(std::span(edges_).subspan(first_.back()), {}, &Edge::label);
    first_.push_back(edges_.size());
}

std::span<const GuardedGraph::Edge> GuardedGraph::leaving(State state, Label label) const {
    return std::ranges::equal_range(leaving(state), label, {}, &Edge::label);
}

logic::DesignSet GuardedGraph::offering(State state, Label label) const {
    logic::DesignSet designs = logic::noDesigns;
    for (const Edge& edge : leaving(state, label)) {
        space().budget().tick();
        designs = space().either(designs, edge.designs);
    }
    return designs;
}

GuardedGraph::Places GuardedGraph::after(const Places& places, Label label) const {
    std::map<State, logic::DesignSet> reached;
    for (const auto& [state, there] : places) {
        space().budget().tick(2);
        for (const Edge& edge : leaving(state, label)) {
            space().budget().tick(4);
            if (const logic::DesignSet designs = space().both(there, edge.designs); designs != logic::noDesigns) {
                reached[edge.to] = space().either(reached[edge.to], designs);
            }
        }
    }
    return {reached.begin(), reached.end()};
}

GuardedGraph::Places GuardedGraph::afterTaus(const Places& places) const {
    std::map<State, logic::DesignSet> reached;
    logic::Reachability flow(space(), reached);
    for (const auto& [state, designs] : places) {
        flow.reach(state, designs);
    }
    flow.run([&](State state, logic::DesignSet there) {
        for (const Edge& edge : leaving(state, tau)) {
            flow.reach(edge.to, space().both(there, edge.designs));
        }
    });
    return {reached.begin(), reached.end()};
}

} // namespace partialmodel::lts
