// What is read, what is refused, and where the fault is said to be.

#include "promela/programs.hpp"
#include "support/files.hpp"

#include <partialmodel/check.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST(PromelaInput, AnErrorHasItsFileLineAndColumn) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"byte count;\ninit { cuont++ }", "2:8: 'cuont' is not declared; did you mean 'count'?"},
        {"byte x;\nshort x; init { skip }", "2:7: 'x' is declared twice"},
        {"init {\n  goto away\n}", "2:8: init has no label away"},
        {"init {\n  break\n}", "2:3: this 'break' is in no loop"},
        {"init { if :: skip od }", "1:19: expected 'fi', not 'od'"},
        {"init { skip } /* open", "1:15: this comment is never closed"},
        {"byte x; init { x ! 1 }", "1:16: only a channel can stand before '!'"},
        {"byte a[2]; init { a = 1 }", "1:19: 'a' needs an index here"},
        {"byte a[0]; init { skip }", "1:8: the length of an array must be from 1"},
        {"init { int x = 4294967296 }", "1:16: '4294967296' is not a decimal number of at most 32 bits"},
        {"proctype p(byte n) { skip }\ninit { run p() }", "2:8: p needs 1 values, not 0"},
        {"init { run nobody() }", "1:12: there is no proctype 'nobody'"},
        {"inline again() { again() }\ninit { again() }", "1:18: the inline again calls itself"},
        {"init { here: goto here }", "1:14: these jumps go round in a circle"},
        {"byte x;", "1:1: the program starts no process"},
        {"init { skip }\nltl p { [] init@nowhere }", "2:12: init has no label nowhere"},
    };
    for (const auto& [text, error] : cases) {
        EXPECT_THAT(errorsIn(text), StartsWith("model.pml:" + error)) << text;
    }
}

TEST(PromelaInput, SeveralErrorsAreReportedAtOnce) {
    EXPECT_EQ(errorsIn("init {\n  one++;\n  two++\n}"),
              "model.pml:2:3: 'one' is not declared\nmodel.pml:3:3: 'two' is not declared\n");
}

TEST(PromelaInput, WhatIsLeftOutIsRefusedByName) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"init {\n  c_code { x = 1; }\n}", "2:3: embedded C (c_code) is not supported"},
        {"init {\n  c_expr { 1 }\n}", "2:3: embedded C (c_expr) is not supported"},
        {"c_decl { int x; }\ninit { skip }", "1:1: embedded C (c_decl) is not supported"},
        {"c_state \"int x\" \"Global\"\ninit { skip }", "1:1: embedded C (c_state) is not supported"},
        {"init { pc_value(0) > 1 }", "1:8: pc_value is not supported"},
        {"init { skip }\nnever { timeout }", "2:9: timeout is supported only inside a process"},
        {"active [256] proctype p() { skip }", "1:1: a program can have at most the limit of 255 processes"},
        {"proctype p() { false }\ninit { do :: run p() od }", "2:14: this can start more than the limit of 255"},
        {"chan c = [0] of { bit };\nactive proctype p() priority 2 { c!1 }\nactive proctype q() { c?1 }",
         "2:34: a rendezvous is not supported together with priorities"},
    };
    for (const auto& [text, error] : cases) {
        EXPECT_THAT(errorsIn(text), StartsWith("model.pml:" + error)) << text;
    }
    EXPECT_EQ(verdictsOf(parsePromela("chan c = [1] of { bit }; init { c!1 } trace { c!1 }"), {"trace"}),
              "trace Unknown");
}

TEST(PromelaInput, TooLittleRoomForProcessesGivesUnknown) {
    const std::string text = "proctype p() { end: false }\n"
                             "init { byte i; for (i : 1 .. 4) { run p() } }";
    EXPECT_EQ(verdictsOf(parsePromela(text)), "deadlock True, safety True");
    const Result result = check(parsePromela(text, {.processes = 3}), {.engine = EngineKind::Explicit}).results.at(0);
    EXPECT_EQ(result.verdict, Verdict::Unknown);
    EXPECT_THAT(result.reason, HasSubstr("--processes"));
}

TEST(PromelaInput, LineEndsAndEncodingsKeepPositions) {
    for (const std::string directive : {"// plain", "#define UNUSED"}) {
        const std::string start = "\xEF\xBB\xBF" + directive + "\r\n/* caf\xE9 */\r\nbyte x // na\xEFve\r\n";
        EXPECT_EQ(verdictsOf(parsePromela(start + "init {\r\n  x++\r\n  assert(x == 1)\r\n}\r\n")),
                  "deadlock True, safety True");
        EXPECT_THAT(errorsIn(start + "init {\r\n  other++\r\n}"), StartsWith("model.pml:5:3: 'other'"));
    }
    EXPECT_THAT(errorsIn("\xFF\xFEi"), HasSubstr("UTF-16"));
}

