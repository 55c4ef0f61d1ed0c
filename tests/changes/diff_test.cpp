#include "support/files.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include <partialmodel/changes.hpp>
#include <partialmodel/decisions.hpp>
#include <partialmodel/edit.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

Difference diffOf(const std::string& before, const std::string& now, const std::string& name = "m.fsp") {
    return diff({Model::parse({{name, before}}), Model::parse({{name, now}})}, {.threads = 1});
}

std::vector<std::string> decisionsIn(const Difference& found) {
    std::vector<std::string> lines;
    for (const DecisionChange& change : found.decisions) {
        constexpr std::array kinds{"added", "resolved", "removed", "narrowed", "widened"};
        lines.push_back(fmt::format("{} {}{}", change.name, kinds.at(static_cast<std::size_t>(change.kind)),
                                    change.value ? fmt::format(" {}", *change.value) : ""));
    }
    return lines;
}

bool matches(const LostDesigns& lost, const Design& design) {
    return std::ranges::any_of(lost.when, [&](const DesignPattern& pattern) {
        return std::ranges::all_of(
            pattern, [&](const auto& test) { return std::ranges::count(test.second, design.at(test.first)) > 0; });
    });
}

TEST(Diff, FindsJustTheLostDesignsOfRandomEdits) {
    forEachSeed(100, [](std::uint64_t seed) {
        std::array versions{randomModel(seed), randomModel(seed)};
        // Either version may be the one that lacks a constraint and some transitions.
        model::PartialModel& edited = versions[seed % 2];
        edited.constraints.resize(edited.constraints.size() / 2);
        for (model::Process& process : edited.network.processes) {
            if (!process.transitions.empty()) {
                process.transitions.erase(process.transitions.begin() +
                                          static_cast<std::ptrdiff_t>(seed % process.transitions.size()));
            }
        }
        const auto& [before, now] = versions;
        const std::vector<logic::Valuation> earlier = listDesigns(before);
        if (listDesigns(now).empty()) {
            return;
        }
        const model::Property& property = now.properties[seed / 2 % now.properties.size()];
        const Difference found = diff({publish(before), publish(now)}, {.properties = {property.name}, .threads = 1});
        EXPECT_THAT(found.leftOpen, IsEmpty());
        std::size_t count = 0;
        for (const logic::Valuation& design : listDesigns(now)) {
            if (std::ranges::count(earlier, design) == 0) {
                continue;
            }
            const bool isLost =
                Oracle(before.network, design).holds(property) && !Oracle(now.network, design).holds(property);
            Design named;
            for (const model::Decision& decision : now.decisions) {
                named.emplace(decision.name, design[named.size()]);
            }
            count += isLost ? 1 : 0;
            EXPECT_EQ(!found.lost.empty() && matches(found.lost[0], named), isLost);
            EXPECT_TRUE(isLost || found.lost.empty() || found.lost[0].example != named);
        }
        EXPECT_EQ(found.lost.empty() ? "0" : found.lost[0].count, std::to_string(count));
    });
}

TEST(Diff, SortsTheChangesOfDecisions) {
    const Difference found =
        diffOf("decision A:1..4 decision B decision C decision D require (D) P = (a -> P).",
               "decision A:1..4 decision B decision D decision E require (A > 2 && !B) P = (a -> P).");
    EXPECT_THAT(decisionsIn(found), ElementsAre("A narrowed", "B resolved 0", "C removed", "D widened", "E added"));
    EXPECT_THAT(found.decisions[0].now, ElementsAre(3, 4));
    EXPECT_THAT(found.verdicts, IsEmpty());
}

TEST(Diff, TellsTheValueForWhichResolveTookEachDecisionOut) {
    for (const char* file : {"copier.arch", "shop.arch", "payment.fsp", "table.arch"}) {
        const std::filesystem::path path = sourceDir() / "examples" / file;
        const Model model = Model::load({path});
        for (const auto& [name, values] : findFreedom(model).possibleValues) {
            for (const int value : values) {
                const Resolution made =
                    resolve(Model::load({path}, {.assumptions = {fmt::format("{} == {}", name, value)}}));
                const Difference found =
                    diff({model, Model::parse({{file, made.text}})}, {.properties = {"deadlock"}, .threads = 1});
                EXPECT_THAT(decisionsIn(found), ::testing::Contains(fmt::format("{} resolved {}", name, value)))
                    << file;
                EXPECT_THAT(found.lost, IsEmpty()) << file << ' ' << name;
            }
        }
    }
}

TEST(Diff, TellsTheValueAmidOtherEdits) {
    const std::string before =
        "decision M:1..3 decision K P = (go -> (when (M == 1) a -> P | when (M == 2 && K) b -> P | "
        "when (M == 3) c -> P)).";
    EXPECT_THAT(decisionsIn(diffOf(before, "decision K P = (go -> (when (K) b -> log -> P | new -> P) | idle -> P).")),
                ElementsAre("M resolved 2"));
    EXPECT_THAT(decisionsIn(diffOf(before, "decision K P = (go -> other -> P).")), ElementsAre("M removed"));
    EXPECT_THAT(
        decisionsIn(diffOf("decision N:1..5 P = (when (N > 1) a -> P).", "const N = 4 P = (when (N > 1) a -> P).")),
        ElementsAre("N resolved 4"));
    // A decision under another name was not made.
    EXPECT_THAT(
        decisionsIn(diffOf("decision A P = (when (A) a -> P | b -> P).", "decision B P = (when (B) a -> P | b -> P).")),
        ElementsAre("A removed", "B added"));
}

