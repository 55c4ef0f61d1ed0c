#include "support/files.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace partialmodel::testing {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* copier = "examples/copier.arch";
constexpr const char* payment = "examples/payment.fsp";

/// One run of pm-sat with --json, from the repository's root.
struct Answer {
    explicit Answer(std::vector<std::string> arguments) {
        arguments.emplace_back("--json");
        output = runPmSat(std::move(arguments), sourceDir());
        json = Json::parse(output.out);
        EXPECT_EQ(json.at("schema"), 1);
    }

    const Json& result(const char* field) const { return json.at("results").at(0).at(field); }
    std::string error() const { return json.at("errors").at(0).at("message"); }

    Output output;
    Json json;
};

TEST(Check, AMaybeComesWithADesignThatHoldsAndARunThatFails) {
    const Answer answer({"check", copier, "--property", "deadlock"});
    EXPECT_EQ(answer.output.exitCode, 3);
    EXPECT_EQ(answer.json.at("system"), "cOffice");
    EXPECT_EQ(answer.json.at("designs"), "16");
    EXPECT_EQ(answer.result("property"), "deadlock");
    EXPECT_EQ(answer.result("verdict"), "Maybe");
    EXPECT_EQ(answer.result("proved"), true);
    EXPECT_TRUE(answer.result("engine").is_string());
    EXPECT_EQ(answer.result("table"), R"({"holds": "SAT", "fails": "SAT"})"_json);
    for (const char* figure : {"variables", "clauses", "depth", "seconds"}) {
        EXPECT_TRUE(answer.result("stats").at(figure).is_number()) << figure;
    }

    const Json& good = answer.result("witness").at("design");
    EXPECT_EQ(good.size(), 4U);
    EXPECT_EQ(good.at("P.copy.GET"), good.at("Q.copy.GET"));

    const Json& counterexample = answer.result("counterexample");
    const Json& bad = counterexample.at("design");
    EXPECT_EQ(bad.size(), 4U);
    EXPECT_NE(bad.at("P.copy.GET"), bad.at("Q.copy.GET"));
    const bool printerFirst = bad.at("P.copy.GET") == 1;
    EXPECT_THAT(counterexample.at("trace").get<std::vector<std::string>>(),
                ::testing::UnorderedElementsAre(printerFirst ? "P.printer.get" : "P.scanner.get",
                                                printerFirst ? "Q.scanner.get" : "Q.printer.get"));
    EXPECT_TRUE(counterexample.at("loop").is_null());
}

TEST(Check, ADeadlockOnOneScheduleIsFalseWithoutDecisions) {
    const ScratchDir folder;
    const Answer answer({"check", folder.write("once.fsp", "P = (work -> P | quit -> STOP).")});
    EXPECT_EQ(answer.output.exitCode, 1);
    EXPECT_EQ(answer.result("verdict"), "False");
    EXPECT_EQ(answer.result("table"), R"({"holds": "UNSAT", "fails": "SAT"})"_json);
    EXPECT_TRUE(answer.result("witness").is_null());
    EXPECT_EQ(answer.result("counterexample").at("trace"), R"(["quit"])"_json);
}

TEST(Check, InconsistentNamesJustTheConstraintsThatClash) {
    const Answer answer({"check", payment, "--assume", "RETRIES", "--assume", "REMEMBERS", "--assume", "!RETRIES"});
    EXPECT_EQ(answer.output.exitCode, 2);
    EXPECT_EQ(answer.json.at("designs"), "0");
    EXPECT_EQ(answer.result("verdict"), "Inconsistent");
    EXPECT_EQ(answer.result("table"), R"({"holds": "UNSAT", "fails": "UNSAT"})"_json);
    EXPECT_EQ(answer.json.at("clash").size(), 2U);
    EXPECT_THAT(answer.output.err, HasSubstr("!RETRIES"));
    EXPECT_THAT(answer.output.err, Not(HasSubstr("REMEMBERS")));
}

