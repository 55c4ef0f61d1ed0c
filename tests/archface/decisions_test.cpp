#include "archface/loaded.hpp"

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Names decisionsOf(const std::string& definitions) {
    return Loaded(connectorOf(definitions)).decisions();
}

std::size_t designsOf(const std::string& definitions, const Names& assumptions = {}) {
    return Loaded(connectorOf(definitions), {.assumptions = assumptions}).designs();
}

TEST(Names, ArePathsNumberedDepthFirst) {
    EXPECT_THAT(decisionsOf("H = ([a.y]); a.x = ({[b.y], H} -> H -> [b.z]);"),
                ElementsAre("a.x", "a.x#2", "a.x.H", "a.x.H#2", "a.x#3"));
}

TEST(Names, ACopyIsOneForEachPlaceOfReturnAndHasItsFirstPath) {
    EXPECT_THAT(decisionsOf("H = ([a.x]); G = (a.y -> H); T = ((G | H) -> a.z);"), ElementsAre("T.G.H"));
    EXPECT_THAT(decisionsOf("L = ([a.x] -> a.y -> L); T = (L); U = (L);"), ElementsAre("T.L", "U.L"));
    EXPECT_THAT(decisionsOf("T = (N[0]); N[i:0..2] = ([a.x] -> a.y -> N[(i+1)%3]);"), ElementsAre("T.N"));
}

TEST(Names, ALabelJoinsBracketsAndTakesNoNumber) {
    EXPECT_THAT(decisionsOf("H = (@Label(\"log\") [a.x]); T = (H -> [a.y] -> H -> @ExecForce [a.z]); U = (H);"),
                ElementsAre("log", "T", "T#2"));
    EXPECT_THAT(decisionsOf("T = ([a.x] -> @Label(\"T\") [a.y]);"), ElementsAre("T#2", "T"));
}

TEST(Names, AreAllAcceptedInConstraints) {
    const std::string thread = "H = ([b.x]); a.x = (H -> H -> @Label(\"fast path\") [b.y]);";
    EXPECT_EQ(designsOf(thread + "require (a.x.H#2 && !a.x.H);", {"\"fast path\" == 1"}), 1U);
    EXPECT_THAT(errorOf(connectorOf(thread), {.assumptions = {"a.x.G"}}), HasSubstr("did you mean 'a.x.H'"));
}

TEST(Names, ALabelOnABranchNamesItsValue) {
    const std::string threads = R"(T = (@Label("q") {@Label("draft") a.x, @Label("fine") a.y, a.z});
                                   U = ({@Label("fine") b.x, @Label("draft") @Label("inner") [b.y]});)";
    EXPECT_THAT(Loaded(connectorOf(threads), {.assumptions = {"q == draft && U == draft && !inner"}}).runs(9),
                ElementsAre("T.a.x END"));
}

TEST(Labels, MustAgree) {
    EXPECT_THAT(errorOf(connectorOf(R"(T = (@Label("d") [a.x] -> @Label("d") {a.x, a.y});)")),
                HasSubstr("same kind and width"));
    EXPECT_THAT(errorOf(connectorOf(R"(T = (@Label("d") {a.x, a.y, a.z} -> @Label("d") {a.x, a.y});)")),
                HasSubstr("same kind and width"));
    EXPECT_THAT(errorOf(connectorOf(R"(T = ({@Label("v") a.x, @Label("v") a.y});)")), HasSubstr("two values"));
    EXPECT_THAT(errorOf(connectorOf(R"(const N = 1 T = (@Label("N") [a.x]);)")), HasSubstr("a constant"));
}

TEST(Labels, ThatNameNothingGetAWarning) {
    EXPECT_THAT(Loaded(connectorOf(R"(T = (@Label("d") a.x -> @label("e") [a.y]);)")).warnings(),
                ElementsAre(HasSubstr("names nothing"), HasSubstr("did you mean 'Label'")));
}

TEST(UnreachedDecisions, HaveTheirFirstValue) {
    EXPECT_EQ(designsOf("T = ({a.x -> [a.y], a.z});"), 3U);
    EXPECT_EQ(designsOf("H = ({a.x, a.y, a.z}); T = ([H]);"), 4U);
    EXPECT_EQ(designsOf(R"(T = ([@Label("d") [a.x]] -> [@Label("d") [a.y]]);)"), 7U);
    EXPECT_EQ(designsOf("L = (a.x -> L); T = ([L] -> [a.y]);"), 3U);
}

