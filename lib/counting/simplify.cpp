#include "counting/simplify.hpp"

#include "constraints/repairing_solver.hpp"
#include "counting/elimination.hpp"

#include <algorithm>
#include <numeric>

namespace partialmodel::counting {
namespace {

using constraints::Propagator;
using constraints::slotOf;

/// The clauses always have a solution, so an empty one stands for one that was dropped.
class Simplifier {
public:
    Simplifier(const Clauses& clauses, std::vector<bool> observed, const Tuning::Counting& tuning, const Budget& budget)
        : variables_(clauses.variableCount()), observed_(std::move(observed)), eliminated_(variables_ + 1),
          tuning_(tuning), budget_(budget) {
        observed_.resize(eliminated_.size());
        for (ClauseId id = 0; id < clauses.size(); ++id) {
            clauses_.emplace_back(clauses[id].begin(), clauses[id].end());
        }
    }

    Simplified run(const std::vector<Literal>& backbone, int lastInput) {
        fix(backbone);
        eliminateGates(lastInput);
        for (int round = 0; round < tuning_.mostRounds; ++round) {
            const std::size_t before = size();
            mergeEquivalent();
            vivify();
            eliminateDefined();
            if (static_cast<double>(size()) >= (1 - tuning_.leastGain) * static_cast<double>(before)) {
                break;
            }
        }
        Simplified result;
        result.clauses.declare(variables_);
        for (Clause& clause : clauses_) {
            addInParts(std::move(clause), result.clauses);
        }
        result.eliminated = std::move(eliminated_);
        result.eliminated.resize(result.clauses.variableCount() + 1);
        return result;
    }

private:
    std::size_t size() const {
        return std::transform_reduce(clauses_.begin(), clauses_.end(), std::size_t{0}, std::plus(),
                                     [](const Clause& clause) { return clause.size(); });
    }

    /// The clauses under their present numbers.
    Clauses snapshot() {
        std::erase(clauses_, Clause());
        Clauses copy;
        copy.declare(variables_);
        for (const Clause& clause : clauses_) {
            budget_.tick(4);
            copy.add(clause);
        }
        return copy;
    }

    void fix(const std::vector<Literal>& backbone) {
        std::vector<bool> isTrue(slotOf(-variables_) + 1);
        for (const Literal literal : backbone) {
            isTrue[slotOf(literal)] = true;
        }
        for (Clause& clause : clauses_) {
            const bool satisfied = std::ranges::any_of(clause, [&](Literal own) { return isTrue[slotOf(own)]; });
            std::erase_if(clause, [&](Literal own) { return satisfied || isTrue[slotOf(-own)]; });
        }
        for (const Literal literal : backbone) {
            if (observed_[std::abs(literal)]) {
                clauses_.push_back({literal});
            } else {
                eliminated_[std::abs(literal)] = true;
            }
        }
    }

    void eliminateGates(int lastInput) {
        if (lastInput == variables_) {
            return;
        }
        Elimination elimination(clauses_, variables_, tuning_, budget_);
        for (Literal gate = lastInput + 1; gate <= variables_; ++gate) {
            eliminated_[gate] = eliminated_[gate] || elimination.tryToEliminate(gate);
        }
    }

    /// If a literal makes all the others of one of its clauses false, then they define it. Calls `visit` for each.
    void forEachDefinition(const std::function<void(Literal, const Clause&)>& visit) {
        const Clauses clauses = snapshot();
        Propagator propagator(clauses, budget_);
        const std::size_t root = propagator.trail().size();
        std::vector<std::vector<ClauseId>> occurrences(slotOf(-variables_) + 1);
        for (ClauseId id = 0; id < clauses.size(); ++id) {
            for (const Literal literal : clauses[id]) {
                occurrences[slotOf(literal)].push_back(id);
            }
        }
        std::size_t steps = 0;
        for (Literal variable = variables_; variable > logic::trueLiteral && steps < tuning_.propagationsPerPass;
             --variable) {
            for (const Literal literal : {variable, -variable}) {
                if (occurrences[slotOf(literal)].empty() || !propagator.isOpen(literal)) {
                    continue;
                }
                const bool possible = propagator.assume(literal);
                steps += propagator.trail().size() - root;
                const auto isFalse = [&](Literal other) { return other == literal || propagator.isTrue(-other); };
                for (const ClauseId id : occurrences[slotOf(literal)]) {
                    if (possible && std::ranges::all_of(clauses[id], isFalse)) {
                        visit(literal, clauses_[id]);
                    }
                }
                propagator.undo(root);
            }
        }
    }

