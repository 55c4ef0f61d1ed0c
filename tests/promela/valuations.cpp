#include "promela/valuations.hpp"

#include "api/model_data.hpp"
#include "model/program/machine.hpp"
#include "program/prepare.hpp"

#include <algorithm>

namespace partialmodel::testing {

logic::Valuation valuationOf(const Model& model, const Design& design) {
    logic::Valuation valuation;
    for (const model::Decision& decision : model.data().model.decisions) {
        valuation.push_back(design.at(decision.name));
    }
    return valuation;
}

std::optional<std::set<std::string>> reachedValuations(const Model& model, const Design& design,
                                                       const std::vector<std::string>& cells, std::size_t mostStates) {
    using State = std::vector<model::Word>;
    const model::Network& network = model.data().model.network;
    const Budget budget;
    const auto whole = program::prepare(*network.program, {.reportsAssertions = false, .reduces = false});
    const logic::Valuation valuation = valuationOf(model, design);
    program::Machine machine(*whole, logic::Evaluation(network.formulas, valuation), budget);
    machine.reportsLimits = true;
    std::vector<program::CellId> shown;
    for (const std::string& name : cells) {
        shown.push_back(std::ranges::find(whole->cells, name, &program::Cell::name) - whole->cells.begin());
    }
    std::set<State> seen;
    std::vector<const State*> pending;
    const auto reach = [&](const model::Word* words, logic::DesignSet = {}) {
        if (const auto [state, isNew] = seen.emplace(words, words + machine.words()); isNew) {
            pending.push_back(&*state);
        }
    };
    machine.forEachStart(logic::allDesigns, reach);
    std::set<std::vector<model::Integer>> found;
    while (!pending.empty()) {
        if (seen.size() > mostStates) {
            return std::nullopt;
        }
        const model::Word* state = pending.back()->data();
        pending.pop_back();
        std::vector<model::Integer> values;
        for (const program::CellId cell : shown) {
            values.push_back(machine.value(state, cell));
        }
        found.insert(std::move(values));
        for (std::size_t index = machine.expand(state, logic::allDesigns).size(); index-- > 0;) {
            if (const program::FaultId fault = machine.fault(index);
                fault != program::none && whole->faults[fault].kind == program::Fault::Kind::Limit) {
                return std::nullopt;
            }
            reach(machine.target(index));
        }
    }
    std::set<std::string> lines;
    for (const std::vector<model::Integer>& values : found) {
        std::string line;
        std::ranges::for_each(values, [&](model::Integer value) { line += ' ' + std::to_string(value); });
        lines.insert(line);
    }
    return lines;
}

} // namespace partialmodel::testing
