#include "sample/draft.hpp"

#include "constraints/clause_form.hpp"
#include "support/tuning.hpp"

#include <algorithm>

namespace partialmodel::sample {

using logic::Literal;

Draft::Draft(logic::Formulas formulas, std::span<const logic::Formula> constraints, const Budget& budget)
    : propagator_(clauses_, budget), solver_(budget) {
    constraints::ClauseForm form(formulas, clauses_, budget);
    form.require(constraints);
    std::vector<std::vector<Literal>> valueLiterals(formulas.variableCount());
    for (logic::VariableId id = 0; id < valueLiterals.size(); ++id) {
        const logic::Interval domain = formulas.domains()[id];
        budget.tick(domain.size());
        forced_.push_back(domain.low);
        for (int offset = 0; offset < domain.size(); ++offset) {
            valueLiterals[id].push_back(form.literal(formulas.equals(id, domain.low + offset)));
        }
    }
    while (solver_.variableCount() < clauses_.variableCount()) {
        solver_.newVariable();
    }
    for (constraints::ClauseId clause = 0; clause < clauses_.size(); ++clause) {
        solver_.add(clauses_[clause]);
    }
    hasDesigns_ = solver_.solve({});
    if (hasDesigns_) {
        for (const Literal literal : solver_.backbone(clauses_.variableCount())) {
            clauses_.add({literal});
        }
        propagator_.update();
        findSettings(valueLiterals);
        blank_ = mark();
    }
}

void Draft::findSettings(const std::vector<std::vector<Literal>>& valueLiterals) {
    for (logic::VariableId id = 0; id < valueLiterals.size(); ++id) {
        const int lowest = forced_[id];
        for (int offset = 0; offset < std::ssize(valueLiterals[id]); ++offset) {
            const Literal literal = valueLiterals[id][offset];
            if (literal == logic::trueLiteral || propagator_.isTrue(literal)) {
                forced_[id] = lowest + offset;
            } else if (propagator_.isOpen(literal)) {
                literals_.push_back(literal);
                values_.push_back(lowest + offset);
            }
        }
        if (literals_.size() > firsts_.back()) {
            variables_.push_back(id);
            firsts_.push_back(static_cast<Setting>(literals_.size()));
        }
    }
}

logic::Valuation Draft::valuationOf(const Row& row) const {
    logic::Valuation design = forced_;
    for (std::size_t decision = 0; decision < row.size(); ++decision) {
        design[variables_[decision]] = values_[row[decision]];
    }
    return design;
}

bool Draft::take(Combination settings) {
    const Mark before = mark();
    const bool fits = std::ranges::all_of(settings, [&](Setting setting) {
        return has(setting) || propagator_.assume(taken_.emplace_back(literals_[setting]));
    });
    work_ += propagator_.trail().size() - before.implied;
    if (!fits) {
        undo(before);
    }
    return fits;
}

void Draft::undo(Mark mark) {
    propagator_.undo(mark.implied);
    taken_.resize(mark.taken);
}

void Draft::learnRefusal(std::span<const Literal> assumptions, std::size_t longest) {
    std::vector<Literal> clause;
    for (const Literal literal : assumptions) {
        if (solver_.needed(literal)) {
            clause.push_back(-literal);
        }
    }
    if (clause.size() <= longest) {
        clauses_.add(clause);
        propagator_.update();
        blank_ = mark();
    }
}

bool Draft::isPossible(Combination settings) {
    std::vector<Literal> assumptions;
    for (const Setting setting : settings) {
        assumptions.push_back(literals_[setting]);
    }
    const bool possible = solver_.solve(assumptions);
    if (!possible) {
        learnRefusal(assumptions, assumptions.size());
    }
    return possible;
}

bool Draft::completeByPropagation(std::mt19937_64& random) {
    for (std::size_t decision = 0; decision < decisionCount(); ++decision) {
        const Setting count = firstOf(decision + 1) - firstOf(decision);
        const auto start = static_cast<Setting>(random() % count);
        bool isSet = false;
        for (Setting tried = 0; tried < count && !isSet; ++tried) {
            const Setting setting = firstOf(decision) + (start + tried) % count;
            isSet = !excludes(setting) && take({&setting, 1});
        }
        if (!isSet) {
            return false;
        }
    }
    return true;
}

Row Draft::rowWhere(const std::function<bool(Literal)>& isTrue) const {
    Row row;
    for (Setting setting = 0; setting < settingCount(); ++setting) {
        if (isTrue(literals_[setting])) {
            row.push_back(setting);
        }
    }
    return row;
}

Row Draft::finish(std::mt19937_64& random) {
    // All other variables are defined by the decisions, so a full assignment without a conflict is a design.
    if (completeByPropagation(random)) {
        Row row = rowWhere([&](Literal literal) { return propagator_.isTrue(literal); });
        undo(blank_);
        return row;
    }
    std::vector<Literal> wanted = taken_;
    undo(blank_);
    while (!solver_.solve(wanted)) {
        work_ += literals_.size();
        learnRefusal(wanted, usualTuning.sampling.longestLearntClause);
        const auto culprit =
            std::find_if(wanted.rbegin(), wanted.rend(), [&](Literal literal) { return solver_.needed(literal); });
        wanted.erase(std::prev(culprit.base()));
    }
    return rowWhere([&](Literal literal) { return solver_.value(literal); });
}

} // namespace partialmodel::sample
