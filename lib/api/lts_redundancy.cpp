#include <partialmodel/lts.hpp>

#include "api/model_data.hpp"
#include "lts/alike.hpp"

#include <fmt/core.h>

#include <set>

namespace partialmodel {
namespace {

/// A process is worth a note when it has this many times the states that it needs, and this many to spare.
constexpr std::size_t notableFactor = 2;
constexpr std::size_t notableSurplus = 8;

/// Two states of one class. The best have different names, and of those, names that differ only in their indices.
std::pair<model::StateId, model::StateId> telltalePair(const model::Process& process, const lts::Classes& alike) {
    std::vector<model::StateId> firstOf(alike.count, lts::noState);
    std::pair<model::StateId, model::StateId> best;
    int bestRank = -1;
    for (model::StateId state = 0; state < process.states.size(); ++state) {
        model::StateId& first = firstOf[alike.of[state]];
        if (first == lts::noState) {
            first = state;
            continue;
        }
        const model::LocalState& a = process.states[first];
        const model::LocalState& b = process.states[state];
        const auto stem = [](std::string_view name) { return name.substr(0, name.find('[')); };
        const bool differ = !a.name.empty() && !b.name.empty() && a.name != b.name;
        const int rank = !differ ? 0 : stem(a.name) != stem(b.name) ? 1 : 2;
        if (rank > bestRank) {
            best = {first, state};
            bestRank = rank;
        }
        first = a.name.empty() ? state : first;
    }
    return best;
}

Diagnostic noteOn(const model::Sources& sources, const model::Process& process, const lts::Classes& alike) {
    const auto [first, second] = telltalePair(process, alike);
    const model::LocalState& a = process.states[first];
    const model::LocalState& b = process.states[second];
    const bool differ = !a.name.empty() && !b.name.empty() && a.name != b.name;
    return sources.diagnostic(
        Severity::Note, a.where == model::Location{} ? process.where : a.where,
        fmt::format("{} has {} states where {} would do; for example, {}", process.name, process.states.size(),
                    alike.count,
                    differ ? fmt::format("{} and {} behave alike", a.name, b.name)
                           : "this point has copies that behave alike, since they remember a value that is not used"));
}

} // namespace

std::vector<Diagnostic> findRedundancy(const Model& model, const Control& control) {
    const Budget budget(control);
    const model::PartialModel& partial = model.data().model;
    std::vector<Diagnostic> notes;
    std::set<std::pair<model::Location, std::size_t>> noted;
    for (const model::Process& process : partial.network.processes) {
        const std::size_t size = process.states.size();
        if (size <= notableSurplus || noted.contains({process.where, size})) {
            continue;
        }
        const lts::Classes alike = lts::alikeStates(process, budget);
        if (size >= notableFactor * alike.count && size >= alike.count + notableSurplus) {
            notes.push_back(noteOn(partial.sources, process, alike));
            if (process.where != model::Location{}) {
                noted.emplace(process.where, size);
            }
        }
    }
    return notes;
}

} // namespace partialmodel
