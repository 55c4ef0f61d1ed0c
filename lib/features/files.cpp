#include "features/feature_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace partialmodel::features {

Format formatOf(const std::string& fileName) {
    std::string extension = std::filesystem::path(fileName).extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
    if (extension == ".uvl") {
        return Format::Uvl;
    }
    return extension == ".dimacs" || extension == ".cnf" ? Format::Dimacs : Format::None;
}

logic::VariableId FeatureTable::add(Feature feature) {
    budget.tick(30);
    if (ids_.size() == maxFeatures) {
        model.sources.fail(feature.where, fmt::format("the model has more than the limit of {} features", maxFeatures));
    }
    if (const auto [earlier, isNew] = ids_.try_emplace(feature.name, ids_.size()); !isNew) {
        throw InputError(std::vector{
            model.sources.diagnostic(Severity::Error, feature.where,
                                     fmt::format("the feature '{}' is declared twice", feature.name)),
            model.sources.diagnostic(Severity::Note, forest.features[earlier->second].where, "it was declared here")});
    }
    const logic::VariableId id =
        model.addDecision({.name = feature.name, .where = feature.where, .isFeature = true}, {0, 1});
    chosen_.push_back(formulas.equals(id, 1));
    forest.features.push_back(std::move(feature));
    return id;
}

std::optional<logic::VariableId> FeatureTable::find(const std::string& name) const {
    const auto found = ids_.find(name);
    return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

Forest read(model::PartialModel& model, const Budget& budget) {
    FeatureTable table(model, budget);
    std::vector<model::FileId> trees;
    for (model::FileId file = 0; file < model.sources.size(); ++file) {
        const Format format = formatOf(model.sources.name(file));
        const std::string& text = model.sources.text(file);
        if (format != Format::None && (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))) {
            model.sources.fail({file, 0}, "the file is in UTF-16; save it as UTF-8");
        }
        if (format == Format::Dimacs) {
            readDimacs(file, table);
        } else if (format == Format::Uvl) {
            trees.push_back(file);
        }
    }
    readUvl(trees, table);
    return std::move(table.forest);
}

} // namespace partialmodel::features
