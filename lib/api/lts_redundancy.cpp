#include <partialmodel/lts.hpp>

#include "api/model_data.hpp"
#include "lts/bisimilar_states.hpp"
#include "model/designs.hpp"

#include <fmt/format.h>

#include <set>

namespace partialmodel {
namespace {

/// A process is worth a note when it has this many times the states that it needs, and this many to spare.
constexpr std::size_t notableFactor = 2;
constexpr std::size_t notableSurplus = 8;

/// Nearest first.
std::vector<model::StateId> reachableStates(const model::Process& process, const Budget& budget) {
    std::vector<model::StateId> reached;
    std::vector<bool> seen(process.states.size());
    const auto reach = [&](model::StateId state) {
        budget.tick();
        if (state != model::errorState && !seen[state]) {
            seen[state] = true;
            reached.push_back(state);
        }
    };
    for (const model::Start& start : process.starts) {
        reach(start.state);
    }
    for (std::size_t at = 0; at < reached.size(); ++at) {
        for (const model::Transition& transition : process.leaving(reached[at])) {
            reach(transition.to);
        }
    }
    return reached;
}

/// How well two states show what is redundant. Names that differ only in their indices show it best.
enum class Clarity { None, Unnamed, TwoNames, TwoIndices };

Clarity clarityOf(std::string_view a, std::string_view b) {
    if (a.empty() || b.empty() || a == b) {
        return Clarity::Unnamed;
    }
    return a.substr(0, a.find('[')) == b.substr(0, b.find('[')) ? Clarity::TwoIndices : Clarity::TwoNames;
}

std::optional<Diagnostic> diagnose(const model::Sources& sources, const model::Process& process, const Budget& budget) {
    const lts::Classes classes = lts::bisimilarStates(process, budget);
    if (classes.count + notableSurplus > process.states.size()) {
        return std::nullopt;
    }
    const std::vector<model::StateId> reached = reachableStates(process, budget);
    std::vector<const model::LocalState*> firstOf(classes.count);
    std::size_t needed = 0;
    std::pair<const model::LocalState*, const model::LocalState*> pair;
    Clarity best = Clarity::None;
    for (const model::StateId state : reached) {
        const model::LocalState* local = &process.states[state];
        const model::LocalState*& first = firstOf[classes.of[state]];
        if (first == nullptr) {
            ++needed;
        } else if (const Clarity clarity = clarityOf(first->name, local->name); clarity > best) {
            pair = {first, local};
            best = clarity;
        }
        first = first == nullptr || first->name.empty() ? local : first;
    }
    if (reached.size() < notableFactor * needed || reached.size() < needed + notableSurplus) {
        return std::nullopt;
    }
    return sources.diagnostic(
        Severity::Note, pair.first->where == model::Location{} ? process.where : pair.first->where,
        fmt::format("{} has {} states where {} would do; for example, {} behave alike", process.name, reached.size(),
                    needed,
                    best == Clarity::Unnamed ? "the copies of this point"
                                             : fmt::format("{} and {}", pair.first->name, pair.second->name)));
}

} // namespace

std::vector<Diagnostic> findRedundancy(const Model& model, const Control& control) {
    const Budget budget(control);
    const model::PartialModel& partial = model.data().model;
    std::vector<Diagnostic> notes;
    std::set<std::pair<model::Location, std::size_t>> noted;
    std::optional<model::Designs> designs;
    std::optional<logic::Scope> scope;
    for (const model::Process& process : partial.network.processes) {
        if (partial.network.program || process.states.size() <= notableSurplus ||
            noted.contains({process.where, process.states.size()})) {
            continue;
        }
        if (!scope && !partial.constraints.empty()) {
            designs.emplace(partial, budget, model::Holder::Either);
            scope.emplace(designs->space, designs->all);
        }
        const std::optional<model::Process> simple = scope ? lts::simplified(process, *scope) : std::nullopt;
        if (std::optional<Diagnostic> note = diagnose(partial.sources, simple ? *simple : process, budget)) {
            notes.push_back(std::move(*note));
            if (process.where != model::Location{}) {
                noted.emplace(process.where, process.states.size());
            }
        }
    }
    return notes;
}

} // namespace partialmodel
