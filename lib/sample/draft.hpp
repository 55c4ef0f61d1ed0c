#pragma once

#include "constraints/repairing_solver.hpp"

#include <random>

/// Covering arrays under constraints: a few designs that have every possible combination of some number of values.
namespace partialmodel::sample {

/// One value of a decision that the constraints leave open. Those of a decision are numbered in a row.
using Setting = std::uint32_t;
using Combination = std::span<const Setting>;
/// A design, as a setting for each open decision.
using Row = std::vector<Setting>;

/// A design in the making. Unit propagation tells which settings it may still take, and a SAT solver has the last word.
class Draft {
public:
    /// The budget must outlive it.
    Draft(logic::Formulas formulas, std::span<const logic::Formula> constraints, const Budget& budget);

    bool hasDesigns() const { return hasDesigns_; }
    std::size_t decisionCount() const { return variables_.size(); }
    /// The settings of an open decision end where those of the next begin.
    Setting firstOf(std::size_t decision) const { return firsts_[decision]; }
    Setting settingCount() const { return firsts_.back(); }
    /// With the decisions that are forced.
    logic::Valuation valuationOf(const Row& row) const;

    bool has(Setting setting) const { return propagator_.isTrue(literals_[setting]); }
    bool excludes(Setting setting) const { return propagator_.isTrue(-literals_[setting]); }
    /// Takes all the settings, or none if propagation refutes them.
    bool take(Combination settings);

    struct Mark {
        std::size_t implied = 0;
        std::size_t taken = 0;
    };
    Mark mark() const { return {propagator_.trail().size(), taken_.size()}; }
    void undo(Mark mark);

    /// Whether some design has these settings. If none does, propagation knows so from then on. The draft must be
    /// blank.
    bool isPossible(Combination settings);
    /// Completes the design at random, and leaves the draft blank. If no design has all the settings that were taken,
    /// late ones are given up.
    Row finish(std::mt19937_64& random);

    /// The literals propagated so far, as a measure of time that is the same in every run.
    std::size_t work() const { return work_; }

private:
    void findSettings(const std::vector<std::vector<logic::Literal>>& valueLiterals);
    bool completeByPropagation(std::mt19937_64& random);
    void learnRefusal(std::span<const logic::Literal> assumptions, std::size_t longest);
    Row rowWhere(const std::function<bool(logic::Literal)>& isTrue) const;

    constraints::Clauses clauses_;
    constraints::Propagator propagator_;
    constraints::RepairingSolver solver_;
    bool hasDesigns_ = false;
    logic::Valuation forced_;
    std::vector<logic::VariableId> variables_;
    std::vector<Setting> firsts_{0};
    std::vector<logic::Literal> literals_;
    std::vector<int> values_;
    std::vector<logic::Literal> taken_;
    Mark blank_;
    std::size_t work_ = 0;
};

} // namespace partialmodel::sample
