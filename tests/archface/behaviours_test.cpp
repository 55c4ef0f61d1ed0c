#include "archface/loaded.hpp"

namespace partialmodel::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

std::set<std::string> runsOf(const std::string& definitions, std::size_t length, const Names& assumptions = {}) {
    return Loaded(connectorOf(definitions), {.assumptions = assumptions}).runs(length);
}

TEST(Steps, ADefinitionReturnsAndALastNameJumps) {
    EXPECT_THAT(runsOf("H = (a.x -> null); L = (a.z -> L); T = (H -> a.y -> H -> L);", 5),
                ElementsAre("T.a.x T.a.y T.a.x T.a.z T.a.z"));
}

TEST(Steps, BracketsTakeNoStepOfTheirOwn) {
    const std::string thread = "T = ([a.x] -> {a.y, null, b.x -> b.y} -> a.z);";
    EXPECT_THAT(runsOf(thread, 9, {"!T && T#2 == 2"}), ElementsAre("T.a.z END"));
    EXPECT_THAT(runsOf(thread, 9, {"T && T#2 == 3"}), ElementsAre("T.a.x T.b.x T.b.y T.a.z END"));
}

TEST(Steps, ADecisionIsTheSameEachRound) {
    EXPECT_THAT(runsOf("T = ({a.x, a.y} -> T);", 3, {"T == 2"}), ElementsAre("T.a.y T.a.y T.a.y"));
}

TEST(Threads, CommitToABranchFirst) {
    EXPECT_THAT(runsOf("T = ((a.x | a.y) -> a.z); a = (a.x -> a.z | a.z -> a.y);", 9),
                UnorderedElementsAre("tau T.a.x T.a.z END", "tau STUCK"));
}

TEST(Threads, FinishWhenTheyCanNeverCallAgain) {
    EXPECT_THAT(runsOf("T = ([a.x] -> T);", 3, {"!T"}), ElementsAre("END"));
    EXPECT_THAT(runsOf("T = (a.x -> L); L = (null -> L | [a.y] -> L);", 3, {"!T.L"}), ElementsAre("T.a.x END"));
    EXPECT_THAT(runsOf("T = (T);", 3), ElementsAre("END"));
}

TEST(Threads, ProgressCatchesOneThatIsStuckWhileAnotherRuns) {
    const Loaded loaded(connectorOf("a = (a.x -> a.y); T = (a.x -> [a.x]); U = (b.x -> U);"));
    EXPECT_EQ(loaded.holdsIn("deadlock"), 2U);
    EXPECT_EQ(loaded.holdsIn("progress"), 1U);
}

TEST(Threads, OfOneInstanceAreMergedIntoAChoiceEachRound) {
    const Loaded loaded(connectorOf("a.x = (b.x -> a.x); a.y = (b.y -> a);"));
    EXPECT_THAT(loaded.threads(), ElementsAre("a"));
    EXPECT_THAT(loaded.warnings(), ElementsAre(HasSubstr("do not race")));
    EXPECT_THAT(loaded.runs(4), UnorderedElementsAre("tau a.b.x tau a.b.x", "tau a.b.x tau a.b.y",
                                                     "tau a.b.y tau a.b.x", "tau a.b.y tau a.b.y"));
}

TEST(Threads, AnotherThreadsMethodIsACall) {
    EXPECT_THAT(runsOf("a.x = (null); T = (a.x -> b.y);", 9), ElementsAre("T.a.x T.b.y END"));
}

TEST(Threads, AComponentsNameStartsTheBehaviourAgain) {
    const Loaded loaded("interface component A { void x(); void y(); } interface component B {}"
                        "B = (null); T = (A.x -> MORE); MORE = (A.y -> B);");
    EXPECT_EQ(loaded.model.system, "Main");
    EXPECT_THAT(loaded.runs(4), ElementsAre("T.A.x T.A.y T.A.x T.A.y"));
}

TEST(Protocols, NeedAReceiversNameItsMethodsOnlyAndACaller) {
    EXPECT_THAT(Loaded(connectorOf("a = (a.x -> a); T = (a.y);")).protocols(), ElementsAre("a"));
    EXPECT_THAT(Loaded(connectorOf("a = (a.x -> a); T = (b.y);")).protocols(), IsEmpty());
    EXPECT_THAT(Loaded(connectorOf("a = (a.x -> b.x); T = (a.y);")).protocols(), IsEmpty());
    EXPECT_THAT(Loaded(connectorOf("a.z = (a.x); T = (a.y);")).protocols(), IsEmpty());
}

TEST(Protocols, OrderOnlyWhatTheyMentionAndNeverMoveAlone) {
    EXPECT_THAT(runsOf("a = (a.x -> a.y -> a); T = (a.z -> a.x -> a.z -> a.x);", 9),
                ElementsAre("T.a.z T.a.x T.a.z STUCK"));
}

TEST(Protocols, KeepTheirAlphabetInEveryDesign) {
    EXPECT_THAT(runsOf("a = (a.x -> [a.y] -> a); T = (a.x -> a.y);", 9, {"!a"}), ElementsAre("T.a.x STUCK"));
}

