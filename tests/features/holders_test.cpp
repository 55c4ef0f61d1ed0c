// Every command on random feature models whose Φ_M is in the solver, against the same with Φ_M as a diagram.

#include "support/files.hpp"
#include "support/random_model.hpp"
#include "support/tuning.hpp"

#include <partialmodel/certificate.hpp>
#include <partialmodel/decisions.hpp>
#include <partialmodel/edit.hpp>
#include <partialmodel/export.hpp>
#include <partialmodel/lints.hpp>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

namespace partialmodel::testing {
namespace {

/// Clauses over the features F1 to F9, and a behaviour that mentions only the first six.
class RandomProduct {
public:
    explicit RandomProduct(std::uint64_t seed) : random_(seed) {
        // The design without any feature satisfies each clause.
        for (int count = 5 + below(9); count > 0; --count) {
            std::vector<int>& clause = clauses_.emplace_back(1, -1 - below(features));
            for (int more = 1 + below(2); more > 0; --more) {
                clause.push_back((1 + below(features)) * (below(3) == 0 ? -1 : 1));
            }
        }
        constexpr int states = 3;
        for (int state = 0; state < states; ++state) {
            behaviour_ += state == 0 ? "P = S0,\n" : ",\n";
            behaviour_ += fmt::format("S{} = (when ({}) on -> S{}", state, guard(), (state + 1) % states);
            behaviour_ += fmt::format(" | when ({}) off -> S{}", guard(), below(states));
            behaviour_ +=
                state == 0 && below(2) == 0 ? " | idle -> S0)" : fmt::format(" | when ({}) slip -> ERROR)", guard());
        }
        behaviour_ += ".\n";
    }

    /// Clauses that say nothing make the constraints too many for an attempt at a diagram.
    SourceText constraints(bool inSolver) const {
        const std::size_t padding = inSolver ? usualTuning.constraints.manyConstraints : 0;
        std::string text = fmt::format("p cnf {} {}\n", features, clauses_.size() + padding);
        for (int feature = 1; feature <= features; ++feature) {
            text += fmt::format("c {0} F{0}\n", feature);
        }
        for (const std::vector<int>& clause : clauses_) {
            for (const int literal : clause) {
                text += fmt::format("{} ", literal);
            }
            text += "0\n";
        }
        for (std::size_t line = 0; line < padding; ++line) {
            text += "1 -1 0\n";
        }
        return {"product.cnf", text};
    }

    Model load(bool inSolver, std::vector<std::string> assumptions = {}) const {
        return Model::parse({constraints(inSolver), {"product.fsp", behaviour_}},
                            {.assumptions = std::move(assumptions)});
    }

    std::vector<Design> designs() const {
        std::vector<Design> all;
        for (unsigned bits = 0; bits < 1U << unsigned{features}; ++bits) {
            const auto isTrue = [&](int literal) {
                return (bits >> (std::abs(literal) - 1U) & 1U) == (literal > 0 ? 1 : 0);
            };
            if (std::ranges::all_of(clauses_,
                                    [&](const auto& clause) { return std::ranges::any_of(clause, isTrue); })) {
                Design& design = all.emplace_back();
                for (int feature = 1; feature <= features; ++feature) {
                    design[fmt::format("F{}", feature)] = isTrue(feature) ? 1 : 0;
                }
            }
        }
        return all;
    }

private:
    static constexpr int features = 9;

    int below(int bound) { return static_cast<int>(random_() % bound); }
    std::string literal() {
        const bool negated = below(3) == 0;
        return fmt::format("{}F{}", negated ? "!" : "", 1 + below(6));
    }
    std::string guard() {
        const std::string first = literal();
        return below(3) == 0 ? first : first + " && " + literal();
    }

