#include <partialmodel/builder.hpp>
#include <partialmodel/check.hpp>

#include <gmock/gmock.h>

namespace partialmodel {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Lines = std::vector<std::string>;

/// "property verdict holdsIn/designs" for each result.
Lines summary(const Model& model, const CheckOptions& options = {}) {
    const Results results = explain(model, options);
    Lines lines;
    for (const Result& result : results.results) {
        lines.push_back(result.property + ' ' + toString(result.verdict) + ' ' + result.explanation.value().holdsIn +
                        '/' + results.designs);
    }
    return lines;
}

/// The example at the top of builder.hpp.
ModelBuilder link() {
    ModelBuilder builder("LINK");
    builder.decision("RETRIES");
    builder.process("SENDER", "READY")
        .transition("READY", "send", "WAITING")
        .transition("WAITING", "ack", "READY")
        .transition("WAITING", "lose", "READY", "RETRIES")
        .transition("WAITING", "lose", "STOP", "!RETRIES");
    return builder;
}

std::string errorOf(const ModelBuilder& builder, const LoadOptions& options = {}) {
    try {
        builder.build(options);
    } catch (const InputError& error) {
        return toString(error.diagnostics().at(0));
    }
    return "no error";
}

std::string errorOfStep(const char* from, const char* action, const char* to, const char* guard = "") {
    ModelBuilder builder = link();
    builder.process("P", "IDLE").transition("IDLE", "a", "IDLE").transition(from, action, to, guard);
    return errorOf(builder);
}

TEST(Builder, GivesAModelToExplain) {
    const Result result = explain(link().build()).results.at(0);
    EXPECT_EQ(result.verdict, Verdict::Maybe);
    EXPECT_THAT(result.counterexample->trace, ElementsAre("send", "lose"));
    EXPECT_EQ(result.counterexample->stuck.at(0).state, "STOP");
    EXPECT_THAT(summary(link().require(*result.explanation->fix).build()),
                ElementsAre("deadlock True 1/1", "safety True 1/1"));
}

TEST(Builder, MeansWhatTheSameFspMeans) {
    ModelBuilder builder("S");
    builder.decision("SIZE", 1, 3).decision("SAFE[0]").require("SIZE != 2 || SAFE[0]");
    builder.process("USER", "IDLE")
        .transition("IDLE", "put.1", "FULL")
        .transition("FULL", "get", "IDLE", "SIZE > 1")
        .transition("FULL", "drop", "ERROR", "!SAFE[0]")
        .transition("FULL", "wait", "FULL", "SIZE < 3")
        .transition("IDLE", "cheat", "ERROR");
    builder.process("GUARD", "STOP").alphabet("cheat");
    builder.progress("SERVED", {"get"}).fluent("HELD = <put[1], get>").formula("FREED", "[](HELD -> <>!HELD)");
    const Model text = Model::parse({{"same.fsp", R"(
        decision SIZE : 1..3
        decision SAFE[0]
        require (SIZE != 2 || SAFE[0])
        USER = (put[1] -> FULL | cheat -> ERROR),
        FULL = (when (SIZE > 1) get -> USER | when (!SAFE[0]) drop -> ERROR | when (SIZE < 3) wait -> FULL).
        GUARD = STOP + {cheat}.
        ||S = (USER || GUARD).
        progress SERVED = {get}
        fluent HELD = <put[1], get>
        assert FREED = [](HELD -> <>!HELD))"}});
    EXPECT_THAT(summary(builder.build()),
                ElementsAre("deadlock True 5/5", "safety Maybe 3/5", "SERVED Maybe 2/5", "FREED Maybe 2/5"));
    EXPECT_EQ(summary(builder.build()), summary(text));
    EXPECT_EQ(summary(builder.build(), {.properties = {"progress"}}), summary(text, {.properties = {"progress"}}));
}

TEST(Builder, FollowsFspOnWhenASystemHasFinished) {
    const auto deadlockBeside = [](const char* action, const char* state) {
        ModelBuilder builder("S");
        builder.process("P", "A").transition("A", "a", "END");
        builder.process("Q", "A").transition("A", action, state);
        return check(builder.build()).results.at(0).verdict;
    };
    EXPECT_EQ(deadlockBeside("b", "END"), Verdict::True);
    EXPECT_EQ(deadlockBeside("b", "STOP"), Verdict::False);
    EXPECT_EQ(deadlockBeside("a", "STOP"), Verdict::True);
}

TEST(Builder, TakesLoadOptions) {
    EXPECT_THAT(summary(link().build({.assumptions = {"RETRIES"}, .formulas = {"[]<>ack"}})),
                ElementsAre("ltl1 True 1/1"));
    EXPECT_THAT(errorOf(link(), {.formulas = {"<>nack"}, .strict = true}), HasSubstr("no action 'nack'"));
    EXPECT_THAT(errorOf(link(), {.system = "OTHER"}), HasSubstr("only LINK"));
    EXPECT_THAT(errorOf(link(), {.constants = {{"N", 1}}}), HasSubstr("N"));
}

TEST(Builder, ConstraintsMayClash) {
    const Results results = check(link().require("RETRIES").require("!RETRIES").build());
    EXPECT_EQ(results.results.at(0).verdict, Verdict::Inconsistent);
    EXPECT_FALSE(results.clash.empty());
}

TEST(Builder, RefusesBadTransitions) {
    EXPECT_THAT(errorOfStep("IDLE", "b", "IDEL"), HasSubstr("did you mean 'IDLE'"));
    EXPECT_THAT(errorOfStep("END", "b", "IDLE"), HasSubstr("can leave END"));
    for (const char* action : {"", "Big", "a b", "a..b", "a."}) {
        EXPECT_THAT(errorOfStep("IDLE", action, "IDLE"), HasSubstr("cannot be an action"));
    }
    EXPECT_THAT(errorOfStep("IDLE", "b", "IDLE", "1 && RETRYS"), HasSubstr("guard of b in P at IDLE:1:6: error"));
    EXPECT_THAT(errorOfStep("IDLE", "b", "IDLE", "1 / RETRIES"), HasSubstr("in some designs"));
}

TEST(Builder, GivesEachProcessItsOwnTau) {
    ModelBuilder builder("S");
    builder.decision("D").possible("DONE", "done");
    builder.process("P", "A").transition("A", "tau", "B", "D").transition("B", "done", "A");
    builder.process("Q", "A").transition("A", "tau", "STOP");
    EXPECT_THAT(summary(builder.build()), ElementsAre("deadlock Maybe 1/2", "safety True 2/2", "DONE Maybe 1/2"));
}

TEST(Builder, RefusesBadDeclarations) {
    EXPECT_THAT(errorOf(ModelBuilder("S")), HasSubstr("at least one process"));
    EXPECT_THAT(errorOf(link().decision("RETRIES")), HasSubstr("defined twice"));
    EXPECT_THAT(errorOf(link().decision("A + B")), HasSubstr("needs a name"));
    EXPECT_THAT(errorOf(link().decision("A", 1, 0)), HasSubstr("not 1..0"));
    EXPECT_THAT(errorOf(link().decision("A", 0, 1 << 30)), HasSubstr("limit of 65536"));
    EXPECT_THAT(errorOf(link().require("RETRIES ==")), HasSubstr("require:1:11: error"));
    EXPECT_THAT(errorOf(link().progress("P", {"nack"})), HasSubstr("no process has"));
    EXPECT_THAT(errorOf(link().formula("safety", "<>ack")), HasSubstr("defined twice"));
    EXPECT_THAT(errorOf(link().fluent("F = <send, ack> }")), HasSubstr("fluent:1:17: error"));
    for (const auto& [name, start] : {std::pair{"SENDER", "STOP"}, {"", "STOP"}, {"P", "ERROR"}, {"P", "NOWHERE"}}) {
        ModelBuilder builder = link();
        builder.process(name, start);
        EXPECT_THROW(builder.build(), InputError);
    }
}

} // namespace
} // namespace partialmodel
