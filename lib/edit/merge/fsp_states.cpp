#include "edit/merge/fsp_declarations.hpp"
#include "edit/merge/overlay.hpp"
#include "export/fsp.hpp"
#include "lts/compose.hpp"

#include <algorithm>

namespace partialmodel::edit {
namespace {

using model::Network;
using model::Visibility;

/// Adds the actions of all inputs to the merged network. Returns, for each input, what its actions have become.
std::vector<std::vector<Letter>> mergeActions(const Inputs& inputs, Network& merged) {
    std::set<std::string> visible;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        for (const model::Action& action : inputs[input].data.model.network.actions) {
            inputs.budget().tick(30);
            if (action.visibility == Visibility::Visible) {
                visible.insert(action.name + '.');
            }
        }
    }
    std::vector<std::vector<Letter>> letters(inputs.size());
    std::map<std::pair<Visibility, std::string>, Letter> numbers;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        std::size_t internals = 0;
        for (const model::Action& action : inputs[input].data.model.network.actions) {
            inputs.budget().tick(100);
            // Hiding goes by prefix, and must spare what any input shows.
            const auto next = visible.lower_bound(action.name + '.');
            const bool canHide = next == visible.end() || !next->starts_with(action.name + '.');
            const Visibility visibility =
                action.visibility == Visibility::HiddenAtTop && !canHide ? Visibility::Internal : action.visibility;
            const auto [entry, fresh] = numbers.try_emplace(
                {visibility, visibility == Visibility::Internal ? std::to_string(internals++) : action.name},
                merged.actions.size());
            if (fresh) {
                merged.actions.push_back({action.name, visibility});
            }
            letters[input].push_back(entry->second);
        }
    }
    return letters;
}

/// Each layer's part is guarded by its value of the network's one decision.
model::Process processOf(const Overlay& overlaid, Network& merged, const Budget& budget) {
    model::Process process{.name = overlaid.name, .alphabet = {overlaid.alphabet.begin(), overlaid.alphabet.end()}};
    for (const Overlay::State& state : overlaid.states) {
        const auto from = static_cast<model::StateId>(process.states.size());
        logic::Formula& finished = process.states.emplace_back().finished;
        for (const auto& [layer, conduct] : state.layers) {
            budget.tick(30 + 20 * conduct.moves.size());
            const logic::Formula selected = merged.formulas.equals(0, static_cast<int>(layer) + 1);
            if (conduct.finished && merged.canFinish) {
                finished = merged.formulas.either(finished, selected);
                process.mustFinish = true;
                continue;
            }
            for (const auto& [letter, to] : conduct.moves) {
                process.transitions.push_back({from, letter, to, selected});
            }
        }
    }
    normalise(process, merged.formulas);
    return process;
}

model::PartialModel mergeNetworks(const Inputs& inputs) {
    const model::PartialModel& first = inputs[0].data.model;
    // Priority does not distribute over processes, and an END cannot allow what only another input blocks.
    bool canFinish = false;
    bool hasPriority = false;
    bool allSingle = true;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        const model::PartialModel& own = inputs[input].data.model;
        if (own.modifier != first.modifier) {
            throw InputError("the systems must agree on 'minimal', 'deterministic' and 'property'");
        }
        canFinish = canFinish || own.network.canFinish;
        hasPriority = hasPriority || own.network.hasPriority();
        allSingle = allSingle && own.network.processes.size() == 1;
    }
    model::PartialModel merged{.system = first.system, .modifier = first.modifier};
    merged.addDecision({inputs.decision()}, {1, static_cast<int>(inputs.size())});
    merged.network.canFinish = canFinish;
    const std::vector<std::vector<Letter>> letters = mergeActions(inputs, merged.network);
    std::deque<model::Process> products;
    std::vector<Layer> layers;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        const Network& own = inputs[input].data.model.network;
        logic::Formulas formulas = own.formulas;
        std::span processes = own.processes;
        if (canFinish || hasPriority || allSingle) {
            products.push_back(lts::compose(own, formulas, inputs.budget()));
            products.back().name = "WHOLE";
            processes = {&products.back(), 1};
        }
        layers.push_back({processes, logic::Evaluation(formulas, inputs[input].design), letters[input]});
    }
    for (const Overlay& overlaid : overlay(layers, Sharing::All, inputs.budget())) {
        merged.network.processes.push_back(processOf(overlaid, merged.network, inputs.budget()));
    }
    merged.network.canFinish = std::ranges::any_of(merged.network.processes, &model::Process::mustFinish);
    return merged;
}

template <class... Kinds>
bool declares(const FspDeclarations::Group& group) {
    return (std::holds_alternative<Kinds>(group.front().phrase->what) || ...);
}

} // namespace

Draft mergeFspStates(Inputs& inputs) {
    Draft draft{inputs.legend() + exporting::writeExactFsp(mergeNetworks(inputs), inputs.budget()), {}};
    const FspDeclarations declarations(inputs);
    if (std::ranges::any_of(declarations.groups(),
                            declares<syntax::AssertDefinition, syntax::PossibleDefinition, fsp::ProgressDefinition>)) {
        draft.text += '\n';
        for (const FspDeclarations::Group& group : declarations.groups()) {
            if (declares<syntax::Constant, syntax::RangeDefinition, syntax::SetDefinition, syntax::FluentDefinition,
                         syntax::AssertDefinition, syntax::PossibleDefinition, fsp::ProgressDefinition>(group)) {
                draft.text += inputs.firstOf(group, draft.warnings) + '\n';
            }
        }
    }
    return draft;
}

} // namespace partialmodel::edit
