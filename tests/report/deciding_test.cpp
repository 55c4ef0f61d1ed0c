// The page as a team uses it to decide.

#include "report/browser.hpp"
#include "support/files.hpp"

#include <partialmodel/choose.hpp>
#include <partialmodel/json.hpp>
#include <partialmodel/report.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class Deciding : public ::testing::Test {
protected:
    void SetUp() override {
        if (!isInstalled("chromium") || !isInstalled("dot")) {
            GTEST_SKIP() << "needs chromium and Graphviz's dot";
        }
    }

    static Model service(const std::vector<std::string>& assumptions = {}) {
        return Model::parse({{"service.fsp", R"(
            decision RETRY  decision POOL : 1..3  decision AUDIT  decision NOTIFY  decision POLICY : {Block, Shed}
            cost (2 * POOL + 3 * RETRY - NOTIFY + 4 * (AUDIT && POLICY == Block) - 2 * AUDIT + POLICY)
            WORKER = (ask -> (when (POOL > AUDIT + RETRY) work -> DONE)),
            DONE = (when (RETRY) again -> WORKER | when (!RETRY && POLICY == Shed) drop -> WORKER
                   | when (!RETRY && POLICY == Block) wait -> WORKER | when (NOTIFY) mail -> DONE).
            DB = (work -> DB | ask -> DB).
            ||SERVICE = (WORKER || DB).
            assert NO_DUPLICATE_DELIVERY = []!again
            assert NO_LOSS = []!drop
            possible MAIL = {mail, drop})"}},
                            {.assumptions = assumptions});
    }
};

TEST_F(Deciding, GivesTheJointAnswerAndTheCheapestDesignUnderAnyChoices) {
    std::string script;
    Texts expected;
    for (const Picks& choices : std::vector<Picks>{{},
                                                   {{"AUDIT", 1}},
                                                   {{"POOL", 3}, {"AUDIT", 1}},
                                                   {{"POLICY", 1}},
                                                   {{"RETRY", 1}},
                                                   {{"AUDIT", 1}, {"POOL", 1}}}) {
        script += "element('#reset').click();";
        Texts assumptions;
        for (const auto& [name, value] : choices) {
            script += fmt::format("pick(['{}', {}]);", name, value);
            assumptions.push_back(fmt::format("{} == {}", name, value));
        }
        script += "see(textOf('#joint'), textOf('#cost'));";
        const Results results = explain(service(assumptions));
        const Choices best = choose(service(assumptions));
        expected.push_back(
            fmt::format("Holds in {} of {} designs", results.overall->result.explanation->holdsIn, results.designs));
        expected.push_back(best.choices.empty() ? "" : fmt::format("Cost {}", best.choices[0].cost));
    }
    script += "element('#reset').click(); pick(['POLICY', 1]); see(textOf('#conflict'));";
    expected.emplace_back("No remaining design meets deadlock, NO_DUPLICATE_DELIVERY, NO_LOSS together.");
    EXPECT_EQ(inspect(report(service()).html, {script}), expected);
}

TEST_F(Deciding, ChoicesCanBeUndoneCopiedAndReloaded) {
    const Texts seen = inspect(report(service()).html, {R"(
        pick(['POOL', 2]); pick(['POLICY', 1]); pick(['AUDIT', 1]);
        element('#undo').click();
        element('#verdicts a[href]').click();
        await null; see(location.hash);)",
                                                        R"(
        see(textOf('#chosen button'), textOf('#assume'), textOf('#designs'));
        element('#copy').click();
        see(getSelection());
        element('#chosen button').click();
        await null; see(location.hash);
        history.replaceState(null, '', '#POOL=9&AUDIT=1&GONE=0');)",
                                                        "see(textOf('#assume'), textOf('#ignored'));"});
    const std::string flag = "--assume 'POOL == 2 && POLICY == 1'";
    EXPECT_THAT(seen, ElementsAre("#POOL=2&POLICY=1", "POOL = 2 × POLICY = Shed ×", flag, "8 of 48 designs", flag,
                                  "#POLICY=1", "--assume 'AUDIT == 1'", HasSubstr("POOL = 9, GONE = 0")));
}

