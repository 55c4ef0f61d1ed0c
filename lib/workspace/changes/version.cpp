#include "workspace/changes/version.hpp"

namespace partialmodel::changes {

Version::Version(Model loaded, const Budget& budget) : model(std::move(loaded)) {
    model::Designs designs(inner(), budget, model::Holder::Either);
    std::vector<logic::ValueSet> sets;
    if (designs.all == logic::noDesigns) {
        clash = model::describeClash(inner(), designs);
        for (const logic::Interval domain : inner().network.formulas.domains()) {
            sets.push_back({domain});
        }
    } else {
        sets = designs.possibleValues();
    }
    for (const logic::ValueSet& set : sets) {
        std::vector<int>& values = possible.emplace_back();
        for (const logic::Interval interval : set) {
            budget.tick(interval.size());
            for (int offset = 0; offset < interval.size(); ++offset) {
                values.push_back(interval.low + offset);
            }
        }
    }
}

std::optional<int> Version::forcedValue(logic::VariableId decision) const {
    return possible[decision].size() == 1 ? std::optional(possible[decision][0]) : std::nullopt;
}

std::string Version::meaningOf(logic::VariableId decision, std::optional<int> value) const {
    const std::map<int, std::string>& names = inner().decisions[decision].valueNames;
    return value && names.contains(*value) ? names.at(*value) : "";
}

verdict::Survey Version::survey(CheckOptions options, const Control& control, verdict::Depth depth) const {
    const std::size_t dropped = std::erase_if(options.properties, [&](const std::string& wanted) {
        const auto isWanted = [&](const auto& known) { return (known.name + '.').starts_with(wanted + '.'); };
        return std::none_of(inner().properties.begin(), inner().properties.end(), isWanted) &&
               std::none_of(inner().brokenProperties.begin(), inner().brokenProperties.end(), isWanted);
    });
    return dropped > 0 && options.properties.empty() ? verdict::Survey()
                                                     : verdict::survey(inner(), options, control, {}, depth);
}

} // namespace partialmodel::changes
