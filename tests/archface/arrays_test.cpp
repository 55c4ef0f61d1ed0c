// Arrays of instances and threads, and declared decisions.

#include "archface/loaded.hpp"
#include "support/files.hpp"

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;

std::string withArray(const std::string& definitions) {
    return "interface component cA { void x(); void y(); }\ninterface connector cS (cA a[2], cA b) {\n" + definitions +
           "\n}";
}

TEST(Arrays, GiveAThreadAndALockToEachElement) {
    const std::string table = readFile(sourceDir() / "examples/table.arch");
    const Loaded three(table);
    EXPECT_THAT(three.threads(), ElementsAre("phil[0]", "phil[1]", "phil[2]"));
    EXPECT_THAT(three.protocols(), SizeIs(4));
    EXPECT_EQ(three.designs(), 16);
    EXPECT_EQ(three.holdsIn("deadlock"), 14);
    EXPECT_EQ(Loaded(table, {.constants = {{"N", 2}}}).holdsIn("deadlock"), 6);
    EXPECT_EQ(Loaded(table, {.assumptions = {"phil[0].dine != phil[1].dine"}}).holdsIn("deadlock"), 8);
}

TEST(Arrays, AreSpeltWithDotsInRunsAndWithBracketsInFormulas) {
    const Loaded loaded(
        withArray("T = (STEP[0]); STEP[i:0..1] = (a[i].x -> (when (i == 0) STEP[i+1] | when (i == 1) b.y));"
                  "assert ORDER = [](T.a[0].x -> X a[1].x); assert NONE = []!a[1].x;"));
    EXPECT_THAT(loaded.runs(9), ElementsAre("T.a.0.x T.a.1.x T.b.y END"));
    EXPECT_EQ(loaded.holdsIn("ORDER"), 1);
    EXPECT_EQ(loaded.holdsIn("NONE"), 0);
}

TEST(Arrays, LocateTheirMistakes) {
    EXPECT_THAT(errorOf(withArray("T = (a[2].x);")), HasSubstr("3:6: the array a has no element a[2]"));
    EXPECT_THAT(errorOf(withArray("T = (a.x);")), HasSubstr("3:6: a is an array"));
    EXPECT_THAT(errorOf(withArray("T = (b[0].x);")), HasSubstr("3:6: b is no array"));
}

TEST(Arrays, ANumericDecisionCanBeAnIndex) {
    const Loaded loaded(connectorOf("decision SIZE : 1..3; a = (FREE[SIZE]);"
                                    "FREE[n:0..3] = (when (n > 0) a.x -> FREE[n-1]); T = (a.x -> a.x);"));
    EXPECT_THAT(loaded.decisions(), ElementsAre("SIZE"));
    EXPECT_EQ(loaded.designs(), 3);
    EXPECT_EQ(loaded.holdsIn("deadlock"), 2);
}

} // namespace
} // namespace partialmodel::testing
