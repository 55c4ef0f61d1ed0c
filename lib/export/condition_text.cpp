#include "export/condition_text.hpp"

#include "verdict/explanation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace partialmodel::exporting {
namespace {

using logic::DesignSet;
using logic::Formula;

/// Text up to this long is read at a glance, so no shorter one is searched for.
constexpr std::size_t shortEnough = 60;
/// A search costs a pass over all decisions, so in larger models it is kept for text that nobody could read.
constexpr std::size_t fewDecisions = 500;
constexpr std::size_t unreadable = 1000;

} // namespace

ConditionText::ConditionText(std::vector<model::Decision> decisions, const logic::Formulas& formulas,
                             logic::Scope& scope)
    : names_{.decisions = std::move(decisions)}, formulas_(formulas), scope_(scope) {}

const std::optional<std::string>& ConditionText::of(Formula condition) {
    const auto [known, fresh] = written_.try_emplace(scope_.simplify(condition));
    std::optional<std::string>& best = known->second;
    if (!fresh) {
        return best;
    }
    if (known->first == logic::always || known->first == logic::never) {
        return best = std::to_string(known->first == logic::always ? 1 : 0);
    }
    const auto isLong = [&](std::size_t limit) { return !best || best->size() > limit; };
    const auto consider = [&](std::optional<std::string> text) {
        if (text && isLong(text->size())) {
            best = std::move(text);
        }
    };
    logic::DesignSpace& space = scope_.space();
    const DesignSet designs = space.of(condition);
    best = asStructured(condition);
    if (isLong(shortEnough)) {
        consider(asCount(designs, formulas_.support(condition)));
    }
    if (isLong(names_.decisions.size() <= fewDecisions ? 0 : unreadable) && !formulas_.isAtom(condition)) {
        consider(verdict::findFix(names_, space, designs, space.complement(designs)));
    }
    return best;
}

std::string ConditionText::test(const logic::Atom& atom, bool negated) const {
    const model::Decision& decision = names_.decisions[atom.variable];
    const logic::Interval domain = formulas_.domains()[atom.variable];
    const logic::ValueSet values = negated ? logic::complement({atom.values}, domain) : logic::ValueSet{atom.values};
    const auto compare = [&](std::string_view relation, int value) {
        const auto label = decision.valueNames.find(value);
        const bool named = label != decision.valueNames.end() && relation.starts_with('=');
        return fmt::format("{} {} {}", decision.name, relation, named ? label->second : std::to_string(value));
    };
    const auto [low, high] = values.front();
    if (values.size() == 2) {
        return atom.values.size() == 1
                   ? compare("!=", atom.values.low)
                   : fmt::format("({} || {})", compare("<", atom.values.low), compare(">", atom.values.high));
    }
    if (domain == logic::Interval{0, 1}) {
        return (low == 1 ? "" : "!") + decision.name;
    }
    return low == high           ? compare("==", low)
           : low == domain.low   ? compare("<=", high)
           : high == domain.high ? compare(">=", low)
                                 : fmt::format("({} && {})", compare(">=", low), compare("<=", high));
}

std::vector<Formula> ConditionText::openOperands(Formula conjunction) {
    std::vector<Formula> open;
    for (const Formula operand : formulas_.operands(conjunction)) {
        if (scope_.simplify(operand) != logic::always) {
            open.push_back(operand);
        }
    }
    return open;
}

/// The formula's own shape, with each negation moved down to a test, and without the parts that the scope settles.
std::optional<std::string> ConditionText::asStructured(Formula condition) {
    struct Piece {
        /// Written as it is, unless it is empty.
        std::string_view literal;
        Formula formula;
        /// The operator that the formula is an operand of.
        std::string_view within;
    };
    std::string text;
    for (std::vector<Piece> pending{{"", condition, ""}}; !pending.empty();) {
        scope_.space().budget().tick(10);
        const auto [literal, formula, within] = pending.back();
        pending.pop_back();
        if (text.size() > maxConditionLength) {
            return std::nullopt;
        }
        if (!literal.empty() || formulas_.isAtom(formula)) {
            text += literal.empty() ? test(formulas_.atom(formula), formula.negated()) : std::string(literal);
            continue;
        }
        const std::vector<Formula> operands = openOperands(formula);
        const std::string_view connective = operands.size() == 1 ? within : formula.negated() ? " || " : " && ";
        if (!within.empty() && within != connective) {
            text += '(';
            pending.push_back({")"});
        }
        for (auto operand = operands.rbegin(); operand != operands.rend(); ++operand) {
            if (operand != operands.rbegin()) {
                pending.push_back({connective});
            }
            pending.push_back({"", formula.negated() ? !*operand : *operand, connective});
        }
    }
    return text;
}

/// Finds conditions that only count yes-or-no decisions, as `A + B + C <= 2` does: all other text for them explodes.
std::optional<std::string> ConditionText::asCount(DesignSet designs, const std::vector<logic::VariableId>& decisions) {
    logic::DesignSpace& space = scope_.space();
    std::vector<std::string> terms;
    for (const logic::VariableId decision : decisions) {
        if (space.domain(decision) != logic::Interval{0, 1}) {
            return std::nullopt;
        }
        terms.push_back(names_.decisions[decision].name);
    }
    // What is left of the condition, by the number of yeses so far. It counts if their order makes no difference.
    std::vector<DesignSet> left{designs};
    for (std::size_t step = 0; step < decisions.size(); ++step) {
        space.budget().tick(left.size());
        const std::uint32_t level = space.level(std::ranges::min(left, {}, [&](auto set) { return space.level(set); }));
        if (level == space.order().size()) {
            return std::nullopt;
        }
        const auto after = [&](DesignSet set, int value) {
            return space.level(set) == level ? space.child(set, value) : set;
        };
        std::vector<DesignSet> next{after(left.front(), 0)};
        for (const DesignSet set : left) {
            if (after(set, 0) != next.back()) {
                return std::nullopt;
            }
            next.push_back(after(set, 1));
        }
        left = std::move(next);
    }
    const std::string sum = fmt::format("{}", fmt::join(terms, " + "));
    std::vector<std::string> cases;
    for (auto first = std::ranges::find(left, logic::allDesigns); first != left.end();) {
        space.budget().tick(terms.size());
        const auto last = std::find(first, left.end(), logic::noDesigns);
        const auto low = first - left.begin();
        const auto high = last - left.begin() - 1;
        cases.push_back(low == high          ? fmt::format("{} == {}", sum, low)
                        : low == 0           ? fmt::format("{} <= {}", sum, high)
                        : last == left.end() ? fmt::format("{} >= {}", sum, low)
                                             : fmt::format("({0} >= {1} && {0} <= {2})", sum, low, high));
        first = std::find(last, left.end(), logic::allDesigns);
    }
    if (cases.size() * sum.size() > maxConditionLength) {
        return std::nullopt;
    }
    return fmt::format("{}", fmt::join(cases, " || "));
}

} // namespace partialmodel::exporting
