#pragma once

#include "conform/program.hpp"

#include <map>

namespace partialmodel::java {

/// What a call asks of its receiver: a method or, where javac could not tell which, a name.
struct Message {
    MethodId method = none;
    std::string_view name;
    /// `none` if any will do.
    std::int32_t arity = none;

    /// A method implies its name, which is slow to compare.
    bool operator<(const Message& other) const {
        return method != other.method ? method < other.method
                                      : method == none && std::tie(arity, name) < std::tie(other.arity, other.name);
    }
};

/// Subtyping and the look-up of methods. Its answers stay valid for as long as it lives.
class Hierarchy {
public:
    explicit Hierarchy(const Program& program);

    const Program& program() const { return program_; }
    /// `none` unless the code uses it.
    TypeId named(std::string_view qualified) const;
    bool is(TypeId type, std::string_view qualified) const;

    /// Ascending, with the type itself.
    const std::vector<TypeId>& ancestors(TypeId type) const { return ancestors_[type]; }
    bool isSubtype(TypeId type, TypeId other) const;
    /// Whether none of its ancestors is missing.
    bool isComplete(TypeId type) const;
    bool inSource(TypeId type) const { return type != none && program_.types[type].inSource; }
    /// The more telling of two types that one value has.
    TypeId narrower(TypeId known, TypeId declared) const;

    /// The classes of the source that an object of this type may have. An abstract one counts if nothing extends it.
    const std::vector<TypeId>& classesOf(TypeId type) const { return classes_[type]; }
    /// The lambdas that a value of this type may be.
    const std::vector<MethodId>& lambdasOf(TypeId type) const { return lambdas_[type]; }

    /// Whether a call is of `Objects.requireNonNull`.
    bool returnsItsArgument(const Op& call) const;
    /// The methods that an object of exactly this class may run. Several for overloads, none if it has no such method.
    const std::vector<MethodId>& lookUp(TypeId type, const Message& message) const;
    /// The methods of the source that a message might reach, if its receiver's type is not known.
    std::vector<MethodId> namesakes(const Message& message) const;

private:
    bool accepts(MethodId method, const Message& message) const;
    std::vector<MethodId> mostSpecific(const std::vector<MethodId>& methods) const;
    std::vector<MethodId> withName(TypeId type, const Message& message) const;
    std::vector<MethodId> implementations(TypeId type, const Message& message) const;

    const Program& program_;
    std::map<std::string_view, TypeId> byQualifiedName_;
    TypeId object_ = none;
    std::vector<std::vector<TypeId>> ancestors_;
    std::vector<std::vector<TypeId>> classes_;
    std::vector<std::vector<MethodId>> lambdas_;
    std::map<std::string_view, std::vector<MethodId>> byName_;
    mutable std::map<std::pair<TypeId, Message>, std::vector<MethodId>> found_;
};

} // namespace partialmodel::java
