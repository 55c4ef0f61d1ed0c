#include "fsp/text.hpp"
#include "support/files.hpp"

#include <partialmodel/lts.hpp>

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Process, EachLabelOfASetGetsItsOwnCopy) {
    EXPECT_EQ(sizeOf("P = ({a, b} -> c -> P)."), "3/4");
    EXPECT_EQ(sizeOf("P = (a -> STOP | b -> STOP | c -> END | d -> END)."), "3/4 deadlock");
    EXPECT_TRUE(behaveAlike("range R = 0..1 P = (in[i:R] -> out[i+1] -> P).",
                            "P = (in[0] -> out[1] -> P | in[1] -> out[2] -> P)."));
}

TEST(Process, LabelsAreValues) {
    EXPECT_TRUE(
        behaveAlike("set S = {x, y[1]} P = (S.get -> P | [s:S] -> Q[s]), Q[s:S] = (when (s == 'x) was[s] -> P).",
                    "P = (x.get -> P | y[1].get -> P | x -> was.x -> P | y[1] -> STOP)."));
    EXPECT_EQ(alphabetOf("P(A='lock) = ([A].get -> P). ||S = (P || P('door))."), "door.get lock.get");
    EXPECT_EQ(alphabetOf("const N = 1 P = Q[0], Q[i:0..0] = (when i < N [i].a -> P)."), "0.a");
}

TEST(Process, TheAlphabetHasUnreachableIndicesButNoFalseGuards) {
    EXPECT_EQ(alphabetOf("P = (a -> P | when (0) b -> P)."), "a");
    EXPECT_EQ(alphabetOf("P = Q[0], Q[i:0..1] = (a[i] -> Q[i]), R = (b -> R) + {z}."), "a.0 a.1 b z");
    EXPECT_EQ(alphabetOf("P = STOP, Q[i:0..9][j:0..i] = if (i - j == 9) then (far[i][j] -> P)."), "far.9.0");
    EXPECT_EQ(alphabetOf("A(N=0) = (a[N] -> END). P = STOP, Q[i:1..2] = A(i); P."), "a.1 a.2");
    EXPECT_EQ(alphabetOf("P = STOP, Q[i:0..3] = (when (i > 0) a[6/i] -> b[k:0..i/3] -> c[k] -> P)."),
              "a.2 a.3 a.6 b.0 b.1 c.0 c.1");
}

TEST(Process, UnreachableIndicesAreNotListed) {
    const std::string text = "P = Q[0][0], Q[i:0..2000000000][j:0..2000000000] = "
                             "(a[(i >> 7) & 1] -> P | when (i == 1234567 && j > 5) b[j % 2] -> P).";
    EXPECT_EQ(alphabetOf(text), "a.0 a.1 b.0 b.1");
    EXPECT_EQ(sizeOf(text), "1/1");
}

TEST(Process, AnUndefinedLocalProcessIsErrorWithAWarning) {
    const std::string overflow = "P = Q[0], Q[i:0..1] = (up -> Q[i+1]).";
    EXPECT_EQ(sizeOf(overflow), "2/2 error");
    EXPECT_THAT(warningsOf(overflow), ElementsAre("1:30: Q[2] is outside the indices of Q, so it is ERROR"));
    EXPECT_THAT(warningsOf("P = (a -> IDEL), IDLE = STOP."), ElementsAre(HasSubstr("did you mean 'IDLE'")));
    EXPECT_EQ(sizeOf("Q = (b -> Q). P = (a -> Q)."), "1/1 error");
    EXPECT_EQ(sizeOf("P = ERROR."), "1/1 error");
}

TEST(Process, ACycleOfNamesIsStop) {
    EXPECT_EQ(sizeOf("P = (a -> Q), Q = R, R = Q."), "2/1 deadlock");
    EXPECT_THAT(warningsOf("P = Q, Q = P."), ElementsAre(HasSubstr("cycle without an action")));
}

TEST(Process, AnAliasIsMergedWithWhatItStandsFor) {
    const auto counter = [](const std::string& length) {
        return "const N = " + length + R"(
P = AT[0], AT[n:0..2] = (up -> ADD[n][0] | reset -> BACK),
ADD[n:0..2][i:0..N] = if (i < N) then ADD[n][i+1] else if (n < 2) then AT[n+1], BACK = P.)";
    };
    for (const std::string length : {"0", "5", "1000"}) {
        EXPECT_TRUE(behaveAlike(
            counter(length), "P = (up -> Q | reset -> P), Q = (up -> R | reset -> P), R = (up -> STOP | reset -> P)."));
    }
    EXPECT_THAT(warningsOf("P = (a -> Q[0]), Q[i:0..2] = Q[i+1]."),
                ElementsAre(HasSubstr("Q[3] is outside the indices")));
    EXPECT_THAT(errorOf("P = (a -> Q[0]), Q[i:0..2] = if (1 / i) then P else STOP."), HasSubstr("division by zero"));
}