TEST(UnreachedDecisions, WarnWhenAConstraintRulesOutTheOuterBranch) {
    const auto warningsUnder = [](const Names& assumptions) {
        return Loaded(connectorOf("T = ({a.x -> [a.y], a.z});"), {.assumptions = assumptions}).warnings();
    };
    EXPECT_THAT(warningsUnder({"T#2 == 1"}), ElementsAre(HasSubstr("rules out")));
    EXPECT_THAT(warningsUnder({"T#2 == 0"}), IsEmpty());
    EXPECT_THAT(warningsUnder({"T == 2 || T#2"}), IsEmpty());
    EXPECT_THAT(warningsUnder({"T == 1", "T#2 == 1"}), IsEmpty());
}

std::string withMethods(const std::string& methods, const std::string& definitions) {
    return "interface component C { void m(); } uncertain component uC extends C {" + methods + "}" + definitions;
}

TEST(Methods, ExistInExactlyTheDesignsThatCallThem) {
    const std::string text = withMethods("[void o();]", "T = (C.m -> [uC.o]); U = ([C.o]);");
    EXPECT_THAT(Loaded(text).decisions(), ElementsAre("T", "U", "C.o"));
    EXPECT_EQ(Loaded(text).holdsIn("consistency"), 4U);
    EXPECT_EQ(Loaded(text, {.assumptions = {"C.o"}}).designs(), 3U);
    EXPECT_THAT(Loaded(text).warnings(), IsEmpty());
    EXPECT_THAT(Loaded(withMethods("[void o();]", "T = (C.o);")).warnings(), ElementsAre(HasSubstr("forces")));
}

TEST(Methods, ExactlyOneOfAGroupExists) {
    const std::string group = "{ void p();, void q();, void r(); }";
    EXPECT_EQ(Loaded(withMethods(group, "T = (C.m);")).designs(), 3U);
    EXPECT_EQ(Loaded(withMethods(group, "T = ({C.p, C.q}); U = ({C.p, C.q});")).designs(), 2U);
    EXPECT_EQ(Loaded(withMethods(group, "T = (C.p -> C.q);")).designs(), 0U);
    EXPECT_THAT(Loaded(withMethods(group, "T = (C.p -> [C.q]);")).warnings(), ElementsAre(HasSubstr("forces")));
}

TEST(Methods, OfOneNameAreOneAndReplaceTheInherited) {
    EXPECT_THAT(Loaded(withMethods("[void m(int n);] [void m(long n);]", "T = ([C.m]);")).decisions(),
                ElementsAre("T", "C.m"));
    EXPECT_THAT(Loaded("interface component C { [void m();] } interface component D extends C { void m(); } T = (D.m);")
                    .decisions(),
                IsEmpty());
}

TEST(Consistency, CountsCallsOfTheDesignAndNamesOfBehaviours) {
    EXPECT_EQ(Loaded(connectorOf("a.x = (b.y -> [b.z]);")).holdsIn("consistency"), 1U);
    EXPECT_EQ(Loaded("interface component Unused { [void u();] }" + connectorOf("T = (a.x -> a.y -> b.z);"))
                  .holdsIn("consistency"),
              1U);
}

TEST(Asserts, SeeCallsByOneThreadOrByAny) {
    const std::string text = connectorOf("T = (a.x -> [a.y] -> T); U = (a.y); fluent BUSY = <T.a.x, a.y>"
                                         " assert ANY = <>a.y; assert OWN = <>T.a.y") +
                             "assert FREED = [](BUSY -> <>!BUSY); assert WHEN = (rigid(T) -> OWN)";
    const Loaded loaded(text);
    EXPECT_EQ(loaded.holdsIn("ANY"), 2U);
    EXPECT_EQ(loaded.holdsIn("OWN"), 1U);
    EXPECT_EQ(loaded.holdsIn("FREED"), 1U);
    EXPECT_EQ(loaded.holdsIn("WHEN"), 2U);
    const Loaded asked(text, {.formulas = {"[]!U.a.x"}});
    EXPECT_THAT(asked.defaultProperties(), ElementsAre("ltl1"));
    EXPECT_THAT(asked.warnings(), ElementsAre(HasSubstr("no action 'U.a.x'")));
}

} // namespace
} // namespace partialmodel::testing