TEST(Check, AnEngineThatCannotDecideSaysWhy) {
    const Answer answer({"check", payment, "--property", "progress", "--engine", "ic3"});
    EXPECT_EQ(answer.output.exitCode, 4);
    EXPECT_EQ(answer.result("verdict"), "Unknown");
    EXPECT_EQ(answer.result("proved"), false);
    EXPECT_THAT(answer.result("reason").get<std::string>(), HasSubstr("cannot decide progress"));
}

TEST(Check, AFailedProgressPropertyNamesItsActions) {
    const ScratchDir dir;
    const Answer answer(
        {"check", dir.write("m.fsp", "P = ({a, b} -> Q), Q = (c -> Q). progress G = {a, b}"), "--property", "G"});
    EXPECT_EQ(answer.result("counterexample").at("problem"), "G can never happen again (it needs one of {a, b})");
}

TEST(Check, ABaselineTellsApartPropertiesThatShareAName) {
    const ScratchDir dir;
    const std::string properties = " progress G = {a} assert G = []!b";
    const Answer before({"check", dir.write("m.fsp", "P = (a -> P | b -> P)." + properties)});
    const Answer after({"check", dir.write("m.fsp", "P = (b -> P) + {a}." + properties), "--baseline",
                        dir.write("before.json", before.output.out)});
    EXPECT_EQ(after.json.at("regressions"), R"([{"property": "G", "before": "True", "now": "False"}])"_json);
}

TEST(Check, FindsTheDesignWithEverySafeguardWithoutRefutingAllOthers) {
    const Answer answer({"check", "examples/families/minepump.fsp", "-D", "N=16", "--property", "safety"});
    EXPECT_EQ(answer.result("verdict"), "Maybe");
    EXPECT_LE(answer.result("stats").at("rounds"), 33);
}

TEST(Check, HabitsFromOtherToolsGetAHint) {
    EXPECT_THAT(Answer({"check", payment, "--assume", "RETRIES = 1"}).error(), HasSubstr("write '=='"));
    EXPECT_THAT(Answer({"check", payment, "-D", "RETRIES=1"}).error(), HasSubstr("use --assume"));
    EXPECT_THAT(Answer({"check", payment, "--ltl", "G (timeout -> F ship)"}).error(), HasSubstr("write [] for G"));
}

TEST(Check, ATimeoutIsNoVerdict) {
    // The only counterexample has more than 10^30 actions.
    const Answer answer({"check", "examples/families/odometer.fsp", "-D", "N=30", "--property", "safety", "--threads",
                         "1", "--timeout", "1"});
    EXPECT_EQ(answer.output.exitCode, 4);
    EXPECT_THAT(answer.output.out, HasSubstr("the time limit was reached"));
}

TEST(Check, AVacuousFormulaIsAWarningAndUnderStrictAnError) {
    std::vector<std::string> arguments{"check", payment, "--ltl", "[](timeout -> <>ship)", "--assume", "!RETRIES"};
    const Answer lenient(arguments);
    EXPECT_EQ(lenient.output.exitCode, 0);
    EXPECT_THAT(lenient.output.err, HasSubstr("warning: in ltl1, this implication holds only because"));

    arguments.emplace_back("--strict");
    const Answer strict(arguments);
    EXPECT_EQ(strict.output.exitCode, 2);
    EXPECT_THAT(strict.error(), HasSubstr("its left side never happens"));
}

TEST(Bound, FindingNoViolationProvesNothing) {
    const Answer answer({"explain", copier, "--property", "deadlock", "--engine", "bmc", "--bound", "1"});
    EXPECT_EQ(answer.output.exitCode, 4);
    EXPECT_EQ(answer.result("verdict"), "True");
    EXPECT_EQ(answer.result("proved"), false);
    for (const char* field : {"holds_in", "depends_on", "fails_when", "fails_when_complete", "fix"}) {
        EXPECT_TRUE(answer.result(field).is_null()) << field;
    }
}

