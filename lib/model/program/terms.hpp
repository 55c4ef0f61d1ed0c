#pragma once

#include "model/expression.hpp"
#include "support/hash.hpp"

#include <array>
#include <functional>

/// Processes that share their data. See "model/program/program.hpp".
namespace partialmodel::program {

using model::Integer;
using model::Operation;

/// A scalar variable, or one element of an array.
using CellId = std::uint32_t;
using TermId = std::uint32_t;
inline constexpr TermId falseTerm = 0;
inline constexpr TermId trueTerm = 1;

/// An expression over cells. Each has a value in every state: an element outside its array is 0.
struct Term {
    enum class Kind : std::uint8_t {
        Constant,
        Cell,
        /// One of `size` cells, chosen by the operand.
        Element,
        /// Stands for what a front end can work out only later. A finished program has none.
        Pending,
        Apply,
    };
    Kind kind = Kind::Constant;
    Operation op = Operation::Not;
    /// The constant, the first cell, or the front end's number.
    Integer value = 0;
    /// The number of cells that it can name.
    std::uint32_t size = 0;
    std::array<TermId, 3> operands{};

    std::size_t arity() const { return kind == Kind::Apply ? model::arity(op) : kind == Kind::Element ? 1 : 0; }
    bool is(Operation other) const { return kind == Kind::Apply && op == other; }
    bool isConstant() const { return kind == Kind::Constant; }
    CellId cell() const { return static_cast<CellId>(value); }
    bool operator==(const Term&) const = default;
};

/// Stores equal terms once, and folds constants.
class Terms {
public:
    Terms();

    Term operator[](TermId id) const { return terms_[id]; }
    std::size_t size() const { return terms_.size(); }

    TermId constant(Integer value) { return add({.value = value}); }
    TermId cell(CellId id) { return add({.kind = Term::Kind::Cell, .value = static_cast<Integer>(id), .size = 1}); }
    TermId element(CellId first, std::uint32_t size, TermId index);
    TermId pending(std::size_t number) { return add({.kind = Term::Kind::Pending, .value = Integer(number)}); }
    TermId apply(Operation op, TermId a, TermId b = falseTerm, TermId c = falseTerm);

    TermId negation(TermId a) { return apply(Operation::Not, a); }
    TermId truth(TermId a) { return isTest(a) ? a : negation(negation(a)); }
    TermId both(TermId a, TermId b) { return apply(Operation::And, a, b); }
    TermId either(TermId a, TermId b) { return apply(Operation::Or, a, b); }
    TermId equal(TermId a, TermId b) { return apply(Operation::Equal, a, b); }
    TermId less(TermId a, TermId b) { return apply(Operation::Less, a, b); }
    TermId plus(TermId a, Integer step) { return apply(Operation::Add, a, constant(step)); }
    TermId choose(TermId test, TermId a, TermId b) { return apply(Operation::Choose, test, a, b); }
    TermId holds(CellId id, Integer value) { return equal(cell(id), constant(value)); }
    /// Balanced trees, since walks over a term recurse.
    TermId all(std::span<const TermId> parts) { return join(Operation::And, parts); }
    TermId any(std::span<const TermId> parts) { return join(Operation::Or, parts); }
    /// What a variable of this type holds after it is given the value.
    TermId wrapped(TermId value, model::IntegerType type);

    /// Adds the operands of a term's outermost conjunctions, from left to right.
    void listConjuncts(TermId term, std::vector<TermId>& conjuncts) const;
    /// Visits each `Cell` and `Element` in a term.
    void forEachRead(TermId term, const std::function<void(const Term&)>& visit) const;
    Integer evaluate(TermId term, const std::function<Integer(CellId)>& valueOf) const;

private:
    TermId add(const Term& term);
    bool isTest(TermId id) const;
    TermId join(Operation op, std::span<const TermId> parts);

    std::vector<Term> terms_;
    IndexTable table_;
};

/// Rebuilds terms from their leaves up, and lets `replace` change each rebuilt one.
class Rewriter {
public:
    Rewriter(Terms& terms, std::function<TermId(TermId)> replace) : terms_(terms), replace_(std::move(replace)) {}

    TermId operator()(TermId id);
    /// Call it when `replace` is to give other answers.
    void forget() { ++round_; }

private:
    Terms& terms_;
    std::function<TermId(TermId)> replace_;
    /// For each term, the round in which it was last rebuilt, and the result.
    std::vector<std::pair<std::uint32_t, TermId>> known_;
    std::uint32_t round_ = 1;
};

} // namespace partialmodel::program
