#include "support/files.hpp"

#include <partialmodel/check.hpp>
#include <partialmodel/decisions.hpp>
#include <partialmodel/export.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

Model fsp(const std::string& text) {
    return Model::parse({{"model.fsp", text}});
}

Model example(const std::string& name, const LoadOptions& options = {}) {
    return Model::load({sourceDir() / "examples" / name}, options);
}

Verdict verdictOf(const Model& model, const std::string& property) {
    return check(model, {.properties = {property}, .threads = 1}).results.at(0).verdict;
}

TEST(FspExport, OneDesignReadsLikeItsSource) {
    const std::string text = exportModel(example("payment.fsp", {.assumptions = {"!RETRIES", "REMEMBERS"}}), {}).text;
    EXPECT_THAT(
        text,
        HasSubstr("SHOP = (order -> ASKING),\n  ASKING = (request -> confirm -> ship -> SHOP)\n  + {timeout}.\n"));
    EXPECT_THAT(text, HasSubstr("property CHARGED_ONCE = (order -> charge -> ship -> CHARGED_ONCE).\n"));
    EXPECT_THAT(text, EndsWith("||PAYMENT = (SHOP || BANK || LINK || CHARGED_ONCE).\n"));
}

TEST(FspExport, ThePapersExampleKeepsItsVerdictsInEveryForm) {
    const Model copier = example("copier.arch");
    const std::string text = exportModel(copier, {}).text;
    const std::vector<std::string> systems = fsp(text).systems();
    EXPECT_EQ(std::ranges::count_if(systems,
                                    [&](const std::string& system) {
                                        return system.starts_with("COffice_") &&
                                               verdictOf(Model::parse({{"all.fsp", text}}, {.system = system}),
                                                         "deadlock") == Verdict::True;
                                    }),
              8);
    EXPECT_EQ(verdictOf(fsp(exportModel(copier, {.lifted = true}).text), "deadlock"), Verdict::False);
    const Model kept = fsp(exportModel(copier, {.keepDecisions = true}).text);
    EXPECT_EQ(findFreedom(kept).designs, "16");
    for (const auto& [property, count] : {std::pair{"deadlock", "8"}, {"CONSISTENCY", "4"}}) {
        EXPECT_EQ(explain(kept, {.properties = {property}}).results.at(0).explanation.value_or(Explanation()).holdsIn,
                  count);
    }
}

TEST(FspExport, KeywordsAndCapitalsBecomeDistinctPlainNames) {
    const Model model = Model::parse({{"names.arch", R"(
        interface component cBox { void set(); void set_(); void Run(); void run(); void a$b(); }
        interface component cUser { void go(); }
        interface connector STOP (cUser END, cUser end, cBox range) {
          END.go = (range.set -> range.set_ -> range.Run -> range.run -> range.a$b -> END.go);
          end.go = (@Label("a */ b") [range.run] -> range.set -> end.go);
          assert SETS = []<>END.range.set;
        })"}});
    for (const ExportOptions& options : {ExportOptions{}, {.lifted = true}, {.keepDecisions = true}}) {
        const std::string text = exportModel(model, options).text;
        for (const std::string method : {"set_", "set__2", "run", "run_2", "a_b"}) {
            EXPECT_THAT(text, HasSubstr("end_2.range_." + method + " ->"));
        }
        EXPECT_EQ(verdictOf(fsp(text), "SETS"), Verdict::True);
    }
}

TEST(FspExport, ALabelThatStartsAnotherIsNotHiddenWithIt) {
    const std::string text = exportModel(fsp("P = (a -> a.x -> [1].b -> P). ||S = P @ {a.x}."), {}).text;
    EXPECT_THAT(text, HasSubstr("(a -> a.x -> {[1].b} -> P)"));
    EXPECT_THAT(text, EndsWith("@ {a.x}.\n"));
}

TEST(FspExport, ADesignWithoutItsEndStillDeadlocks) {
    const Model model = fsp("decision D require (!D) P = (a -> END). Q = (a -> if (D) then END). ||S = (P || Q).");
    EXPECT_EQ(verdictOf(fsp(exportModel(model, {}).text), "deadlock"), Verdict::False);
}

TEST(FspExport, StatesWithoutMovesStayApart) {
    const Model model = fsp("P = (a -> END | b -> STOP). Q = (c -> Q). ||S = (P || Q). assert END = <>a");
    const Model copy = fsp(exportModel(model, {}).text);
    EXPECT_EQ(exportModel(copy, {.format = Format::Aut}).text, exportModel(model, {.format = Format::Aut}).text);
    EXPECT_EQ(copy.properties(), model.properties());
}

TEST(FspExport, ASettledAssertNamesActionsAsLtsaNeeds) {
    const std::string text = exportModel(fsp("decision D P = (a -> b -> P). assert F = (rigid(D) -> []a)"), {}).text;
    EXPECT_THAT(text, HasSubstr("assert F_1 = [](a -> JUST_STARTED) /* always true */\n"));
    EXPECT_THAT(text, HasSubstr("assert F_2 = []a\n"));
}

TEST(FspExport, WarnsOfTheProgressOfAThreadThatCanFinish) {
    const Exported exported = exportModel(Model::parse({{"once.arch", R"(
        interface component cLog { void write(); }
        interface connector cApp (cLog log) { Once = (log.write); Ever = (log.write -> Ever); })"}}),
                                          {});
    ASSERT_EQ(exported.diagnostics.size(), 1U);
    EXPECT_THAT(exported.diagnostics[0].message, HasSubstr("progress is left out for Once"));
    EXPECT_THAT(exported.text, HasSubstr("progress PROGRESS_Ever = {ever.log.write}"));
    EXPECT_THAT(exported.text, Not(HasSubstr("PROGRESS_Once")));
}

TEST(FspExport, ACountOfDecisionsStaysACount) {
    std::string sum = "D[0]";
    for (int i = 1; i < 40; ++i) {
        sum += " + D[" + std::to_string(i) + ']';
    }
    const Model model = fsp("decision D[0..39] require (" + sum + " <= 20) P = (when (D[3]) a -> P).");
    const std::string text = exportModel(model, {.keepDecisions = true}).text;
    EXPECT_THAT(text, HasSubstr("require (" + sum + " <= 20)"));
    EXPECT_EQ(findFreedom(fsp(text)).designs, findFreedom(model).designs);
}

TEST(FspExport, RefusesMoreDesignsThanTheLimit) {
    const Model model = fsp("decision D[0..6] P = (a -> P).");
    EXPECT_THAT([&] { exportModel(model, {}); },
                ThrowsMessage<InputError>(HasSubstr("128 designs, more than the limit of 64")));
    EXPECT_THAT(exportModel(model, {.maxDesigns = 128}).text, EndsWith("||P_SYSTEM_128 = (P).\n"));
}

} // namespace
} // namespace partialmodel::testing
