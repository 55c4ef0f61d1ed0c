#include "conform/cast.hpp"

#include "support/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::java {
namespace {

template <class Matches>
std::vector<TypeId> typesWhere(const Program& program, Matches matches) {
    program.budget().tick(5 * program.types.size());
    std::vector<TypeId> found;
    for (TypeId type = 0; type < std::ssize(program.types); ++type) {
        if (matches(program.types[type])) {
            found.push_back(type);
        }
    }
    const auto inLibrary = [&](TypeId type) { return !program.types[type].inSource && !program.types[type].isMissing; };
    if (!std::ranges::all_of(found, inLibrary)) {
        std::erase_if(found, inLibrary);
    }
    return found;
}

template <class Items>
bool contains(const Items& items, TypeId item) {
    return std::ranges::find(items, item) != items.end();
}

} // namespace

std::string_view stem(std::string_view name) {
    const bool hasPrefix = name.size() > 1 && (name[0] == 'c' || name[0] == 'u') && name[1] >= 'A' && name[1] <= 'Z';
    return name.substr(hasPrefix ? 1 : 0);
}

std::vector<TypeId> classesNamed(const Program& program, const std::string& name) {
    std::vector<TypeId> found = typesWhere(program, [&](const Type& type) { return type.qualified == name; });
    return !found.empty() ? found : typesWhere(program, [&](const Type& type) {
        return type.name == name || type.qualified.ends_with('.' + name);
    });
}

bool isConstructor(const Architecture::Component& component, const Architecture::Method& method) {
    return stem(method.name) == stem(component.name);
}

Cast::Cast(const Architecture& architecture, const Hierarchy& hierarchy,
           const std::map<std::string, std::string>& bindings)
    : architecture_(architecture), hierarchy_(hierarchy), program_(hierarchy.program()),
      variables_(architecture.threads.size()) {
    for (const Architecture::Component& component : architecture.components) {
        components_.emplace(component.name, namedAfter_.size());
        for (const std::string& extension : component.extensions) {
            components_.emplace(extension, namedAfter_.size());
        }
        for (const Architecture::Method& method : component.methods) {
            methodNames_.insert(method.name);
        }
        namedAfter_.push_back(typesNamedAfter(component));
    }
    for (const auto& [name, component] : components_) {
        stems_.insert(stem(name));
    }
    for (InstanceId instance = 0; instance < std::ssize(architecture.instances); ++instance) {
        instances_.emplace(architecture.instances[instance].name, instance);
    }
    for (const auto& [name, value] : bindings) {
        bind(name, value);
    }

    std::vector<Role> ofComponent;
    for (std::size_t component = 0; component < architecture.components.size(); ++component) {
        const auto bound = boundComponents_.find(component);
        ofComponent.push_back(bound != boundComponents_.end()
                                  ? roleOf(bound->second)
                                  : roleOf(architecture.components[component], namedAfter_[component]));
    }
    for (InstanceId instance = 0; instance < std::ssize(architecture.instances); ++instance) {
        const auto bound = boundInstances_.find(instance);
        roles_.push_back(bound != boundInstances_.end() ? roleOf(bound->second)
                                                        : ofComponent[architecture.instances[instance].component]);
    }
}

bool Cast::bindVariable(const std::string& name, const std::string& value) {
    const std::size_t dot = name.rfind('.');
    const auto thread = std::ranges::find(architecture_.threads, name.substr(0, dot), &Architecture::Thread::name);
    if (dot == std::string::npos || thread == architecture_.threads.end()) {
        return false;
    }
    if (instanceNamed(value) == none) {
        std::vector<std::string> names;
        std::ranges::transform(architecture_.instances, std::back_inserter(names), &Architecture::Instance::name);
        throw InputError(
            fmt::format("cannot bind {}: the model has no instance '{}'{}", name, value, didYouMean(value, names)));
    }
    variables_[thread - architecture_.threads.begin()].emplace(name.substr(dot + 1), instanceNamed(value));
    return true;
}

