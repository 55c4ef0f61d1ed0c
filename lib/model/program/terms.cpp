#include "model/program/terms.hpp"

#include <algorithm>

namespace partialmodel::program {

Terms::Terms() {
    constant(0);
    constant(1);
}

TermId Terms::add(const Term& term) {
    const std::uint64_t head = std::uint64_t{static_cast<std::uint32_t>(term.value)} << 32U |
                               static_cast<unsigned>(term.kind) << 8U | static_cast<unsigned>(term.op);
    const std::uint64_t hash =
        mix(mix(head, std::uint64_t{term.operands[0]} << 32U | term.operands[1]), term.operands[2]);
    const TermId id = table_.findOrAdd(hash, terms_.size(), [&](TermId other) { return terms_[other] == term; });
    if (id == terms_.size()) {
        terms_.push_back(term);
    }
    return id;
}

TermId Terms::element(CellId first, std::uint32_t size, TermId index) {
    if (const Term place = terms_[index]; place.isConstant()) {
        return place.cell() < size ? cell(first + place.cell()) : falseTerm;
    }
    return add({.kind = Term::Kind::Element, .value = static_cast<Integer>(first), .size = size, .operands = {index}});
}

bool Terms::isTest(TermId id) const {
    using enum Operation;
    const Term& term = terms_[id];
    return id <= trueTerm || term.is(Not) || term.is(And) || term.is(Or) || term.is(Equal) || term.is(Less) ||
           term.is(Below);
}

TermId Terms::apply(Operation op, TermId a, TermId b, TermId c) {
    using enum Operation;
    const Term left = terms_[a];
    const Term right = terms_[b];
    if (op == Choose) {
        return left.isConstant() ? (a != falseTerm ? b : c)
               : b == c          ? b
                                 : add({Term::Kind::Apply, op, 0, 0, {a, b, c}});
    }
    if (left.isConstant() && right.isConstant()) {
        return constant(model::compute(op, std::span<const Integer>(std::array{left.value, right.value})));
    }
    if (left.isConstant() && (op == And || op == Or || op == Equal || op == Add || op == Multiply || op == BitAnd)) {
        return apply(op, b, a);
    }
    if (op == Not && left.is(Not) && isTest(left.operands[0])) {
        return left.operands[0];
    }
    if (op == And || op == Or) {
        const bool decides = right.isConstant() && (b != falseTerm) == (op == Or);
        if (right.isConstant() || a == b) {
            return !decides ? truth(a) : op == Or ? trueTerm : falseTerm;
        }
    } else if (op == Equal && a == b) {
        return trueTerm;
    } else if (op == Subtract && right.isConstant()) {
        return apply(Add, a, apply(Subtract, falseTerm, b));
    } else if (op == Add && right.isConstant() && left.is(Add) && terms_[left.operands[1]].isConstant()) {
        return apply(Add, left.operands[0], apply(Add, left.operands[1], b));
    } else if ((op == Add && b == falseTerm) || (op == Multiply && b == trueTerm)) {
        return a;
    }
    return add({Term::Kind::Apply, op, 0, 0, {a, b}});
}

TermId Terms::join(Operation op, std::span<const TermId> parts) {
    if (parts.size() <= 1) {
        return !parts.empty() ? truth(parts[0]) : op == Operation::And ? trueTerm : falseTerm;
    }
    const TermId first = join(op, parts.first(parts.size() / 2));
    return apply(op, first, join(op, parts.subspan(parts.size() / 2)));
}

TermId Terms::wrapped(TermId value, model::IntegerType type) {
    if (type.bits == 32) {
        return value;
    }
    const Integer half = type.isSigned ? 1 << (type.bits - 1) : 0;
    const TermId raised = plus(value, half);
    return plus(apply(Operation::BitAnd, raised, constant(static_cast<Integer>((1U << type.bits) - 1))), -half);
}

void Terms::listConjuncts(TermId term, std::vector<TermId>& conjuncts) const {
    if (terms_[term].is(Operation::And)) {
        listConjuncts(terms_[term].operands[0], conjuncts);
        listConjuncts(terms_[term].operands[1], conjuncts);
    } else if (term != trueTerm) {
        conjuncts.push_back(term);
    }
}

void Terms::forEachRead(TermId id, const std::function<void(const Term&)>& visit) const {
    const Term term = terms_[id];
    if (term.size > 0) {
        visit(term);
    }
    for (std::size_t index = 0; index < term.arity(); ++index) {
        forEachRead(term.operands[index], visit);
    }
}

Integer Terms::evaluate(TermId id, const std::function<Integer(CellId)>& valueOf) const {
    const Term& term = terms_[id];
    std::array<Integer, 3> values{};
    for (std::size_t index = 0; index < term.arity(); ++index) {
        values[index] = evaluate(term.operands[index], valueOf);
    }
    if (term.kind == Term::Kind::Apply) {
        return model::compute(term.op, std::span(values).first(term.arity()));
    }
    const auto offset = static_cast<CellId>(values[0]);
    return term.isConstant() ? term.value : offset < term.size ? valueOf(term.cell() + offset) : 0;
}

TermId Rewriter::operator()(TermId id) {
    Term term = terms_[id];
    if (term.isConstant()) {
        return id;
    }
    if (id < known_.size() && known_[id].first == round_) {
        return known_[id].second;
    }
    for (std::size_t index = 0; index < term.arity(); ++index) {
        const bool isDecided = index == 1 && terms_[term.operands[0]].isConstant() &&
                               term.is(term.operands[0] == falseTerm ? Operation::And : Operation::Or);
        term.operands[index] = isDecided ? term.operands[0] : (*this)(term.operands[index]);
    }
    const auto [a, b, c] = term.operands;
    const TermId result = replace_(term.kind == Term::Kind::Apply     ? terms_.apply(term.op, a, b, c)
                                   : term.kind == Term::Kind::Element ? terms_.element(term.cell(), term.size, a)
                                                                      : id);
    known_.resize(std::max(known_.size(), terms_.size()));
    known_[id] = {round_, result};
    return result;
}

} // namespace partialmodel::program
