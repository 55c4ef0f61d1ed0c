#include <partialmodel/lts.hpp>

#include "api/model_data.hpp"
#include "lts/state_space.hpp"
#include "lts/view.hpp"
#include "program/parts.hpp"
#include "program/state_space.hpp"

namespace partialmodel {
namespace {

std::uint64_t statesOf(const lts::Lts& graph) {
    return graph.size() - (graph.uses(lts::errorMark) ? 1 : 0);
}

void countState(StateSpace& space, std::span<const lts::Edge> edges) {
    const bool isError = !edges.empty() && edges.front().label == lts::errorMark;
    space.error = space.error || isError;
    space.deadlock = space.deadlock || edges.empty();
    space.states += isError ? 0 : 1;
    space.transitions += edges.size() - std::ranges::count_if(edges, lts::isMark, &lts::Edge::label);
}

std::vector<ProcessSize> measureProcesses(const model::Network& network, const logic::Valuation& design,
                                          const Budget& budget) {
    const logic::Evaluation holds(network.formulas, design);
    const auto participants = network.participants();
    // A hidden action that is shared still tells the process's states apart, for its partners.
    const auto labelOf = [&](model::ActionId action) {
        const bool isSilent =
            network.actions[action].visibility == model::Visibility::Internal && participants[action].size() == 1;
        return isSilent ? lts::tau : lts::firstAction + action;
    };
    std::vector<ProcessSize> sizes;
    for (const model::Process& process : network.processes) {
        const lts::Lts alone = lts::inDesign(process, std::cref(holds), labelOf, budget).lts;
        sizes.push_back({process.name, statesOf(alone), statesOf(lts::minimalProcess(alone, budget).lts)});
    }
    return sizes;
}

/// After the processes come the parts that they split into.
lts::Lts measureProgram(const model::Network& network, const logic::Valuation& design, StateSpace& space,
                        const Budget& budget) {
    lts::Labels labels;
    program::StateSpace found = program::stateSpaceOf(network, design, labels, true, budget);
    for (const auto& [name, alone] : found.processes) {
        space.processes.push_back({name, statesOf(alone), statesOf(lts::minimalProcess(alone, budget).lts)});
    }
    for (const program::Part& part :
         program::findParts(*found.program, true, usualTuning.programs.workForThoroughAnalysis / 2, budget)) {
        space.processes.push_back({part.name, part.states, part.minimalStates});
    }
    return std::move(found.whole);
}

} // namespace

StateSpace measure(const Model& model, const MeasureOptions& options, const Control& control) {
    const Budget budget(control);
    const model::PartialModel& partial = model.data().model;
    const logic::Valuation design = lts::onlyDesign(partial, budget);
    const bool isProgram = partial.network.program != nullptr;
    StateSpace space{.processes =
                         isProgram ? std::vector<ProcessSize>() : measureProcesses(partial.network, design, budget)};
    lts::Labels labels;
    if (!isProgram && !options.minimise && partial.modifier == model::Modifier::None) {
        lts::explore(partial.network, design, labels, budget, [&](auto edges) { countState(space, edges); });
        return space;
    }
    const lts::Lts graph = isProgram ? measureProgram(partial.network, design, space, budget)
                                     : lts::stateSpace(partial.network, partial.modifier, design, labels, budget);
    for (lts::State state = 0; state < graph.size(); ++state) {
        countState(space, graph.leaving(state));
    }
    if (options.minimise) {
        space.minimalStates = lts::minimalCompositeSize(graph, budget) - (space.error ? 1 : 0);
    }
    return space;
}

} // namespace partialmodel