TEST(Bound, AViolationInEveryDesignIsAProof) {
    const Answer answer(
        {"check", copier, "--property", "deadlock", "--bound", "2", "--assume", "P.copy.GET != Q.copy.GET"});
    EXPECT_EQ(answer.output.exitCode, 1);
    EXPECT_EQ(answer.result("proved"), true);
}

TEST(Explain, NamesTheDecisionsThatMatter) {
    const Answer answer({"explain", copier, "--property", "deadlock"});
    EXPECT_EQ(answer.output.exitCode, 3);
    EXPECT_EQ(answer.result("holds_in"), "8");
    EXPECT_EQ(answer.result("depends_on"), R"(["P.copy.GET", "Q.copy.GET"])"_json);
    EXPECT_EQ(answer.result("fails_when"),
              R"([{"P.copy.GET": [1], "Q.copy.GET": [2]}, {"P.copy.GET": [2], "Q.copy.GET": [1]}])"_json);
    EXPECT_EQ(answer.result("fails_when_complete"), true);
    EXPECT_EQ(answer.result("fix"), "P.copy.GET == Q.copy.GET");
}

TEST(Explain, EachFixKeepsExactlyTheDesignsThatHold) {
    for (const char* model : {copier, payment}) {
        const Answer open({"explain", model});
        ASSERT_FALSE(open.json.at("results").empty());
        for (const Json& result : open.json.at("results")) {
            const Answer fixed({"explain", model, "--property", result.at("property"), "--assume", result.at("fix")});
            EXPECT_EQ(fixed.output.exitCode, 0) << result.at("fix");
            EXPECT_EQ(fixed.result("verdict"), "True");
            EXPECT_EQ(fixed.json.at("designs"), result.at("holds_in"));
            EXPECT_TRUE(fixed.result("counterexample").is_null());
            EXPECT_TRUE(fixed.result("fix").is_null());
        }
    }
}

TEST(Decisions, ListsWhatTheConstraintsForce) {
    const Answer answer({"decisions", copier, "--assume", "P.copy.GET == 2"});
    EXPECT_EQ(answer.output.exitCode, 0);
    EXPECT_EQ(answer.json.at("designs"), "8");
    EXPECT_EQ(answer.json.at("systems"), R"(["cOffice"])"_json);
    EXPECT_EQ(answer.json.at("threads"), R"(["P", "Q"])"_json);
    EXPECT_EQ(answer.json.at("protocols"), R"(["printer", "scanner"])"_json);
    Json decisions;
    for (const Json& decision : answer.json.at("decisions")) {
        decisions.push_back({decision.at("name"), decision.at("values"), decision.at("forced")});
    }
    EXPECT_EQ(decisions, R"([["P.copy.GET", [1, 2], 2], ["Q.copy.GET", [1, 2], null],
                             ["cPrinter.utility", [0, 1], null], ["cScanner.utility", [0, 1], null]])"_json);
}

TEST(Baseline, OnlyAWorseVerdictFails) {
    const ScratchDir folder;
    const std::string open = folder.write("open.json", Answer({"check", payment}).output.out);
    const std::string retries =
        folder.write("retries.json", Answer({"check", payment, "--assume", "RETRIES"}).output.out);
    EXPECT_EQ(Answer({"check", payment, "--baseline", open}).output.exitCode, 0);
    EXPECT_EQ(Answer({"check", payment, "--assume", "RETRIES", "--baseline", open}).output.exitCode, 0);

    const Answer worse({"check", payment, "--baseline", retries});
    EXPECT_EQ(worse.output.exitCode, 1);
    EXPECT_EQ(worse.json.at("regressions"), R"([{"property": "deadlock", "before": "True", "now": "Maybe"}])"_json);
}

TEST(Baseline, AnyOtherFileIsRefused) {
    const ScratchDir folder;
    for (const char* text : {"", "deadlock: True", R"({"schema": 1})", R"({"schema": 2, "results": []})"}) {
        const std::string file = folder.write("bad.json", text);
        const Answer answer({"check", payment, "--baseline", file});
        EXPECT_EQ(answer.output.exitCode, 2) << text;
        EXPECT_EQ(answer.json.at("errors").at(0).at("file"), file);
    }
}

