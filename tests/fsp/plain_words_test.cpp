// Named values, arrows, sums, `possible`, and formulas about states.

#include "fsp/text.hpp"

#include <partialmodel/check.hpp>
#include <partialmodel/decisions.hpp>
#include <partialmodel/export.hpp>

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string designsUnder(const std::string& declarations) {
    return findFreedom(loadFsp(declarations + "\nP = (a -> P).")).designs;
}

Result explained(const std::string& text, const std::string& property) {
    return explain(loadFsp(text), {.properties = {property}}).results.at(0);
}

TEST(PlainWords, NamedValuesCountFromZero) {
    const Result result =
        explained("decision POLICY : {Block, Shed, Spill}  P = (when (POLICY != Shed) a -> P).", "deadlock");
    EXPECT_EQ(result.counterexample->design, (Design{{"POLICY", 1}}));
    EXPECT_EQ(result.explanation->fix, "POLICY != Shed");
    EXPECT_EQ(designsUnder("decision M[0..1] : {On, Off}  require (M[0] == Off || On == M[1])"), "3");
    EXPECT_THAT(errorOf("decision M : {On, On}  P = STOP."), HasSubstr("1:19: two values"));
    EXPECT_THAT(errorOf("decision M : {On, Off}  P = (when (M == Perhaps) a -> P)."),
                HasSubstr("the values are On, Off"));
}

TEST(PlainWords, ArrowsAreLoosestAndGroupToTheRight) {
    const std::string three = "decision A  decision B  decision C  require ";
    EXPECT_EQ(designsUnder(three + "(A -> B -> C)"), "7");
    EXPECT_EQ(designsUnder(three + "(A || B -> C)"), "5");
    EXPECT_EQ(designsUnder(three + "(A <-> B -> C)"), "4");
    EXPECT_EQ(designsUnder("decision N : 0..3  decision A  require (N <-> A)"), "4");
    EXPECT_EQ(designsUnder("decision N : 0..3  require (N != 0 -> 6 / N > 2)"), "3");
}

TEST(PlainWords, ASumTakesOneProduct) {
    EXPECT_EQ(designsUnder("range R = 0..3  decision D[R]  require (sum [i:R] D[i] == 2)"), "6");
    EXPECT_EQ(designsUnder("decision D[1..3]  require (sum [i:1..3] i * D[i] + 1 == 4)"), "2");
    EXPECT_EQ(alphabetOf("const N = sum [i:1..3][j:1..i] j  P = (a[N] -> P)."), "a.10");
}

TEST(PlainWords, TheNewWordsRemainActionsAndVariables) {
    EXPECT_EQ(alphabetOf("P = (cost -> possible -> sum[i:0..0] -> Q[1]), Q[sum:0..1] = (when (sum > 0) a[sum] -> P)."),
              "a.1 cost possible sum.0");
}

TEST(PlainWords, APossibilityHoldsWhereSomeRunGetsThere) {
    const std::string shop = R"(decision RETURNS
        SHOP = (buy -> (keep -> SHOP | when (RETURNS) giveback -> refund -> SHOP)).
        fluent OWNS = <buy, giveback>  fluent NEW = <never, buy> initially RETURNS
        possible REFUND = {refund}  possible BOTH = OWNS && refund  possible FRESH = NEW  possible ANY = buy)";
    const Result refund = explained(shop, "REFUND");
    EXPECT_EQ(refund.verdict, Verdict::Maybe);
    EXPECT_EQ(refund.witness, (Design{{"RETURNS", 1}}));
    EXPECT_THAT(refund.example->trace, ElementsAre("buy", "giveback", "refund"));
    EXPECT_EQ(refund.counterexample->design, (Design{{"RETURNS", 0}}));
    EXPECT_EQ(refund.explanation->fix, "RETURNS");
    EXPECT_EQ(explained(shop, "BOTH").verdict, Verdict::False);
    EXPECT_EQ(explained(shop, "FRESH").explanation->fix, "RETURNS");
    EXPECT_EQ(explained(shop, "ANY").verdict, Verdict::True);
    EXPECT_THAT(errorOf("P = (a -> P). possible A = <>a"), HasSubstr("no temporal operator"));

    const std::string written = exportModel(loadFsp(shop), {.format = Format::Fsp, .keepDecisions = true}).text;
    EXPECT_EQ(explained(written, "REFUND").explanation->fix, "RETURNS");
    EXPECT_THROW(exportModel(loadFsp(shop), {.format = Format::Aiger, .property = "REFUND"}), InputError);
}

