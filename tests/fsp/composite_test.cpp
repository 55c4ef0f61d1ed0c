#include "fsp/text.hpp"

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Composite, TheSystemIsTheLastCompositeOrElseTheLastProcess) {
    EXPECT_EQ(loadFsp("P = STOP. ||A = P. ||B = P. Q = STOP.").system(), "B");
    EXPECT_EQ(loadFsp("P = STOP. Q = STOP.").system(), "Q");
    EXPECT_THAT(loadFsp("P = STOP. ||A = P.", {.system = "P"}).systems(), ElementsAre("P", "A"));
    EXPECT_THAT(errorOf("TABLE = STOP.", {.system = "TABEL"}), HasSubstr("did you mean 'TABLE'"));
    EXPECT_EQ(sizeOf("UNUSED = (a[unbound] -> UNUSED). P = (a -> P)."), "1/1");
}

TEST(Composite, StaysFlatAndNamesItsProcesses) {
    const Model model = loadFsp(R"(P(I=0) = (a -> b -> P). property Q = (a -> Q).
                                   ||I = (x:P(1) || {x, y}::P) \ {x.b}.
                                   ||S = (I || P || P || Q) << {a}.)");
    EXPECT_THAT(model.threads(), ElementsAre("x:P(1)", "{x,y}::P", "P", "P#2"));
}

TEST(Composite, LabellingCopiesAndSharingDoesNot) {
    const std::string lock = "L = (get -> put -> L). ";
    EXPECT_EQ(sizeOf(lock + "||S = {a, b}:L."), "4/8");
    EXPECT_EQ(sizeOf(lock + "||S = {a, b}::L."), "2/4");
    EXPECT_EQ(alphabetOf(lock + "||S = {a, b}::x[i:1..1]:L."), "a.x.1.get a.x.1.put b.x.1.get b.x.1.put");
}

TEST(Composite, RelabellingTakesTheLongestPrefixAtOnce) {
    EXPECT_EQ(alphabetOf("P = ({a.x.y, a.z, ab, n} -> P) / {n/a, m/a.x, o/n}."), "ab m.y n.z o");
    EXPECT_EQ(alphabetOf("P = (a -> P). ||S = x:P / {c/a, forall [i:1..2] {d[i]/x.a}}."), "d.1 d.2");
}

TEST(Composite, ANamedCompositeIsRelabelledAsAWhole) {
    const std::string parts = "P = (a -> STOP). Q = (b -> STOP). ";
    EXPECT_EQ(sizeOf(parts + "||S = (P || Q) / {x/a, x/b}."), "2/1 deadlock");
    EXPECT_EQ(sizeOf(parts + "||I = (P || Q). ||S = I / {x/a, x/b}."), "4/4 deadlock");
}

TEST(Composite, HiddenActionsNeverSynchroniseOutside) {
    EXPECT_EQ(alphabetOf("P = ({a, a.x, ab, b.a} -> P) \\ {a}."), "ab b.a");
    EXPECT_EQ(alphabetOf("P = ({a, a.x, ab, b.a} -> P). ||S = P @ {a}."), "a a.x");
    EXPECT_EQ(sizeOf("P = (h -> STOP) \\ {h}. ||S = (P || P)."), "4/4 deadlock");
    EXPECT_EQ(sizeOf("P = (h -> STOP). ||I = (P || P) \\ {h}. ||S = (I || I || P)."), "8/12 deadlock");
}

TEST(Composite, PriorityActsOnItsOwnComposite) {
    const std::string parts = "P = (a -> P | b -> P). Q = STOP + {a}. ";
    EXPECT_TRUE(behaveAlike(parts + "||S = (P || Q) << {a}.", "P = (b -> P)."));
    EXPECT_EQ(sizeOf(parts + "||I = P << {a}. ||S = (I || Q)."), "1/0 deadlock");
    const std::string silent = "P = (a -> P | h -> STOP) \\ {h}. ";
    EXPECT_EQ(sizeOf(silent + "||S = P << {a}."), "1/1");
    EXPECT_EQ(sizeOf(silent + "||S = P >> {a}."), "2/1 deadlock");
}

TEST(Composite, EndsOnlyIfThoseThatEndCoverTheRest) {
    const auto with = [](const std::string& other) {
        return sizeOf("P = (a -> END). Q = " + other + ". ||S = (P || Q).");
    };
    EXPECT_EQ(with("(b -> END)"), "4/4");
    EXPECT_EQ(with("(b -> STOP)"), "4/4 deadlock");
    EXPECT_EQ(with("(a -> STOP)"), "2/1");
    EXPECT_EQ(with("(a -> Q)"), "2/1");
    EXPECT_EQ(with("(a -> Q), UNREACHED = END"), "2/1");
}

TEST(Composite, AnInnerCompositeWithHidingIsOneMemberInTheEndRule) {
    const std::string outer = " E = (a -> END). ||I = (P || Q) \\ {h}. ||S = (I || E).";
    // I cannot end, in the first because Q has an action of its own, and in the second because Q blocks h.
    EXPECT_EQ(sizeOf("P = (a -> a -> END). Q = STOP + {h}." + outer), "2/1");
    EXPECT_EQ(sizeOf("P = (a -> h -> END). Q = STOP + {h}." + outer), "2/1");
    // I can end, and has not.
    EXPECT_EQ(sizeOf("P = (a -> a -> h -> END). Q = (h -> END)." + outer), "2/1 deadlock");
}

TEST(Composite, AnInnerProductHasOneEnd) {
    const std::string parts = "P = ({a, b} -> END). Q = (a -> Q | b -> STOP). R = (c -> END). ";
    EXPECT_EQ(sizeOf(parts + "||I = (P || Q) \\ {h}. ||S = (I || R)."), "4/6");
    EXPECT_EQ(sizeOf(parts + "||I = (P || Q) << {h}. ||S = (I || R)."), "4/6");
}

TEST(Composite, MayRecurseOnItsParameters) {
    const Model model = loadFsp("P = (a -> P). ||R(N=3) = if (N > 0) then (p[N]:P || R(N-1)).");
    EXPECT_THAT(model.threads(), ElementsAre("p.3:P", "p.2:P", "p.1:P"));
}

TEST(Composite, HasItsProperties) {
    const std::string text = "P = (a[0..1] -> P). progress LIVE[i:0..1] = {a[i]} assert OFTEN = []<>a[0]";
    const auto byDefault = [](const Model& model) {
        std::vector<std::string> names;
        for (const model::Property& property : model.data().model.properties) {
            if (property.byDefault) {
                names.push_back(property.name);
            }
        }
        return names;
    };
    EXPECT_THAT(byDefault(loadFsp(text)), ElementsAre("deadlock", "safety", "LIVE.0", "LIVE.1", "OFTEN"));
    EXPECT_THAT(byDefault(loadFsp(text, {.formulas = {"a[0] || a[1]", "OFTEN"}})), ElementsAre("ltl1", "ltl2"));
    EXPECT_THAT(warningsOf("P = (b.x -> P). progress B = {b}"), ElementsAre(HasSubstr("has no action 'b'")));
}

} // namespace
} // namespace partialmodel::testing
