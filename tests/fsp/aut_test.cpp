#include "fsp/text.hpp"

#include <partialmodel/check.hpp>
#include <partialmodel/lts.hpp>

namespace partialmodel::testing {
namespace {

const SourceText linkFile{"link-1.aut", "des (0, 3, 3)\n(0, SEND, 1)\n(1, i, 2)\n(2, \"RECV !\"x, 1)\" !+2\", 0)\n"};

TEST(Aut, IsAModelByItselfInWhichIIsInternal) {
    const Model model = Model::parse({linkFile});
    EXPECT_EQ(model.system(), "LINK_1");
    const Model plain = loadFsp(R"fsp(P = ("SEND" -> "RECV !""x, 1)"" !+2" -> P).)fsp");
    EXPECT_TRUE(compare(model, plain, Relation::Weak).equivalent);
    EXPECT_FALSE(compare(model, plain, Relation::Strong).equivalent);
}

TEST(Aut, HasLabelsThatQuotesCanName) {
    const SourceText rest{"rest.fsp", R"fsp(||S = LINK_1/{send/"SEND"}.
                                         assert ANSWERS = [](send -> <>"RECV !""x, 1)"" !+2")
                                         assert SILENT = []!"RECV !""x, 1)"" !+2")fsp"};
    const Model model = Model::parse({linkFile, rest});
    EXPECT_THAT(model.diagnostics(), ::testing::IsEmpty());
    const Results results = check(model, {.properties = {"ANSWERS", "SILENT"}});
    EXPECT_EQ(results.results.at(0).verdict, Verdict::True);
    EXPECT_EQ(results.results.at(1).verdict, Verdict::False);
}

TEST(Aut, NamesTheLineThatIsBroken) {
    const auto load = [] { Model::parse({{"p.aut", "des (0, 2, 1)\n(0, a 0)\n(0, b, 0)\n"}}); };
    EXPECT_THAT(load, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("p.aut:2:1")));
}

} // namespace
} // namespace partialmodel::testing
