#include "api/model_data.hpp"
#include "lts/equivalence.hpp"
#include "lts/state_space.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include <partialmodel/export.hpp>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

namespace partialmodel::testing {
namespace {

using logic::Valuation;
using model::PartialModel;

PartialModel readBack(const std::string& text, const std::string& system = "") {
    return Model::parse({{"exported.fsp", text}}, {.system = system}).data().model;
}

std::set<std::string> alphabetOf(const PartialModel& model) {
    std::set<std::string> labels;
    for (const model::Action& action : model.network.actions) {
        if (action.visibility != model::Visibility::Internal) {
            labels.insert(action.name + (action.visibility == model::Visibility::Visible ? "" : " (hidden)"));
        }
    }
    return labels;
}

void expectSameBehaviour(const PartialModel& source, const Valuation& design, const PartialModel& copy,
                         const Valuation& designOfCopy) {
    const Budget budget;
    lts::Labels labels;
    const lts::Lts expected = lts::stateSpace(source.network, source.modifier, design, labels, budget);
    const lts::Lts actual = lts::stateSpace(copy.network, copy.modifier, designOfCopy, labels, budget);
    EXPECT_FALSE(lts::difference(expected, actual, Relation::Strong, budget));
    EXPECT_EQ(alphabetOf(copy), alphabetOf(source));
}

/// The name of a property in the export, where a comment may give the composite a version of its own.
std::string nameIn(const std::string& text, const std::string& property, const std::string& system) {
    const std::string opening = "// " + property + " for ";
    for (auto at = text.find(opening); at != std::string::npos; at = text.find(opening, at + 1)) {
        const std::string entry = text.substr(at, text.find(" =", at) - at);
        if (entry.find(system + ',') != std::string::npos || entry.find(system + '\n') != std::string::npos) {
            return entry.substr(entry.rfind(' ') + 1);
        }
    }
    return property;
}

void expectSameVerdicts(const PartialModel& source, const Valuation& design, const Exported& exported,
                        const PartialModel& copy, const Valuation& designOfCopy) {
    const Oracle expected(source.network, design);
    const Oracle actual(copy.network, designOfCopy);
    const auto holds = [&](const std::string& name, bool fair) {
        const auto found = std::ranges::find(copy.properties, name, &model::Property::name);
        return found == copy.properties.end() ? std::nullopt : std::optional(actual.holds(*found, fair));
    };
    for (const model::Property& property : source.properties) {
        SCOPED_TRACE(property.name);
        if (property.name != "progress") {
            for (const bool fair : {true, false}) {
                EXPECT_EQ(holds(nameIn(exported.text, property.name, copy.system), fair),
                          expected.holds(property, fair));
            }
            continue;
        }
        for (const model::Progress::Goal& goal : property.as<model::Progress>()->goals) {
            const std::optional<bool> met = holds("PROGRESS_" + goal.name, true);
            if (met) {
                EXPECT_EQ(*met, expected.holds({"", model::Progress{{goal}}}));
            } else if (goal.unlessFinished) {
                EXPECT_NE(exported.text.find("progress is left out for " + goal.name), std::string::npos);
            }
        }
    }
}

void forEachExport(
    std::uint64_t seeds, const ExportOptions& options,
    const std::function<void(const PartialModel&, const std::vector<Valuation>&, const Exported&)>& test) {
    forEachModel(seeds, [&](const PartialModel& source, std::uint64_t /*seed*/) {
        if (const std::vector<Valuation> designs = listDesigns(source); !designs.empty()) {
            const Exported exported = exportModel(publish(source), options);
            SCOPED_TRACE(describe(source) + exported.text);
            EXPECT_NO_THROW(test(source, designs, exported));
        }
    });
}

TEST(FspRoundTrip, EachCompositeIsItsDesign) {
    forEachExport(120, {.maxDesigns = 100}, [](const auto& source, const auto& designs, const Exported& exported) {
        for (std::size_t at = 0; at < designs.size(); ++at) {
            const PartialModel copy =
                readBack(exported.text, designs.size() == 1 ? "" : fmt::format("RANDOM_{}", at + 1));
            EXPECT_TRUE(copy.decisions.empty());
            expectSameBehaviour(source, designs[at], copy, {});
            expectSameVerdicts(source, designs[at], exported, copy, {});
        }
    });
}

TEST(FspRoundTrip, KeptDecisionsGiveTheSamePartialModel) {
    forEachExport(120, {.keepDecisions = true}, [](const auto& source, const auto& designs, const Exported& exported) {
        const PartialModel copy = readBack(exported.text);
        ASSERT_EQ(listDesigns(copy), designs);
        for (const Valuation& design : designs) {
            expectSameBehaviour(source, design, copy, design);
            expectSameVerdicts(source, design, exported, copy, design);
        }
    });
}

/// Blocks every pick but those of one valuation.
PartialModel picking(PartialModel lifted, const Valuation& values) {
    model::Process blocker{.states = {{}}};
    for (model::ActionId action = 0; action < lifted.network.actions.size(); ++action) {
        const std::string& name = lifted.network.actions[action].name;
        if (name.starts_with("pick.d") && std::stoi(name.substr(8)) != values.at(std::stoul(name.substr(6)))) {
            blocker.alphabet.push_back(action);
        }
    }
    lifted.network.processes.push_back(std::move(blocker));
    return lifted;
}

TEST(FspRoundTrip, TheLiftedSystemPicksExactlyTheDesigns) {
    forEachExport(120, {.lifted = true}, [](const auto& source, const auto& designs, const Exported& exported) {
        const PartialModel lifted = readBack(exported.text);
        PartialModel unconstrained = source;
        unconstrained.constraints.clear();
        for (const Valuation& values : listDesigns(unconstrained)) {
            const PartialModel copy = picking(lifted, values);
            if (std::ranges::count(designs, values) > 0) {
                expectSameVerdicts(source, values, exported, copy, {});
            } else {
                EXPECT_LE(Oracle(copy.network, {}).states().size(), values.size());
            }
        }
    });
}

} // namespace
} // namespace partialmodel::testing
