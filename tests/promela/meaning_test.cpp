// Corners of the language, each with the answer that SPIN 6.5.2 gives.

#include "promela/programs.hpp"
#include "support/files.hpp"

#include <partialmodel/certificate.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

void expectEach(const std::string& property, const std::string& verdict, const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
        EXPECT_EQ(verdictsOf(parsePromela(text), {property}), property + ' ' + verdict) << text;
    }
}

/// Every process ends, so each assertion has been reached.
void expectClean(const std::vector<std::string>& texts) {
    expectEach("safety", "True", texts);
    expectEach("deadlock", "True", texts);
}

TEST(PromelaMeaning, ValuesWrapAsInC) {
    expectClean({
        "init { bool b = 2; short s = 70000; byte y = -1; unsigned u : 3 = 9; assert(!b && s == 4464 && y == 255 && u "
        "== 1) }",
        "init { int x = -2147483648; x--; assert(x == 2147483647) }",
        "init { assert(-7 / 2 == -3 && -7 % 2 == -1 && ~0 == -1 && (-8 >> 1) == -4 && 010 == 10) }",
        "mtype = { a, b }; mtype = { c, d }; init { assert(a == 2 && b == 1 && c == 4 && d == 3) }",
    });
}

TEST(PromelaMeaning, ChannelsKeepTheirOrderAndMatch) {
    expectClean({
        "chan c = [3] of { byte }; init { c!!3; c!!1; c!!2; c?1; c?2; c?3 }",
        "chan c = [3] of { byte }; init { c!1; c!2; c?\?<2>; c??2; assert(len(c) == 1 && c?[1] && !c??[2]) }",
        "chan c = [1] of { byte, byte }; init { byte i, a[2]; c!1,7; c?i,a[i]; assert(a[1] == 7) }",
        "chan a = [1] of { bit }; chan m = [1] of { chan }; init { chan c; m!a; m?c; c!1; assert(len(a) == 1) }",
        "typedef T { byte a; bit b } chan c = [1] of { T }; init { T t; c!3,1; c?t; assert(t.a == 3 && t.b) }",
    });
}

TEST(PromelaMeaning, ControlFollowsSpin) {
    expectClean({
        "init { byte x; { { x++; x == 9 } unless { x == 1 -> x = 3 } } unless { x == 1 -> x = 5 }; assert(x == 5) }",
        "init { byte x; d_step { x++; x++ } unless { x == 1 -> x = 5 }; assert(x == 2) }",
        "init { byte x; d_step { if :: else -> x = 3 :: x == 0 -> x = 1 :: x = 2 fi }; assert(x == 1) }",
        "byte x; active proctype a() { atomic { x = 1; x = 0 } } active proctype b() { assert(x == 0) }",
        "byte x; active proctype a() { timeout; assert(x == 1) } active proctype b() { x = 1 }",
        "byte x; active proctype a() priority 2 { x = 1; x = 2 } active proctype b() { assert(x == 2) }",
        "proctype p() { skip } init { assert(run p()) }",
    });
    expectEach("safety", "False",
               {"byte x; active proctype a() { atomic { x = 1; x == 2 } } active proctype b() { assert(x == 0) }",
                "init { byte a[2], i = 2; a[i] = 1 }", "init { byte x; d_step { x++; x == 5 } }"});
}

TEST(PromelaMeaning, SurprisingFirstValuesFollowSpinWithAWarning) {
    const std::string late = "init { byte i; i++; byte t[2] = 7; assert(t[0] == 7 && t[1] == 0) }";
    const std::string record = "typedef T { byte a = 3 } T t[2] = 255; init { assert(t[1].a == 3) }";
    expectClean({late, record, "init { byte t[2] = 7; assert(t[1] == 7) }"});
    EXPECT_THAT(listed(parsePromela(late).diagnostics()), ::testing::HasSubstr("1:26: as in SPIN, only t[0] gets"));
    EXPECT_THAT(listed(parsePromela(record).diagnostics()), ::testing::HasSubstr("this value is ignored"));
}

