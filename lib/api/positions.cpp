#include "api/model_data.hpp"
#include "verdict/explanation.hpp"
#include "verdict/proof.hpp"

#include <partialmodel/positions.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel {
namespace {

/// The transition of a thread that takes part in the step or, failing that, of any process.
model::Location placeOfStep(const model::Network& network, const logic::Evaluation& truth,
                            const std::vector<model::ProcessId>& participants, const model::Run::Step& step,
                            model::GlobalState& state) {
    std::optional<std::pair<model::Role, model::Location>> best;
    for (const model::ProcessId id : participants) {
        const auto listed = std::ranges::find(step.moves, id, &model::Move::process);
        const model::Move move = listed != step.moves.end() ? *listed : model::Move{id, state[id]};
        const model::Process& process = network.processes[id];
        for (const model::Transition& way : process.leaving(state[id], step.action)) {
            if (way.to == move.to && way.effect == move.effect && truth(way.guard) &&
                way.where.file != model::Location::noFile && (!best || process.role < best->first)) {
                best.emplace(process.role, way.where);
            }
        }
        state[id] = move.to == model::errorState ? state[id] : move.to;
    }
    return best ? best->second : model::Location();
}

} // namespace

std::vector<DeclaredProperty> listProperties(const Model& model) {
    const model::PartialModel& inner = model.data().model;
    std::vector<DeclaredProperty> declared;
    for (const model::Property& property : inner.properties) {
        declared.push_back({property.name, inner.sources.position(property.where), property.byDefault});
    }
    return declared;
}

std::vector<Position> positionsOfSteps(const Model& model, const Result& result, std::size_t most) {
    const std::optional<Counterexample>& run = result.counterexample;
    std::vector<Position> positions(std::min(most, run ? run->trace.size() + (run->loop ? run->loop->size() : 0) : 0));
    for (std::size_t index = 0; index < positions.size() && index < run->statements.size(); ++index) {
        positions[index] = run->statements[index].empty() ? Position() : run->statements[index].front().position;
    }
    if (positions.empty() || model.notation() == Notation::Promela || !result.proof || !result.proof->counterexample) {
        return positions;
    }
    const model::PartialModel& inner = model.data().model;
    const engine::Trace& trace = *result.proof->counterexample;
    const logic::Evaluation truth(inner.network.formulas, trace.design);
    const std::vector<std::vector<model::ProcessId>> participants = inner.network.participants();
    model::GlobalState state;
    for (const model::Process& process : inner.network.processes) {
        state.push_back(std::ranges::find_if(process.starts, std::cref(truth), &model::Start::guard)->state);
    }
    for (std::size_t index = 0; index < std::min(positions.size(), trace.run.size()); ++index) {
        if (const model::Run::Step step = trace.run[index]; step.action < participants.size()) {
            positions[index] =
                inner.sources.position(placeOfStep(inner.network, truth, participants[step.action], step, state));
        }
    }
    return positions;
}

std::string conditionFor(const Model& model, std::size_t decision, int value) {
    return fmt::format("{} == {}", verdict::spell(model.data().model, static_cast<logic::VariableId>(decision)), value);
}

} // namespace partialmodel
