// Every engine, encoding and reduction against plain design-by-design search, on seeded random models.

#include "support/oracle.hpp"
#include "support/random_model.hpp"
#include "verdict/checker.hpp"

#include <gtest/gtest.h>
#include <random>

namespace partialmodel::testing {
namespace {

using verdict::Depth;

struct Configuration {
    std::string name;
    CheckOptions options;
    std::uint64_t models;
    model::PartialModel (*generate)(std::uint64_t) = randomModel;
};

std::vector<Configuration> configurations() {
    std::vector<Configuration> all{
        {"auto", {}, 800},
        {"auto_unreduced", {.reduce = false}, 300},
        {"auto_bounded", {.bound = 3}, 300},
        {"explicit", {.engine = EngineKind::Explicit}, 800},
        {"explicit_unreduced", {.engine = EngineKind::Explicit, .reduce = false}, 300},
        {"explicit_bounded", {.engine = EngineKind::Explicit, .bound = 3}, 300},
        {"induction_bounded", {.engine = EngineKind::Induction, .bound = 3}, 60},
        {"ic3_bounded", {.engine = EngineKind::Ic3, .bound = 3}, 60},
        {"induction_cadical", {.engine = EngineKind::Induction, .solver = SatSolver::CaDiCaL}, 60},
        {"ic3_cadical", {.engine = EngineKind::Ic3, .solver = SatSolver::CaDiCaL}, 60},
    };
    for (const auto& [name, engine] : {std::pair("bmc", EngineKind::Bmc), std::pair("induction", EngineKind::Induction),
                                       std::pair("ic3", EngineKind::Ic3)}) {
        for (const Encoding encoding : {Encoding::OneHot, Encoding::Binary}) {
            for (const Steps steps : {Steps::Interleaving, Steps::Parallel}) {
                all.push_back({std::string(name) + (encoding == Encoding::OneHot ? "_onehot" : "_binary") +
                                   (steps == Steps::Parallel ? "_parallel" : "_interleaving"),
                               {.engine = engine,
                                .bound = engine == EngineKind::Bmc ? std::optional(4U) : std::nullopt,
                                .encoding = encoding,
                                .steps = steps},
                               80});
            }
        }
    }
    for (Configuration configuration : std::vector(all)) {
        configuration.name += "_variables";
        configuration.models /= 5;
        configuration.generate = randomModelWithVariables;
        all.push_back(std::move(configuration));
    }
    all.push_back({"auto_live", {}, 200, randomLiveModel});
    all.push_back({"induction_live", {.engine = EngineKind::Induction}, 40, randomLiveModel});
    return all;
}

/// Thresholds so low that small models meet what only large ones do. Each round of the schedule gets no time in turn.
Tuning lowered(std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const auto sometimesZero = [&](auto&... numbers) {
        if (random() % 3 != 0) {
            ((numbers = {}), ...);
        }
    };
    Tuning tuning;
    Tuning::Portfolio& portfolio = tuning.portfolio;
    sometimesZero(portfolio.mostBitsOfSmallNetwork);
    sometimesZero(portfolio.workForSmallSearch, portfolio.workPerTransition, portfolio.workForShortestRun);
    sometimesZero(portfolio.quickChecks, portfolio.quickChecksPerTransition, portfolio.progressChecksPerTransition);
    sometimesZero(portfolio.ic3Delay, portfolio.walksDelay);
    sometimesZero(tuning.search.workBeforeMerging, tuning.search.narrowWidth);
    sometimesZero(tuning.search.statesAfterViolation);
    sometimesZero(tuning.persistentSets.trialSteps, tuning.persistentSets.trialActions);
    sometimesZero(tuning.invariants.pairWork, tuning.invariants.pairWorkPerAction);
    sometimesZero(tuning.invariants.eliminationWork, tuning.invariants.eliminationWorkPerTerm);
    sometimesZero(tuning.invariants.processesForProbing, tuning.invariants.fewestCancelled);
    sometimesZero(tuning.generalising.roundsBefore, tuning.generalising.fewDecisions);
    sometimesZero(tuning.generalising.wideningWork, tuning.generalising.wideningWorkPerStep);
    sometimesZero(tuning.ic3.queriesBeforeRebuild);
    sometimesZero(portfolio.workForWalks, portfolio.walkingWorkPerTransition);
    sometimesZero(tuning.rounds.leastForQuickQuestions, tuning.rounds.turnForLoneProgress);
    portfolio.workForWalks /= 20;
    tuning.rounds.firstTurn = std::chrono::microseconds(200);
    tuning.rounds.largestGroup = 3 + random() % 8;
    tuning.slicing.worthwhileShare = 2;
    tuning.invariants.fewestInReset = 1;
    tuning.unrolling.mostVariables = 5000;
    tuning.walks.leastSteps = 8;
    tuning.walks.stepsBeforeSearch = 16;
    tuning.search.statesPerTurn = 2;
    tuning.invariants.mostKept = 2;
    tuning.unrolling.singleSteps = 2;
    tuning.generalising.roundOfOppositeGuess = 2;
    tuning.threads = {.statesBeforeHelpers = 0,
                      .statesPerTransition = 0,
                      .leastBatch = 1,
                      .blocksPerThread = 1 + random() % 2,
                      .stepsBeforeCrew = 0,
                      .crewsPartOfRace = 1,
                      .roundsBeforeScouts = random() % 3,
                      .timeBeforeScouts = {}};
    return tuning;
}

void PrintTo(const Configuration& configuration, std::ostream* stream) {
    *stream << configuration.name;
}

Fairness fairnessFor(std::uint64_t seed) {
    return std::array{Fairness::Choice, Fairness::None,   Fairness::Weak,
                      Fairness::Choice, Fairness::Strong, Fairness::None}
        .at(seed % 12 / 2);
}

/// What the oracle says of one design.
struct Truth {
    bool holds;
    /// The length of the shortest violation, for deadlock and safety.
    std::optional<std::size_t> steps;
};

class Comparison : public ::testing::TestWithParam<Configuration> {
protected:
    void compare(const model::PartialModel& model, const CheckOptions& options, const Tuning& tuning = usualTuning) {
        const std::vector<logic::Valuation> designs = listDesigns(model);
        verdict::Checker checker(model, options, {}, tuning);
        logic::DesignSpace& space = checker.designs().space;
        ASSERT_EQ(checker.designs().count(), std::to_string(designs.size()));
        std::vector<const model::Property*> properties;
        for (std::size_t index = 0; !designs.empty() && index < model.properties.size(); ++index) {
            properties.push_back(&model.properties[index]);
        }
        std::vector<verdict::Checker::Outcome> outcomes(properties.size());
        checker.runAll(properties, Depth::Exact,
                       [&](std::size_t index, auto outcome) { outcomes[index] = std::move(outcome); });
        for (std::size_t index = 0; index < properties.size(); ++index) {
            const model::Property& property = *properties[index];
            SCOPED_TRACE(property.name + ", fairness " + std::to_string(static_cast<int>(options.fairness)));
            const auto& [result, failing, rows] = outcomes[index];
            for (const schedule::Row* row : rows) {
                answered.emplace(row->round, row->method);
            }
            std::map<Design, Truth> truths;
            for (const logic::Valuation& design : designs) {
                const Truth truth = truths[model::named(model, design)] = judge(model, property, design, options);
                if (space.contains(failing, design)) {
                    EXPECT_FALSE(truth.holds) << "a design that holds is said to fail";
                    EXPECT_FALSE(countsActions(options) && truth.steps > *options.bound)
                        << "it fails only past the bound";
                } else if (result.explanation) {
                    EXPECT_TRUE(truth.holds) << "a design that fails is said to hold";
                }
            }
            expectTable(result, truths, options);
            if (tuning.portfolio.rows.size() == schedule::usualRows.size()) {
                expectSettled(result, property, options);
            }
        }
    }

