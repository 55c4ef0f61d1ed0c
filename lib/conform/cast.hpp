#pragma once

#include "archface/architecture.hpp"
#include "conform/hierarchy.hpp"

#include <set>

namespace partialmodel::java {

using archface::Architecture;
using Callee = Architecture::Callee;
using InstanceId = std::int32_t;

/// A name without a leading `c` or `u` before a capital.
std::string_view stem(std::string_view name);

/// The classes that have this simple or qualified name. Those of the source hide those of the libraries.
std::vector<TypeId> classesNamed(const Program& program, const std::string& name);

/// Which classes play the model's instances.
class Cast {
public:
    struct Role {
        /// The types that have the component's name, or the one that is bound.
        std::vector<TypeId> roots;
        /// What the instance's class may be. Empty if the code has none.
        std::vector<TypeId> classes;
        /// Different classes of the component's name, between which only a binding can decide.
        std::vector<TypeId> rivals;
    };

    /// The instances that an object of some type may be.
    struct Candidates {
        std::vector<InstanceId> instances;
        /// Whether it must be one of them.
        bool isExclusive = false;
    };

    /// Throws `InputError` for a binding that names nothing.
    Cast(const Architecture& architecture, const Hierarchy& hierarchy,
         const std::map<std::string, std::string>& bindings);

    const Architecture& architecture() const { return architecture_; }
    const Hierarchy& hierarchy() const { return hierarchy_; }
    const Role& role(InstanceId instance) const { return roles_[instance]; }
    /// Such as `printer.get`.
    std::string nameOf(Callee callee) const;

    /// `none` if no instance has this name.
    InstanceId instanceNamed(std::string_view name) const;
    /// The component's method that a call of this name is.
    std::optional<Callee> callee(InstanceId instance, std::string_view method) const;
    const Candidates& candidates(TypeId type, bool isExact) const;
    bool mayBe(TypeId type, bool isExact, InstanceId instance) const;
    /// Whether another instance may have the same class.
    bool sharesClass(InstanceId instance) const;
    /// The class that a binding gives to an interface, or `none`.
    TypeId classBoundTo(TypeId type) const;
    /// The variables that bindings settle in a thread.
    const std::map<std::string, InstanceId, std::less<>>& variables(std::size_t thread) const {
        return variables_[thread];
    }

    /// Whether the type has an ancestor that is missing and that is, or else is not, named in the model.
    bool hasMissingAncestor(TypeId type, bool inModel) const;
    bool isComponentMethod(std::string_view name) const { return methodNames_.contains(name); }

private:
    void bind(const std::string& name, const std::string& value);
    bool bindVariable(const std::string& name, const std::string& value);
    std::vector<TypeId> typesNamedAfter(const Architecture::Component& component) const;
    Role roleOf(const Architecture::Component& component, std::vector<TypeId> roots) const;
    Role roleOf(TypeId bound) const;
    bool plays(TypeId type, bool isExact, InstanceId instance) const;
    bool isNamedAfter(TypeId type, InstanceId instance) const;
    Candidates findCandidates(TypeId type, bool isExact) const;

    const Architecture& architecture_;
    const Hierarchy& hierarchy_;
    const Program& program_;
    std::map<std::string_view, InstanceId> instances_;
    std::map<std::string_view, std::size_t> components_;
    std::set<std::string_view> stems_;
    std::set<std::string_view> methodNames_;
    std::vector<std::vector<TypeId>> namedAfter_;
    std::map<std::size_t, TypeId> boundComponents_;
    std::map<InstanceId, TypeId> boundInstances_;
    std::map<TypeId, TypeId> boundInterfaces_;
    std::vector<std::map<std::string, InstanceId, std::less<>>> variables_;
    std::vector<Role> roles_;
    mutable std::map<std::pair<TypeId, bool>, Candidates> candidates_;
};

/// Whether a method of the model is its component's constructor.
bool isConstructor(const Architecture::Component& component, const Architecture::Method& method);

} // namespace partialmodel::java
