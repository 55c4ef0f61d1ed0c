#include "support/files.hpp"

#include <partialmodel/check.hpp>
#include <partialmodel/decisions.hpp>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace partialmodel::testing {
namespace {

/// Real feature models, against their published counts and what CaDiCaL finds in their DIMACS files.
class RealFeatureModels : public ::testing::Test {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(folder / "expected.json")) {
            GTEST_SKIP() << folder << " is absent";
        }
    }

    void forEachModel(const std::function<void(const std::string&, const nlohmann::json&)>& visit) const {
        const auto models = nlohmann::json::parse(readFile(folder / "expected.json"));
        ASSERT_FALSE(models.empty());
        for (const auto& model : models.items()) {
            SCOPED_TRACE(model.key());
            visit((folder / model.key()).string(), model.value());
        }
    }

    std::filesystem::path folder = corpusDir() / "features";
};

TEST_F(RealFeatureModels, HaveTheirVerdictsInBothFormats) {
    forEachModel([](const std::string& stem, const nlohmann::json& expected) {
        for (const char* extension : {".uvl", ".dimacs"}) {
            const Model model = Model::load({stem + extension, stem + ".fsp"});
            for (const auto& verdict : expected.at("verdicts").items()) {
                const Results results =
                    check(model, {.properties = {verdict.key()}, .countAllowance = std::chrono::seconds(0)});
                EXPECT_EQ(toString(results.results.at(0).verdict), verdict.value().get<std::string>()) << extension;
                EXPECT_TRUE(results.results[0].proved);
            }
        }
    });
}

TEST_F(RealFeatureModels, HaveTheirCoreAndDeadFeatures) {
    forEachModel([](const std::string& stem, const nlohmann::json& expected) {
        const DesignPattern values = findFreedom(Model::load({stem + ".dimacs"}), {}, {}).possibleValues;
        const auto forcedTo = [&](int value) {
            return std::ranges::count(values, std::vector{value}, &DesignPattern::value_type::second);
        };
        EXPECT_EQ(forcedTo(1), expected.at("core").get<int>());
        EXPECT_EQ(forcedTo(0), expected.at("dead").get<int>());
    });
}

TEST_F(RealFeatureModels, HaveCountsOfThePublishedLength) {
    forEachModel([](const std::string& stem, const nlohmann::json& expected) {
        if (!expected.at("digits").is_null()) {
            const Freedom freedom = findFreedom(Model::load({stem + ".uvl"}), {}, std::chrono::minutes(10));
            EXPECT_EQ(freedom.designs.size(), expected.at("digits").get<std::size_t>());
        }
    });
}

} // namespace
} // namespace partialmodel::testing
