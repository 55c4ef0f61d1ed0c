#include "command.hpp"
#include "result_text.hpp"

#include <partialmodel/lts.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

Json toJson(const Model& model, const StateSpace& space) {
    Json processes = Json::array();
    for (const ProcessSize& process : space.processes) {
        processes.push_back(
            {{"name", process.name}, {"states", process.states}, {"minimal_states", process.minimalStates}});
    }
    return {{"system", model.system()},
            {"states", space.states},
            {"transitions", space.transitions},
            {"minimal_states", space.minimalStates ? Json(*space.minimalStates) : Json()},
            {"deadlock", space.deadlock},
            {"error", space.error},
            {"processes", std::move(processes)}};
}

std::string toText(const Model& model, const StateSpace& space) {
    std::string text = fmt::format("{}: {}, {}", model.system(), counted(space.states, "state"),
                                   counted(space.transitions, "transition"));
    if (space.minimalStates) {
        text += fmt::format("; {} when minimised", counted(*space.minimalStates, "state"));
    }
    text += space.deadlock ? "\nA deadlock is reachable." : "";
    text += space.error ? "\nERROR is reachable." : "";
    const std::string heading = "process";
    std::size_t width = heading.size();
    for (const ProcessSize& process : space.processes) {
        width = std::max(width, process.name.size());
    }
    const auto row = [&](const std::string& name, const auto& states, const auto& minimal) {
        text += fmt::format("  {:<{}}  {:>8}  {:>8}\n", name, width, states, minimal);
    };
    text += "\n\n";
    row(heading, "states", "minimal");
    for (const ProcessSize& process : space.processes) {
        row(process.name, process.states, process.minimalStates);
    }
    return text;
}

ExitCode runLts(const Invocation& invocation) {
    const Model model = invocation.load();
    // First, since the advice matters most when the state space is too large to finish.
    invocation.warn(findRedundancy(model, invocation.control()));
    const StateSpace space = measure(model, {.minimise = invocation.has("--minimise")}, invocation.control());
    if (invocation.wantsJson()) {
        printJson(toJson(model, space));
    } else {
        printText(toText(model, space));
    }
    return ExitCode::Success;
}

const Registration ltsCommand({
    .name = "lts",
    .summary = "Count the states and transitions of one design, and of each process beside its minimum",
    .examples = {"pm-sat lts examples/families/chiron.fsp --system ORDERED -D N=4 --minimise",
                 "pm-sat lts examples/choices/gas_station.fsp --assume 'CHECK_IDS && !CIRCULAR'"},
    .flags = {{.names = "--minimize,--minimise", .help = "Also count the states of the minimised system"}},
    .run = runLts,
});

} // namespace
} // namespace pmsat