TEST(Usage, AMistakeIsAnErrorInJsonToo) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
        {{"check", copier, "--engine", "bmc"}, "--bound"},
        {{"check", copier, "--frob"}, "--frob"},
        {{"check", copier, "--bound", "many"}, "many"},
        {{"check", copier, "--property", "dedlock"}, "did you mean 'deadlock'?"},
        {{"check", payment, "-D", "ABSENT=1"}, "ABSENT"},
        {{"check"}, "FILE"},
    };
    for (const auto& [arguments, expected] : mistakes) {
        const Answer answer(arguments);
        EXPECT_EQ(answer.output.exitCode, 2) << expected;
        EXPECT_THAT(answer.error(), HasSubstr(expected));
        EXPECT_THAT(answer.output.err, HasSubstr(expected));
    }
}

TEST(Usage, APathMayHaveSpacesAccentsAndAnUpperCaseExtension) {
    const ScratchDir folder;
    const std::string file = folder.write("mes modèles/Café copier.ARCH", readFile(sourceDir() / copier));
    const Answer answer({"check", file, "--property", "deadlock"});
    EXPECT_EQ(answer.output.exitCode, 3);
    EXPECT_EQ(answer.result("counterexample").at("stuck").at(0).at("file"), file);
}

/// Each philosopher's order of forks is undecided.
std::string philosophersInArchface(int count) {
    std::string forks;
    std::string threads;
    for (int seat = 0; seat < count; ++seat) {
        forks += fmt::format("{}Fork f{}", seat == 0 ? "" : ", ", seat);
        threads +=
            fmt::format("P{0} = ({{f{0}.get -> f{1}.get, f{1}.get -> f{0}.get}} -> f{0}.put -> f{1}.put -> P{0});\n",
                        seat, (seat + 1) % count);
    }
    return fmt::format(
        "interface component Fork {{ void get(); void put(); }}\ninterface connector Table ({}) {{\n{}}}", forks,
        threads);
}

TEST(Scale, SevenHundredPhilosophersAreSafeOnceTwoDisagree) {
    const ScratchDir folder;
    const std::string file = folder.write("table.arch", philosophersInArchface(700));
    const Answer open({"check", file, "--property", "deadlock"});
    EXPECT_EQ(open.output.exitCode, 3);
    EXPECT_EQ(open.result("counterexample").at("trace").size(), 700U);

    const Json& design = open.result("witness").at("design");
    const std::string disagree = design.begin().key() + " != " + std::next(design.begin()).key();
    EXPECT_EQ(Answer({"check", file, "--property", "deadlock", "--assume", disagree}).output.exitCode, 0);
}

TEST(Scale, ExplainCountsTheDesignsWithoutVisitingEach) {
    struct Family {
        std::string name;
        std::string property;
        std::uint64_t holdsIn = 0;
    };
    constexpr int size = 20;
    constexpr std::uint64_t twoToTheSize = 1U << 20U;
    constexpr std::uint64_t threeToTheSize = 3'486'784'401;
    for (const auto& [name, property, holdsIn] :
         {Family{"philosophers", "deadlock", twoToTheSize - 2}, Family{"copyshop", "deadlock", 2 * twoToTheSize},
          Family{"tokenring", "safety", twoToTheSize}, Family{"pipeline", "deadlock", threeToTheSize}}) {
        const Answer answer({"explain", "examples/families/" + name + ".fsp", "-D", fmt::format("N={}", size),
                             "--property", property, "--threads", "1"});
        EXPECT_EQ(answer.output.exitCode, 3) << name;
        EXPECT_EQ(answer.result("holds_in"), std::to_string(holdsIn)) << name;
        EXPECT_LT(answer.result("stats").at("rounds").get<int>(), 10 * size) << name;
    }
}

} // namespace
} // namespace partialmodel::testing
