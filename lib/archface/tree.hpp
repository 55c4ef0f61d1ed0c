#pragma once

#include "archface/architecture.hpp"
#include "syntax/tree.hpp"

#include <variant>

/// The syntax tree of Archface-U.
namespace partialmodel::archface {

using syntax::Name;
using syntax::Span;

struct Annotation {
    Name name;
    /// For a `@Label`, its text.
    std::optional<std::string> label;
    Span span;
};

struct MethodDeclaration : Signature {
    Span span;
};

/// A method, or a bracket of methods.
struct Member {
    enum class Kind : std::uint8_t { Certain, Optional, Alternative };
    Kind kind = Kind::Certain;
    std::vector<Annotation> annotations;
    std::vector<MethodDeclaration> methods;
    Span span;
};

struct ComponentDeclaration {
    Name name;
    std::optional<Name> base;
    std::vector<Member> members;
    Span span;
};

/// `head` or `head.member`.
struct Path {
    Name head;
    std::optional<Name> member;
    Span span;

    std::string text() const { return member ? head.text + '.' + member->text : head.text; }
};

/// The body of a definition, and each part of a bracket, is a `Choice` of one or more `Sequence`s.
struct Step {
    enum class Kind : std::uint8_t {
        Null,
        /// A call, or the name of a definition.
        Named,
        /// Steps in round brackets: one part.
        Group,
        /// One part.
        Optional,
        Alternative,
        Choice,
        Sequence,
    };
    Kind kind = Kind::Null;
    Path path;
    /// In `fork[i].get`, the indices of the instance.
    std::vector<syntax::Expression> instance;
    std::vector<syntax::Expression> indices;
    /// In `a.tryLock:true`, what follows the colon.
    std::string value;
    /// A sequence's `when`, if it has one.
    std::vector<syntax::Expression> guard;
    std::vector<Step> parts;
    std::vector<Annotation> annotations;
    /// The `@Label` that names a bracket's decision, or the value of a part of an alternative.
    std::optional<Name> label;
    /// Includes the annotations.
    Span span;

    bool isBracket() const { return kind == Kind::Optional || kind == Kind::Alternative; }
};

struct Definition {
    std::vector<Annotation> annotations;
    Path path;
    /// In `phil[i:R].dine`, the instances that it is for.
    syntax::Label instances;
    syntax::Label indices;
    Step body;
    Span span;
};

/// `forall ranges require condition`
struct Requirement {
    syntax::Label ranges;
    syntax::Expression condition;
    Span span;
};

using ValueDefinition = std::variant<syntax::Constant, syntax::RangeDefinition, syntax::SetDefinition>;

/// What may stand in a connector, and also outside any.
struct Block {
    std::vector<Definition> definitions;
    std::vector<ValueDefinition> values;
    std::vector<Requirement> requirements;
    std::vector<syntax::FluentDefinition> fluents;
    std::vector<syntax::AssertDefinition> asserts;
    std::vector<syntax::PossibleDefinition> possibles;
    std::vector<syntax::DecisionDefinition> decisions;
    std::vector<syntax::CostDefinition> costs;
    /// What `lock` and `program` statements name.
    std::vector<Name> locks;
    std::vector<Name> programs;
};

struct Parameter {
    Name component;
    Name name;
    /// For an array, its size or its range in each dimension.
    syntax::Label indices;
    Span span;
};

struct Connector : Block {
    Name name;
    std::optional<Name> base;
    std::vector<Parameter> parameters;
    Span span;
};

/// All files of a model. The definitions outside any connector have been moved into one, `Main`.
struct Tree : Block {
    std::vector<ComponentDeclaration> components;
    std::vector<Connector> connectors;
};

/// Calls `visit` with a step and all the steps within it, in source order.
template <class AnyStep>
void forEachStep(AnyStep& step, const auto& visit) {
    visit(step);
    for (AnyStep& part : step.parts) {
        forEachStep(part, visit);
    }
}

} // namespace partialmodel::archface
