#pragma once

#include "model/property.hpp"

#include <optional>
#include <string>
#include <vector>

/// The syntax trees that FSP and Archface-U share.
namespace partialmodel::syntax {

/// The bytes from the start of a phrase's first token up to the end of its last.
struct Span {
    model::Location begin;
    std::uint32_t end = 0;
};

inline std::string_view textOf(const model::Sources& sources, Span span) {
    return std::string_view(sources.text(span.begin.file)).substr(span.begin.offset, span.end - span.begin.offset);
}

struct Name {
    std::string text;
    Span span;
};

inline bool startsWithCapital(std::string_view name) {
    return !name.empty() && name.front() >= 'A' && name.front() <= 'Z';
}

enum class Operator : std::uint8_t {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    ShiftLeft,
    ShiftRight,
    Plus,
    Minus,
    Times,
    Divide,
    Remainder,
};

struct LabelPart;

/// One action label or many, as in `in[i:0..3].{get, put}`. Also a list of ranges, as in `[i:R][j:R]`.
struct Label {
    std::vector<LabelPart> parts;
    Span span;
};

struct Expression {
    enum class Kind : std::uint8_t {
        Number,
        /// A constant, variable or decision, perhaps in quotes. `name` has `[]` for each operand: `T[].run.GET#2`.
        Name,
        /// Operands joined from the left by operators of one precedence.
        Chain,
        Negate,
        Not,
        /// `'label`
        Quote,
        /// `#label`
        Count,
        /// `@(label, operand)`
        Select,
        /// `sum label operand`, where the label is a list of ranges. `sum(operand)` has none.
        Sum,
        /// `->` and `<->`, with two operands.
        Implies,
        Iff,
    };
    Kind kind = Kind::Number;
    /// In a chain, the operator before this operand.
    Operator joinedBy = Operator::Or;
    int number = 0;
    std::string name;
    std::vector<Expression> operands;
    Label label;
    /// Includes the round brackets about it.
    Span span;
};

struct LabelPart {
    enum class Kind : std::uint8_t {
        /// `name`, or the name of a set.
        Word,
        /// `[value]` or `[low..high]`. A lone name may be that of a range or a set.
        Index,
        /// `{members}` or `[{members}]`
        Set,
        /// The first member without the second.
        Difference,
        /// `"any text"`
        Quoted,
    };
    Kind kind = Kind::Word;
    /// The word; otherwise the variable that is bound, as in `[name:...]`, if any.
    std::string name;
    std::vector<Expression> bounds;
    std::vector<Label> members;
    Span span;
    /// MTSA's `?` follows it.
    bool isMaybe = false;

    std::string_view variable() const { return kind == Kind::Word || kind == Kind::Quoted ? std::string_view() : name; }
};

/// `NAME = value`, as a constant or as a parameter with its default.
struct Constant {
    Name name;
    Expression value;
    Span span;
};

struct RangeDefinition {
    Name name;
    Expression low;
    Expression high;
    Span span;
};

struct SetDefinition {
    Name name;
    Label members;
    Span span;
};

struct DecisionDefinition {
    Name name;
    Label indices;
    /// After `:`, the name of a range or its two ends, or else the names of the values.
    std::vector<Expression> bounds;
    std::vector<Name> valueNames;
    Span span;
};

/// `prefix:PROCESS(arguments)@LOCAL[index]...`
struct StateTest {
    Label prefix;
    Name process;
    std::vector<Expression> arguments;
    Name local;
    Label indices;
};

/// A formula of fluent LTL.
struct Ltl {
    using Op = model::Temporal::Op;
    /// `Actions` is any proposition: `label` is an action, a fluent, or an assert with `arguments`.
    /// `Rigid` has one argument, and `Fluent` one of `states`.
    Op op = Op::Actions;
    /// For an `And` or `Or` that is a quantifier, its ranges.
    Label label;
    std::vector<Expression> arguments;
    std::vector<Ltl> operands;
    std::vector<StateTest> states;
    Span span;
};

struct FluentDefinition {
    Name name;
    Label indices;
    Label initiating;
    Label terminating;
    std::optional<Expression> initially;
    Span span;
};

struct AssertDefinition {
    Name name;
    Label indices;
    std::vector<Constant> parameters;
    Ltl formula;
    /// After `+`. Only a `constraint` has a use for it.
    Label extension;
    Span span;
};

/// `possible NAME = goal`
struct PossibleDefinition {
    Name name;
    Label indices;
    Ltl goal;
    Span span;
};

/// `cost amount`
struct CostDefinition {
    Expression amount;
};

} // namespace partialmodel::syntax