TEST(PlainWords, ABoundNeverRefutesAPossibility) {
    const Model model = loadFsp("P = (a -> b -> c -> P). possible C = c");
    EXPECT_EQ(check(model, {.properties = {"C"}, .engine = EngineKind::Bmc, .bound = 2}).results[0].verdict,
              Verdict::Unknown);
    EXPECT_EQ(check(model, {.properties = {"C"}, .engine = EngineKind::Bmc, .bound = 3}).results[0].verdict,
              Verdict::True);
}

TEST(PlainWords, FormulasSpeakOfStatesAndIndices) {
    const std::string text = R"(decision CAP : 1..3
        QUEUE = Q[0], Q[n:0..3] = (when (n < CAP) put -> Q[n+1] | when (n > 0) get -> Q[n-1]).
        W(I=0) = (get -> BUSY), BUSY = (work -> done -> W).
        ||S = ({w[1..2]}::QUEUE || forall [i:1..2] w[i]:W(i)).
        assert SHORT = []!QUEUE@Q[3]
        assert STEPS = [](QUEUE@Q[0] -> X !QUEUE@Q[2..3])
        assert WORKS = forall [i:1..2] [](w[i].work -> w[i]:W@BUSY)
        possible BOTH = W(1)@BUSY && W(2)@BUSY && QUEUE@Q[2])";
    EXPECT_EQ(explained(text, "SHORT").explanation->fix, "CAP != 3");
    EXPECT_EQ(explained(text, "STEPS").verdict, Verdict::True);
    EXPECT_EQ(explained(text, "WORKS").verdict, Verdict::True);
    EXPECT_EQ(explained(text, "BOTH").explanation->holdsIn, "2");
    EXPECT_THAT(warningsOf("P = (a -> P). assert A = []P@Q"),
                ::testing::Contains(HasSubstr("never in a local process Q")));
    EXPECT_THAT(warningsOf("P = (a -> P). assert A = []R@P"), ::testing::Contains(HasSubstr("no such process")));
}

/// One action enters and leaves the watched states, so it has to be split.
TEST(PlainWords, WatchingAStateChangesNoOtherVerdict) {
    const std::string text = R"(decision STEP : 1..2
        C = N[0], N[i:0..3] = (when (STEP == 1) tick -> N[(i+1)%4] | when (STEP == 2) tick -> N[(i+2)%4]).
        T = (tick -> tock -> T).
        ||S = (C || T).
        progress TICKS = {tick}
        assert TURNS = [](tick -> X tock))";
    const std::string watched = text + " assert EVEN = []!C@N[1]  assert BACK = []<>C@N[0]";
    for (const char* property : {"deadlock", "progress", "TICKS", "TURNS", "BACK"}) {
        EXPECT_EQ(explained(watched, property).verdict, Verdict::True) << property;
    }
    EXPECT_EQ(explained(watched, "EVEN").explanation->fix, "STEP == 2");
    EXPECT_EQ(sizeOf(watched, {.assumptions = {"STEP == 1"}}), sizeOf(text, {.assumptions = {"STEP == 1"}}));
}

TEST(PlainWords, AdviceNeverComparesACountWithAFlag) {
    const Result result =
        explained("decision POOL : 1..2  decision AUDIT  P = (when (POOL > AUDIT) a -> P).", "deadlock");
    EXPECT_EQ(result.explanation->fix, "POOL == 2 || !AUDIT");
}

TEST(PlainWords, StrictAcceptsAnOverflowThatNoDesignReaches) {
    const std::string counter = "SEM = S[0], S[n:0..1] = (up -> S[n+1] | when (n > 0) down -> S[n-1]).\n";
    EXPECT_NO_THROW(loadFsp(counter + "USER = (up -> down -> USER). ||SYS = (SEM || USER).", {.strict = true}));
    EXPECT_THAT(
        errorOf(counter + "decision D  USER = (up -> (down -> USER | when (D) up -> USER)). ||SYS = (SEM || USER).",
                {.strict = true}),
        HasSubstr("outside the indices"));
}

TEST(PlainWords, AHiddenStepKeepsItsName) {
    const Result result = explained("A = (a -> hand -> b -> STOP) \\ {hand}. ||S = (A).", "deadlock");
    EXPECT_THAT(result.counterexample->trace, ElementsAre("a", "hand", "b"));
    EXPECT_THAT(result.counterexample->hidden, ElementsAre(1));
}

} // namespace
} // namespace partialmodel::testing
