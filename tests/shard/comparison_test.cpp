// The combined answer against the whole one, and against design-by-design search, on seeded random models.

#include "model/designs.hpp"
#include "support/files.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include <partialmodel/shards.hpp>

#include <gmock/gmock.h>

#include <random>

namespace partialmodel::testing {
namespace {

/// Adds a possibility and a condition on the design. Some models get so many constraints that those go to the solver.
void enrich(model::PartialModel& model, std::mt19937_64& random) {
    using Op = model::Temporal::Op;
    const model::Temporal::Node step{
        .op = Op::Actions, .actions = {static_cast<model::ActionId>(random() % model.network.actions.size())}};
    if (model.network.actions[step.actions[0]].visibility != model::Visibility::Internal) {
        model.properties.push_back({.name = "CAN",
                                    .claim = model::Temporal{.nodes = {step, {Op::Not, {0}}, {Op::Always, {1}}}},
                                    .isPossibility = true});
    }
    const logic::VariableId feature = model.addDecision({.name = "F", .isFeature = true}, {0, 1});
    logic::Formulas& formulas = model.network.formulas;
    const auto isLowest = [&] {
        const auto id = static_cast<logic::VariableId>(random() % model.decisions.size());
        return formulas.equals(id, formulas.domains()[id].low);
    };
    model.properties.push_back({"consistency", model::Consistency{{{isLowest(), "it is not the lowest"}}}});
    const model::Constraint tie{formulas.either(formulas.equals(feature, 1), isLowest()), "a tie"};
    model.constraints.insert(model.constraints.end(),
                             random() % 8 == 0 ? usualTuning.constraints.manyConstraints + 1 : 1, tie);
}

class ShardComparison : public ::testing::Test {
protected:
    void prepare(model::PartialModel inner, std::uint64_t seed) {
        random.seed(seed);
        enrich(inner, random);
        options = {{.fairness = static_cast<Fairness>(random() % 4), .threads = 1}, random() % 2 == 0};
        // With few properties, the designs are divided too.
        for (std::size_t count = 1 + random() % 3; count > 0 && seed % 4 != 0; --count) {
            options.check.properties.push_back(inner.properties[random() % inner.properties.size()].name);
        }
        truths.clear();
        for (const logic::Valuation& design : listDesigns(inner)) {
            const Oracle oracle(inner.network, design);
            for (const model::Property& property : inner.properties) {
                truths[property.name][model::named(inner, design)] =
                    oracle.holds(property, options.check.fairness) != property.isPossibility;
            }
        }
        subject = publish(std::move(inner));
    }

    /// Some shards give way to their halves.
    std::vector<std::filesystem::path> runShards() {
        std::vector<Shard> pending;
        for (unsigned count = 1 + random() % 9, index = 1; index <= count; ++index) {
            pending.push_back({index, count});
        }
        std::vector<std::filesystem::path> files;
        while (!pending.empty()) {
            const Shard shard = pending.back();
            pending.pop_back();
            if (random() % 8 == 0) {
                pending.insert(pending.end(),
                               {{2 * shard.index - 1, 2 * shard.count}, {2 * shard.index, 2 * shard.count}});
            } else {
                files.push_back(run(shard));
            }
        }
        std::ranges::shuffle(files, random);
        return files;
    }

    std::filesystem::path run(Shard shard) {
        ShardRun one(*subject, shard, options);
        one.run();
        dividedDesigns += one.designs().size() > 1 ? 1 : 0;
        return scratch.write(std::to_string(shard.index) + "-" + std::to_string(shard.count), one.toJson());
    }

    void expectTrue(const Result& result) const {
        SCOPED_TRACE(result.property);
        for (const auto& [design, holds] : truths.empty() ? Truth() : truths.at(result.property)) {
            EXPECT_FALSE(holds && (result.holds == Satisfiable::Unsat ||
                                   (result.counterexample && result.counterexample->design == design)));
            EXPECT_FALSE(!holds && result.proved && (result.fails == Satisfiable::Unsat || result.witness == design));
        }
    }