void Cast::bind(const std::string& name, const std::string& value) {
    if (instanceNamed(name) == none && bindVariable(name, value)) {
        return;
    }
    const std::vector<TypeId> interfaces = classesNamed(program_, name);
    if (instanceNamed(name) == none && !components_.contains(name) && interfaces.empty()) {
        throw InputError(
            fmt::format("cannot bind '{}': it is no component, instance, Java interface or THREAD.variable", name));
    }
    const std::vector<TypeId> classes = classesNamed(program_, value);
    if (classes.empty() || program_.types[classes[0]].isMissing) {
        std::vector<std::string> names;
        std::ranges::transform(program_.types, std::back_inserter(names), &Type::name);
        std::erase(names, value);
        throw InputError(
            fmt::format("cannot bind {}: the code has no class '{}'{}", name, value, didYouMean(value, names)));
    }
    if (classes.size() > 1) {
        throw InputError(fmt::format("cannot bind {}: '{}' could be {} or {}", name, value,
                                     program_.types[classes[0]].qualified, program_.types[classes[1]].qualified));
    }
    if (instanceNamed(name) != none) {
        boundInstances_[instanceNamed(name)] = classes[0];
    }
    if (const auto component = components_.find(name); component != components_.end()) {
        boundComponents_[component->second] = classes[0];
    }
    bool isUsed = instanceNamed(name) != none || components_.contains(name);
    for (const TypeId type : interfaces) {
        if (hierarchy_.isSubtype(classes[0], type) || program_.types[type].isMissing) {
            boundInterfaces_[type] = classes[0];
            isUsed = true;
        }
    }
    if (!isUsed) {
        throw InputError(fmt::format("cannot bind {0}: {1} does not implement {0}", name, value));
    }
}

std::vector<TypeId> Cast::typesNamedAfter(const Architecture::Component& component) const {
    return typesWhere(program_, [&](const Type& type) {
        const auto matches = [&](const std::string& name) { return stem(name) == stem(type.name); };
        return matches(component.name) || std::ranges::any_of(component.extensions, matches);
    });
}

Cast::Role Cast::roleOf(TypeId bound) const {
    const bool hasSubclasses = program_.types[bound].isAbstract && hierarchy_.inSource(bound);
    return {{bound}, hasSubclasses ? hierarchy_.classesOf(bound) : std::vector{bound}};
}

Cast::Role Cast::roleOf(const Architecture::Component& component, std::vector<TypeId> roots) const {
    // A class that shares the component's name and nothing else is a stranger, if another shares its methods too.
    const auto isStranger = [&](TypeId root) {
        return hierarchy_.inSource(root) &&
               std::ranges::none_of(component.methods,
                                    [&](const Architecture::Method& method) {
                                        return !hierarchy_.lookUp(root, {none, method.name}).empty();
                                    }) &&
               std::ranges::none_of(roots,
                                    [&](TypeId other) { return other != root && hierarchy_.isSubtype(other, root); });
    };
    Role role;
    std::ranges::remove_copy_if(roots, std::back_inserter(role.roots), isStranger);
    if (std::ranges::none_of(role.roots, [&](TypeId root) { return !hierarchy_.classesOf(root).empty(); })) {
        role.roots = std::move(roots);
    }
    std::set<TypeId> classes;
    for (const TypeId root : role.roots) {
        if (classBoundTo(root) != none) {
            return roleOf(classBoundTo(root));
        }
        classes.insert(hierarchy_.classesOf(root).begin(), hierarchy_.classesOf(root).end());
        if (!program_.types[root].isMissing && (!hierarchy_.inSource(root) || hierarchy_.classesOf(root).empty())) {
            classes.insert(root);
        }
        if (std::ranges::any_of(role.roots, [&](TypeId other) {
                return program_.types[other].name == program_.types[root].name && !program_.types[other].isMissing &&
                       !program_.types[root].isMissing && !hierarchy_.isSubtype(other, root) &&
                       !hierarchy_.isSubtype(root, other);
            })) {
            role.rivals.push_back(root);
        }
    }
    role.classes.assign(classes.begin(), classes.end());
    return role;
}

std::string Cast::nameOf(Callee callee) const {
    const Architecture::Instance& instance = architecture_.instances[callee.instance];
    return instance.name + '.' + architecture_.components[instance.component].methods[callee.method].name;
}

