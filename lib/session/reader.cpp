#include "session/reader.hpp"

#include "syntax/costs.hpp"
#include "syntax/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace partialmodel::session {

Reader::Reader(const model::PartialModel& model, model::Designs& designs)
    : designs_(designs), budget_(designs.space.budget()), names_{.notation = model.notation,
                                                                 .sources = model.sources,
                                                                 .decisions = model.decisions,
                                                                 .constraints = model.constraints,
                                                                 .network = {model.network.formulas},
                                                                 .cost = model.cost,
                                                                 .attributes = model.attributes,
                                                                 .vocabulary = model.vocabulary},
      evaluator_(names_, budget_, {}), scratch_(names_.network.formulas, designs.space.order(), budget_) {
    evaluator_.recall();
}

syntax::Input Reader::input(const std::string& flag, const std::string& text) {
    return {names_.sources, names_.sources.add(flag, text), names_.diagnostics, budget_};
}

logic::DesignSet Reader::setOf(logic::Formula formula) {
    return designs_.space.copy(scratch_, scratch_.of(formula));
}

logic::DesignSet Reader::condition(const std::string& flag, const std::string& text) {
    syntax::Conditions conditions(evaluator_);
    const logic::Formula truth = conditions.truth(syntax::readExpression(input(flag, text)), {});
    conditions.rejectFaults(scratch_);
    return setOf(truth);
}

std::optional<model::Cost> Reader::ownCost() const {
    for (const char* attribute : {"cost", "Cost", "price", "Price"}) {
        if (!names_.cost && names_.attributes.contains(attribute)) {
            return names_.attributes.at(attribute);
        }
    }
    return names_.cost;
}

std::optional<Prices> Reader::prices(const ChooseOptions& options) {
    if (options.cost && options.near) {
        throw InputError("give --cost or --near, but not both");
    }
    syntax::Conditions conditions(evaluator_);
    const std::optional<model::Cost> cost =
        options.near   ? changesFrom(*options.near, conditions)
        : options.cost ? syntax::costOf(syntax::readExpression(input("--cost", *options.cost)), conditions)
                       : ownCost();
    conditions.rejectFaults(scratch_);
    if (!cost) {
        return std::nullopt;
    }
    return Prices(*cost, designs_.space, [&](logic::Formula formula) { return setOf(formula); });
}

model::Cost Reader::changesFrom(const std::string& design, syntax::Conditions& conditions) {
    model::Cost changes;
    std::set<logic::VariableId> named;
    for (const auto& [name, given] : syntax::readSettings(input("--near", design))) {
        if (name.kind != syntax::Expression::Kind::Name) {
            evaluator_.fail(name.span, "expected the name of a decision, as in 'A=1,B=0'");
        }
        const std::optional<logic::VariableId> id = conditions.findDecision(evaluator_.spell(name, {}));
        if (!id) {
            evaluator_.failOnName(name, {});
        }
        const model::Decision& decision = names_.decisions[*id];
        if (!named.insert(*id).second) {
            evaluator_.fail(name.span, fmt::format("{} is given twice", decision.name));
        }
        const std::string& word = given.name;
        const auto label =
            std::ranges::find_if(decision.valueNames, [&](const auto& entry) { return entry.second == word; });
        const int value = label != decision.valueNames.end() ? label->first : evaluator_.integer(given, {});
        const logic::Interval domain = scratch_.domain(*id);
        if (!domain.contains(value)) {
            evaluator_.fail(given.span, fmt::format("{} has the values {}..{}, and not {}", decision.name, domain.low,
                                                    domain.high, value));
        }
        changes.push_back({!names_.network.formulas.equals(*id, value), 1});
    }
    return changes;
}

} // namespace partialmodel::session
