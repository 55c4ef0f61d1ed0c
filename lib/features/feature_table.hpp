#pragma once

#include "features/files.hpp"

#include <unordered_map>

namespace partialmodel::features {

/// The features that were read so far, each of which is a decision of the model.
class FeatureTable {
public:
    FeatureTable(model::PartialModel& partialModel, const Budget& readingBudget)
        : model(partialModel), formulas(model.network.formulas), budget(readingBudget) {}

    /// Throws if the name is taken.
    logic::VariableId add(Feature feature);
    std::optional<logic::VariableId> find(const std::string& name) const;
    logic::Formula chosen(logic::VariableId feature) const { return chosen_[feature]; }
    const std::string& name(logic::VariableId feature) const { return forest.features[feature].name; }

    model::PartialModel& model;
    logic::Formulas& formulas;
    const Budget& budget;
    Forest forest;

private:
    std::unordered_map<std::string, logic::VariableId> ids_;
    std::vector<logic::Formula> chosen_;
};

struct DimacsLayout {
    /// In the header.
    std::string_view clauseCount;
    /// The offset at which the clauses end.
    std::size_t end = 0;
};
DimacsLayout readDimacs(model::FileId file, FeatureTable& table);
/// A file that another imports is read only as a part of that one.
void readUvl(const std::vector<model::FileId>& files, FeatureTable& table);
/// The constraints that a group of the tree stands for.
void requireGroup(logic::VariableId parent, const Group& group, FeatureTable& table);

} // namespace partialmodel::features