    std::mt19937_64 random_;
    std::vector<std::vector<int>> clauses_;
    std::string behaviour_;
};

bool failsIn(const Explanation& why, const Design& design) {
    return std::ranges::any_of(why.failsWhen, [&](const DesignPattern& pattern) {
        return std::ranges::all_of(
            pattern, [&](const auto& test) { return std::ranges::count(test.second, design.at(test.first)) > 0; });
    });
}

bool settle(const std::vector<std::string>& decisions, const Explanation& why, const std::vector<Design>& designs) {
    std::map<std::vector<int>, bool> outcomes;
    return std::ranges::all_of(designs, [&](const Design& design) {
        std::vector<int> values;
        std::ranges::transform(decisions, std::back_inserter(values),
                               [&](const auto& name) { return design.at(name); });
        return outcomes.emplace(values, failsIn(why, design)).first->second == failsIn(why, design);
    });
}

void expectTheSameMeaning(const Result& found, const Result& wanted, const std::vector<Design>& designs) {
    ASSERT_EQ(found.verdict, wanted.verdict);
    const Explanation& why = found.explanation.value();
    EXPECT_EQ(why.holdsIn, wanted.explanation.value().holdsIn);
    for (const Design& design : designs) {
        ASSERT_EQ(failsIn(why, design), failsIn(*wanted.explanation, design));
    }
    EXPECT_TRUE(settle(why.dependsOn, why, designs));
    for (const std::string& spared : why.dependsOn) {
        std::vector<std::string> fewer = why.dependsOn;
        std::erase(fewer, spared);
        EXPECT_FALSE(settle(fewer, why, designs));
    }
    EXPECT_TRUE(!found.witness || (std::ranges::count(designs, *found.witness) == 1 && !failsIn(why, *found.witness)));
    EXPECT_TRUE(!found.counterexample || (std::ranges::count(designs, found.counterexample->design) == 1 &&
                                          failsIn(why, found.counterexample->design)));
}

TEST(EitherHolder, ExplainsTheSame) {
    forEachSeed(30, [](std::uint64_t seed) {
        const RandomProduct product(seed);
        const Results found = explain(product.load(true));
        const Results wanted = explain(product.load(false));
        EXPECT_EQ(found.designs, std::to_string(product.designs().size()));
        for (std::size_t index = 0; index < wanted.results.size(); ++index) {
            const Result& result = found.results.at(index);
            expectTheSameMeaning(result, wanted.results[index], product.designs());
            if (result.verdict == Verdict::Maybe) {
                const Results mended = check(product.load(false, {result.explanation.value().fix.value()}));
                EXPECT_EQ(mended.results.at(index).verdict, Verdict::True);
                EXPECT_EQ(mended.designs, result.explanation->holdsIn);
            }
        }
    });
}

TEST(EitherHolder, GivesCertificatesThatAreConfirmed) {
    forEachSeed(20, [](std::uint64_t seed) {
        const Model model = RandomProduct(seed).load(true);
        const ScratchDir folder;
        certify(model, check(model, {.keepEvidence = seed % 2 == 0}), folder.path());
        const Verification verification = verifyAgainst(folder.path(), model);
        EXPECT_EQ(verification.refusal, std::nullopt);
        EXPECT_EQ(std::ranges::count(verification.results, true, &Evidence::confirmed), 2);
    });
}

TEST(EitherHolder, FindsTheSameValuesAndDeadBranches) {
    forEachSeed(20, [](std::uint64_t seed) {
        const RandomProduct product(seed);
        EXPECT_EQ(findFreedom(product.load(true)).possibleValues, findFreedom(product.load(false)).possibleValues);
        const auto deadIn = [&](bool inSolver) {
            std::multiset<std::pair<int, int>> places;
            for (const Lint& lint : findLints(product.load(inSolver), {}, std::chrono::minutes(1)).found) {
                places.emplace(lint.diagnostic.position.line, lint.diagnostic.position.column);
            }
            return places;
        };
        EXPECT_EQ(deadIn(true), deadIn(false));
    });
}

void expectTheSameVerdicts(const Model& found, const Model& wanted) {
    const Results one = explain(found);
    const Results other = explain(wanted);
    EXPECT_EQ(one.designs, other.designs);
    for (std::size_t index = 0; index < other.results.size(); ++index) {
        EXPECT_EQ(one.results.at(index).explanation.value().holdsIn, other.results[index].explanation.value().holdsIn);
    }
}

TEST(EitherHolder, ResolvesAndExportsWithoutChangingADesign) {
    forEachSeed(10, [](std::uint64_t seed) {
        const RandomProduct product(seed);
        const Model model = product.load(true, {"!F1", "!F2 || F8"});
        const Model wanted = product.load(false, {"!F1", "!F2 || F8"});
        expectTheSameVerdicts(Model::parse({product.constraints(false), {"resolved.fsp", resolve(model).text}}),
                              wanted);
        expectTheSameVerdicts(Model::parse({{"whole.fsp", exportModel(model, {.keepDecisions = true}).text}}), wanted);
        const Model tree = Model::parse({{"tree.uvl", exportModel(model, {.format = Format::Uvl}).text}});
        EXPECT_EQ(findFreedom(tree).designs, findFreedom(wanted).designs);
    });
}

} // namespace
} // namespace partialmodel::testing
