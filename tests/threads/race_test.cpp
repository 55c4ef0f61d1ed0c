// Whatever runs on several threads. scripts/sanitize runs these under the thread sanitizer.

#include "support/files.hpp"

#include <partialmodel/check.hpp>

#include <gtest/gtest.h>

#include <future>

namespace partialmodel::testing {
namespace {

Model family(const std::string& name, std::map<std::string, int> constants) {
    return Model::load({sourceDir() / "examples/families" / (name + ".fsp")}, {.constants = std::move(constants)});
}

/// Neither the invariants nor a short search settle the sliding window, so the engines race.
std::string explainWindow(const Model& model, unsigned threads) {
    const Result result = explain(model, {.properties = {"safety"}, .threads = threads}).results.at(0);
    return toString(result.verdict) + " in " + (result.explanation ? result.explanation->holdsIn : result.reason);
}

TEST(Threads, TheVerdictDoesNotDependOnTheirNumber) {
    const Model model = family("window", {{"N", 5}});
    EXPECT_EQ(explainWindow(model, 1), "Maybe in 6");
    EXPECT_EQ(explainWindow(model, 0), "Maybe in 6");
}

TEST(Threads, TwoRacesRunAtOnceOnOneModel) {
    const Model model = family("window", {{"N", 5}});
    auto other = std::async(std::launch::async, explainWindow, model, 0);
    EXPECT_EQ(explainWindow(model, 0), "Maybe in 6");
    EXPECT_EQ(other.get(), "Maybe in 6");
}

TEST(Threads, AnotherThreadCancelsARace) {
    std::stop_source source;
    std::promise<void> started;
    std::once_flag once;
    const Control control{.stop = source.get_token(), .onProgress = [&](std::string_view /*line*/) {
                              std::call_once(once, [&] { started.set_value(); });
                          }};
    auto running = std::async(std::launch::async, [&] {
        return check(family("odometer", {{"N", 12}}), {.properties = {"safety"}}, control);
    });
    started.get_future().wait();
    source.request_stop();
    const Result result = running.get().results.at(0);
    EXPECT_EQ(result.verdict, Verdict::Unknown);
    EXPECT_EQ(result.reason, "cancelled");
}

TEST(Threads, ASearchEndsAtTheMemoryLimitWithoutAVerdict) {
    const Result result = check(family("odometer", {{"N", 12}}),
                                {.properties = {"safety"}, .engine = EngineKind::Explicit}, {.memoryLimit = 8U << 20U})
                              .results.at(0);
    EXPECT_EQ(result.verdict, Verdict::Unknown);
    EXPECT_NE(result.reason.find("memory limit"), std::string::npos) << result.reason;
}

} // namespace
} // namespace partialmodel::testing
