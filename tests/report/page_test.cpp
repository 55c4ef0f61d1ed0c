#include "report/browser.hpp"
#include "support/files.hpp"

#include <partialmodel/report.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAreArray;

class Page : public ::testing::Test {
protected:
    void SetUp() override {
        if (!isInstalled("chromium") || !isInstalled("dot")) {
            GTEST_SKIP() << "needs chromium and Graphviz's dot";
        }
    }
};

TEST_F(Page, FollowsTheChoicesForTheCopier) {
    const std::vector<Snapshot> seen =
        browse(report(Model::load({sourceDir() / "examples/copier.arch"}), {.properties = {"deadlock"}}).html,
               {{}, {{"P.copy.GET", 1}, {"Q.copy.GET", 1}}, {{"P.copy.GET", 2}, {"Q.copy.GET", 1}}});
    EXPECT_THAT(seen[0].verdicts, ElementsAre("Maybe 8/16"));
    EXPECT_THAT(seen[0].rows, SizeIs(5));
    EXPECT_THAT(seen[0].steps, SizeIs(2));
    EXPECT_THAT(seen[0].grey, IsEmpty());
    EXPECT_THAT(seen[0].text, AllOf(HasSubstr("require (P.copy.GET == Q.copy.GET);"), HasSubstr("waits for"),
                                    HasSubstr("Decisions that can wait (2)")));

    EXPECT_EQ(seen[1].designs, "4/16");
    EXPECT_THAT(seen[1].verdicts, ElementsAre("True 4/4"));
    EXPECT_THAT(seen[1].rows, ElementsAre("P.copy.GET Q.copy.GET outcome", HasSubstr("holds")));
    EXPECT_THAT(seen[1].steps, IsEmpty());
    EXPECT_THAT(seen[1].grey, Contains(StartsWith("P.scanner.get when")));
    EXPECT_THAT(seen[1].dashed, IsEmpty());
    EXPECT_THAT(seen[2].verdicts, ElementsAre("False 0/4"));
}

