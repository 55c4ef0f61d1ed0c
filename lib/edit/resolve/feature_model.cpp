#include "edit/resolve/feature_model.hpp"

#include "features/append.hpp"
#include "model/designs.hpp"

namespace partialmodel::edit {

Resolution constrainFeatureModel(const Model::Data& data, const Budget& budget) {
    constexpr std::size_t mostClauses = 1000;
    const model::PartialModel& model = data.model;
    model::Designs designs(model, budget, model::Holder::Either);
    model::requireConsistent(model, designs);
    std::vector<std::vector<int>> clauses;
    for (const model::Constraint& constraint : model.constraints) {
        if (model.sources.name(constraint.where.file) != "--assume") {
            continue;
        }
        const logic::Cover excluded = logic::cover(designs.space, designs.space.of(!constraint.holds),
                                                   designs.space.of(constraint.holds), mostClauses);
        if (!excluded.complete) {
            model.sources.fail(constraint.where, "this takes too many clauses to write into a feature model; put it "
                                                 "in an FSP file, as a 'require'");
        }
        for (const logic::Cube& cube : excluded.cubes) {
            std::vector<int>& clause = clauses.emplace_back();
            for (const auto& [feature, values] : cube) {
                clause.push_back((values[0].low == 0 ? 1 : -1) * static_cast<int>(feature + 1));
            }
        }
    }
    Resolution result{.text = model.sources.text(0)};
    if (!clauses.empty()) {
        result.text = features::withClauses(model, clauses, budget);
        result.changed.push_back({model.sources.name(0), result.text});
    }
    return result;
}

} // namespace partialmodel::edit
