#include "lts/equivalence.hpp"
#include "lts/state_space.hpp"
#include "support/files.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include <partialmodel/lints.hpp>

#include <gmock/gmock.h>

#include <set>

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::chrono::minutes ample{10};

std::vector<std::string> subjectsOf(const Model& model) {
    const Lints lints = findLints(model, {}, ample);
    EXPECT_EQ(lints.stoppedBecause, "");
    std::vector<std::string> subjects;
    for (const Lint& lint : lints.found) {
        subjects.push_back(lint.subject);
    }
    return subjects;
}

std::vector<std::string> subjectsOf(const std::string& text, const std::string& name = "model.fsp") {
    return subjectsOf(Model::parse({{name, text}}));
}

TEST(Lints, ABranchThatItsPartnerBlocksIsNamedOnceWithItsIdleDecision) {
    EXPECT_THAT(subjectsOf("decision D P = (a -> P | b -> (when (D) c -> P)). Q = (a -> Q) + {b}. ||S = (P || Q)."),
                ElementsAre("b", "D"));
}

TEST(Lints, ConstraintsAndPriorityCanKillABranch) {
    EXPECT_THAT(subjectsOf("decision A decision B require (A != B) P = (when (A) a -> P | when (A && B) b -> P)."),
                ElementsAre("b"));
    EXPECT_THAT(subjectsOf("P = (a -> P | b -> P). ||S = P << {a}."), ElementsAre("b"));
}

TEST(Lints, ABranchIsLiveIfAnyIndexCopyOrDesignTakesIt) {
    EXPECT_THAT(subjectsOf("P = (a[0..3] -> P). Q = (x.a[0] -> Q) + {{x, y}.a[0..3]}. ||S = ({x, y}:P || Q)."),
                IsEmpty());
    EXPECT_THAT(subjectsOf("decision K : 0..5000 P = C[0], C[i:0..30] = (when (i < 30) up -> C[i+1] | reset -> P"
                           " | when (i == 30 && K == 4321) rare -> P)."),
                IsEmpty());
}

TEST(Lints, UntakenWaysIntoErrorAreNoFault) {
    EXPECT_THAT(
        subjectsOf("P = (a -> P | b -> ERROR). Q = STOP + {b}. property R = (a -> R | b -> R). ||S = (P || Q || R)."),
        IsEmpty());
}

TEST(Lints, ADecisionIsIdleIfUnusedOrItsBranchesAreAlike) {
    EXPECT_THAT(subjectsOf("decision UNUSED decision ALIKE P = (a -> if (ALIKE) then (b -> P) else (b -> P))."),
                ElementsAre("UNUSED", "ALIKE"));
    EXPECT_THAT(subjectsOf(Model::load({sourceDir() / "examples/copier.arch"})),
                ElementsAre("cPrinter.utility", "cScanner.utility"));
}

TEST(Lints, ADecisionThatActsThroughAConstraintOrAFormulaIsNotIdle) {
    EXPECT_THAT(subjectsOf("decision A decision B decision C require (A == B) P = (a -> P | when (B) b -> P). "
                           "assert F = (rigid(C) -> []a)"),
                IsEmpty());
}

TEST(Lints, AStopIsReportedAndProvesNothing) {
    const Model model = Model::load({sourceDir() / "examples/families/philosophers.fsp"}, {.constants = {{"N", 200}}});
    const Lints lints = findLints(model, {}, std::chrono::seconds(0));
    EXPECT_THAT(lints.found, IsEmpty());
    EXPECT_THAT(lints.stoppedBecause, HasSubstr("time"));
}

TEST(Lints, TheCommandWarnsAndListsThem) {
    const ScratchDir scratch;
    const std::string file = scratch.write("model.fsp", "P = (a -> P).\ndecision D\n");
    const Output output = runPmSat({"decisions", file, "--json", "--lint-seconds", "600"});
    EXPECT_EQ(output.exitCode, 0);
    EXPECT_THAT(output.err, HasSubstr("model.fsp:2:10: warning: the decision D changes no behaviour of P"));
    EXPECT_THAT(output.out, HasSubstr("\"idle_decision\""));
    EXPECT_EQ(runPmSat({"decisions", file, "--strict", "--lint-seconds", "600"}).exitCode, 2);
}

/// Gives each state's transitions with one action a line of their own, and returns them by line.
std::vector<std::pair<std::size_t, model::Transition>> giveLines(model::PartialModel& model) {
    std::vector<std::pair<std::size_t, model::Transition>> lines;
    const model::FileId file = model.sources.add("random.fsp", std::string(1000, '\n'));
    for (std::size_t id = 0; id < model.network.processes.size(); ++id) {
        for (model::Transition& t : model.network.processes[id].transitions) {
            if (lines.empty() || lines.back().first != id || lines.back().second.from != t.from ||
                lines.back().second.action != t.action) {
                lines.emplace_back(id, t);
            }
            t.where = {file, static_cast<std::uint32_t>(lines.size() - 1)};
        }
    }
    return lines;
}

bool takes(const Oracle& oracle, std::size_t process, const model::Transition& transition) {
    return std::ranges::any_of(oracle.states(), [&](const Oracle::State& state) {
        return state.locals[process] == transition.from &&
               std::ranges::count(state.edges, transition.action, &Oracle::Edge::action) > 0;
    });
}

void expectIdle(const model::PartialModel& model, const std::vector<logic::Valuation>& designs, std::size_t decision) {
    const Budget budget;
    lts::Labels labels;
    std::map<logic::Valuation, lts::Lts> byOthers;
    for (const logic::Valuation& design : designs) {
        logic::Valuation others = design;
        others[decision] = 0;
        const lts::Lts space = lts::stateSpace(model.network, model.modifier, design, labels, budget);
        EXPECT_FALSE(lts::difference(byOthers.emplace(others, space).first->second, space, Relation::Strong, budget));
    }
}

TEST(Lints, AreTrueOfRandomModels) {
    std::set<Lint::Kind> kinds;
    forEachModel(200, [&](model::PartialModel model, std::uint64_t /*seed*/) {
        const auto lines = giveLines(model);
        const std::vector<logic::Valuation> designs = listDesigns(model);
        for (const Lint& lint : designs.empty() ? Lints().found : findLints(publish(model), {}, ample).found) {
            kinds.insert(lint.kind);
            if (lint.kind == Lint::Kind::IdleDecision) {
                expectIdle(model, designs, std::stoul(lint.subject.substr(1)));
                continue;
            }
            const auto& [process, transition] = lines.at(lint.diagnostic.position.line - 1);
            for (const logic::Valuation& design : designs) {
                EXPECT_FALSE(takes(Oracle(model.network, design), process, transition)) << lint.diagnostic.message;
            }
        }
    });
    EXPECT_EQ(kinds.size(), 2U);
}

} // namespace
} // namespace partialmodel::testing
