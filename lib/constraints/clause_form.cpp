#include "constraints/clause_form.hpp"

#include <algorithm>
#include <utility>

namespace partialmodel::constraints {

using logic::DesignSet;
using logic::Formula;

ClauseForm::ClauseForm(const logic::Formulas& formulas, logic::ClauseSink& sink, const Budget& budget)
    : formulas_(formulas), sink_(sink), budget_(budget), decisions_(sink, formulas.domains()),
      lastDecisionVariable_(sink.variableCount()), ofNode_{logic::trueLiteral} {}

void ClauseForm::split(Formula formula, const std::function<void(std::span<const Literal>)>& emit) {
    splitBy_.resize(2 * formulas_.size());
    ++splits_;
    for (conjuncts_.assign(1, formula); !conjuncts_.empty();) {
        const Formula next = conjuncts_.back();
        conjuncts_.pop_back();
        if (std::exchange(splitBy_[next.code()], splits_) == splits_) {
            continue;
        }
        const std::span<const Formula> operands = formulas_.operands(next);
        budget_.tick(4 + operands.size());
        if (formulas_.isAtom(next)) {
            clause_.assign(1, literal(next));
            emit(clause_);
        } else if (next.negated()) {
            clause_.clear();
            for (const Formula operand : operands) {
                clause_.push_back(literal(!operand));
            }
            emit(clause_);
        } else {
            conjuncts_.insert(conjuncts_.end(), operands.rbegin(), operands.rend());
        }
    }
}

void ClauseForm::require(std::span<const Formula> formulas) {
    for (const Formula formula : formulas) {
        split(formula, [&](std::span<const Literal> clause) { sink_.add(clause); });
    }
}

Literal ClauseForm::literal(Formula formula) {
    ofNode_.resize(formulas_.size());
    if (known(formula) != 0) {
        return known(formula);
    }
    for (std::vector pending{formula}; !pending.empty();) {
        const Formula node = Formula::ofNode(pending.back().node());
        const std::size_t height = pending.size();
        if (known(node) == 0) {
            std::ranges::copy_if(formulas_.operands(node), std::back_inserter(pending),
                                 [&](Formula operand) { return known(operand) == 0; });
            if (pending.size() > height) {
                continue;
            }
            ofNode_[node.node()] = define(node);
        }
        pending.pop_back();
    }
    return known(formula);
}

Literal ClauseForm::define(Formula node) {
    if (formulas_.isAtom(node)) {
        return decisions_.literal(formulas_.atom(node));
    }
    const Literal whole = sink_.newVariable();
    std::vector<Literal> suffices{whole};
    for (const Formula operand : formulas_.operands(node)) {
        budget_.tick(8);
        sink_.add({-whole, known(operand)});
        suffices.push_back(-known(operand));
    }
    sink_.add(suffices);
    return whole;
}

Literal ClauseForm::literal(const logic::DesignSpace& space, DesignSet set) {
    for (std::vector pending{set}; !pending.empty();) {
        const DesignSet node = pending.back();
        const std::size_t height = pending.size();
        if (!ofSet_.contains(node)) {
            for (const logic::DesignSpace::Edge& edge : space.edges(node)) {
                if (!ofSet_.contains(edge.child)) {
                    pending.push_back(edge.child);
                }
            }
            if (pending.size() > height) {
                continue;
            }
            ofSet_.emplace(node, define(space, node));
        }
        pending.pop_back();
    }
    return ofSet_.at(set);
}

Literal ClauseForm::define(const logic::DesignSpace& space, DesignSet node) {
    const logic::VariableId decision = space.variable(node);
    const auto edges = space.edges(node);
    const auto above = [&](int value) { return decisions_.atLeast(decision, std::int64_t{value} + 1); };
    if (edges.size() == 2 && logic::DesignSpace::isConstant(std::max(edges[0].child, edges[1].child))) {
        return (edges[1].child == logic::allDesigns ? 1 : -1) * above(edges[0].high);
    }
    const Literal member = sink_.newVariable();
    Literal reached = logic::trueLiteral;
    for (const logic::DesignSpace::Edge& edge : edges) {
        budget_.tick(16);
        const Literal passed = above(edge.high);
        sink_.add({-reached, passed, -member, ofSet_.at(edge.child)});
        sink_.add({-reached, passed, member, -ofSet_.at(edge.child)});
        reached = passed;
    }
    return member;
}

} // namespace partialmodel::constraints