TEST(Process, AliasesDoNotCountTowardsTheLimitOnStates) {
    EXPECT_EQ(sizeOf("P = AT[0], AT[n:0..159999] = (up -> ADD[n][0]),"
                     "ADD[n:0..159999][i:0..19] = if (i < 19) then ADD[n][i+1] else AT[(n+1) % 160000]."),
              "160000/160000");
}

TEST(Process, SequentialCompositionReplacesEnd) {
    EXPECT_TRUE(behaveAlike("A(N=0) = (a[N] -> END). P = A(1); A; Q, Q = (b -> A(2); P).",
                            "P = (a[1] -> a[0] -> b -> a[2] -> P)."));
    EXPECT_TRUE(behaveAlike("A = (a -> END). ||B = ({x, y}:A). P = B; P. ||S = P.",
                            "P = (x.a -> y.a -> P | y.a -> x.a -> P)."));
    EXPECT_EQ(sizeOf("A(N=3) = if (N == 0) then END else (a -> A(N-1); END)."), "4/3");
    EXPECT_THAT(errorOf("A = (a -> STOP). P = A; P."), HasSubstr("1:22: A never reaches END"));
}

TEST(Process, APropertyIsCompleted) {
    EXPECT_TRUE(behaveAlike("property P = (a -> END) + {b}.", "P = (a -> ({a, b} -> ERROR) | b -> ERROR)."));
    EXPECT_THAT(errorOf("property P = (a -> P | a -> STOP)."), HasSubstr("must be deterministic"));
    EXPECT_THAT(errorOf("property P = (a -> b -> P) \\ {a}."), HasSubstr("hides 'a'"));
    EXPECT_TRUE(
        behaveAlike("N = (a -> b -> N | a -> c -> N). property ||D = N. ||S = D.", "property P = (a -> {b, c} -> P)."));
}

TEST(Process, MinimalAndDeterministic) {
    EXPECT_EQ(sizeOf("minimal P = (a -> h -> a -> P) \\ {h}."), "1/1");
    EXPECT_TRUE(behaveAlike("deterministic P = (a -> b -> P | a -> c -> P).", "P = (a -> {b, c} -> P)."));
}

TEST(Process, AConstraintBlocksViolations) {
    const std::string fluent = "fluent OPEN = <open, close> ";
    EXPECT_TRUE(behaveAlike(fluent + "constraint C = [](pass -> OPEN) + {idle}",
                            "C = ({close, idle} -> C | open -> O), O = ({open, pass, idle} -> O | close -> C)."));
    EXPECT_TRUE(behaveAlike("constraint C(N=1) = (!b[N] W a) ||S = C(2).", "C = (a -> D), D = ({a, b[2]} -> D)."));
    EXPECT_EQ(sizeOf("ltl_property C = [](a -> X b)"), "2/4 error");
    EXPECT_THAT(errorOf("constraint C = [](a -> <>b)"), HasSubstr("1:24: a constraint must be a safety formula"));
}

TEST(Process, ImportReadsAFileBesideTheModel) {
    const ScratchDir folder;
    const std::string model = folder.write("m.fsp", "import I = \"i.aut\" ||S = (x:I).");
    folder.write("i.aut", "des (1, 3, 2)\r\n(1, \"a.b\", 0)\r\n(0, tau , 1)\r\n(0,c,-1)\r\n");
    EXPECT_TRUE(
        compare(Model::load({model}), loadFsp("P = (x.a.b -> (h -> P | x.c -> ERROR)) \\ {h}."), Relation::Strong)
            .equivalent);
    for (const char* broken :
         {"", "des (0, 1, 1)\n(0, a, 1)\n", "des (0, 2, 1)\n(0, a, 0)\n", "des (0, 1, 1)\n(0, a"}) {
        folder.write("i.aut", broken);
        EXPECT_THROW(Model::load({model}), InputError) << broken;
    }
    EXPECT_THAT(errorOf("import I = \"absent.aut\""), HasSubstr("1:12: absent.aut: cannot read"));
}

TEST(Process, MenusAndAnimationsChangeNothing) {
    EXPECT_EQ(sizeOf(R"(P = (a -> P). menu RUN = {a}
                        animation A = "a.xml" target P actions {a/go} controls {forall [i:1..2] {a/stop[i]}}
                        animation B = "b.xml" compose {A/{x/a} || A})"),
              "1/1");
}

TEST(Alphabet, HasWhatAGuardLetsAnUnreachedIndexDo) {
    const auto under = [](const std::string& guard) {
        return alphabetOf("P = Q[1], Q[s:0..255] = (when (" + guard + ") tell[s & 3] -> Q[s]).");
    };
    EXPECT_EQ(under("s & 3"), "tell.1 tell.2 tell.3");
    EXPECT_EQ(under("(s & 3) != 2"), "tell.0 tell.1 tell.3");
    EXPECT_EQ(under("(s & 3) < s"), "tell.0 tell.1 tell.2 tell.3");
    EXPECT_EQ(under("s & 5"), "tell.0 tell.1 tell.2 tell.3");
}

} // namespace
} // namespace partialmodel::testing
