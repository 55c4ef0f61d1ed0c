#include "constraints/reasons.hpp"

#include "constraints/clause_form.hpp"
#include "constraints/repairing_solver.hpp"

#include <algorithm>

namespace partialmodel::constraints {
namespace {

using logic::Formula;

void addIf(Literal selector, std::span<const Literal> clause, logic::ClauseSink& sink) {
    std::vector<Literal> guarded(clause.begin(), clause.end());
    guarded.push_back(-selector);
    sink.add(guarded);
}

std::vector<std::size_t> clashOf(std::span<const Formula> constraints, RepairingSolver& solver, ClauseForm& form) {
    std::vector<Literal> selectors;
    for (const Formula constraint : constraints) {
        const Literal selector = selectors.emplace_back(solver.newVariable());
        form.split(constraint, [&](std::span<const Literal> clause) { addIf(selector, clause, solver); });
    }
    std::vector<std::size_t> places;
    for (const Literal selector : minimalCore(solver, {}, selectors)) {
        places.push_back(std::ranges::lower_bound(selectors, selector) - selectors.begin());
    }
    return places;
}

std::vector<Literal> negationOf(std::span<const Literal> clause) {
    std::vector<Literal> literals;
    std::ranges::transform(clause, std::back_inserter(literals), std::negate());
    return literals;
}

/// A call with a selector for each of very many constraints would take time in proportion to them all. So each is
/// first just switched off for a local repair, and only those that this leaves open get a selector.
class ImplicationSearch {
public:
    ImplicationSearch(const logic::Formulas& formulas, std::span<const Formula> constraints, const Budget& budget)
        : budget_(budget) {
        ClauseForm form(formulas, clauses_, budget);
        for (const Formula constraint : constraints) {
            // The definitions that a constraint needs come first, so that its own clauses lie together.
            form.split(constraint, [](std::span<const Literal>) {});
            const ClauseId first = clauses_.size();
            form.split(constraint, [&](std::span<const Literal> clause) { clauses_.add(clause); });
            ranges_.emplace_back(first, clauses_.size());
        }
        dropped_.resize(clauses_.size());
    }

    /// Returns the candidates that are still open.
    std::vector<std::size_t> tryRepairs(const std::vector<bool>& candidates,
                                        const std::function<void(std::size_t)>& report) {
        RepairingSolver solver(budget_);
        copyInto(solver, std::vector<Literal>(clauses_.size(), logic::trueLiteral));
        solver.solve({});
        LocalRepair repair(clauses_, budget_);
        repair.keep([&](Literal literal) { return solver.value(literal); });
        Propagator& propagator = repair.propagator();
        // What the root rests on cannot be switched off.
        std::vector<bool> isReason(clauses_.size());
        for (const Literal literal : propagator.trail()) {
            isReason[propagator.reason(literal)] = true;
        }
        std::vector<std::size_t> open;
        for (std::size_t place = ranges_.size(); place-- > 0;) {
            const auto [first, end] = ranges_[place];
            if (!candidates[place]) {
                continue;
            }
            if (std::find(isReason.begin() + first, isReason.begin() + end, true) != isReason.begin() + end) {
                open.push_back(place);
                continue;
            }
            const LocalRepair::Outcome outcome = violate(first, end, repair);
            if (outcome == LocalRepair::Outcome::Refuted) {
                std::fill(dropped_.begin() + first, dropped_.begin() + end, true);
                report(place);
            } else if (outcome == LocalRepair::Outcome::Open) {
                open.push_back(place);
            }
        }
        return open;
    }

    void settle(const std::vector<std::size_t>& open, const std::function<void(std::size_t)>& report) {
        RepairingSolver solver(budget_);
        std::vector<Literal> selectorOf(clauses_.size(), logic::trueLiteral);
        std::vector<Literal> selectors;
        for (const std::size_t place : open) {
            selectors.push_back(clauses_.newVariable());
            std::fill(selectorOf.begin() + ranges_[place].first, selectorOf.begin() + ranges_[place].second,
                      selectors.back());
        }
        copyInto(solver, selectorOf);
        for (std::size_t at = 0; at < open.size(); ++at) {
            bool implied = true;
            for (auto [clause, end] = ranges_[open[at]]; implied && clause < end; ++clause) {
                std::vector<Literal> assumptions = negationOf(clauses_[clause]);
                assumptions.insert(assumptions.end(), selectors.begin() + static_cast<std::ptrdiff_t>(at) + 1,
                                   selectors.end());
                implied = !solver.solve(assumptions);
            }
            solver.add({implied ? -selectors[at] : selectors[at]});
            if (implied) {
                report(open[at]);
            }
        }
    }

private:
    void copyInto(RepairingSolver& solver, const std::vector<Literal>& selectorOf) const {
        while (solver.variableCount() < clauses_.variableCount()) {
            solver.newVariable();
        }
        for (ClauseId clause = 0; clause < clauses_.size(); ++clause) {
            budget_.tick(8);
            if (!dropped_[clause]) {
                addIf(selectorOf[clause], clauses_[clause], solver);
            }
        }
    }

    /// Looks for a solution of the other clauses that violates one of these. If there is none, they stay switched off.
    LocalRepair::Outcome violate(ClauseId first, ClauseId end, LocalRepair& repair) const {
        using Outcome = LocalRepair::Outcome;
        const auto enable = [&](bool enabled) {
            for (ClauseId clause = first; clause < end; ++clause) {
                repair.propagator().enable(clause, enabled);
            }
        };
        enable(false);
        Outcome outcome = Outcome::Refuted;
        for (ClauseId clause = first; clause < end && outcome != Outcome::Satisfied; ++clause) {
            const Outcome own = repair.attempt(negationOf(clauses_[clause]));
            outcome = own == Outcome::Refuted ? outcome : own;
        }
        enable(outcome != Outcome::Refuted);
        return outcome;
    }

    const Budget& budget_;
    Clauses clauses_;
    /// The first clause of each constraint, and the one after its last.
    std::vector<std::pair<ClauseId, ClauseId>> ranges_;
    std::vector<bool> dropped_;
};

} // namespace

std::vector<std::size_t> minimalClash(const logic::Formulas& formulas, std::span<const Formula> constraints,
                                      const Budget& budget) {
    RepairingSolver solver(budget);
    ClauseForm form(formulas, solver, budget);
    return clashOf(constraints, solver, form);
}

std::vector<std::size_t> minimalReason(const logic::Formulas& formulas, std::span<const Formula> constraints,
                                       logic::VariableId decision, const logic::ValueSet& values,
                                       const Budget& budget) {
    RepairingSolver solver(budget);
    ClauseForm form(formulas, solver, budget);
    for (const logic::Interval& range : values) {
        solver.add({-form.decisions().atLeast(decision, range.low),
                    form.decisions().atLeast(decision, std::int64_t{range.high} + 1)});
    }
    return clashOf(constraints, solver, form);
}

void findImplied(const logic::Formulas& formulas, std::span<const Formula> constraints,
                 const std::vector<bool>& candidates, const std::function<void(std::size_t)>& report,
                 const Budget& budget) {
    ImplicationSearch search(formulas, constraints, budget);
    if (const std::vector<std::size_t> open = search.tryRepairs(candidates, report); !open.empty()) {
        search.settle(open, report);
    }
}

} // namespace partialmodel::constraints
