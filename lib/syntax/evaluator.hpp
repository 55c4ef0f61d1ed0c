#pragma once

#include "model/partial_model.hpp"
#include "support/budget.hpp"
#include "syntax/tree.hpp"

#include <functional>
#include <set>
#include <unordered_map>
#include <variant>

namespace partialmodel::syntax {

/// The most labels, or tuples of indices, that one label or list of ranges may stand for.
inline constexpr std::int64_t maxExpansion = 2'000'000;
/// The longest that a label may be, in bytes.
inline constexpr std::size_t maxLabelLength = 4'096;

/// A number, or a label that does not spell one.
using Value = std::variant<int, std::string>;
std::string toString(const Value& value);
/// As an expression spells it: `3` or `'in[2].get`.
std::string toSource(const Value& value);
Value valueOfLabel(const std::string& label);

/// Joins two labels, either of which may be empty.
inline std::string dotted(const std::string& first, const std::string& second) {
    return first.empty() || second.empty() ? first + second : first + '.' + second;
}

struct Binding {
    /// Points into a syntax tree.
    std::string_view name;
    Value value;
    bool operator==(const Binding&) const = default;
};

/// Parameters and index variables. A later one hides an earlier one of the same name.
using Scope = std::vector<Binding>;

/// What a part in square or curly brackets ranges over.
using Domain = std::variant<logic::Interval, std::vector<std::string>>;
std::int64_t sizeOf(const Domain& domain);
std::string memberOf(const Domain& domain, std::int64_t position);

struct Vocabulary {
    struct Collection {
        Domain members;
        model::Location where;
    };
    std::unordered_map<std::string, Value> constants;
    std::unordered_map<std::string, Collection> ranges;
    std::unordered_map<std::string, Collection> sets;
};

/// A model's constants, ranges and sets, and the values of expressions and labels that no decision enters.
/// Every fault throws `InputError`.
class Evaluator {
public:
    /// In Archface-U, a word in a label may start with a capital without naming a set.
    Evaluator(model::PartialModel& model, const Budget& budget, std::map<std::string, int> overrides = {});

    void define(const Constant& constant);
    void define(const RangeDefinition& range);
    void define(const SetDefinition& set);
    /// Call after the last `define`: throws if an override named no constant.
    void checkOverrides() const;
    /// Leaves the definitions with the model, where a later evaluator can `recall` them.
    void remember() const;
    void recall();

    Value value(const Expression& expression, const Scope& scope) const;
    int integer(const Expression& expression, const Scope& scope) const;
    /// The value, if no label, decision or fault is met on the way. It reports nothing.
    std::optional<int> plainNumber(const Expression& expression, const Scope& scope) const;
    /// The variable, parameter or constant of this name, if any.
    const Value* find(const std::string& name, const Scope& scope) const;
    /// A `Name` with the values of its indices, as in `T[3].run.GET`.
    std::string spell(const Expression& name, const Scope& scope) const;
    /// An operator on numbers or labels.
    Value combine(const Value& left, Operator op, const Value& right, Span where) const;
    /// The parameters, with the arguments' values or else their defaults. `use` is the reference, for errors.
    Scope bind(const std::vector<Constant>& parameters, const std::vector<Expression>& arguments, const Scope& scope,
               const Name& use) const;

    /// Calls `visit` with each label in turn, such as `in.2.get`, while `scope` also holds the variables that it binds.
    /// A label without parts has one, which is empty.
    void expand(const Label& label, Scope& scope, const std::function<void(const std::string&)>& visit) const;
    /// The same, and whether the label is that of a maybe-transition.
    void expandModal(const Label& label, Scope& scope,
                     const std::function<void(const std::string&, bool)>& visit) const;
    /// The same as a list, for a caller that recurses.
    std::vector<std::pair<std::string, Scope>> instances(const Label& label, Scope scope) const;
    /// The same labels, without repeats.
    std::vector<std::string> labels(const Label& label, const Scope& scope) const;
    /// A single value is a domain too.
    Domain domain(const LabelPart& part, const Scope& scope) const;

    [[noreturn]] void fail(Span where, std::string message) const;
    /// Throws for a `Name` that is neither a value nor, where one may stand, a decision.
    [[noreturn]] void failOnName(const Expression& name, const Scope& scope) const;
    /// Only the first warning about each place is kept.
    void warn(Span where, std::string message);
    /// Warns that an index leaves its range, in the processes that are defined at `process`.
    void warnOfOverflow(Span where, std::string message, model::Location process);
    bool hasWarned(Span where) const { return warned_.contains(where.begin); }

    model::PartialModel& model() const { return model_; }
    const Budget& budget() const { return budget_; }

private:
    using Collection = Vocabulary::Collection;

    void define(const Name& name, Domain members);
    const Collection* collectionIn(const LabelPart& part, const Scope& scope) const;
    void expandMarked(const Label& label, Scope& scope, const std::function<void(const std::string&)>& visit) const;
    void expandFrom(std::span<const LabelPart> parts, Scope& scope, std::string& prefix, std::int64_t siblings,
                    const std::function<void(const std::string&)>& visit) const;

    model::PartialModel& model_;
    const Budget& budget_;
    std::map<std::string, int> overrides_;
    std::unordered_map<std::string, Value> constants_;
    std::unordered_map<std::string, Collection> ranges_;
    std::unordered_map<std::string, Collection> sets_;
    std::set<model::Location> warned_;
};

} // namespace partialmodel::syntax