TEST(PromelaMeaning, ALabelMarksThePlaceThatSpinMarks) {
    expectEach("deadlock", "True",
               {"byte x; init { end: do :: x == 0 -> x++ od }",
                "byte x; inline f() { end: do :: x == 0 -> x++ od } init { f() }",
                "byte x; init { end: do :: x == 0 -> x++ od unless { x == 7 } }"});
    expectEach("deadlock", "False",
               {"byte x; inline f() { end: do :: x == 1 od } init { f() }",
                "byte x; init { x == 0; atomic { end: do :: x == 1 od } }",
                "byte x; init { end: { do :: x == 0 -> x++ od } unless { x == 7 } }"});
}

TEST(PromelaMeaning, AnAcceptLabelOfAProcessCountsWhileTheClaimFollows) {
    const std::string looping = "bit x; init { accept: do :: x = !x od } ";
    expectEach("never", "False", {looping + "never { do :: x < 2 od }"});
    expectEach("never", "True", {looping + "never { do :: x == 0 od }"});
}

TEST(PromelaMeaning, AClaimCountsAsAProcess) {
    const Model model = parsePromela("bit done; proctype p() { skip } init { run p(); _nr_pr == 1; done = 1 }\n"
                                     "ltl waits { [] !done } ltl few { [] (_nr_pr < 3) }");
    EXPECT_THAT(listed(model.diagnostics()), ::testing::HasSubstr("1:49: as in SPIN, _nr_pr is one higher"));
    EXPECT_EQ(verdictsOf(model), "deadlock True, safety True, waits True, few False");
    for (const EngineKind engine : {EngineKind::Explicit, EngineKind::Ic3}) {
        const ScratchDir folder;
        certify(model, check(model, {.engine = engine}), folder.path());
        std::string confirmed;
        for (const Evidence& evidence : verifyAgainst(folder.path(), model).results) {
            confirmed += evidence.confirmed ? toString(evidence.verdict) + ' ' : "";
        }
        EXPECT_EQ(confirmed, "True True True False ");
    }
}

TEST(PromelaMeaning, ALoopMayAvoidTheRequestOfAPremise) {
    // Only the loop through 0 and 2 meets the first premise. In one order, the search closes the other loop first.
    for (const std::string choice :
         {":: n == 0 -> n = 1 :: n == 0 -> n = 2", ":: n == 0 -> n = 2 :: n == 0 -> n = 1"}) {
        const std::string program = "byte n; active proctype p() { do " + choice + " :: n > 0 -> n = 0 od }\n";
        EXPECT_EQ(verdictsOf(parsePromela(program + "ltl p1 { (([]<> (n == 1)) -> ([]<> (n == 3))) -> <> (n == 4) }"
                                                    "ltl p2 { (([]<> (n > 0)) -> ([]<> (n == 3))) -> <> (n == 4) }"),
                             {"p1", "p2"}),
                  "p1 False, p2 True");
    }
}

TEST(PromelaMeaning, AtomicSequencesMayHandControlRoundForEver) {
    EXPECT_EQ(verdictsOf(parsePromela("chan r = [0] of { bit }; init { r!0; r?_; assert(false) }\n"
                                      "active [2] proctype q() { end: do :: atomic { r?_ -> r!1 } od }")),
              "deadlock True, safety False");
}

TEST(PromelaMeaning, FairnessIsNoneUnlessAskedFor) {
    const Model model = parsePromela("bit spins, done; active proctype a() { do :: spins = !spins od }\n"
                                     "active proctype b() { do :: done = 1; progress: skip od } ltl ends { <> done }");
    EXPECT_EQ(verdictsOf(model, {"ends", "progress"}), "ends False, progress False");
    for (const Result& result :
         check(model, {.properties = {"ends", "progress"}, .fairness = Fairness::Weak}).results) {
        EXPECT_EQ(result.verdict, Verdict::True) << result.property;
    }
}

} // namespace
} // namespace partialmodel::testing