TEST_F(Deciding, ARunStaysWhileSomeDesignHasIt) {
    const Texts seen = inspect(report(service(), {.properties = {"deadlock"}}).html, {R"(
        const isGrey = () => element('.run .removed') !== null;
        for (const value of [0, 1]) { pick(['NOTIFY', value]); see(isGrey()); }
        pick(['POOL', 2]);
        see(isGrey());
        element('.run button').click();
        see(textOf('#assume'), textOf('#verdicts .badge'));
        pick(['POOL', 3]);
        see(isGrey(), element('.run button').disabled);)"});
    EXPECT_THAT(seen, ElementsAre("false", "false", "false",
                                  "--assume 'NOTIFY == 1 && POOL == 2 && RETRY == 1 && AUDIT == 1'", "False", "true",
                                  "true"));
}

TEST_F(Deciding, TheAdviceFollowsTheChoicesAndTheConstraints) {
    const Model model = Model::parse({{"wide.fsp", R"(decision D[0..6]  decision SAFE  require (SAFE -> !D[0] && !D[3])
        P = (when (!(D[0] && D[1] && D[2]) && !(D[3] && D[4] && D[5] && D[6])) a -> P).)"}});
    const Texts seen = inspect(report(model, {.properties = {"deadlock"}}).html, {R"(
        pick(['D[0]', 1]); pick(['D[4]', 0]);
        see(textOf('#results .fix'), textOf('#results .cases li'));
        element('#reset').click(); pick(['SAFE', 1]);
        see(textOf('#verdicts .badge'), textOf('#results .cases li, #results .fix'));)"});
    EXPECT_THAT(seen, ElementsAre("require (!D[1] || !D[2])", "D[1] = 1, D[2] = 1", "True", ""));
}

TEST_F(Deciding, ATableStaysWhereItWasScrolledTo) {
    const Model model = Model::parse({{"odd.fsp", "decision D[0..4]  P = (when ((sum [i:0..4] D[i]) % 2) a -> P)."}});
    EXPECT_THAT(inspect(report(model, {.properties = {"deadlock"}}).html, {R"(
        element('#results table').parentElement.scrollTop = 200;
        pick(['D[0]', 1]);
        see(element('#results table').parentElement.scrollTop);)"}),
                ElementsAre("200"));
}

TEST_F(Deciding, FitsADeskAPhoneAndForcedColours) {
    const std::string page = report(service()).html;
    for (const int width : {1280, 360}) {
        EXPECT_THAT(inspect(page,
                            {"pick(['AUDIT', 1]); see(brokenWords(), overflowing(), "
                             "document.documentElement.scrollWidth <= innerWidth);"},
                            {width}),
                    ElementsAre("", "", "true"))
            << width;
    }
    EXPECT_THAT(inspect(page, {R"(
        pick(['AUDIT', 1]);
        const style = (selector) => getComputedStyle(element(selector));
        see(matchMedia('(forced-colors: active)').matches,
            style('.decision [aria-pressed=true]').backgroundColor !== style('.decision [aria-pressed=false]').backgroundColor,
            style('.share div').backgroundColor !== style('.share').backgroundColor,
            style('.badge').borderTopWidth, style('#processes .scroll').backgroundColor, style('.sequence').backgroundColor);)"},
                        {.forcedColours = true}),
                ElementsAre("true", "true", "true", "1px", "rgb(255, 255, 255)", "rgb(255, 255, 255)"));
}

TEST_F(Deciding, SaysWhoRefusesAStuckProcess) {
    const Model model = Model::parse({{"stuck.fsp", "A = (x -> y -> A). B = (y -> x -> B). ||S = (A || B)."}});
    EXPECT_THAT(inspect(report(model).html, {"see(textOf('.run li'));"}).at(0),
                AllOf(HasSubstr("x, which B refuses"), HasSubstr("y, which A refuses")));
}

TEST_F(Deciding, LoopsAndLargePicturesCanBeRead) {
    const Model loops =
        Model::parse({{"loops.fsp", "decision A  P = (when (A) retry[1..3] -> P | when (!A) drop -> P | idle -> P)."}});
    EXPECT_THAT(inspect(report(loops).html,
                        {"see(overlappingLabels()); pick(['A', 1]); see(textOf('#processes .removed text'));"}),
                ElementsAre("", "drop when !A"));
    const Model large = Model::parse({{"large.fsp", "P = C[0], C[i:0..39] = (advance -> C[(i + 1) % 40])."}});
    EXPECT_THAT(inspect(report(large).html, {R"(
        const frame = element('#processes .scroll');
        see(smallestLabel() >= 11, frame.scrollWidth > frame.clientWidth);
        element('#processes button').click();
        see(frame.scrollWidth > frame.clientWidth);)"}),
                ElementsAre("true", "true", "false"));
}

TEST_F(Deciding, ASearchIgnoresSpacesAndSaysIfNothingMatches) {
    const Model model = Model::parse({{"many.fsp", "decision D[0..10]  decision CACHE  P = (a -> P)."}});
    EXPECT_THAT(inspect(report(model).html, {R"(
        for (const wanted of [' cache ', 'zzz']) {
          element('#filter').value = wanted;
          element('#filter').dispatchEvent(new Event('input'));
          see(textOf('.decision code'), textOf('#unmatched'));
        })"}),
                ElementsAre("CACHE", "", "", HasSubstr("No decision has \"zzz\"")));
}

TEST_F(Deciding, ShowsWhatIsWorseThanInTheBaseline) {
    const ScratchDir scratch;
    const std::filesystem::path examples = sourceDir() / "examples/whole";
    const Model before = Model::load({examples / "gate-before.fsp"});
    const std::string baseline = scratch.write("old.json", toJson(before, explain(before), {.explained = true}));
    const std::string page = scratch.path() / "page.html";
    EXPECT_EQ(runPmSat({"report", examples / "gate-after.fsp", "-o", page, "--baseline", baseline}).exitCode, 0);
    EXPECT_EQ(runPmSat({"report", examples / "gate-after.fsp", "-o", baseline, "--baseline", baseline}).exitCode, 2);
    EXPECT_EQ(
        runPmSat({"report", examples / "gate-after.fsp", "-o", page, "--baseline", baseline, "--per-design"}).exitCode,
        1);
    EXPECT_THAT(inspect(readFile(page),
                        {"element('#baseline button').click(); await null; see(textOf('#baseline'), location.hash);"}),
                ElementsAre(AllOf(HasSubstr("fails in 98 of"), Not(HasSubstr("Nothing"))), "#A=2"));
}

} // namespace
} // namespace partialmodel::testing
