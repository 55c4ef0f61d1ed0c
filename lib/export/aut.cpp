#include "export/aut.hpp"

#include "export/json_string.hpp"
#include "lts/state_space.hpp"
#include "program/state_space.hpp"

#include <fmt/format.h>

namespace partialmodel::exporting {

std::string writeAut(const model::PartialModel& model, const Budget& budget) {
    for (const model::Action& action : model.network.actions) {
        if (action.visibility == model::Visibility::Visible &&
            (action.name == "i" || action.name.find_first_of("\r\n") != std::string::npos)) {
            throw InputError(fmt::format("AUT cannot have the action {}, since {}; relabel it", jsonString(action.name),
                                         action.name == "i" ? "that is its internal action" : "it holds a line end"));
        }
    }
    lts::Labels labels;
    const lts::Lts space =
        model.network.program
            ? program::stateSpaceOf(model.network, lts::onlyDesign(model, budget), labels, false, budget).whole
            : lts::stateSpace(model.network, model.modifier, lts::onlyDesign(model, budget), labels, budget);
    // The start gets the number 0, which some readers take for granted.
    const auto number = [&](lts::State state) { return state == space.start ? 0 : state == 0 ? space.start : state; };
    std::string lines;
    std::size_t count = 0;
    for (lts::State from = 0; from < space.size(); ++from) {
        for (const lts::Edge& edge : space.leaving(number(from))) {
            budget.tick(10);
            if (!lts::isMark(edge.label)) {
                ++count;
                lines += fmt::format("({}, \"{}\", {})\n", from, labels.name(edge.label), number(edge.to));
            }
        }
    }
    return fmt::format("des (0, {}, {})\n", count, space.size()) + lines;
}

} // namespace partialmodel::exporting
