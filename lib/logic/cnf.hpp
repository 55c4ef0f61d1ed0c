#pragma once

#include "logic/formula.hpp"

#include <functional>
#include <initializer_list>

namespace partialmodel::logic {

/// As in DIMACS: a variable's number from 1, negative for its negation.
using Literal = int;

/// Every set of clauses starts with this variable, and a clause that makes it true.
inline constexpr Literal trueLiteral = 1;

class ClauseSink {
public:
    virtual ~ClauseSink() = default;

    Literal newVariable() { return ++variables_; }
    void add(std::span<const Literal> clause);
    void add(std::initializer_list<Literal> clause) { add(std::span(clause.begin(), clause.size())); }

    int variableCount() const { return variables_; }
    std::size_t clauseCount() const { return clauses_; }

protected:
    /// The clause does not mention `trueLiteral`.
    virtual void store(std::span<const Literal> clause) = 0;

private:
    int variables_ = 1;
    std::size_t clauses_ = 1;
    std::vector<Literal> open_;
};

class ClauseList final : public ClauseSink {
public:
    std::vector<std::vector<Literal>> clauses{{trueLiteral}};

private:
    void store(std::span<const Literal> clause) override { clauses.emplace_back(clause.begin(), clause.end()); }
};

/// Integer variables in the order encoding: a literal for "at least v", for each value but the lowest.
class OrderEncoding {
public:
    OrderEncoding(ClauseSink& sink, std::span<const Interval> domains);

    Literal atLeast(VariableId variable, std::int64_t value) const;
    Literal literal(const Atom& atom);
    std::size_t size() const { return domains_.size(); }
    Valuation decode(const std::function<bool(Literal)>& isTrue) const;

private:
    ClauseSink& sink_;
    std::vector<Interval> domains_;
    std::vector<Literal> first_;
};

/// Turns formulas into clauses on demand. It folds constants, and defines a node only in the directions that are used
/// (Plaisted and Greenbaum, 1986).
class Translator {
public:
    /// `atoms` is asked once for each atom. The pool may grow meanwhile.
    Translator(const Formulas& formulas, ClauseSink& sink, std::function<Literal(const Atom&)> atoms);

    /// A literal that is true only if the formula is.
    Literal implying(Formula formula);
    /// A literal that is true if and only if the formula is.
    Literal equivalent(Formula formula);
    /// The formula must hold wherever `condition` does.
    void require(Formula formula, Literal condition = trueLiteral);
    /// The formula after folding: a constant, an atom, or a conjunction of two or more open operands.
    Formula fold(Formula formula);

private:
    struct Entry {
        Formula folded;
        Literal literal = 0;
        bool visited = false;
        bool definedTrue = false;
        bool definedFalse = false;
    };

    Formula foldedOf(Formula formula) const;
    Formula foldNode(Formula node);
    Literal request(Formula folded);
    void addClause(Literal condition, Formula folded);
    void define();

    const Formulas& formulas_;
    ClauseSink& sink_;
    std::function<Literal(const Atom&)> atoms_;
    std::vector<Entry> entries_;
    std::vector<Formula> unfolded_;
    /// Each literal is still to be made to imply its formula.
    std::vector<std::pair<Literal, Formula>> undefined_;
    std::vector<Literal> clause_;
};

} // namespace partialmodel::logic
