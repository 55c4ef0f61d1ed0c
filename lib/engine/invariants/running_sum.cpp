#include "engine/invariants/linear.hpp"

#include <algorithm>
#include <map>

namespace partialmodel::engine {
namespace {

using logic::Formula;

/// What one process adds: for each amount above its least, ascending, that it adds at least so much.
using Summand = std::vector<std::pair<std::int64_t, Formula>>;

/// A running sum, with a formula for each partial sum that could still lead past the limit.
Formula atMost(logic::Formulas& formulas, const std::vector<Summand>& summands, std::int64_t limit, std::size_t largest,
               const Budget& budget) {
    std::int64_t toCome = 0;
    for (const Summand& summand : summands) {
        toCome += summand.back().first;
    }
    std::vector<Formula> exceeded;
    Summand reached{{0, logic::always}};
    std::size_t size = 0;
    for (const Summand& summand : summands) {
        budget.tick(8 * reached.size() * summand.size());
        size += reached.size() * summand.size();
        if (size > largest) {
            return logic::always;
        }
        toCome -= summand.back().first;
        std::map<std::int64_t, std::vector<Formula>> ways;
        for (const auto& [before, reachedBefore] : reached) {
            for (const auto& [amount, added] : summand) {
                if (before + amount > limit) {
                    exceeded.push_back(formulas.both(reachedBefore, added));
                    break;
                }
                if (before + amount + toCome > limit) {
                    ways[before + amount].push_back(formulas.both(reachedBefore, added));
                }
            }
        }
        reached.clear();
        for (const auto& [sum, alternatives] : ways) {
            reached.emplace_back(sum, formulas.any(alternatives));
        }
    }
    return !formulas.any(exceeded);
}

/// The summand of one process's terms, times `sign`. Adds the process's least weight to `least`.
Summand summandOf(std::span<const LinearInvariant::Term> terms, std::int64_t sign, encode::StateCircuit& circuit,
                  std::int64_t& least) {
    std::map<std::int64_t, std::vector<model::StateId>, std::greater<>> byWeight{{0, {}}};
    std::vector<model::StateId> weighted;
    for (const LinearInvariant::Term& term : terms) {
        byWeight[sign * term.weight].push_back(term.state);
        weighted.push_back(term.state);
    }
    const std::int64_t lowest = byWeight.rbegin()->first;
    least += lowest;
    Summand summand;
    Formula atLeast = logic::never;
    for (const auto& [weight, states] : byWeight) {
        const Formula exactly =
            weight == 0 ? !circuit.atAny(terms[0].process, weighted) : circuit.atAny(terms[0].process, states);
        atLeast = weight == lowest ? logic::always : circuit.formulas.either(atLeast, exactly);
        summand.emplace_back(weight - lowest, atLeast);
    }
    std::ranges::reverse(summand);
    return summand;
}

} // namespace

Formula toFormula(const LinearInvariant& invariant, std::size_t largest, const Budget& budget,
                  encode::StateCircuit& circuit) {
    Formula both = logic::always;
    for (const std::int64_t sign : {1, -1}) {
        std::vector<Summand> summands;
        std::int64_t least = 0;
        for (auto begin = invariant.terms.begin(); begin != invariant.terms.end();) {
            const auto end =
                std::ranges::upper_bound(invariant.terms, begin->process, {}, &LinearInvariant::Term::process);
            summands.push_back(summandOf({begin, end}, sign, circuit, least));
            begin = end;
        }
        both = circuit.formulas.both(both, atMost(circuit.formulas, summands, -least, largest, budget));
    }
    return both;
}

} // namespace partialmodel::engine