TEST(Diff, KnowsBracketsAndBranchesByTheirText) {
    const auto arch = [](const std::string& steps) {
        return "interface component c { void x(); void y(); void z(); } interface connector s (c o) { T = (o.x -> o.y "
               "-> o.z -> " +
               steps + " -> T); }";
    };
    EXPECT_THAT(decisionsIn(diffOf(arch("{o.x, o.y} -> [o.z]"), arch("o.y -> [o.z]"), "m.arch")),
                ElementsAre("T resolved 2"));
    EXPECT_THAT(decisionsIn(diffOf(arch("{o.x, o.y, o.z}"), arch("{o.z, o.x}"), "m.arch")), ElementsAre("T narrowed"));
    EXPECT_THAT(decisionsIn(diffOf(arch("[o.x] -> [o.y]"), arch("o.x"), "m.arch")),
                UnorderedElementsAre("T resolved 1", "T#2 resolved 0"));
}

TEST(Diff, TellsTheValueOfAFeatureOfPromela) {
    const auto program = [](const std::string& fields, const std::string& step) {
        return "typedef features { bool Log" + fields + " }; features f; byte x; proctype p() { do :: x = 0; " + step +
               "; assert(x < 2) od } init { run p(); run p() }";
    };
    const std::string open = program("; bool Fast", "gd :: f.Fast -> x = 1 :: else -> x = 2 dg");
    EXPECT_THAT(decisionsIn(diffOf(open, program("", "x = 1"), "m.pml")), ElementsAre("Fast resolved 1"));
    EXPECT_THAT(decisionsIn(diffOf(open, program("", "gd :: false -> x = 1 :: else -> x = 2 dg"), "m.pml")),
                ElementsAre("Fast resolved 0"));
    const Difference found =
        diffOf(open, program("; bool Fast", "gd :: f.Fast && f.Log -> x = 1 :: else -> x = 2 dg"), "m.pml");
    ASSERT_THAT(found.lost, ::testing::Not(IsEmpty()));
    EXPECT_EQ(found.lost[0].example, (Design{{"Fast", 1}, {"Log", 0}}));
}

TEST(Diff, MatchesNamedValuesByName) {
    const std::string behaviour = " P = (a -> P | when (M == Shed) b -> STOP).";
    const Difference found = diffOf("decision M:{Block, Shed}" + behaviour, "decision M:{Shed, Block}" + behaviour);
    EXPECT_THAT(found.decisions, IsEmpty());
    EXPECT_THAT(found.lost, IsEmpty());
}

TEST(Diff, LosesNoDesignThatAFeatureModelRuledOut) {
    const auto version = [](const std::string& constraint, const std::string& guard) {
        std::string features = "features\n R\n  optional\n";
        for (int feature = 0; feature < 4000; ++feature) {
            features += fmt::format("   F{}\n", feature);
        }
        return Model::parse(
            {{"m.fsp", "P = (a -> P | when (" + guard + ") b -> STOP)."}, {"m.uvl", features + constraint}});
    };
    const CheckOptions options{.properties = {"deadlock"}, .threads = 1};
    const Model before = version("constraints\n F1 => F2\n F2 => F0\n", "F0");
    EXPECT_THAT(diff({before, version("", "F0 || F1")}, options).lost, IsEmpty());
    const Difference found = diff({before, version("", "F0 || F3")}, options);
    ASSERT_EQ(found.lost.size(), 1);
    EXPECT_EQ(found.lost[0].example.at("F0") + found.lost[0].example.at("F1"), 0);
}

TEST(DiffCommand, KeepsNamesAsTextInMarkdown) {
    const ScratchDir folder;
    folder.write("old.uvl", "features\n R\n");
    folder.write("new.uvl", "features\n R\n  optional\n   \"a`b <i>*c*\"\n");
    const Output output = runPmSat({"diff", "old.uvl", "new.uvl", "--markdown"}, folder.path());
    EXPECT_EQ(output.exitCode, 0);
    EXPECT_THAT(output.out, HasSubstr("- `` a`b <i>*c* `` is added, as 0 or 1\n"));
    EXPECT_EQ(runPmSat({"diff", "old.uvl", "new.uvl", "-o", "old.uvl"}, folder.path()).exitCode, 2);
}

TEST(DiffCommand, DoesNotTakeABoundForAProof) {
    const std::string copier = sourceDir() / "examples/copier.arch";
    const Output output = runPmSat({"diff", copier, copier, "--property", "deadlock", "--bound", "1"});
    EXPECT_EQ(output.exitCode, 4);
    EXPECT_THAT(output.out, HasSubstr("Not compared:\n  deadlock"));
}

} // namespace
} // namespace partialmodel::testing
