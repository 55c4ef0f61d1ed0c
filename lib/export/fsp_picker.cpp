#include "export/fsp_parts.hpp"

#include <fmt/format.h>

#include <set>

namespace partialmodel::exporting {

using logic::DesignSet;
using model::ActionId;
using model::StateId;

Picker::Picker(model::Network& network, const std::vector<model::Decision>& decisions, const model::Designs& designs)
    : firstPick(decisions.size()), place(decisions.size()) {
    std::set<std::string> firstParts;
    for (const model::Action& action : network.actions) {
        firstParts.insert(action.name.substr(0, action.name.find('.')));
    }
    const auto unusedWord = [&](std::string word) {
        while (firstParts.contains(word)) {
            word += '_';
        }
        return word;
    };
    const std::string prefix = unusedWord("pick");
    model::Process picker{.name = "DESIGN", .states = {{}}, .mustFinish = network.canFinish};
    const auto addAction = [&](std::string name) {
        picker.alphabet.push_back(static_cast<ActionId>(network.actions.size()));
        network.actions.push_back({std::move(name)});
        return picker.alphabet.back();
    };

    // A state is what the picks so far leave of Φ_M, so every path gets to the end.
    const logic::DesignSpace& space = designs.space;
    std::map<DesignSet, StateId> current{{designs.all, 0}};
    const std::set picked(designs.mentioned().begin(), designs.mentioned().end());
    for (std::uint32_t level = 0, turn = 0; level < decisions.size(); ++level) {
        const logic::VariableId decision = space.order()[level];
        if (designs.solver() != nullptr && !picked.contains(decision)) {
            continue;
        }
        const logic::Interval domain = space.domain(decision);
        place[decision] = turn++;
        firstPick[decision] = static_cast<ActionId>(network.actions.size());
        std::map<DesignSet, StateId> next;
        for (int offset = 0; offset < domain.size(); ++offset) {
            const int value = domain.low + offset;
            const ActionId pick = addAction(fmt::format("{}.{}.{}", prefix, decisions[decision].name, value));
            for (const auto& [left, from] : current) {
                space.budget().tick(20);
                const DesignSet rest = space.level(left) == level ? space.child(left, value) : left;
                if (rest == logic::noDesigns) {
                    continue;
                }
                const auto [to, fresh] = next.try_emplace(rest, static_cast<StateId>(picker.states.size()));
                if (fresh) {
                    picker.states.push_back({"AFTER_" + decisions[decision].name});
                }
                picker.transitions.push_back({from, pick, to->second});
            }
        }
        current = std::move(next);
    }
    start = addAction(unusedWord("start"));
    picker.transitions.push_back({current.begin()->second, start, static_cast<StateId>(picker.states.size())});
    picker.states.push_back({"END", logic::Formula::constant(network.canFinish)});
    normalise(picker, network.formulas);
    network.processes.push_back(std::move(picker));
}

} // namespace partialmodel::exporting