TEST_F(Page, AgreesWithADesignByDesignCountUnderAllChoices) {
    const Model model = Model::parse({{"all.fsp", R"(
        decision A  decision UNUSED  decision N : -1..2  decision B
        require (A || N != 0)
        require (N < 2 || A != B)
        P = (when (N > 0 || B) go -> Q), Q = (when (A != 1 || N != 1) back -> P).)"}});
    const Texts names{"A", "UNUSED", "N", "B"};
    const std::vector<std::vector<int>> values{{0, 1}, {0, 1}, {-1, 0, 1, 2}, {0, 1}};
    std::vector<Picks> scenarios{{}};
    for (std::size_t at = 0; at < names.size(); ++at) {
        for (const Picks& earlier : std::vector(scenarios)) {
            for (const int value : values[at]) {
                scenarios.emplace_back(earlier).emplace_back(names[at], value);
            }
        }
    }
    const auto count = [&](const Design& chosen, const auto& test) {
        return std::ranges::count_if(scenarios, [&](const Picks& choices) {
            Design d(choices.begin(), choices.end());
            return d.size() == names.size() && std::ranges::includes(d, chosen) && (d["A"] || d["N"] != 0) &&
                   (d["N"] < 2 || d["A"] != d["B"]) && test(d);
        });
    };
    const auto any = [](Design&) { return true; };
    const auto goes = [](Design& d) { return d["N"] > 0 || d["B"]; };
    const auto returns = [&](Design& d) { return goes(d) && (d["A"] != 1 || d["N"] != 1); };

    const std::vector<Snapshot> seen = browse(report(model, {.properties = {"deadlock"}}).html, scenarios);
    for (std::size_t index = 0; index < scenarios.size(); ++index) {
        SCOPED_TRACE(::testing::PrintToString(scenarios[index]));
        const Design chosen(scenarios[index].begin(), scenarios[index].end());
        const auto all = count(chosen, any);
        ASSERT_EQ(seen[index].refused, all == 0);
        if (all == 0) {
            continue;
        }
        const auto holding = count(chosen, returns);
        const std::string verdict = holding == all ? "True " : holding == 0 ? "False " : "Maybe ";
        EXPECT_THAT(seen[index].verdicts, ElementsAre(verdict + std::to_string(holding) + '/' + std::to_string(all)));
        const auto going = count(chosen, goes);
        EXPECT_THAT(seen[index].grey, SizeIs((going == 0) + (holding == 0)));
        EXPECT_THAT(seen[index].dashed, SizeIs((going % all != 0) + (holding % all != 0)));
        Texts impossible;
        for (std::size_t at = 0; at < names.size(); ++at) {
            for (const int value : values[at]) {
                Design changed = chosen;
                changed[names[at]] = value;
                if (count(changed, any) == 0) {
                    impossible.push_back(names[at] + '=' + std::to_string(value));
                }
            }
        }
        EXPECT_THAT(seen[index].disabled, UnorderedElementsAreArray(impossible));
    }
}

TEST_F(Page, CountsAHundredDecisionsExactly) {
    const Model model = Model::parse({{"many.fsp", R"(
        decision D[0..99]  decision WIDE : 1..1000
        require (D[0] != D[99] && WIDE != 7)
        P = (when (D[0] || WIDE > 500) a -> P).)"}});
    const std::vector<Snapshot> seen =
        browse(report(model, {.properties = {"deadlock"}}).html, {{}, {{"D[99]", 1}, {"WIDE", 501}}, {{"WIDE", 7}}});
    EXPECT_THAT(seen[0].decisions, SizeIs(101));
    // So large a Maybe gives its failing designs. They and the whole are 499 and 1998 times 2^98.
    EXPECT_THAT(seen[0].verdicts,
                ElementsAre("Maybe 158139412378471617836713724870656/633191474814000586047603251085312"));
    EXPECT_THAT(seen[1].verdicts, ElementsAre("True 316912650057057350374175801344/316912650057057350374175801344"));
    EXPECT_THAT(seen[1].disabled, ElementsAre("D[0]=1"));
    EXPECT_TRUE(seen[2].refused);
}

TEST_F(Page, NeverClaimsMoreThanABoundShows) {
    const Model model = Model::parse({{"deep.fsp", "decision D  P = (when (D) a -> b -> c -> d -> ERROR)."}});
    const std::vector<Snapshot> seen =
        browse(report(model, {.engine = EngineKind::Bmc, .bound = 2}).html, {{}, {{"D", 1}}});
    EXPECT_THAT(seen[0].verdicts, ElementsAre("Maybe, not proved", "True, not proved"));
    EXPECT_THAT(seen[1].verdicts, ElementsAre("Unknown", "True, not proved"));
}

TEST_F(Page, KeepsTheUsersTextAsText) {
    const std::string label = "</script><img src=x><!--<script>&amp;";
    const std::string file = "a</script><marquee>\xFF.arch";
    const Model model = Model::parse({{file, R"(
        interface component cA { public void x(); public void y(); public void z(); }
        interface connector cS (cA a) {
          T = (@Label(")" + label + R"(") {@Label("</svg><iframe>") a.x, a.y -> a.z});
        })"}});
    const Snapshot seen = browse(report(model).html, {{}}).at(0);
    EXPECT_EQ(seen.foreign, 0);
    EXPECT_THAT(seen.decisions, ElementsAre(label));
    EXPECT_THAT(seen.dashed, Contains(HasSubstr(label)));
    EXPECT_THAT(seen.text, AllOf(HasSubstr("a</script><marquee>"), HasSubstr("</svg><iframe>")));
}

TEST_F(Page, ShowsALoop) {
    const Model model = Model::parse({{"loop.fsp", "P = (a -> Q), Q = (b -> Q). assert A = []<>a"}});
    const Report page = report(model, {.properties = {"A"}});
    const Counterexample& run = page.results.results.at(0).counterexample.value();
    Texts expected{"again for ever"};
    expected.insert(expected.end(), run.trace.begin(), run.trace.end());
    expected.insert(expected.end(), run.loop.value().begin(), run.loop->end());
    EXPECT_EQ(browse(page.html, {{}}).at(0).steps, expected);
}

TEST_F(Page, NamesTheConstraintsThatClash) {
    const Model model = Model::parse({{"clash.fsp", "decision D  require (D)  require (!D)  P = (a -> P)."}});
    const Snapshot seen = browse(report(model).html, {{}}).at(0);
    EXPECT_THAT(seen.verdicts, ElementsAre("Inconsistent", "Inconsistent"));
    EXPECT_THAT(seen.disabled, SizeIs(2));
    EXPECT_THAT(seen.text, HasSubstr("require (!D)"));
}

} // namespace
} // namespace partialmodel::testing
