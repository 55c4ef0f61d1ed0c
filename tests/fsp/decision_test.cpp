#include "fsp/text.hpp"
#include "support/oracle.hpp"

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

LoadOptions assuming(const std::string& assumption) {
    return {.assumptions = {assumption}};
}

std::size_t designsOf(const std::string& text, const LoadOptions& options = {}) {
    return listDesigns(loadFsp(text, options).data().model).size();
}

TEST(Decisions, AreDeclaredWithIndicesAndRanges) {
    const Model model = loadFsp("range R = 1..3 decision A decision B[i:0..1][{x}] : i..2 decision C : R P = STOP.");
    std::vector<std::string> names;
    for (const model::Decision& decision : model.data().model.decisions) {
        names.push_back(decision.name);
    }
    EXPECT_THAT(names, ElementsAre("A", "B[0]['x]", "B[1]['x]", "C"));
    EXPECT_EQ(listDesigns(model.data().model).size(), 2U * 3 * 2 * 3);
}

TEST(Decisions, AreConstrainedByRequireAssumptionsAndConstants) {
    const std::string text = "const N = 3 decision D[1..N] forall [i:2..N] require D[i] <= D[i-1] P = STOP.";
    EXPECT_EQ(designsOf(text), 4U);
    EXPECT_EQ(designsOf(text, {.constants = {{"N", 5}}}), 6U);
    EXPECT_EQ(designsOf(text, assuming("D[1] + D[2] + D[3] == 2")), 1U);
    EXPECT_EQ(designsOf("P = STOP. decision A decision B require A || B ||S(N=1) = P."), 3U);
    EXPECT_THAT(errorOf(text, {.constants = {{"M", 5}}}), HasSubstr("no constant M"));
    EXPECT_EQ(errorOf(text, assuming("D[1] && D[4]")), "1:9: there is no decision D[4]; they go from D[1] to D[3]");
}

TEST(Decisions, TheirKeywordsStayActionNames) {
    EXPECT_EQ(alphabetOf("P = (decision -> require -> P)."), "decision require");
}

TEST(Decisions, StandOnlyInGuards) {
    for (const char* misuse : {"P = (a[D] -> P).", "P = Q[D], Q[0..1] = STOP.", "const N = D P = STOP.",
                               "P = STOP. ||S = if (D) then P.", "P(N=0) = STOP. ||S = P(D)."}) {
        EXPECT_THAT(errorOf(std::string("decision D ") + misuse), HasSubstr("when (D == 0)")) << misuse;
    }
}

TEST(Decisions, TheAlphabetIsTheUnionOverAllValues) {
    const std::string text = R"(decision D require (!D)
        P = (when (D) a -> (when (!D) never -> P) | when (D > 1) nor -> P). Q = (a -> Q). ||S = (P || Q).)";
    EXPECT_EQ(alphabetOf(text), "a");
    EXPECT_EQ(sizeOf(text), "1/0 deadlock");
}

TEST(Decisions, HavingAnEndIsReadFromTheUnion) {
    const std::string rest = " E = (a -> END). ||S = (P || E).";
    EXPECT_EQ(sizeOf("decision D P = (a -> if (D) then END)." + rest, assuming("!D")), "2/1 deadlock");
    // No one value of D reaches END.
    EXPECT_EQ(sizeOf("decision D P = (when (D) a -> Q), Q = (when (!D) a -> END)." + rest, assuming("D")), "2/1");
}

TEST(Decisions, ChooseTheStartAndWhatANameStandsFor) {
    const std::string text = R"(decision UP[0..2]
        P = NEXT[0], NEXT[i:0..2] = if (UP[i]) then (use[i] -> NEXT[(i+1)%3]) else NEXT[(i+1)%3].)";
    EXPECT_TRUE(behaveAlike(text, "P = (use[1] -> use[2] -> P).", assuming("!UP[0] && UP[1] && UP[2]")));
    EXPECT_EQ(sizeOf(text, assuming("!UP[0] && !UP[1] && !UP[2]")), "1/0 deadlock");
    EXPECT_EQ(sizeOf("decision D P = if (D) then ERROR else END.", assuming("D")), "1/1 error");
}

TEST(Decisions, APropertyNeedsToBeDeterministicOnlyInDesigns) {
    const std::string text = "decision A decision B property P = (when (A) a -> P | when (B) a -> STOP).";
    EXPECT_THAT(errorOf(text), HasSubstr("must be deterministic"));
    EXPECT_EQ(sizeOf(text, assuming("!A && B")), "2/2 error");
}

TEST(Decisions, ADivisionByZeroMattersOnlyWhereItIsMet) {
    EXPECT_THAT(errorOf("decision D : 0..2 P = (when (2 / D == 1) a -> P)."), HasSubstr("1:34: division by zero"));
    EXPECT_EQ(designsOf("decision D : 0..2 P = if (D > 0) then (when (2 / D == 1) a -> P)."), 3U);
}

} // namespace
} // namespace partialmodel::testing
