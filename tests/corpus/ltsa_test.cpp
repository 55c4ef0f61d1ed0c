#include "support/files.hpp"

#include <partialmodel/check.hpp>
#include <partialmodel/lts.hpp>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace partialmodel::testing {
namespace {

using nlohmann::json;

/// Compares each system of a folder with what LTSA 3.0 says of it, in the folder's `expected.json`.
/// A missing key means that LTSA gave no answer that can be trusted.
class Ltsa : public ::testing::TestWithParam<const char*> {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(folder_ / "expected.json")) {
            GTEST_SKIP() << folder_ << " is absent";
        }
    }

    void forEachSystem(const std::function<void(const Model&, const json&)>& visit) const {
        const json files = json::parse(readFile(folder_ / "expected.json"));
        ASSERT_FALSE(files.empty());
        for (const auto& file : files.items()) {
            for (const auto& system : file.value().at("systems").items()) {
                SCOPED_TRACE(file.key() + " --system " + system.key());
                EXPECT_NO_THROW(visit(Model::load({folder_ / file.key()}, {.system = system.key()}), system.value()));
            }
        }
    }

    static Result expectVerdict(const Model& model, const std::string& property, bool holds,
                                CheckOptions options = {}) {
        options.properties = {property};
        options.threads = 1;
        Result result = check(model, options).results.at(0);
        EXPECT_EQ(toString(result.verdict), holds ? "True" : "False") << property << ' ' << result.reason;
        EXPECT_TRUE(result.proved) << property;
        return result;
    }

private:
    std::filesystem::path folder_ = corpusDir() / GetParam();
};

TEST_P(Ltsa, Sizes) {
    forEachSystem([](const Model& model, const json& expected) {
        const StateSpace space = measure(model, {.minimise = expected.contains("minimal_states")});
        EXPECT_EQ(space.states, expected.at("states"));
        EXPECT_EQ(space.transitions, expected.at("transitions"));
        EXPECT_EQ(space.minimalStates.value_or(0), expected.value("minimal_states", 0U));
        EXPECT_EQ(space.deadlock, expected.at("deadlock"));
        EXPECT_EQ(space.error, expected.at("error"));
    });
}

TEST_P(Ltsa, DeadlocksAndErrors) {
    forEachSystem([](const Model& model, const json& expected) {
        // LTSA's figures are then taken after the modifier, which properties ignore. `Sizes` covers them.
        if (expected.contains("modifier")) {
            return;
        }
        for (const std::string kind : {"deadlock", "error"}) {
            const std::string property = kind == "error" ? "safety" : kind;
            const bool holds = !expected.at(kind).get<bool>();
            expectVerdict(model, property, holds);
            const Result result = expectVerdict(model, property, holds, {.engine = EngineKind::Explicit});
            if (expected.contains(kind + "_steps") && result.counterexample) {
                EXPECT_EQ(result.counterexample->trace.size(), expected.at(kind + "_steps")) << kind;
            }
        }
    });
}

TEST_P(Ltsa, Progress) {
    forEachSystem([](const Model& model, const json& expected) {
        if (expected.contains("default_progress")) {
            expectVerdict(model, "progress", expected.at("default_progress"));
        }
        for (const auto& progress : expected.at("progress").items()) {
            expectVerdict(model, progress.key(), progress.value());
        }
    });
}

TEST_P(Ltsa, Asserts) {
    forEachSystem([](const Model& model, const json& expected) {
        for (const auto& assertion : expected.at("asserts").items()) {
            for (const auto& verdict : assertion.value().items()) {
                SCOPED_TRACE(verdict.key());
                expectVerdict(model, assertion.key(), verdict.value(),
                              {.fairness = verdict.key() == "fair" ? Fairness::Choice : Fairness::None});
            }
        }
    });
}

INSTANTIATE_TEST_SUITE_P(Corpus, Ltsa, ::testing::Values("textbook", "research"),
                         [](const auto& folder) { return std::string(folder.param); });

} // namespace
} // namespace partialmodel::testing