TEST(Protocols, OfAComponentHoldForEachInstanceWithoutItsOwn) {
    const Loaded loaded(connectorOf("C = (C.x -> C.y -> C); b = (b.x -> b); T = (b.x -> b.x -> a.x -> a.x);"));
    EXPECT_THAT(loaded.protocols(), ElementsAre("a", "b"));
    EXPECT_THAT(loaded.runs(9), ElementsAre("T.b.x T.b.x T.a.x STUCK"));
}

TEST(Counters, FollowConstantsIndicesAndGuards) {
    const std::string pool = "const N = 2; range R = 0..N\n a = (FREE[N]); T = (a.x -> T);"
                             "FREE[n:R] = (when (n > 0) a.x -> FREE[n-1] | when (n < N) a.y -> FREE[n+1]);";
    EXPECT_THAT(runsOf(pool, 9), ElementsAre("T.a.x T.a.x STUCK"));
    EXPECT_THAT(Loaded(connectorOf(pool), {.constants = {{"N", 1}}}).runs(9), ElementsAre("T.a.x STUCK"));
    EXPECT_THAT(errorOf(connectorOf(pool), {.constants = {{"M", 1}}}), HasSubstr("no constant M"));
}

TEST(Counters, KeepTheirValueAcrossADefinition) {
    EXPECT_THAT(runsOf("T = (T[2]); T[0] = (a.z); T[i:1..2] = (H[i] -> T[i-1]);"
                       "H[i:0..2] = (when (i > 0) a.x -> H[i-1] | when (i == 0) a.y);",
                       9),
                ElementsAre("T.a.x T.a.x T.a.y T.a.x T.a.y T.a.z END"));
}

TEST(Counters, AnIndexOutOfRangeIsAnErrorThatSafetyFinds) {
    const std::string thread = "T = (N[0]); N[i:0..1] = (a.x -> [N[i+1]]);";
    const Loaded loaded(connectorOf(thread));
    EXPECT_THAT(loaded.warnings(), ElementsAre(HasSubstr("N[2] is out of range")));
    EXPECT_THAT(loaded.defaultProperties(), ElementsAre("consistency", "deadlock", "safety", "progress"));
    EXPECT_EQ(loaded.holdsIn("safety"), 1U);
    EXPECT_THAT(runsOf(thread, 9, {"T.N"}), ElementsAre("T.a.x T.a.x ERROR"));
    EXPECT_THAT(runsOf("T = (N[5]); N[i:0..1] = (a.x);", 9), ElementsAre("tau ERROR"));
}

TEST(Counters, AGuardMayUseADecision) {
    const std::string thread = "T = (@Label(\"more\") [a.x] -> (when (more) a.y | a.z));";
    EXPECT_THAT(runsOf(thread, 9, {"!more"}), ElementsAre("T.a.z END"));
    EXPECT_THAT(runsOf(thread, 9, {"more"}), ElementsAre("T.a.x tau T.a.y END", "T.a.x tau T.a.z END"));
}

std::string userOf(const std::string& methods, const std::string& definitions) {
    return "interface component L {" + methods + "} interface connector S (L l) {" + definitions + "}";
}

TEST(Locks, GetAndPutMakeOneUnlessAProtocolOverridesIt) {
    const Loaded lock(userOf("void get(); void put();", "T = (l.get -> l.get);"));
    EXPECT_THAT(lock.runs(9), ElementsAre("T.l.get STUCK"));
    EXPECT_THAT(lock.messages(Severity::Note), ElementsAre(HasSubstr("overrides")));
    const Loaded free(userOf("void get(); void put();", "l = (l.get -> l); T = (l.get -> l.get);"));
    EXPECT_THAT(free.runs(9), ElementsAre("T.l.get T.l.get END"));
    EXPECT_THAT(free.model.diagnostics, IsEmpty());
    EXPECT_THAT(Loaded(userOf("int get(); void put();", "T = (l.get);")).protocols(), IsEmpty());
    EXPECT_THAT(Loaded(userOf("void get(); void put(int n);", "T = (l.get);")).protocols(), IsEmpty());
}

TEST(Locks, APairWithoutAProtocolGetsAWarning) {
    EXPECT_THAT(Loaded(userOf("void lock(); void unlock();", "T = (l.lock);")).warnings(),
                ElementsAre(HasSubstr("lock and unlock look like a lock")));
    EXPECT_THAT(Loaded("T = (Gate.acquire -> Gate.release);").warnings(), Contains(HasSubstr("acquire and release")));
    EXPECT_THAT(
        Loaded(userOf("void lock(); void unlock();", "l = (l.lock -> l.unlock -> l); T = (l.lock);")).warnings(),
        IsEmpty());
}

TEST(Behaviours, ADefinitionThatNeverRunsGetsAWarning) {
    EXPECT_THAT(Loaded(connectorOf("T = (a.x); A = (a.y -> B); B = (a.z -> A);")).warnings(),
                ElementsAre(HasSubstr("A never runs"), HasSubstr("B never runs")));
}

} // namespace
} // namespace partialmodel::testing