    static bool countsActions(const CheckOptions& options) { return options.bound && options.steps != Steps::Parallel; }

    static Truth judge(const model::PartialModel& model, const model::Property& property,
                       const logic::Valuation& design, const CheckOptions& options) {
        const Oracle oracle(model.network, design);
        return {oracle.holds(property, options.fairness), property.name == "deadlock" ? oracle.stepsToDeadlock()
                                                          : property.name == "safety" ? oracle.stepsToError()
                                                                                      : std::nullopt};
    }

    static void expectTable(const Result& result, const std::map<Design, Truth>& truths, const CheckOptions& options) {
        for (const auto& [design, truth] : truths) {
            if (result.fails == Satisfiable::Unsat || result.witness == design) {
                EXPECT_TRUE(truth.holds || (!result.proved && options.bound));
                EXPECT_FALSE(options.bound && truth.steps && truth.steps <= *options.bound)
                    << "missed within the bound";
            }
            EXPECT_FALSE(result.holds == Satisfiable::Unsat && truth.holds);
        }
        ASSERT_EQ(result.counterexample.has_value(), result.fails == Satisfiable::Sat);
        ASSERT_EQ(result.witness.has_value(), result.holds == Satisfiable::Sat);
        if (result.counterexample) {
            const Truth& truth = truths.at(result.counterexample->design);
            EXPECT_FALSE(truth.holds);
            const std::size_t loop = result.counterexample->loop && result.property.starts_with("LTL")
                                         ? result.counterexample->loop->size()
                                         : 0;
            EXPECT_FALSE(countsActions(options) && result.counterexample->trace.size() + loop > *options.bound);
            if (options.engine == EngineKind::Explicit && truth.steps) {
                EXPECT_EQ(result.counterexample->trace.size(), truth.steps);
            }
        }
        EXPECT_FALSE(options.engine == EngineKind::Bmc && result.proved && result.verdict != Verdict::False)
            << "a bounded engine claims a proof";
    }

