#include "report/gallery.hpp"

#include "export/dot.hpp"
#include "support/process.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::page {
namespace {

using model::ProcessId;

constexpr std::size_t mostNames = 8;

bool dependsOnDecisions(const model::Process& process) {
    return process.starts.size() > 1 ||
           std::ranges::any_of(process.transitions, [](const auto& t) { return t.guard != logic::always; });
}

void leaveOut(Gallery& gallery, const model::Network& network, std::span<const ProcessId> processes,
              std::string_view reason) {
    std::string names;
    for (const ProcessId id : processes.first(std::min(processes.size(), mostNames))) {
        names += (names.empty() ? "" : ", ") + network.processes[id].name;
    }
    if (processes.size() > mostNames) {
        names += fmt::format(" and {} more", processes.size() - mostNames);
    }
    if (!processes.empty()) {
        gallery.undrawn.push_back(
            fmt::format("{} {} not drawn: {}", names, processes.size() == 1 ? "is" : "are", reason));
    }
}

/// Throws `Interrupted` if Graphviz fails.
std::string layOut(const std::string& dot, const Budget& budget) {
    const ProcessOutput output = runProcess({"dot", "-Tsvg"}, dot, "drawing the processes", budget);
    const std::size_t start = output.out.find("<svg");
    if (output.exitCode != 0 || start == std::string::npos) {
        throw Interrupted("Graphviz failed: " + output.err.substr(0, output.err.find('\n')));
    }
    return output.out.substr(start);
}

} // namespace

Gallery draw(const model::PartialModel& model, model::Designs& designs, Diagram* diagram) {
    const model::Network& network = model.network;
    std::vector<ProcessId> small;
    std::vector<ProcessId> large;
    for (ProcessId id = 0; id < network.processes.size(); ++id) {
        const model::Process& process = network.processes[id];
        const bool fits = process.states.size() <= maxDrawnStates && process.transitions.size() <= maxDrawnTransitions;
        (fits ? small : large).push_back(id);
    }
    std::ranges::stable_partition(small, [&](ProcessId id) { return dependsOnDecisions(network.processes[id]); });

    const exporting::DotWriter::ClassOf classOf = [&](logic::DesignSet set) {
        const std::optional<int> node = diagram->add(set);
        if (!node) {
            throw Interrupted(fmt::format("the sets of designs are past the limit of {} edges", maxDiagramEdges));
        }
        return fmt::format("set{}", *node);
    };
    Gallery gallery;
    std::string reason = fmt::format("a report has at most {} pictures", maxPictures);
    try {
        const Budget budget = designs.space.budget().withTimeLimit(maxDrawingTime);
        exporting::DotWriter writer(model, designs);
        for (const ProcessId id : std::span(small).first(std::min(small.size(), maxPictures))) {
            gallery.pictures.push_back(
                {id, layOut(writer.process(id, diagram != nullptr ? classOf : nullptr), budget)});
        }
    } catch (const CannotStart&) {
        reason = "Graphviz's dot was not found on the PATH (on Debian: apt install graphviz)";
    } catch (const Interrupted& interruption) {
        reason = interruption.what();
    }
    leaveOut(gallery, network, std::span(small).subspan(gallery.pictures.size()), reason);
    leaveOut(gallery, network, large,
             fmt::format("too large, as a picture has at most {} states and {} transitions", maxDrawnStates,
                         maxDrawnTransitions));
    return gallery;
}

} // namespace partialmodel::page