    static void expectSame(const Result& combined, const Result& whole) {
        SCOPED_TRACE(whole.property);
        const auto gist = [](const Result& r) {
            return std::tuple(r.property, r.verdict, r.proved, r.reason, r.holds, r.fails, r.assumesFairness,
                              r.witness.has_value(), r.counterexample.has_value(), r.example.has_value(),
                              r.explanation.has_value(), r.diagnostics.size());
        };
        ASSERT_EQ(gist(combined), gist(whole));
        if (whole.explanation) {
            EXPECT_EQ(combined.explanation->holdsIn, whole.explanation->holdsIn);
        }
    }

    void expectWhole(const Combined& combined) const {
        EXPECT_THAT(combined.runAgain, ::testing::IsEmpty());
        ASSERT_TRUE(combined.diagnostics.empty()) << combined.diagnostics[0].message;
        const Results whole = (options.explains ? explain : check)(*subject, options.check, {}, {});
        EXPECT_EQ(combined.results.designs, whole.designs);
        ASSERT_EQ(combined.results.results.size(), whole.results.size());
        for (std::size_t index = 0; index < whole.results.size(); ++index) {
            const Result& result = combined.results.results[index];
            expectSame(result, whole.results[index]);
            expectTrue(result);
            // With the constraints in the solver, there are several ways to say the same.
            if (const std::optional<Explanation>& why = whole.results[index].explanation;
                why && result.explanation && whole.sets) {
                EXPECT_EQ(
                    std::tie(result.explanation->dependsOn, result.explanation->failsWhen, result.explanation->fix),
                    std::tie(why->dependsOn, why->failsWhen, why->fix));
            }
        }
        expectSame(combined.results.overall->result, whole.overall->result);
        EXPECT_EQ(combined.results.overall->conflict.empty(), whole.overall->conflict.empty());
    }

    using Truth = std::map<Design, bool>;
    std::mt19937_64 random;
    ScratchDir scratch;
    std::optional<Model> subject;
    ShardOptions options;
    std::map<std::string, Truth> truths;
    int dividedDesigns = 0;
};

model::PartialModel anyKindOfModel(std::uint64_t seed) {
    return seed % 5 == 0 ? randomModelWithVariables(seed) : seed % 5 == 1 ? randomLiveModel(seed) : randomModel(seed);
}

TEST_F(ShardComparison, TheCombinedAnswerIsTheWholeOne) {
    const auto test = [&](model::PartialModel model, std::uint64_t seed) {
        prepare(std::move(model), seed);
        expectWhole(combine(*subject, runShards(), options));
    };
    forEachModel(200, test, anyKindOfModel);
    EXPECT_GT(dividedDesigns, 0);
}

TEST_F(ShardComparison, WhatIsMissingIsNeverProvedAndIsNamed) {
    const auto test = [&](model::PartialModel model, std::uint64_t seed) {
        prepare(std::move(model), seed);
        std::vector<std::filesystem::path> files = runShards();
        files.resize(files.size() - random() % files.size());
        const Combined partial = combine(*subject, files, options);
        for (const Result& result : partial.results.results) {
            expectTrue(result);
            EXPECT_FALSE(result.verdict == Verdict::Unknown && partial.runAgain.empty());
        }
        for (const Shard shard : partial.runAgain) {
            files.push_back(run(shard));
        }
        expectWhole(combine(*subject, files, options));
    };
    forEachModel(120, test, anyKindOfModel);
}

TEST_F(ShardComparison, ABoundProvesNothingFalse) {
    forEachModel(80, [&](model::PartialModel model, std::uint64_t seed) {
        prepare(std::move(model), seed);
        options.check.bound = 2;
        const Combined combined = combine(*subject, runShards(), options);
        EXPECT_TRUE(combined.runAgain.empty() && combined.diagnostics.empty());
        for (const Result& result : combined.results.results) {
            expectTrue(result);
            EXPECT_TRUE(result.proved || !result.reason.empty());
        }
    });
}

TEST_F(ShardComparison, TheCertificatesAreAccepted) {
    int confirmed = 0;
    forEachModel(25, [&](model::PartialModel model, std::uint64_t seed) {
        prepare(std::move(model), seed);
        options.certificates = scratch.path() / "proof";
        const Combined combined = combine(*subject, runShards(), options);
        expectWhole(combined);
        confirmed += static_cast<int>(std::ranges::count(combined.evidence, true, &Evidence::confirmed));
    });
    EXPECT_GT(confirmed, 0);
}

} // namespace
} // namespace partialmodel::testing
