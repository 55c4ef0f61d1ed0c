#include "certify/verify/sums.hpp"

#include <gtest/gtest.h>

#include <random>

namespace partialmodel::proof {
namespace {

TEST(Sums, DifferFromZeroExactlyWhenTheArithmeticDoes) {
    constexpr int variables = 4;
    constexpr int values = 3;
    std::mt19937 random(1);
    for (int round = 0; round < 100; ++round) {
        logic::Formulas formulas;
        std::vector<Summand> summands(variables);
        std::vector<int> weights;
        for (Summand& summand : summands) {
            const logic::VariableId variable = formulas.addVariable({0, values - 1});
            for (int value = 0; value < values; ++value) {
                weights.push_back(static_cast<int>(random() % 7) - 3);
                summand[weights.back()].push_back(formulas.equals(variable, value));
            }
        }
        const logic::Formula differs = differsFromZero(formulas, summands, Budget()).value();
        for (int code = 0; code < values * values * values * values; ++code) {
            logic::Valuation valuation;
            int sum = 0;
            for (int variable = 0, rest = code; variable < variables; ++variable, rest /= values) {
                sum += weights[variable * values + valuation.emplace_back(rest % values)];
            }
            ASSERT_EQ(logic::Evaluation(formulas, valuation)(differs), sum != 0) << "round " << round;
        }
    }
}

} // namespace
} // namespace partialmodel::proof
