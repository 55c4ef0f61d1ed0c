#include "certify/verify/names.hpp"

#include <fmt/format.h>

namespace partialmodel::proof {

void NameTable::add(const std::string& name) {
    const std::string stored = asStored(name);
    std::string unique = stored;
    while (!ids_.emplace(unique, names_.size()).second) {
        unique = fmt::format("{}#{}", stored, ++repeats_[stored] + 1);
    }
    names_.push_back(std::move(unique));
}

std::uint32_t NameTable::find(const std::string& name) const {
    const auto found = ids_.find(name);
    if (found == ids_.end()) {
        throw Refusal(fmt::format("the model has no {} '{}'", kind_, name));
    }
    return found->second;
}

Subject::Subject(const model::PartialModel& partialModel)
    : model(partialModel), network(model.network), participants(network.participants()) {
    const auto addAll = [](NameTable& table, const auto& things) {
        for (const auto& thing : things) {
            table.add(thing.name);
        }
    };
    addAll(decisions, model.decisions);
    addAll(processes, network.processes);
    addAll(actions, network.actions);
    addAll(properties, model.properties);
    for (model::ActionId action = 0; action < network.actions.size(); ++action) {
        if (network.actions[action].urgent) {
            urgent.push_back(action);
        }
    }
}

logic::Valuation Subject::design(const Design& values) const {
    if (values.size() != decisions.size()) {
        throw Refusal("a design does not give one value for each decision");
    }
    logic::Valuation valuation(decisions.size());
    for (const auto& [name, value] : values) {
        const std::uint32_t id = decisions.find(name);
        if (!network.formulas.domains()[id].contains(value)) {
            throw Refusal(fmt::format("the decision {} has no value {}", name, value));
        }
        valuation[id] = value;
    }
    const logic::Evaluation truth(network.formulas, valuation);
    for (const model::Constraint& constraint : model.constraints) {
        if (!truth(constraint.holds)) {
            throw Refusal("a design breaks the constraint " + constraint.text);
        }
    }
    return valuation;
}

logic::Formula Subject::constraints(logic::Formulas& formulas) const {
    std::vector<logic::Formula> parts;
    parts.reserve(model.constraints.size());
    for (const model::Constraint& constraint : model.constraints) {
        parts.push_back(constraint.holds);
    }
    return formulas.all(parts);
}

} // namespace partialmodel::proof
