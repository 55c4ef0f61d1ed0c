#pragma once

#include "support/hash.hpp"

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace partialmodel::logic {

using VariableId = std::uint32_t;

/// A value for each variable.
using Valuation = std::vector<int>;

/// Both ends belong to it.
struct Interval {
    int low = 0;
    int high = 1;

    bool contains(int value) const { return low <= value && value <= high; }
    std::int64_t size() const { return std::int64_t{high} - low + 1; }
    auto operator<=>(const Interval&) const = default;
};

/// A node of a `Formulas` pool, or its negation. The default is true.
class Formula {
public:
    constexpr Formula() = default;
    static constexpr Formula constant(bool value) { return Formula(value ? 0 : 1); }
    static constexpr Formula ofNode(std::uint32_t node) { return Formula(node << 1U); }

    constexpr Formula operator!() const { return Formula(code_ ^ 1U); }
    constexpr std::uint32_t node() const { return code_ >> 1U; }
    constexpr bool negated() const { return (code_ & 1U) != 0; }
    /// Small and distinct, for use as an index or a key.
    constexpr std::uint32_t code() const { return code_; }
    auto operator<=>(const Formula&) const = default;

private:
    explicit constexpr Formula(std::uint32_t code) : code_(code) {}
    std::uint32_t code_ = 0;
};

inline constexpr Formula always = Formula::constant(true);
inline constexpr Formula never = Formula::constant(false);

/// Says that a variable's value lies in an interval.
struct Atom {
    VariableId variable = 0;
    Interval values;
};

/// Propositional formulas over integer variables with finite domains. Equal subformulas are stored once.
///
/// A node is an atom or a conjunction; node 0 is the empty conjunction. Operands have smaller numbers than their
/// node, so a loop over the nodes does the work of a recursion, at any depth. Only constants, repeats and direct
/// contradictions are simplified: to learn whether a formula can hold, use a `DesignSpace`.
class Formulas {
public:
    Formulas();

    VariableId addVariable(Interval domain);
    std::size_t variableCount() const { return domains_.size(); }
    const std::vector<Interval>& domains() const { return domains_; }

    Formula within(VariableId variable, Interval values);
    Formula equals(VariableId variable, int value) { return within(variable, {value, value}); }
    /// Prefer `all` and `any` to a long chain of `both` or `either`.
    Formula all(std::span<const Formula> operands) { return conjoin(operands, false); }
    Formula any(std::span<const Formula> operands) { return !conjoin(operands, true); }
    Formula both(Formula a, Formula b);
    Formula either(Formula a, Formula b) { return !both(!a, !b); }
    Formula implies(Formula a, Formula b) { return !both(a, !b); }
    Formula choose(Formula condition, Formula then, Formula otherwise);
    Formula same(Formula a, Formula b) { return choose(a, b, !b); }

    std::size_t size() const { return nodes_.size(); }
    /// These three look at a formula's node, and ignore its negation.
    bool isAtom(Formula formula) const { return nodes_[formula.node()].count == atomMark; }
    const Atom& atom(Formula formula) const { return atoms_[nodes_[formula.node()].first]; }
    std::span<const Formula> operands(Formula formula) const;

    /// The nodes under these formulas, operands first.
    std::vector<Formula> cone(std::span<const Formula> roots) const;
    /// The variables that a formula mentions, in ascending order.
    std::vector<VariableId> support(Formula formula) const;

private:
    static constexpr std::uint32_t atomMark = ~std::uint32_t{0};
    struct Node {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    Formula conjoin(std::span<const Formula> operands, bool negateEach);

    std::vector<Interval> domains_;
    std::vector<Node> nodes_;
    std::vector<Atom> atoms_;
    std::vector<Formula> operands_;
    std::vector<Formula> scratch_;
    IndexTable table_;
};

/// The truth of every formula of a pool under one valuation.
class Evaluation {
public:
    Evaluation(const Formulas& formulas, const Valuation& values);
    bool operator()(Formula formula) const { return (truth_[formula.node()] != 0) != formula.negated(); }

private:
    std::vector<std::uint8_t> truth_;
};

} // namespace partialmodel::logic