    void mergeEquivalent() {
        std::vector<Literal> equalTo(variables_ + 1);
        std::iota(equalTo.begin(), equalTo.end(), 0);
        const auto step = [&](Literal literal) { return literal > 0 ? equalTo[literal] : -equalTo[-literal]; };
        const auto representative = [&](Literal literal) {
            for (; step(literal) != literal; literal = step(literal)) {
                equalTo[std::abs(literal)] = step(equalTo[std::abs(literal)]);
            }
            return literal;
        };
        bool merged = false;
        forEachDefinition([&](Literal, const Clause& clause) {
            if (clause.size() != 2) {
                return;
            }
            const Literal a = representative(clause[0]);
            const Literal b = representative(-clause[1]);
            const auto rank = [&](Literal own) { return std::pair(!observed_[std::abs(own)], std::abs(own)); };
            if (std::abs(a) != std::abs(b)) {
                const auto [kept, gone] = rank(a) < rank(b) ? std::pair(a, b) : std::pair(b, a);
                equalTo[std::abs(gone)] = gone > 0 ? kept : -kept;
                merged = true;
            }
        });
        if (!merged) {
            return;
        }
        for (Clause& clause : clauses_) {
            std::ranges::transform(clause, clause.begin(), representative);
            if (!constraints::normalise(clause)) {
                clause.clear();
            }
        }
        for (Literal variable = logic::trueLiteral + 1; variable <= variables_; ++variable) {
            const Literal equal = representative(variable);
            if (equal != variable && observed_[variable]) {
                // The representative is observed too, and has a lower number.
                clauses_.push_back({equal, -variable});
                clauses_.push_back({-equal, variable});
            } else if (equal != variable) {
                eliminated_[variable] = true;
            }
        }
        std::ranges::sort(clauses_);
        clauses_.erase(std::unique(clauses_.begin(), clauses_.end()), clauses_.end());
    }

    /// Drops the clauses that the others imply by propagation, and the literals that are false wherever they matter.
    void vivify() {
        std::ranges::stable_sort(clauses_, std::greater(), &Clause::size);
        const Clauses clauses = snapshot();
        Propagator propagator(clauses, budget_);
        const std::size_t root = propagator.trail().size();
        std::vector<std::size_t> uses(slotOf(-variables_) + 1);
        for (const Clause& clause : clauses_) {
            for (const Literal literal : clause) {
                ++uses[slotOf(literal)];
            }
        }
        std::size_t steps = 0;
        for (ClauseId id = 0; id < clauses.size() && steps < tuning_.propagationsPerPass; ++id) {
            Clause& clause = clauses_[id];
            const auto isBusy = [&](Literal literal) { return uses[slotOf(literal)] > tuning_.mostNeighbours; };
            const auto isOpen = [&](Literal literal) { return propagator.isOpen(literal); };
            if ((clause.size() == 2 && std::ranges::all_of(clause, isBusy)) || !std::ranges::all_of(clause, isOpen)) {
                continue;
            }
            propagator.enable(id, false);
            Clause needed;
            const bool implied = !std::ranges::all_of(clause, [&](Literal literal) {
                if (!propagator.isTrue(-literal)) {
                    needed.push_back(literal);
                }
                return propagator.assume(-literal);
            });
            steps += propagator.trail().size() - root;
            propagator.undo(root);
            propagator.enable(id, !implied);
            clause = implied ? Clause() : needed;
        }
    }

    void eliminateDefined() {
        std::vector<std::pair<Literal, Clause>> definitions;
        forEachDefinition([&](Literal literal, const Clause& clause) {
            const Literal variable = std::abs(literal);
            if (!observed_[variable] && (definitions.empty() || definitions.back().first != variable)) {
                definitions.emplace_back(variable, clause);
            }
        });
        Elimination elimination(clauses_, variables_, tuning_, budget_);
        const auto isGone = [&](Literal literal) -> bool { return eliminated_[std::abs(literal)]; };
        for (const auto& [variable, definition] : definitions) {
            if (std::ranges::none_of(definition, isGone) && elimination.tryToEliminate(variable)) {
                eliminated_[variable] = true;
            }
        }
    }

    void addInParts(Clause clause, Clauses& clauses) const {
        while (clause.size() > tuning_.longestClause) {
            Clause parts;
            for (std::size_t first = 0; first < clause.size(); first += tuning_.partLength) {
                const Literal some = parts.emplace_back(clauses.newVariable());
                Clause part{-some};
                for (std::size_t at = first; at < std::min(first + tuning_.partLength, clause.size()); ++at) {
                    clauses.add({some, -part.emplace_back(clause[at])});
                }
                clauses.add(part);
            }
            clause = std::move(parts);
        }
        if (!clause.empty()) {
            clauses.add(clause);
        }
    }

    int variables_;
    std::vector<Clause> clauses_;
    std::vector<bool> observed_;
    std::vector<bool> eliminated_;
    const Tuning::Counting& tuning_;
    const Budget& budget_;
};

} // namespace

Simplified simplify(const Clauses& clauses, int lastInput, const std::vector<bool>& observed,
                    const Tuning::Counting& tuning, const Budget& budget) {
    constraints::RepairingSolver solver(budget);
    while (solver.variableCount() < clauses.variableCount()) {
        solver.newVariable();
    }
    for (ClauseId id = 0; id < clauses.size(); ++id) {
        solver.add(clauses[id]);
    }
    if (!solver.solve({})) {
        Simplified nothing{.eliminated = std::vector<bool>(2)};
        nothing.clauses.add({});
        return nothing;
    }
    return Simplifier(clauses, observed, tuning, budget).run(solver.backbone(clauses.variableCount()), lastInput);
}

} // namespace partialmodel::counting
