#include "partial_results.hpp"

#include <gtest/gtest.h>

#include <future>
#include <iostream>

namespace pmsat {
namespace {

using namespace partialmodel;

/// Settles the first property, is cancelled, and never returns.
void checkAndHang() {
    const Model model = Model::parse({{"m.fsp", "P = STOP."}});
    const std::stop_source source;
    const Control control{.stop = source.get_token()};
    const CheckOptions options;
    const Watchdog watchdog(control, [] { return ExitCode::InternalError; });
    PartialResults partial(
        model, options, control, [](const Result& result, const std::string&) { std::cerr << result.property << "; "; },
        [](const Results& results) {
            std::cerr << results.designs << " design";
            for (const Result& result : results.results) {
                std::cerr << ", " << toString(result.verdict) << ' ' << result.reason;
            }
            return ExitCode::Refuted;
        });
    check(model, {.properties = {"deadlock"}}, control, partial.listener());
    source.request_stop();
    std::promise<void> never;
    never.get_future().wait();
}

TEST(Watchdog, SavesWhatWasSettledAndLeavesTheRestUnknown) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(checkAndHang(), ::testing::ExitedWithCode(1),
                "^deadlock; safety; 1 design, False , Unknown cancelled$");
}

} // namespace
} // namespace pmsat
