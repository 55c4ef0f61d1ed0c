#include "support/files.hpp"

#include <partialmodel/check.hpp>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace partialmodel::testing {
namespace {

TEST(RealPromela, HasEveryRecordedAnswerOfSpin) {
    const std::filesystem::path folder = corpusDir() / "promela";
    if (!std::filesystem::exists(folder / "expected.json")) {
        GTEST_SKIP() << folder << " is absent";
    }
    const auto models = nlohmann::json::parse(readFile(folder / "expected.json"));
    ASSERT_FALSE(models.empty());
    for (const auto& entry : models.items()) {
        SCOPED_TRACE(entry.key());
        std::map<std::string, Verdict> expected;
        CheckOptions options;
        for (const auto& answer : entry.value().at("holds").items()) {
            expected[answer.key()] = answer.value().get<bool>() ? Verdict::True : Verdict::False;
            options.properties.push_back(answer.key());
        }
        std::map<std::string, Verdict> found;
        for (const Result& result : check(Model::load({folder / entry.key()}), options).results) {
            found[result.property] = result.verdict;
        }
        EXPECT_EQ(found, expected);
    }
}

} // namespace
} // namespace partialmodel::testing
