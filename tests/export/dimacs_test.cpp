// The clauses mean what the model means: to the cryptominisat5 program, and through their variable map.

#include "logic/solver.hpp"
#include "model/designs.hpp"
#include "peer_cases.hpp"
#include "support/files.hpp"
#include "support/random_model.hpp"

#include <partialmodel/cnf.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::HasSubstr;

std::unique_ptr<logic::Solver> solverFor(const Cnf& cnf, const Budget& budget) {
    auto solver = logic::makeSolver(SatSolver::CaDiCaL, logic::Workload::ManyEasyCalls, budget);
    while (solver->variableCount() < cnf.variables) {
        solver->newVariable();
    }
    for (const std::vector<int>& clause : cnf.clauses) {
        solver->add(clause);
    }
    return solver;
}

/// The design of each solution, where solutions count as different if they differ in one of `variables`.
std::vector<Design> solutions(const Cnf& cnf, const std::vector<int>& variables, int assumption) {
    const Budget budget;
    const auto solver = solverFor(cnf, budget);
    std::vector<Design> found;
    while (solver->solve({assumption})) {
        found.push_back(cnf.design([&](int literal) { return solver->value(literal); }));
        std::vector<int> another{-assumption};
        for (const int variable : variables) {
            another.push_back(solver->value(variable) ? -variable : variable);
        }
        solver->add(another);
    }
    return found;
}

std::vector<Design> failingWithin(const model::PartialModel& model, const std::string& property, unsigned bound) {
    std::vector<Design> failing;
    for (const logic::Valuation& design : listDesigns(model)) {
        const Oracle oracle(model.network, design);
        const auto steps = property == "safety" ? oracle.stepsToError() : oracle.stepsToDeadlock();
        if (steps && *steps <= bound) {
            failing.push_back(model::named(model, design));
        }
    }
    return failing;
}

TEST(Cnf, HasOneSolutionForEachDesign) {
    forEachModel(200, [](const model::PartialModel& model, std::uint64_t /*seed*/) {
        std::vector<Design> designs;
        for (const logic::Valuation& design : listDesigns(model)) {
            designs.push_back(model::named(model, design));
        }
        if (designs.empty()) {
            EXPECT_THROW(encodeDesigns(publish(model)), InputError);
            return;
        }
        const Cnf cnf = encodeDesigns(publish(model));
        std::vector<int> variables;
        for (int variable = 2; variable <= cnf.variables; ++variable) {
            variables.push_back(variable);
        }
        EXPECT_THAT(solutions(cnf, variables, 1), ::testing::UnorderedElementsAreArray(designs)) << describe(model);
    });
}

TEST(Cnf, IsViolatedInExactlyTheDesignsThatFailWithinTheBound) {
    forEachModel(200, [](const model::PartialModel& model, std::uint64_t seed) {
        const auto bound = static_cast<unsigned>(seed % 5);
        for (const char* property :
             listDesigns(model).empty() ? std::vector<const char*>() : std::vector{"deadlock", "safety"}) {
            const Cnf cnf = encodeRuns(publish(model), {property, bound, static_cast<Encoding>(seed % 2)});
            std::vector<int> variables;
            for (const Cnf::Decision& decision : cnf.decisions) {
                variables.insert(variables.end(), decision.above.begin(), decision.above.end());
            }
            EXPECT_THAT(solutions(cnf, variables, cnf.violation),
                        ::testing::UnorderedElementsAreArray(failingWithin(model, property, bound)))
                << property << '\n'
                << describe(model);
        }
    });
}

TEST(Cnf, MapsASolutionToItsRun) {
    const Model model =
        Model::parse({{"m.fsp", "decision K : 3..5\nP = (a -> Q), Q = (when (K == 4) b -> R | c -> P), R = STOP."}});
    const Cnf cnf = encodeRuns(model, {.bound = 3});
    const Budget budget;
    const auto solver = solverFor(cnf, budget);
    ASSERT_TRUE(solver->solve({cnf.violation}));
    const auto isTrue = [&](int literal) { return solver->value(literal); };
    const auto namesOf = [&](const std::vector<std::vector<int>>& steps, const std::vector<std::string>& names) {
        std::string text;
        for (const std::vector<int>& literals : steps) {
            for (std::size_t index = 0; index < literals.size(); ++index) {
                text += isTrue(literals[index]) ? names[index] : "";
            }
            text += ';';
        }
        return text;
    };
    EXPECT_EQ(cnf.design(isTrue), (Design{{"K", 4}}));
    EXPECT_EQ(namesOf(cnf.takes, cnf.actions), "a;b;;");
    EXPECT_THAT(namesOf(cnf.processes.at(0).at, cnf.processes[0].states), ::testing::StartsWith("P;Q;"));
}

