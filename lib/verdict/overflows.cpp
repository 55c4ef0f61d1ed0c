#include "verdict/overflows.hpp"

#include "verdict/checker.hpp"

#include <algorithm>

namespace partialmodel::verdict {

void clearUnreachableOverflows(model::PartialModel& model, const Control& control) {
    if (model.overflows.empty()) {
        return;
    }
    // That a property is violated says nothing about the indices. Under priority, even its last step holds others back.
    model::PartialModel alone = model;
    alone.properties = {{"safety", model::Safety()}};
    for (model::Process& process : alone.network.processes) {
        if (process.role == model::Role::Property && !model.network.hasPriority() &&
            std::ranges::count(model.overflows, process.where, &model::Overflow::process) == 0) {
            std::erase_if(process.transitions, [](const model::Transition& t) { return t.to == model::errorState; });
        }
    }
    Checker checker(alone, {}, control);
    if (checker.designs().all != logic::noDesigns &&
        checker.run(alone.properties[0], Depth::Refute).result.verdict != Verdict::True) {
        Budget(control).check();
        return;
    }
    for (const model::Overflow& overflow : model.overflows) {
        model.diagnostics[overflow.warning].severity = Severity::Note;
        model.diagnostics[overflow.warning].message += "; no design gets there";
    }
}

} // namespace partialmodel::verdict
