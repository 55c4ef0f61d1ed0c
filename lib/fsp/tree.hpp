#pragma once

#include "syntax/tree.hpp"

#include <variant>

/// The syntax tree of an FSP file. A `Label` without parts is one that was left out.
namespace partialmodel::fsp {

using syntax::DecisionDefinition;
using syntax::Expression;
using syntax::Label;
using syntax::Name;
using syntax::Span;

/// `NAME` or `NAME(arguments)`
struct Call {
    Name name;
    std::vector<Expression> arguments;
};

struct Branch;
struct Arm;

/// What a local process is defined as, or what follows an action. Exactly one of `target`, `branches` and `arms` is
/// not empty.
struct Body {
    /// `SEQUENCE; ...; TARGET[index]...`
    std::vector<Call> sequence;
    Name target;
    std::vector<Expression> indices;
    /// `(branch | ...)`
    std::vector<Branch> branches;
    /// `if ... then ... else if ... then ... else ...`
    std::vector<Arm> arms;
    Span span;
};

/// `when guard action -> ... -> next`
struct Branch {
    std::optional<Expression> guard;
    std::vector<Label> actions;
    Body next;
    Span span;
};

/// `if condition then body`, or the body after the last `else`.
struct Arm {
    std::optional<Expression> condition;
    Body body;
    Span span;
};

struct LocalDefinition {
    Name name;
    /// `NAME@`, a state of a Büchi automaton.
    bool accepting = false;
    Label indices;
    Body body;
    Span span;
};

/// `fresh/old`, or `forall ranges {inner}`.
struct Relabelling {
    Label fresh;
    Label old;
    Label ranges;
    std::vector<Relabelling> inner;
};

struct Composition {
    enum class Kind : std::uint8_t {
        Call,
        /// `(operand || ...)`
        Parallel,
        /// `if condition then operand`, and perhaps `else operand`.
        Conditional,
        /// `forall ranges operand`
        Forall,
    };
    Kind kind = Kind::Call;
    Call call;
    std::vector<Composition> operands;
    Expression condition;
    Label ranges;
    /// `sharing::prefix:... /{relabellings}`
    Label sharing;
    Label prefix;
    std::vector<Relabelling> relabellings;
    Span span;
};

/// A primitive process, which has `locals`, or a composite.
struct ProcessDefinition {
    bool property = false;
    bool minimal = false;
    bool deterministic = false;
    bool compose = false;
    Name name;
    std::vector<syntax::Constant> parameters;

    /// The first has the process's own name.
    std::vector<LocalDefinition> locals;
    Label extension;
    std::vector<Relabelling> relabellings;

    std::optional<Composition> composition;
    Label priority;
    bool priorityIsHigh = false;

    /// After `\`, or after `@` if it is an interface.
    Label hiding;
    bool isInterface = false;
    Span span;
};

/// `constraint NAME = formula`, which blocks violations, or `ltl_property`, where they lead to ERROR.
struct ConstraintDefinition {
    syntax::AssertDefinition definition;
    bool property = false;
};

struct Import {
    Name name;
    Name file;
    /// It stands for a `.aut` file that was given as one of the model's own.
    bool isWholeFile = false;
};

struct ProgressDefinition {
    Name name;
    Label indices;
    Label onlyIf;
    Label actions;
};

/// `forall ranges require condition`
struct Requirement {
    Label ranges;
    Expression condition;
};

/// A menu or an animation.
struct Ignored {};

/// One of MTSA's declarations, such as `controller ||C = ...`. A system that uses its name is refused.
struct Skipped {
    std::string keyword;
    Name name;
};

struct Declaration {
    std::variant<Ignored, syntax::Constant, syntax::RangeDefinition, syntax::SetDefinition, ProcessDefinition,
                 ConstraintDefinition, Import, ProgressDefinition, syntax::FluentDefinition, syntax::AssertDefinition,
                 DecisionDefinition, Requirement, Skipped, syntax::PossibleDefinition, syntax::CostDefinition>
        what;
    /// With its keyword.
    Span span;
};

} // namespace partialmodel::fsp
