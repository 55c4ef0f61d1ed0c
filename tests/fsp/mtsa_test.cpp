#include "fsp/text.hpp"

#include <partialmodel/check.hpp>
#include <partialmodel/decisions.hpp>
#include <partialmodel/export.hpp>

namespace partialmodel::testing {
namespace {

std::string decisionsIn(const std::string& text) {
    std::string names;
    for (const Decision& decision : listDecisions(loadFsp(text))) {
        names += (names.empty() ? "" : " ") + decision.name;
    }
    return names;
}

TEST(MaybeTransition, IsADecision) {
    const std::string desk = "DESK = (ask -> (answer -> DESK | cancel? -> STOP)).";
    const Results results = explain(loadFsp(desk), {.properties = {"deadlock"}});
    EXPECT_EQ(results.designs, "2");
    EXPECT_EQ(results.results.at(0).witness, (Design{{"DESK.ask.cancel", 0}}));
    EXPECT_EQ(sizeOf(desk + "require (DESK.ask.cancel)"), "3/3 deadlock");
    EXPECT_EQ(sizeOf(desk, {.assumptions = {*results.results.at(0).explanation->fix}}), "2/2");
    EXPECT_EQ(findFreedom(loadFsp(exportModel(loadFsp(desk), {.keepDecisions = true}).text)).designs, "2");
}

TEST(MaybeTransition, IsNamedByItsProcessStateAndAction) {
    EXPECT_EQ(decisionsIn("P = (a? -> P | a? -> Q[0] | b -> P), Q[i:0..0] = (c?[i] -> P | d.e? -> P)."),
              "P.a P.a#2 P.Q[0].c[0] P.Q[0].d.e");
    EXPECT_EQ(decisionsIn("set S = {a?, b} P = (S -> P | [x:S].c -> P)."), "P.a P.a.c");
    EXPECT_EQ(decisionsIn("UNUSED = (a? -> UNUSED). P = (\"who?\" -> P) + {a?}."), "");
    const std::string copies = "P(N=1) = (a? -> P). ||S = (x:P || [2]:P(3)).";
    EXPECT_EQ(decisionsIn(copies), "x.P[1].a _[2].P[3].a");
    EXPECT_EQ(sizeOf(copies, {.assumptions = {"x.P[1].a && !_[2].P[3].a"}}), "1/1");
}

TEST(MaybeTransition, SharesTheActionWithoutTheMark) {
    const std::string text = "P = (a? -> b? -> P). Q = (a -> Q). ||S = (P || Q) \\ {b?}. ";
    EXPECT_EQ(alphabetOf(text), "a");
    EXPECT_EQ(sizeOf(text + "require (P.a && P.a.b)"), "2/2");
    EXPECT_EQ(sizeOf(text + "require (!P.a && P.a.b)"), "1/0 deadlock");
}

TEST(Synthesis, IsSkippedUnlessTheSystemNeedsIt) {
    const std::string text = "P = (a -> P). ||ENV = (P).\n"
                             "controllerSpec GOAL = { safety = {S} controllable = {a} }\n"
                             "minimal controller ||C = x.y:(ENV)~{GOAL}.checkCompatibility ||K = (ENV)~{GOAL}.\n";
    EXPECT_EQ(loadFsp(text).system(), "ENV");
    EXPECT_EQ(warningsOf(text).size(), 3U);
    EXPECT_THAT(errorOf(text, {.system = "C"}), ::testing::HasSubstr("needs C, but MTSA's 'controller'"));
    EXPECT_THAT(errorOf(text + "||CLOSED = (ENV || C)."), ::testing::HasSubstr("4:20: the system needs C"));
    EXPECT_EQ(sizeOf(text + "||CLOSED = (ENV || C).", {.system = "ENV"}), "1/1");
    EXPECT_THAT(errorOf("P = STOP. controllerSpec G = { a"), ::testing::HasSubstr("no closing '}'"));
}

} // namespace
} // namespace partialmodel::testing
