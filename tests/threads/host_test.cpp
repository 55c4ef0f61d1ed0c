// What a long-running program that links the library relies on.

#include "support/files.hpp"

#include <partialmodel/check.hpp>

#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <sstream>

namespace partialmodel {
namespace {

using ::testing::HasSubstr;

Model copier() {
    return Model::load({testing::sourceDir() / "examples/copier.arch"});
}

/// The explicit search of its 10^12 states goes on until it is stopped.
Model endless() {
    return Model::parse({{"endless.fsp", R"(
        DIGIT = D[0], D[i:0..9] = (when (i < 9) up[i] -> D[i + 1] | when (i == 9) reset -> D[0]).
        ||ALL = (d[1..12]:DIGIT).)"}});
}

const CheckOptions endlessSearch{.properties = {"progress"}, .engine = EngineKind::Explicit, .reduce = false};

TEST(Host, RunsTheExampleAtTheTopOfCheckHpp) {
    std::ostringstream out;
    const Model model = copier();
    for (const Result& result : explain(model).results) {
        out << result.property << ": " << toString(result.verdict) << '\n';
        if (result.explanation && result.explanation->fix) {
            out << "  mend it with: require (" << *result.explanation->fix << ")\n";
        }
    }
    EXPECT_THAT(out.str(), HasSubstr("deadlock: Maybe\n  mend it with: require (P.copy.GET == Q.copy.GET)\n"));
}

TEST(Host, ReceivesProgressAndCancelsFromAnotherThread) {
    std::stop_source source;
    std::promise<std::string> firstLine;
    std::atomic_flag reported;
    const Control control{.stop = source.get_token(), .onProgress = [&](std::string_view line) {
                              if (!reported.test_and_set()) {
                                  firstLine.set_value(std::string(line));
                              }
                          }};
    auto running = std::async(std::launch::async, [&] { return check(endless(), endlessSearch, control); });
    auto line = firstLine.get_future();
    const std::future_status status = line.wait_for(std::chrono::minutes(1));
    source.request_stop();
    ASSERT_EQ(status, std::future_status::ready);
    EXPECT_NE(line.get(), "");
    const Result result = running.get().results.at(0);
    EXPECT_EQ(result.verdict, Verdict::Unknown);
    EXPECT_FALSE(result.proved);
    EXPECT_THAT(result.reason, HasSubstr("cancelled"));
}

TEST(Host, GetsUnknownAfterItsDeadline) {
    const Control control{.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(50)};
    const Result result = check(endless(), endlessSearch, control).results.at(0);
    EXPECT_EQ(result.verdict, Verdict::Unknown);
    EXPECT_THAT(result.reason, HasSubstr("time limit"));
}

TEST(Host, RunsTwoChecksOfOneModelAtOnce) {
    const Model model = Model::load({testing::sourceDir() / "examples/families/philosophers.fsp"});
    const auto holdingDesigns = [&](EngineKind engine) {
        std::string counts;
        for (int round = 0; round < 3; ++round) {
            const Results results = explain(model, {.properties = {"deadlock"}, .engine = engine});
            counts += results.results.at(0).explanation.value().holdsIn + ' ';
        }
        return counts;
    };
    auto other = std::async(std::launch::async, holdingDesigns, EngineKind::Induction);
    EXPECT_EQ(holdingDesigns(EngineKind::Auto), "30 30 30 ");
    EXPECT_EQ(other.get(), "30 30 30 ");
}

TEST(Host, SeesNothingPrinted) {
    ::testing::internal::CaptureStdout();
    ::testing::internal::CaptureStderr();
    for (const SatSolver solver : {SatSolver::CryptoMiniSat, SatSolver::CaDiCaL}) {
        for (const EngineKind engine : {EngineKind::Auto, EngineKind::Induction, EngineKind::Ic3}) {
            explain(copier(), {.engine = engine, .solver = solver});
        }
    }
    const Model warned = Model::parse({{"warned.fsp", "P = (a -> P). assert A = <>missing"}});
    check(warned);
    EXPECT_THROW(Model::parse({{"bad.fsp", "P = ("}}), InputError);
    EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
    EXPECT_EQ(::testing::internal::GetCapturedStdout(), "");
    EXPECT_FALSE(warned.diagnostics().empty());
}

} // namespace
} // namespace partialmodel