TEST(PromelaInput, MacrosCanBeGiven) {
    const std::string text = "#ifndef N\n#define N 1\n#endif\ninit { assert(N == 1) }";
    EXPECT_EQ(verdictsOf(parsePromela(text), {"safety"}), "safety True");
    EXPECT_EQ(verdictsOf(parsePromela(text, {.constants = {{"N", 2}}}), {"safety"}), "safety False");
    EXPECT_EQ(verdictsOf(parsePromela(text, {.macros = {{"N", "(3 - 2)"}}}), {"safety"}), "safety True");
    EXPECT_THAT(listed(parsePromela(text, {.macros = {{"IDLE", "1"}}}).diagnostics()), HasSubstr("changes nothing"));
    EXPECT_THAT(listed(parsePromela("#define N 1\ninit { N }", {.constants = {{"N", 2}}}).diagnostics()),
                StartsWith("model.pml:1:1: this definition replaces -D N"));
}

TEST(PromelaInput, AnIncludedFileKeepsItsPositions) {
    const ScratchDir folder;
    const std::string main = folder.write("main.pml", "#include \"parts/step.h\"\ninit { step() }\n");
    folder.write("parts/step.h", "byte x;\ninline step() {\n    assert(x == 1)\n}\n");
    const Position where =
        check(Model::load({main}), {.properties = {"safety"}}).results.at(0).counterexample->position;
    EXPECT_THAT(where.file, ::testing::EndsWith("parts/step.h"));
    EXPECT_EQ(where.line, 3);

    folder.write("parts/step.h", "inline step() {\n    lost++\n}\n");
    EXPECT_THAT(runPmSat({"check", main}).err, HasSubstr("step.h:2:5: error: 'lost' is not declared"));
    EXPECT_THAT(errorsIn("\n#include \"absent.h\"\n"), StartsWith("model.pml:2:1: absent.h"));
}

TEST(PromelaInput, AGivenFormulaUsesTheMacrosAndReplacesTheDefaults) {
    const std::string text = "#define full_up (x == 2)\nbyte x; init { x++; done: x++ }";
    EXPECT_EQ(verdictsOf(parsePromela(text, {.formulas = {"<> full_up", "[] !full_up", "[] (init@done -> x == 1)"}})),
              "ltl1 True, ltl2 False, ltl3 True");
    EXPECT_THAT(errorsIn(text, {.formulas = {"<> empty_up"}}), StartsWith("--ltl:1:4: 'empty_up' is not declared"));
}

TEST(PromelaDecisions, AGlobalCanBeDecided) {
    const std::string text = "byte size = 9; byte twice = 2 * size; init { assert(twice < 6) }";
    const Results results = explain(parsePromela(text, {.decisions = {"size=1..4"}}), {.properties = {"safety"}});
    EXPECT_EQ(results.designs, "4");
    EXPECT_EQ(results.results.at(0).explanation->failsWhen, (std::vector<DesignPattern>{{{"size", {3, 4}}}}));
    EXPECT_EQ(verdictsOf(parsePromela(text, {.assumptions = {"size < 3"}, .decisions = {"size=1..4"}}), {"safety"}),
              "safety True");

    EXPECT_THAT(errorsIn(text, {.decisions = {"sise=1..4"}}), HasSubstr("did you mean 'size'"));
    EXPECT_THAT(errorsIn(text, {.decisions = {"size=4..1"}}), HasSubstr("NAME=LOW..HIGH"));
    EXPECT_THAT(errorsIn(text, {.decisions = {"size=0..256"}}), HasSubstr("holds only 0..255"));
}

TEST(PromelaDecisions, FeaturesAreTestedInGuardsAndConstrainedByAFeatureModel) {
    const std::string text = "typedef features { bool Fast; bool Safe }; features f;\n"
                             "active proctype p() { byte n; gd :: f.Fast -> n = 1 :: else dg; gd :: f.Safe -> n = 0 "
                             ":: else dg; end: false }\nltl calm { <> [] (p.n == 0) }";
    EXPECT_EQ(verdictsOf(parsePromela(text), {"calm"}), "calm Maybe");
    const std::string tree = "features\n  Line\n    optional\n      Fast\n      Safe\nconstraints\n  Fast => Safe\n";
    const Model constrained = Model::parse({{"model.pml", text}, {"line.uvl", tree}});
    EXPECT_EQ(verdictsOf(constrained, {"calm"}), "calm True");
    EXPECT_EQ(check(constrained).designs, "3");
}

} // namespace
} // namespace partialmodel::testing