class CryptoMiniSat : public ::testing::Test {
protected:
    void SetUp() override {
        if (!isInstalled("cryptominisat5")) {
            GTEST_SKIP() << "cryptominisat5 is not installed";
        }
    }

    bool isSatisfiable(const Model& model, ExportOptions options) const {
        constexpr int satisfiable = 10;
        constexpr int unsatisfiable = 20;
        options.format = Format::Dimacs;
        options.fairness = Fairness::None;
        const std::string file = folder_.write("model.cnf", exportModel(model, options).text);
        const Output output = runProgram({"cryptominisat5", "--verb", "0", file});
        EXPECT_THAT(output.exitCode, ::testing::AnyOf(satisfiable, unsatisfiable)) << output.out << output.err;
        return output.exitCode == satisfiable;
    }

private:
    ScratchDir folder_;
};

TEST_F(CryptoMiniSat, AgreesOnRandomModels) {
    // Far more steps than a shortest violation takes in models this small.
    constexpr unsigned bound = 16;
    forEachSeed(25, [&](std::uint64_t seed) {
        for (const PeerCase& question : randomCases(seed)) {
            const ExportOptions options{.property = question.property,
                                        .bound = bound,
                                        .encoding = static_cast<Encoding>(seed % 2),
                                        .steps = static_cast<Steps>(seed / 2 % 2)};
            EXPECT_EQ(isSatisfiable(question.model, options), question.fails) << question.description;
        }
    });
}

TEST_F(CryptoMiniSat, AgreesOnWrittenModels) {
    for (const PeerCase& question : writtenCases()) {
        EXPECT_TRUE(isSatisfiable(question.model, {})) << question.description;
        EXPECT_EQ(isSatisfiable(question.model, {.property = question.property, .bound = 14}), question.fails)
            << question.description;
    }
}

TEST_F(CryptoMiniSat, CountsActionsUnlessStepsAreParallel) {
    const Model table = Model::load({sourceDir() / "examples/families/philosophers.fsp"}, {.constants = {{"N", 3}}});
    EXPECT_FALSE(isSatisfiable(table, {.property = "deadlock", .bound = 5}));
    EXPECT_TRUE(isSatisfiable(table, {.property = "deadlock", .bound = 6}));
    EXPECT_TRUE(isSatisfiable(table, {.property = "deadlock", .bound = 2, .steps = Steps::Parallel}));
}

TEST(Dimacs, NamesItsVariables) {
    const Model model = Model::parse({{"m.fsp", "decision K : 3..5\nP = (when (K > 3) go -> STOP)."}});
    const std::string text = exportModel(model, {.format = Format::Dimacs, .property = "deadlock", .bound = 1}).text;
    EXPECT_THAT(text, HasSubstr("c decision 2 \"K\" >= 4\nc decision 3 \"K\" >= 5\n"));
    EXPECT_THAT(text, ::testing::ContainsRegex("c action [0-9]+ \"go\" in step 1\n"));
    EXPECT_THAT(text, HasSubstr("c state 1 \"P\" at 0 \"P\" after step 0\n"));
    EXPECT_THAT(text, HasSubstr("c ind 2 3 0\np cnf "));
}

TEST(Dimacs, ProjectsOnTheConstantIfThereIsNoDecision) {
    const Model model = Model::parse({{"m.fsp", "P = (a -> STOP | b -> STOP)."}});
    EXPECT_THAT(exportModel(model, {.format = Format::Dimacs, .property = "deadlock", .bound = 2}).text,
                HasSubstr("c ind 1 0\np cnf "));
}

} // namespace
} // namespace partialmodel::testing
