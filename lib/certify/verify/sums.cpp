#include "certify/verify/sums.hpp"

namespace partialmodel::proof {
namespace {

using logic::Formula;

constexpr std::size_t maxSumNodes = 4'000'000;

/// Turns "the value is v" into "the value is at least v".
std::map<std::int64_t, Formula> accumulate(logic::Formulas& formulas, const Summand& cases) {
    std::map<std::int64_t, Formula> atLeast;
    Formula above = logic::never;
    for (auto entry = cases.rbegin(); entry != cases.rend(); ++entry) {
        atLeast[entry->first] = above = formulas.either(above, formulas.any(entry->second));
    }
    return atLeast;
}

/// Adds the summands one by one. A partial sum is followed only while the rest could still tip it either way.
std::optional<Formula> isPositive(logic::Formulas& formulas, const std::vector<Summand>& summands,
                                  const Budget& budget) {
    std::int64_t leastToCome = 0;
    std::int64_t mostToCome = 0;
    for (const Summand& summand : summands) {
        leastToCome += summand.begin()->first;
        mostToCome += summand.rbegin()->first;
    }
    std::vector<Formula> positive;
    std::map<std::int64_t, Formula> partial{{0, logic::always}};
    std::size_t nodes = 0;
    for (const Summand& summand : summands) {
        nodes += partial.size() * summand.size();
        if (nodes > maxSumNodes) {
            return std::nullopt;
        }
        leastToCome -= summand.begin()->first;
        mostToCome -= summand.rbegin()->first;
        std::map<std::int64_t, Formula> adds = accumulate(formulas, summand);
        adds.begin()->second = logic::always;
        Summand next;
        for (const auto& [sum, reached] : partial) {
            budget.tick(8 * adds.size());
            for (const auto& [amount, added] : adds) {
                if (sum + amount + mostToCome > 0) {
                    const bool settled = sum + amount + leastToCome > 0;
                    (settled ? positive : next[sum + amount]).push_back(formulas.both(reached, added));
                }
            }
        }
        partial = accumulate(formulas, next);
    }
    return formulas.any(positive);
}

} // namespace

std::optional<Formula> differsFromZero(logic::Formulas& formulas, const std::vector<Summand>& summands,
                                       const Budget& budget) {
    std::vector<Summand> negated;
    for (const Summand& summand : summands) {
        negated.emplace_back();
        for (const auto& [amount, cases] : summand) {
            negated.back()[-amount] = cases;
        }
    }
    const std::optional<Formula> above = isPositive(formulas, summands, budget);
    const std::optional<Formula> below = isPositive(formulas, negated, budget);
    return above && below ? std::optional(formulas.either(*above, *below)) : std::nullopt;
}

} // namespace partialmodel::proof
