#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include "model/designs.hpp"

#include <partialmodel/check.hpp>

#include <gtest/gtest.h>

#include <algorithm>

namespace partialmodel::testing {
namespace {

bool matches(const DesignPattern& pattern, const Design& design) {
    return std::ranges::all_of(
        pattern, [&](const auto& test) { return std::ranges::count(test.second, design.at(test.first)) > 0; });
}

TEST(Explanation, ItsFieldsAreExactOnRandomModels) {
    forEachModel(300, [](const model::PartialModel& model, std::uint64_t /*seed*/) {
        const Result result = explain(publish(model), {.properties = {"deadlock"}}).results.at(0);
        std::size_t holding = 0;
        std::map<std::vector<int>, bool> outcomes;
        for (const logic::Valuation& values : listDesigns(model)) {
            const Design design = model::named(model, values);
            const bool holds = !Oracle(model.network, values).stepsToDeadlock();
            holding += holds ? 1 : 0;
            EXPECT_NE(holds, std::ranges::any_of(result.explanation.value().failsWhen,
                                                 [&](const DesignPattern& p) { return matches(p, design); }));
            std::vector<int> deciding;
            for (const std::string& name : result.explanation->dependsOn) {
                deciding.push_back(design.at(name));
            }
            EXPECT_EQ(outcomes.emplace(deciding, holds).first->second, holds);
        }
        EXPECT_EQ(result.explanation ? result.explanation->holdsIn : "0", std::to_string(holding));
    });
}

void expectFixKeepsTheHoldingDesigns(const SourceText& source) {
    SCOPED_TRACE(source.text);
    const CheckOptions options{.properties = {"deadlock"}};
    const Explanation why = explain(Model::parse({source}), options).results.at(0).explanation.value();
    const Results mended = check(Model::parse({source}, {.assumptions = {why.fix.value()}}), options);
    EXPECT_EQ(mended.results.at(0).verdict, Verdict::True) << *why.fix;
    EXPECT_EQ(mended.designs, why.holdsIn) << *why.fix;
}

SourceText withThread(const std::string& steps) {
    return {"fix.arch", "interface component cA { void x(); void y(); }\n"
                        "interface connector cS (cA a) { a = (a.x -> a.y -> a); T = (" +
                            steps + " -> T); }"};
}

TEST(Fix, IsAcceptedWhateverTheLabels) {
    for (const std::string label :
         {"plain", "two words", "a#b", "a#2", "a]", "x[i]", "x[01]", "x[0]", "a[0]b", "a[0].b"}) {
        expectFixKeepsTheHoldingDesigns(withThread("a.x -> @Label(\"" + label + "\") [a.x] -> a.y"));
        expectFixKeepsTheHoldingDesigns(
            withThread(R"(a.x -> @Label("q") {@Label(")" + label + R"(") a.y, a.x, a.x -> a.x})"));
    }
    expectFixKeepsTheHoldingDesigns(
        withThread(R"(@Label("m") {@Label("f") a.x, null} -> @Label("f") {a.y, null} -> a.x -> a.y)"));
}

TEST(Fix, IsAcceptedWhateverTheCondition) {
    for (const std::string condition :
         {"A == B", "A < B", "A + B != 1", "A == -2 || B > 1", "A * B > 0 && C", "D < -2147483647", "(A % 2) == C"}) {
        expectFixKeepsTheHoldingDesigns({"fix.fsp", "decision A : -2..2  decision B : 0..3  decision C\n"
                                                    "decision D : -2147483647-1..-2147483646\nP = (when (" +
                                                        condition + ") a -> P)."});
    }
}

TEST(Counterexample, SurvivesALoopTooLongToUnroll) {
    const Model model =
        Model::parse({{"primes.fsp", "C(N=2) = Q[0], Q[i:0..N-1] = (a -> Q[(i+1)%N]).\n"
                                     "||S = (C(211) || C(223) || C(227) || C(229)). progress G = {b}"}});
    const Result result = check(model, {.properties = {"G"}}).results.at(0);
    EXPECT_EQ(result.verdict, Verdict::False);
    EXPECT_EQ(result.counterexample.value().loop, std::vector<std::string>{"a"});
}

TEST(Bound, CountsALoopAsItIsWritten) {
    const Model model = Model::parse({{"loop.fsp", "P = (a -> a -> a -> P) + {b}.  assert A = <>b"}});
    const auto verdictWithin = [&](unsigned bound) {
        return check(model,
                     {.properties = {"A"}, .engine = EngineKind::Bmc, .bound = bound, .fairness = Fairness::None})
            .results.at(0)
            .verdict;
    };
    EXPECT_EQ(verdictWithin(2), Verdict::True);
    EXPECT_EQ(verdictWithin(3), Verdict::False);
}

TEST(Bound, CountsTheStepsToATerminalSetInEveryEngine) {
    const Model model = Model::parse(
        {{"late.fsp", "P = (a -> STOP). Q = (b -> c -> R), R = (e -> R). ||S = (P || Q). progress G = {a}"}});
    for (const EngineKind engine : {EngineKind::Auto, EngineKind::Induction}) {
        EXPECT_NE(check(model, {.properties = {"G"}, .engine = engine, .bound = 2}).results.at(0).verdict,
                  Verdict::False);
    }
    EXPECT_EQ(check(model, {.properties = {"G"}, .bound = 3}).results.at(0).verdict, Verdict::False);
}

} // namespace
} // namespace partialmodel::testing