InstanceId Cast::instanceNamed(std::string_view name) const {
    const auto found = instances_.find(name);
    return found == instances_.end() ? none : found->second;
}

std::optional<Callee> Cast::callee(InstanceId instance, std::string_view method) const {
    const Architecture::Component& component = architecture_.components[architecture_.instances[instance].component];
    for (std::size_t index = 0; index < component.methods.size(); ++index) {
        const Architecture::Method& candidate = component.methods[index];
        if (candidate.name == method || (method == constructorName && isConstructor(component, candidate))) {
            return Callee{static_cast<std::size_t>(instance), index};
        }
    }
    return std::nullopt;
}

TypeId Cast::classBoundTo(TypeId type) const {
    const auto found = boundInterfaces_.find(type);
    return found == boundInterfaces_.end() ? none : found->second;
}

bool Cast::hasMissingAncestor(TypeId type, bool inModel) const {
    return std::ranges::any_of(hierarchy_.ancestors(type), [&](TypeId ancestor) {
        return program_.types[ancestor].isMissing && stems_.contains(stem(program_.types[ancestor].name)) == inModel;
    });
}

bool Cast::isNamedAfter(TypeId type, InstanceId instance) const {
    return contains(roles_[instance].roots, type) ||
           contains(namedAfter_[architecture_.instances[instance].component], type);
}

bool Cast::plays(TypeId type, bool isExact, InstanceId instance) const {
    if (program_.types[type].isMissing && isNamedAfter(type, instance)) {
        return true;
    }
    program_.budget().tick(5 * (1 + roles_[instance].classes.size()));
    return std::ranges::any_of(roles_[instance].classes, [&](TypeId played) {
        // A missing superclass may extend any other missing class.
        const bool mayExtend =
            program_.types[type].isMissing && !hasMissingAncestor(type, true) && hasMissingAncestor(played, false);
        return isExact ? played == type : hierarchy_.isSubtype(played, type) || mayExtend;
    });
}

bool Cast::mayBe(TypeId type, bool isExact, InstanceId instance) const {
    return type == none || plays(type, isExact, instance) ||
           std::ranges::any_of(roles_[instance].roots, [&](TypeId root) { return hierarchy_.isSubtype(type, root); });
}

bool Cast::sharesClass(InstanceId instance) const {
    return std::ranges::any_of(roles_[instance].classes,
                               [&](TypeId type) { return candidates(type, true).instances.size() > 1; });
}

const Cast::Candidates& Cast::candidates(TypeId type, bool isExact) const {
    const auto [entry, isNew] = candidates_.try_emplace({type, isExact});
    if (isNew) {
        entry->second = findCandidates(type, isExact);
    }
    return entry->second;
}

Cast::Candidates Cast::findCandidates(TypeId type, bool isExact) const {
    Candidates found;
    std::vector<InstanceId>& instances = found.instances;
    for (InstanceId instance = 0; instance < std::ssize(roles_); ++instance) {
        if (mayBe(type, isExact, instance)) {
            instances.push_back(instance);
        }
    }
    if (type == none || instances.empty()) {
        return found;
    }
    const auto prefer = [&](auto isBetter) {
        const bool someAre = std::ranges::any_of(instances, isBetter);
        std::erase_if(instances, [&](InstanceId instance) { return someAre && !isBetter(instance); });
        return someAre;
    };
    const bool isSubclass = !prefer([&](InstanceId instance) { return plays(type, isExact, instance); });
    const bool isComponent = prefer(
        [&](InstanceId instance) { return contains(namedAfter_[architecture_.instances[instance].component], type); });
    const auto isPlayed = [&](TypeId played) {
        return std::ranges::any_of(instances,
                                   [&](InstanceId instance) { return contains(roles_[instance].classes, played); });
    };
    found.isExclusive =
        isExact || isSubclass || isComponent || isPlayed(type) ||
        std::ranges::any_of(instances, [&](InstanceId instance) { return isNamedAfter(type, instance); }) ||
        (hierarchy_.inSource(type) && hierarchy_.lambdasOf(type).empty() &&
         std::ranges::all_of(hierarchy_.classesOf(type), isPlayed));
    return found;
}

} // namespace partialmodel::java
