#include "support/files.hpp"

#include <partialmodel/lts.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Optional;
using ::testing::ThrowsMessage;

Model fsp(const std::string& text, const LoadOptions& options = {}) {
    return Model::parse({{"test.fsp", text}}, options);
}

Comparison compareAB(const std::string& text, Relation relation) {
    return compare(fsp(text, {.system = "A"}), fsp(text, {.system = "B"}), relation);
}

std::pair<int, int> sizeOf(const std::string& text) {
    const StateSpace space = measure(fsp(text));
    return {space.states, space.transitions};
}

TEST(Measure, CountsAsLtsaDoes) {
    EXPECT_EQ(sizeOf("P = (a -> ERROR | b -> P)."), std::pair(1, 2));
    EXPECT_EQ(sizeOf("P = (a -> Q | b -> Q), Q = (c -> P). ||S = P \\ {a, b}."), std::pair(2, 2));
    EXPECT_EQ(sizeOf("P = (a -> END | b -> END). Q = (a -> R | b -> Q), R = (a -> R). ||S = (P || Q)."),
              std::pair(2, 2));
}

TEST(Measure, AppliesTheModifierFirst) {
    const std::string process = "P = (a -> h -> b -> P | a -> c -> P).";
    EXPECT_EQ(sizeOf(process + "||S = P \\ {h}."), std::pair(4, 5));
    EXPECT_EQ(sizeOf(process + "minimal ||S = P \\ {h}."), std::pair(3, 4));
    EXPECT_EQ(sizeOf(process + "deterministic ||S = P \\ {h}."), std::pair(2, 3));
    EXPECT_EQ(sizeOf(process + "property ||S = P \\ {h}."), std::pair(2, 6));
}

TEST(Measure, TellsDeadlockFromEndAndError) {
    EXPECT_TRUE(measure(fsp("P = (a -> STOP).")).deadlock);
    const StateSpace space = measure(fsp("P = (a -> END | b -> ERROR)."));
    EXPECT_FALSE(space.deadlock);
    EXPECT_TRUE(space.error);
    EXPECT_EQ(space.minimalStates, std::nullopt);
}

TEST(Measure, NamesTheOpenDecisions) {
    const std::string text = "decision FAST decision SIZE : 1..3 decision LOG\n"
                             "P = (when (FAST) a -> P | when (SIZE > 1) b -> c -> P).";
    EXPECT_THAT([&] { measure(fsp(text, {.assumptions = {"FAST"}})); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("SIZE, LOG"), Not(HasSubstr("FAST,")))));
    EXPECT_THAT(
        [&] {
            measure(fsp(text, {.assumptions = {"FAST", "!FAST"}}));
        },
        ThrowsMessage<InputError>(HasSubstr("Inconsistent")));
    const StateSpace space = measure(fsp(text, {.assumptions = {"FAST && SIZE == 1 && !LOG"}}));
    EXPECT_EQ(space.states, 1U);
    EXPECT_EQ(space.processes.at(0).states, 1U);
}

TEST(Measure, StopsWhenCancelled) {
    const Model model = fsp("P = (a -> b -> P). ||S = [1..40]:P.");
    const std::stop_source source;
    source.request_stop();
    EXPECT_THROW(measure(model, {}, {.stop = source.get_token()}), Interrupted);
}

TEST(Compare, SeesTauOnlyWhenStrong) {
    const std::string text = "A = (a -> b -> A). B = (a -> h -> b -> B) \\ {h}.";
    EXPECT_TRUE(compareAB(text, Relation::Weak).equivalent);
    EXPECT_TRUE(compareAB(text, Relation::Trace).equivalent);
    EXPECT_THAT(compareAB(text, Relation::Strong).trace, Optional(ElementsAre("a", "tau")));
}

TEST(Compare, ExplainsAnEarlyChoiceThatNoRunShows) {
    const std::string text = "A = (a -> (b -> A | c -> A)). B = (a -> b -> B | a -> c -> B).";
    EXPECT_TRUE(compareAB(text, Relation::Trace).equivalent);
    const Comparison result = compareAB(text, Relation::Weak);
    EXPECT_FALSE(result.equivalent);
    EXPECT_EQ(result.trace, std::nullopt);
    EXPECT_EQ(result.explanation, "After a, B can be in a state that offers just {b}, and A cannot.");
}

TEST(Compare, TellsEndErrorAndStopApart) {
    const Comparison result = compareAB("A = (a -> STOP). B = (a -> END).", Relation::Trace);
    EXPECT_THAT(result.trace, Optional(ElementsAre("a")));
    EXPECT_EQ(result.explanation, "After a, B can be at END, and A cannot.");
    EXPECT_FALSE(compareAB("A = (a -> STOP). B = (a -> ERROR).", Relation::Weak).equivalent);
    EXPECT_TRUE(compareAB("A = (a -> h -> ERROR) \\ {h}. B = (a -> ERROR).", Relation::Weak).equivalent);
}

TEST(Compare, ReportsAlphabetsThatDiffer) {
    const Comparison result = compareAB("A = (a -> A) + {z}. B = (a -> B).", Relation::Strong);
    EXPECT_TRUE(result.equivalent);
    EXPECT_THAT(result.onlyInFirst, ElementsAre("z"));
    EXPECT_THAT(result.onlyInSecond, IsEmpty());
}

TEST(Redundancy, NamesTwoStatesOnceForAllCopies) {
    const std::vector<Diagnostic> notes =
        findRedundancy(fsp("P = Q[0][0],\nQ[on:0..1][n:0..9] = (turn[on] -> Q[1-on][(n+on)%10]). ||S = {x, y}:P."));
    ASSERT_EQ(notes.size(), 1U);
    EXPECT_THAT(notes[0].message, AllOf(HasSubstr("20 states where 2 would do"), HasSubstr("Q[0][1]")));
    EXPECT_THAT(findRedundancy(fsp("P = Q[0], Q[n:0..99] = (when (n < 99) up -> Q[n+1]).")), IsEmpty());
}

TEST(Redundancy, FollowsTheConstraints) {
    const std::string text = "decision PEEK P = Q[0], Q[n:0..19] = (up -> Q[(n+1)%20] | when (PEEK) peek[n] -> Q[n]).";
    EXPECT_THAT(findRedundancy(fsp(text)), IsEmpty());
    EXPECT_EQ(findRedundancy(fsp(text, {.assumptions = {"!PEEK"}})).size(), 1U);
}

TEST(Commands, PrintJsonAndTellByTheExitCode) {
    const ScratchDir scratch;
    const std::string file = scratch.write("m.fsp", "A = (a -> a -> A). B = (a -> B). C = (a -> b -> C).");
    const Output sizes = runPmSat({"lts", file, "--system", "A", "--minimise", "--json"});
    EXPECT_EQ(sizes.exitCode, 0);
    EXPECT_THAT(sizes.out, AllOf(HasSubstr("\"states\": 2"), HasSubstr("\"minimal_states\": 1")));
    EXPECT_EQ(runPmSat({"compare", file, "--system", "A", "--against", "B"}).exitCode, 0);
    const Output differs = runPmSat({"compare", file, "--system", "A", "--against", "C", "--json"});
    EXPECT_EQ(differs.exitCode, 1);
    EXPECT_THAT(differs.out, HasSubstr("\"equivalent\": false"));
    EXPECT_EQ(runPmSat({"compare", file, "--against", "D"}).exitCode, 2);
    EXPECT_EQ(runPmSat({"compare", file}).exitCode, 2);
}

} // namespace
} // namespace partialmodel::testing