    /// An engine may leave open only what it is not meant to decide.
    static void expectSettled(const Result& result, const model::Property& property, const CheckOptions& options) {
        const bool searches = (options.engine == EngineKind::Auto || options.engine == EngineKind::Explicit) &&
                              !(options.bound && options.steps == Steps::Parallel);
        const bool isTemporal = property.as<model::Temporal>() != nullptr;
        const bool mayBeOpen = searches ? options.bound && isTemporal
                                        : property.as<model::Progress>() != nullptr ||
                                              (isTemporal && options.fairness == Fairness::Choice);
        if (!mayBeOpen) {
            EXPECT_NE(result.verdict, Verdict::Unknown) << result.reason;
            EXPECT_TRUE(result.explanation || options.bound) << result.reason;
        }
        EXPECT_EQ(result.reason.empty(), result.explanation.has_value());
    }

    std::set<std::pair<int, schedule::Method>> answered;
};

TEST_P(Comparison, AgreesWithDesignByDesignSearch) {
    const auto test = [&](const model::PartialModel& model, std::uint64_t seed) {
        CheckOptions options = GetParam().options;
        options.fairness = fairnessFor(seed);
        compare(model, options);
    };
    forEachModel(GetParam().models, test, GetParam().generate);
}

CheckOptions optionsFor(std::uint64_t seed) {
    return {.bound = seed % 5 < 2 ? std::optional(3U) : std::nullopt,
            .steps = seed % 5 == 0 ? std::optional(Steps::Parallel) : std::nullopt,
            .fairness = fairnessFor(seed),
            .threads = 1 + static_cast<unsigned>(seed % 3),
            .keepEvidence = seed % 7 < 3};
}

model::PartialModel eitherModel(std::uint64_t seed) {
    return seed % 2 == 0 ? randomModel(seed) : randomLiveModel(seed);
}

TEST_F(Comparison, TheScheduleAgreesWithItsThresholdsLowered) {
    forEachModel(
        300,
        [&](const model::PartialModel& model, std::uint64_t seed) { compare(model, optionsFor(seed), lowered(seed)); },
        eitherModel);
}

/// A race leaves a core to helpers only where there are many.
TEST_F(Comparison, TheHelpersOnSpareCoresAgree) {
    forEachModel(
        120,
        [&](const model::PartialModel& model, std::uint64_t seed) {
            const EngineKind engine = std::array{EngineKind::Explicit, EngineKind::Ic3, EngineKind::Auto}.at(seed % 3);
            compare(model,
                    {.engine = engine,
                     .bound = seed % 7 == 0 ? std::optional(3U) : std::nullopt,
                     .fairness = fairnessFor(seed / 3),
                     .threads = engine == EngineKind::Auto ? 9U : 3U},
                    lowered(seed));
        },
        eitherModel);
}

/// Two more decisions, which no guard mentions, and clauses that tie the others together through them.
model::PartialModel randomModelWithFeatures(std::uint64_t seed) {
    model::PartialModel model = seed % 4 == 0 ? randomModelWithVariables(seed) : randomModel(seed);
    model.addDecision({"F1"}, {0, 1});
    model.addDecision({"F2"}, {0, 1});
    logic::Formulas& formulas = model.network.formulas;
    std::mt19937_64 random(seed);
    const auto testFrom = [&](std::size_t first) {
        const auto id = static_cast<logic::VariableId>(first + random() % (model.decisions.size() - first));
        const logic::Formula isLowest = formulas.equals(id, formulas.domains()[id].low);
        return random() % 2 == 0 ? isLowest : !isLowest;
    };
    for (std::size_t count = 2 + random() % 4; count > 0; --count) {
        const logic::Formula feature = testFrom(model.decisions.size() - 2);
        model.constraints.push_back({formulas.either(feature, testFrom(0)), "a random clause"});
    }
    return model;
}

/// The engines then see only an upper bound of Φ_M, and find violations that no design has.
TEST_F(Comparison, TheEnginesAgreeWithTheConstraintsInTheSolver) {
    const std::vector<Configuration> all = configurations();
    const auto test = [&](const model::PartialModel& model, std::uint64_t seed) {
        Tuning tuning = seed % 2 == 0 ? lowered(seed) : usualTuning;
        tuning.constraints.workForDiagram = tuning.constraints.workForDiagramOfFeatures = 0;
        tuning.constraints.workForFirstBound *= seed % 3;
        CheckOptions options = seed % 2 == 0 ? optionsFor(seed / 2) : all[seed / 2 % all.size()].options;
        options.fairness = fairnessFor(seed / 2);
        compare(model, options, tuning);
    };
    forEachModel(400, test, randomModelWithFeatures);
}

/// In a race the quickest method hides the others, so here each row is the whole schedule.
TEST_F(Comparison, EachRowOfTheScheduleAnswersAndAgrees) {
    for (schedule::Row row : schedule::usualRows) {
        SCOPED_TRACE("round " + std::to_string(row.round) + ", method " + std::to_string(static_cast<int>(row.method)));
        // Walks never give up.
        row.allowance = row.method == schedule::FormulaWalks || row.method == schedule::Walks ? schedule::BriefWalks
                                                                                              : row.allowance;
        forEachModel(
            35,
            [&](const model::PartialModel& model, std::uint64_t seed) {
                Tuning tuning = lowered(seed);
                tuning.portfolio = {.rows = {&row, 1}, .workForWalks = 50'000};
                compare(model, optionsFor(seed), tuning);
            },
            row.method == schedule::SymmetricSearch ? randomModelWithTwins : eitherModel);
        EXPECT_TRUE(answered.contains({row.round, row.method}));
    }
}

INSTANTIATE_TEST_SUITE_P(Engines, Comparison, ::testing::ValuesIn(configurations()),
                         [](const auto& info) { return info.param.name; });

} // namespace
} // namespace partialmodel::testing
