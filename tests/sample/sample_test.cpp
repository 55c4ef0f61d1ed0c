#include "model/designs.hpp"
#include "sample/covering.hpp"
#include "support/files.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include <partialmodel/sample.hpp>

#include <gmock/gmock.h>

#include <bit>

namespace partialmodel::testing {
namespace {

using Designs = std::vector<logic::Valuation>;
using ::testing::HasSubstr;

/// Each is a set of decisions, as a mask, and then their values.
std::set<std::vector<int>> combinationsIn(const Designs& designs, std::size_t strength) {
    std::set<std::vector<int>> found;
    for (const logic::Valuation& design : designs) {
        for (unsigned mask = 0; mask < 1U << design.size(); ++mask) {
            if (std::cmp_not_equal(std::popcount(mask), std::min(strength, design.size()))) {
                continue;
            }
            std::vector<int> combination{static_cast<int>(mask)};
            for (std::size_t decision = 0; decision < design.size(); ++decision) {
                combination.push_back((mask >> decision & 1U) != 0 ? design[decision] : 0);
            }
            found.insert(combination);
        }
    }
    return found;
}

void expectCovers(const Designs& sample, const Designs& designs, std::size_t strength) {
    const std::set<logic::Valuation> all(designs.begin(), designs.end());
    EXPECT_EQ(std::set(sample.begin(), sample.end()).size(), sample.size());
    EXPECT_TRUE(std::ranges::all_of(sample, [&](const logic::Valuation& design) { return all.contains(design); }));
    EXPECT_TRUE(combinationsIn(sample, strength) == combinationsIn(designs, strength));
}

TEST(Sample, CoversTheDesignsThatHoldInRandomModels) {
    forEachModel(60, [](model::PartialModel model, std::uint64_t seed) {
        Designs holding = listDesigns(model);
        if (holding.empty()) {
            EXPECT_THROW(sampleDesigns(publish(model)), InputError);
            return;
        }
        const model::Property& property = model.properties[seed % model.properties.size()];
        std::erase_if(holding, [&](const auto& design) { return !Oracle(model.network, design).holds(property); });
        const auto strength = static_cast<unsigned>(1 + seed % 3);
        const SampleOptions options{strength, CheckOptions{.properties = {property.name}, .threads = 1}};
        expectCovers(sampleDesigns(publish(model), options).values, holding, strength);
    });
}

/// Near the threshold of satisfiability, propagation misses much, and the solver has to step in.
TEST(Sample, CoversRandomConstraintsHoweverShortTheList) {
    forEachSeed(40, [](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        model::PartialModel model;
        logic::Formulas& formulas = model.network.formulas;
        constexpr logic::VariableId count = 9;
        for (logic::VariableId id = 0; id < count; ++id) {
            model.addDecision({"D" + std::to_string(id)}, id < 2 ? logic::Interval{-1, 2} : logic::Interval{0, 1});
        }
        for (std::size_t clause = 20 + random() % 16; clause > 0; --clause) {
            std::array<logic::Formula, 3> tests;
            for (logic::Formula& test : tests) {
                test = formulas.equals(static_cast<logic::VariableId>(random() % count), 1);
                test = random() % 2 == 0 ? test : !test;
            }
            model.constraints.push_back({formulas.any(tests)});
        }
        const Budget budget;
        sample::Draft draft(formulas, model::constraintsOf(model), budget);
        const Designs designs = listDesigns(model);
        ASSERT_EQ(draft.hasDesigns(), !designs.empty());
        if (!designs.empty()) {
            const std::size_t strength = 1 + seed % 4;
            Designs found;
            for (const sample::Row& row : sample::cover(draft, strength, seed, budget,
                                                        {.listedCombinations = 4 + random() % 200, .idlePasses = 4})) {
                found.push_back(draft.valuationOf(row));
            }
            expectCovers(found, designs, strength);
        }
    });
}

Model withDecisions(const std::string& declarations) {
    return Model::parse({{"m.fsp", declarations + " P = (a -> P)."}});
}

TEST(Sample, IsSmall) {
    // The smallest have 4, 6 and 35 designs.
    EXPECT_EQ(sampleDesigns(withDecisions("decision D[1..3]")).values.size(), 4);
    EXPECT_LE(sampleDesigns(withDecisions("decision D[1..10]")).values.size(), 8);
    EXPECT_EQ(sampleDesigns(withDecisions("decision A:1..7 decision B:1..5 decision C")).values.size(), 35);
}

TEST(Sample, HasTheOneDesignOfACertainModel) {
    EXPECT_EQ(sampleDesigns(withDecisions("")).values, Designs{{}});
    EXPECT_EQ(sampleDesigns(withDecisions("decision A:4..4 decision B require (B)")).design(0),
              (Design{{"A", 4}, {"B", 1}}));
}

TEST(Sample, RefusesWhatIsPastItsLimits) {
    EXPECT_THROW(sampleDesigns(withDecisions("decision A"), {.strength = 0}), InputError);
    EXPECT_THROW(sampleDesigns(withDecisions("decision D[1..200]"), {.strength = 6}), InputError);
    EXPECT_THROW(sampleDesigns(withDecisions("decision D[1..2]:1..400")), InputError);
}

TEST(Sample, DoesNotTakeABoundForAProof) {
    const Model model = Model::load({sourceDir() / "examples/copier.arch"});
    const CheckOptions bounded{.properties = {"deadlock"}, .bound = 1};
    EXPECT_THROW(sampleDesigns(model, {.holding = bounded}), Interrupted);
}

TEST(SampleCommand, PrintsDesignsAndSaysIfNoneHolds) {
    const std::string payment = sourceDir() / "examples/payment.fsp";
    const Output good = runPmSat({"sample", payment, "--holding", "--json"});
    EXPECT_EQ(good.exitCode, 0);
    EXPECT_THAT(good.out, HasSubstr("\"samples\": [\n  {\"RETRIES\": 1, \"REMEMBERS\": 1}\n ]"));
    const Output none = runPmSat({"sample", payment, "--property", "deadlock", "--assume", "!RETRIES"});
    EXPECT_EQ(none.exitCode, 1);
    EXPECT_THAT(none.out, HasSubstr("No design of PAYMENT holds"));
}

} // namespace
} // namespace partialmodel::testing
