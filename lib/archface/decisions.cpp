#include "archface/decisions.hpp"

namespace partialmodel::archface {
namespace {

std::string describe(logic::Interval values) {
    return values.low == 0 ? "an optional" : fmt::format("an alternative of {} branches", values.high);
}

} // namespace

logic::VariableId Decisions::labelled(const Step& bracket) {
    const Name& label = *bracket.label;
    if (reserved_.contains(label.text)) {
        reporter_.fail(label.span.begin, "{} is already {}; choose another label", label.text,
                       label.text.find('.') == std::string::npos ? "a declared decision" : "the decision of a method");
    }
    const auto known = labelled_.find(label.text);
    if (known == labelled_.end()) {
        return labelled_[label.text] = add(bracket, label.text);
    }
    const logic::VariableId decision = known->second;
    if (const logic::Interval values = model_.network.formulas.domains()[decision]; values != valuesOf(bracket)) {
        const Position first = model_.sources.position(model_.decisions[decision].where);
        reporter_.fail(label.span.begin,
                       "brackets with one label must be of the same kind and width, but \"{}\" is {} here, and {} at "
                       "{}:{}",
                       label.text, describe(valuesOf(bracket)), describe(values), first.file, first.line);
    }
    nameValues(bracket, decision);
    return decision;
}

logic::VariableId Decisions::unlabelled(const Step& bracket, const std::string& path) {
    const auto isTaken = [&](const std::string& name) { return reserved_.contains(name) || taken_.contains(name); };
    return add(bracket, nextName(path, countAt_[path], isTaken));
}

logic::VariableId Decisions::add(const Step& bracket, std::string name) {
    const model::Location where = bracket.span.begin;
    evaluator_.budget().tick(name.size());
    nameBytes_ += name.size();
    if (nameBytes_ > maxDecisionNameBytes) {
        reporter_.fail(where, "the names of the decisions take more than the limit of {} bytes; a @Label is shorter",
                       maxDecisionNameBytes);
    }
    if (valuesOf(bracket).size() > model::maxDecisionValues) {
        reporter_.fail(where, "this alternative has more than the limit of {} branches", model::maxDecisionValues);
    }
    if (evaluator_.find(name, {}) != nullptr) {
        reporter_.fail(where, "this decision and a constant would both be named {}; give the bracket another @Label",
                       name);
    }
    const logic::VariableId decision = model_.addDecision({std::move(name), {}, where}, valuesOf(bracket));
    nameValues(bracket, decision);
    return decision;
}

void Decisions::nameValues(const Step& bracket, logic::VariableId decision) {
    std::map<int, std::string>& names = model_.decisions[decision].valueNames;
    std::unordered_set<std::string_view> seen;
    for (const auto& [value, name] : names) {
        seen.insert(name);
    }
    int value = 0;
    for (const Step& branch : bracket.parts) {
        ++value;
        if (!branch.label) {
            continue;
        }
        const Name& label = *branch.label;
        const auto [entry, fresh] = names.try_emplace(value, label.text);
        if (fresh && !seen.insert(entry->second).second) {
            reporter_.fail(label.span.begin, "two values of {} are named {}", model_.decisions[decision].name,
                           label.text);
        }
        if (entry->second != label.text) {
            reporter_.fail(label.span.begin, "value {} of {} is named {} here, but {} elsewhere", value,
                           model_.decisions[decision].name, label.text, entry->second);
        }
    }
}

} // namespace partialmodel::archface
