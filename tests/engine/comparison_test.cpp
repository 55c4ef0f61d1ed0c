// Every engine, encoding and reduction against plain design-by-design search, on seeded random models.

#include "support/oracle.hpp"
#include "support/random_model.hpp"
#include "verdict/checker.hpp"

#include <gtest/gtest.h>

namespace partialmodel::testing {
namespace {

using verdict::Depth;

struct Configuration {
    std::string name;
    CheckOptions options;
    std::uint64_t models;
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
    return all;
}

void PrintTo(const Configuration& configuration, std::ostream* stream) {
    *stream << configuration.name;
}

/// What the oracle says of one design.
struct Truth {
    bool holds;
    /// The length of the shortest violation, for deadlock and safety.
    std::optional<std::size_t> steps;
};

class Comparison : public ::testing::TestWithParam<Configuration> {
protected:
    void compare(const model::PartialModel& model, const CheckOptions& options) {
        const std::vector<logic::Valuation> designs = listDesigns(model);
        verdict::Checker checker(model, options, {});
        logic::DesignSpace& space = checker.designs().space;
        ASSERT_EQ(logic::count(space, checker.designs().all), std::to_string(designs.size()));
        for (const model::Property& property : designs.empty() ? std::vector<model::Property>() : model.properties) {
            SCOPED_TRACE(property.name + (options.fairness == Fairness::None ? ", unfair" : ", fair"));
            const auto [result, failing] = checker.run(property, Depth::Exact);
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
            expectSettled(result, property, options);
        }
    }

    static bool countsActions(const CheckOptions& options) { return options.bound && options.steps != Steps::Parallel; }

    static Truth judge(const model::PartialModel& model, const model::Property& property,
                       const logic::Valuation& design, const CheckOptions& options) {
        const Oracle oracle(model.network, design);
        return {oracle.holds(property, options.fairness == Fairness::Choice),
                property.name == "deadlock" ? oracle.stepsToDeadlock()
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
        const bool searches = options.engine == EngineKind::Auto || options.engine == EngineKind::Explicit;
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
};

TEST_P(Comparison, AgreesWithDesignByDesignSearch) {
    forEachSeed(GetParam().models, [&](std::uint64_t seed) {
        const model::PartialModel model = randomModel(seed);
        SCOPED_TRACE(describe(model));
        CheckOptions options = GetParam().options;
        options.fairness = seed % 2 == 0 ? Fairness::Choice : Fairness::None;
        compare(model, options);
    });
}

INSTANTIATE_TEST_SUITE_P(Engines, Comparison, ::testing::ValuesIn(configurations()),
                         [](const auto& info) { return info.param.name; });

} // namespace
} // namespace partialmodel::testing
