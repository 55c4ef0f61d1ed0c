#include "shard/region.hpp"

#include "api/model_data.hpp"
#include "verdict/explanation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace partialmodel::shard {

DesignSet setOf(logic::DesignSpace& space, const Box& box) {
    std::vector<DesignSet> tests;
    for (const auto& [decision, values] : box) {
        tests.push_back(space.within(decision, values));
    }
    return space.all(std::move(tests));
}

DesignSet setOf(logic::DesignSpace& space, const Region& region) {
    std::vector<DesignSet> boxes;
    for (const Box& box : region) {
        boxes.push_back(setOf(space, box));
    }
    return space.any(std::move(boxes));
}

Region joined(Region region, const std::vector<logic::Interval>& domains) {
    const auto joinOne = [&] {
        for (Box& lower : region) {
            for (const auto& [decision, values] : lower) {
                const auto upper = std::ranges::find_if(region, [&, id = decision, own = values](Box other) {
                    const bool adjoins = other.contains(id) && other[id].low == std::int64_t{own.high} + 1;
                    other[id] = own;
                    return adjoins && other == lower;
                });
                if (upper != region.end()) {
                    lower[decision].high = upper->at(decision).high;
                    std::erase_if(lower, [&](const auto& test) { return test.second == domains[test.first]; });
                    region.erase(upper);
                    return true;
                }
            }
        }
        return false;
    };
    while (joinOne()) {
    }
    return region;
}

std::string expressionOf(const model::PartialModel& model, const Region& region) {
    std::vector<std::string> cases;
    for (const Box& box : region) {
        std::vector<std::string> tests;
        for (const auto& [decision, values] : box) {
            const std::string name = verdict::spell(model, decision);
            const logic::Interval domain = model.network.formulas.domains()[decision];
            if (values.size() == 1 || values.low > domain.low) {
                tests.push_back(fmt::format("{} {} {}", name, values.size() == 1 ? "==" : ">=", values.low));
            }
            if (values.size() > 1 && values.high < domain.high) {
                tests.push_back(fmt::format("{} <= {}", name, values.high));
            }
        }
        const std::string all = tests.empty() ? "1" : fmt::to_string(fmt::join(tests, " && "));
        cases.push_back(region.size() > 1 ? '(' + all + ')' : all);
    }
    return cases.empty() ? "0" : fmt::to_string(fmt::join(cases, " || "));
}

Model restrictedTo(const Model& model, const Region& region) {
    if (isEverything(region)) {
        return model;
    }
    const auto data = std::make_shared<Model::Data>(model.data());
    logic::Formulas& formulas = data->model.network.formulas;
    std::vector<logic::Formula> cases;
    for (const Box& box : region) {
        std::vector<logic::Formula> tests;
        for (const auto& [decision, values] : box) {
            tests.push_back(formulas.within(decision, values));
        }
        cases.push_back(formulas.all(tests));
    }
    data->model.constraints.push_back({formulas.any(cases), "the designs of the shard"});
    return Model(data);
}

Model reloadedWith(const Model& model, const Region& region, const Control& control) {
    const Model::Data& data = model.data();
    if (data.fileCount == 0 || isEverything(region)) {
        return restrictedTo(model, region);
    }
    std::vector<SourceText> texts;
    for (model::FileId file = 0; file < data.fileCount; ++file) {
        texts.push_back({data.model.sources.name(file), data.model.sources.text(file)});
    }
    LoadOptions options = data.options;
    options.assumptions.push_back(expressionOf(data.model, region));
    options.strict = false;
    return Model::parse(texts, options, control);
}

std::vector<DesignSet> unflatten(logic::DesignSpace& space, const std::vector<std::vector<int>>& nodes) {
    std::vector<DesignSet> sets{logic::noDesigns, logic::allDesigns};
    while (sets.size() < nodes.size()) {
        const std::vector<int>& row = nodes[sets.size()];
        DesignSet set = logic::noDesigns;
        for (std::size_t at = 1; at < row.size(); at += 2) {
            const logic::Interval values{at == 1 ? space.domain(row[0]).low : row[at - 2] + 1, row[at]};
            set = space.either(set, space.both(space.within(row[0], values), sets[row[at + 1]]));
        }
        sets.push_back(set);
    }
    return sets;
}

} // namespace partialmodel::shard
