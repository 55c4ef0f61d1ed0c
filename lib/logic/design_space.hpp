#pragma once

#include "logic/formula.hpp"
#include "support/budget.hpp"

#include <functional>
#include <optional>
#include <unordered_map>

namespace partialmodel::logic {

/// A set of valuations within one `DesignSpace`. Equal sets are equal handles.
enum class DesignSet : std::uint32_t {};
inline constexpr DesignSet noDesigns{0};
inline constexpr DesignSet allDesigns{1};

/// Sets of designs as reduced, ordered decision diagrams whose edges are intervals of a variable's values.
///
/// All state is in the instance, which serves one thread at a time. Nodes live as long as it does. No operation
/// recurses, since a diagram is as deep as there are decisions. See also "logic/design_queries.hpp".
class DesignSpace {
public:
    /// Covers the values above the previous edge's, up to `high`.
    struct Edge {
        int high;
        DesignSet child;
        bool operator==(const Edge&) const = default;
    };

    /// `formulas` and `budget` must outlive the space. The pool may gain formulas meanwhile, but no variables.
    /// `order` lists every variable from the root down; if it is empty, they stand in the pool's order.
    DesignSpace(const Formulas& formulas, std::vector<VariableId> order, const Budget& budget);

    /// The valuations that satisfy a formula.
    DesignSet of(Formula formula);
    DesignSet within(VariableId variable, Interval values);
    DesignSet only(const Valuation& design);

    DesignSet both(DesignSet a, DesignSet b) {
        return a == allDesigns ? b : b == allDesigns ? a : apply(Op::Both, a, b);
    }
    DesignSet either(DesignSet a, DesignSet b) { return a == noDesigns || a == b ? b : apply(Op::Either, a, b); }
    DesignSet minus(DesignSet a, DesignSet b) {
        return b == noDesigns ? a : a == b ? noDesigns : apply(Op::Minus, a, b);
    }
    DesignSet complement(DesignSet set) { return minus(allDesigns, set); }
    /// Far cheaper than a long chain of `both` or `either`.
    DesignSet all(std::vector<DesignSet> sets) { return reduce(Op::Both, std::move(sets), allDesigns); }
    DesignSet any(std::vector<DesignSet> sets) { return reduce(Op::Either, std::move(sets), noDesigns); }
    bool includes(DesignSet whole, DesignSet part) { return minus(part, whole) == noDesigns; }
    bool contains(DesignSet set, const Valuation& design) const;

    /// The designs that agree with a member on every variable but those marked.
    DesignSet forget(DesignSet set, const std::vector<bool>& variables);
    /// A set of another space with the same order.
    DesignSet copy(const DesignSpace& other, DesignSet set);
    /// A formula for the set, in a pool that has the same variables.
    Formula toFormula(DesignSet set, Formulas& formulas) const;

    const std::vector<VariableId>& order() const { return order_; }
    Interval domain(VariableId variable) const { return formulas_->domains()[variable]; }
    const Budget& budget() const { return *budget_; }
    /// The set that `build` makes, within another budget.
    DesignSet under(const Budget& budget, const std::function<DesignSet()>& build);
    /// The set that `build` makes, or nothing if that takes more than this much work.
    std::optional<DesignSet> attempt(std::size_t work, const std::function<DesignSet()>& build);

    /// The diagram's structure. The two constant sets lie at level `order().size()`, and have no edges.
    static bool isConstant(DesignSet set) { return set <= allDesigns; }
    std::uint32_t level(DesignSet set) const { return node(set).level; }
    VariableId variable(DesignSet set) const { return order_[level(set)]; }
    /// Valid until the next operation that makes a set.
    std::span<const Edge> edges(DesignSet set) const { return {edges_.data() + node(set).first, node(set).count}; }
    DesignSet child(DesignSet set, int value) const;
    /// The nodes under a set, children first, without the constants.
    std::vector<DesignSet> nodesUnder(DesignSet set) const;
    /// `edges` must cover the variable's domain in order, and lead to deeper levels.
    DesignSet make(std::uint32_t level, std::span<const Edge> edges);

private:
    enum class Op : std::uint32_t { Both, Either, Minus };
    struct Node {
        std::uint32_t level;
        std::uint32_t first;
        std::uint32_t count;
    };
    struct Remembered {
        DesignSet a = noDesigns;
        DesignSet b = noDesigns;
        Op op = Op::Both;
        DesignSet result = noDesigns;
    };
    /// An operation that waits for the results on its operands' children.
    struct Pending {
        DesignSet a;
        DesignSet b;
        std::uint32_t level;
        std::uint32_t firstEdge;
        std::uint32_t edgeOfA = 0;
        std::uint32_t edgeOfB = 0;
    };

    const Node& node(DesignSet set) const { return nodes_[static_cast<std::uint32_t>(set)]; }
    Edge edgeAt(DesignSet set, std::uint32_t level, std::uint32_t index) const;
    Remembered& slotFor(Op op, DesignSet a, DesignSet b);
    std::optional<DesignSet> known(Op op, DesignSet a, DesignSet b);
    DesignSet apply(Op op, DesignSet a, DesignSet b);
    DesignSet reduce(Op op, std::vector<DesignSet> sets, DesignSet neutral);
    template <class Combine>
    DesignSet rebuild(const DesignSpace& from, DesignSet set, Combine combine);

    const Formulas* formulas_;
    const Budget* budget_;
    std::vector<VariableId> order_;
    std::vector<std::uint32_t> levelOf_;
    std::vector<Node> nodes_;
    std::vector<Edge> edges_;
    IndexTable table_;
    std::vector<Remembered> cache_;
    std::vector<std::optional<DesignSet>> ofFormula_;
    std::vector<Pending> pending_;
    std::vector<Edge> results_;
};

} // namespace partialmodel::logic
