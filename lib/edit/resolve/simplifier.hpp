#pragma once

#include "edit/likeness.hpp"
#include "edit/resolve/text_edits.hpp"

#include <unordered_map>

namespace partialmodel::edit {

/// Puts the values of fixed decisions into the source of expressions, and simplifies what they settle.
class Simplifier {
public:
    struct Known {
        std::optional<int> value;
        bool hasFixed = false;
        bool hasOpen = false;

        /// Whether the fixed decisions make it true, or false.
        bool is(bool truth) const { return hasFixed && value && (*value != 0) == truth; }
    };

    /// Of an indexed decision, all members must be fixed or none. The arguments must outlive it.
    Simplifier(const model::PartialModel& model, const Fixed& fixed, const Budget& budget);

    /// From now on, the names of these parameters are no decisions.
    void hide(std::span<const syntax::Constant> parameters) { hidden_ = parameters; }

    Known evaluate(const syntax::Expression& expression) const;
    /// For a guard or a constraint, of which it matters only whether it is 0.
    void rewriteCondition(const syntax::Expression& expression, TextEdits& edits) const {
        rewrite(expression, true, edits);
    }
    /// Erases a constraint of which nothing is left open, for it then holds.
    void rewriteRequirement(const syntax::Expression& condition, Span whole, TextEdits& edits) const;
    void rewrite(const syntax::CostDefinition& cost, TextEdits& edits) const { rewrite(cost.amount, false, edits); }
    void rewrite(const syntax::Ltl& formula, TextEdits& edits) const;
    void rewrite(const syntax::FluentDefinition& fluent, TextEdits& edits) const;

private:
    struct Semantics;

    /// The decisions that a name may stand for: several if it has an index that is not a number.
    std::span<const logic::VariableId> decisionsOf(const syntax::Expression& name) const;
    void rewrite(const syntax::Expression& expression, bool asCondition, TextEdits& edits) const;
    std::optional<int> valueNamed(const syntax::Expression& comparison, std::size_t at) const;
    std::string tableOf(const syntax::Expression& name, const Scanner& scanner) const;

    const model::PartialModel& model_;
    const Fixed& fixed_;
    const Budget& budget_;
    /// By name, and by the name before the indices followed by `[`.
    std::unordered_map<std::string, std::vector<logic::VariableId>> decisions_;
    std::span<const syntax::Constant> hidden_;
};

/// The name of an FSP decision up to and with its first `[`.
inline std::string familyOf(const std::string& name) {
    const std::size_t bracket = name.find('[');
    return bracket == std::string::npos ? name : name.substr(0, bracket + 1);
}

} // namespace partialmodel::edit
