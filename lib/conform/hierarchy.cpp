#include "conform/hierarchy.hpp"

#include <algorithm>
#include <set>

namespace partialmodel::java {
namespace {

std::vector<TypeId> ancestorsOf(const Program& program, TypeId type) {
    std::set<TypeId> found{type};
    for (std::vector<TypeId> open{type}; !open.empty();) {
        const TypeId next = open.back();
        open.pop_back();
        program.budget().tick(20);
        std::ranges::copy_if(program.types[next].parents, std::back_inserter(open),
                             [&](TypeId parent) { return found.insert(parent).second; });
    }
    return {found.begin(), found.end()};
}

bool overrides(const Method& method, MethodId other) {
    return std::ranges::find(method.overrides, other) != method.overrides.end();
}

} // namespace

Hierarchy::Hierarchy(const Program& program)
    : program_(program), classes_(program.types.size()), lambdas_(program.types.size()) {
    std::vector<bool> isExtended(program.types.size());
    for (TypeId type = 0; type < std::ssize(program.types); ++type) {
        byQualifiedName_.emplace(program.types[type].qualified, type);
        ancestors_.push_back(ancestorsOf(program, type));
        for (const TypeId parent : program.types[type].parents) {
            isExtended[parent] = true;
        }
    }
    object_ = named("java.lang.Object");
    for (MethodId id = 0; id < std::ssize(program.methods); ++id) {
        const Method& method = program.methods[id];
        if (method.implements != none && !method.isDetached) {
            isExtended[method.implements] = true;
            for (const TypeId ancestor : ancestors_[method.implements]) {
                lambdas_[ancestor].push_back(id);
            }
        } else if (method.hasBody()) {
            byName_[method.name].push_back(id);
        }
    }
    for (TypeId type = 0; type < std::ssize(program.types); ++type) {
        if (inSource(type) && !(program.types[type].isAbstract && isExtended[type])) {
            for (const TypeId ancestor : ancestors_[type]) {
                classes_[ancestor].push_back(type);
            }
        }
    }
}

TypeId Hierarchy::named(std::string_view qualified) const {
    const auto found = byQualifiedName_.find(qualified);
    return found == byQualifiedName_.end() || qualified.empty() ? none : found->second;
}

bool Hierarchy::is(TypeId type, std::string_view qualified) const {
    return type != none && program_.types[type].qualified == qualified;
}

bool Hierarchy::isSubtype(TypeId type, TypeId other) const {
    return type != none && other != none && (other == object_ || std::ranges::binary_search(ancestors_[type], other));
}

bool Hierarchy::isComplete(TypeId type) const {
    return type != none &&
           std::ranges::none_of(ancestors_[type], [&](TypeId ancestor) { return program_.types[ancestor].isMissing; });
}

TypeId Hierarchy::narrower(TypeId known, TypeId declared) const {
    return declared == none || isSubtype(known, declared) ? known : declared;
}

bool Hierarchy::returnsItsArgument(const Op& call) const {
    return call.name == "requireNonNull" && !call.arguments.empty() &&
           is(call.method != none ? program_.methods[call.method].owner : call.type, "java.util.Objects");
}

bool Hierarchy::accepts(MethodId id, const Message& message) const {
    const Method& method = program_.methods[id];
    const auto count = std::ssize(method.parameters);
    return method.name == message.name &&
           (message.arity == none || message.arity == count || (method.isVarargs && message.arity + 1 >= count));
}

const std::vector<MethodId>& Hierarchy::lookUp(TypeId type, const Message& message) const {
    const auto [entry, isNew] = found_.try_emplace({type, message});
    if (isNew) {
        entry->second = message.method == none ? withName(type, message) : implementations(type, message);
    }
    return entry->second;
}

std::vector<MethodId> Hierarchy::namesakes(const Message& message) const {
    std::vector<MethodId> found;
    if (const auto named = byName_.find(message.name); named != byName_.end()) {
        std::ranges::copy_if(named->second, std::back_inserter(found), [&](MethodId method) {
            return accepts(method, message) && !program_.methods[method].isStatic;
        });
    }
    return found;
}

std::vector<MethodId> Hierarchy::withName(TypeId type, const Message& message) const {
    std::vector<MethodId> found;
    for (const TypeId ancestor : ancestors_[type]) {
        program_.budget().tick(1 + program_.types[ancestor].methods.size());
        if (ancestor == type || message.name != constructorName) {
            std::ranges::copy_if(program_.types[ancestor].methods, std::back_inserter(found),
                                 [&](MethodId method) { return accepts(method, message); });
        }
    }
    std::vector<MethodId> visible;
    std::ranges::copy_if(found, std::back_inserter(visible), [&](MethodId method) {
        program_.budget().tick(found.size());
        return std::ranges::none_of(found, [&](MethodId other) { return overrides(program_.methods[other], method); });
    });
    return visible;
}

std::vector<MethodId> Hierarchy::implementations(TypeId type, const Message& message) const {
    const Method& wanted = program_.methods[message.method];
    if (wanted.isPrivate || wanted.isStatic || wanted.name == constructorName) {
        return {message.method};
    }
    // A class may implement an interface with a method of a superclass that knows nothing of the interface.
    std::vector<MethodId> overriding{message.method};
    std::vector<MethodId> unrelated;
    for (const MethodId id : withName(type, {none, wanted.name, static_cast<std::int32_t>(wanted.parameters.size())})) {
        const Method& method = program_.methods[id];
        if (overrides(method, message.method)) {
            overriding.push_back(id);
        } else if (method.hasBody() && !method.isStatic && !method.isPrivate &&
                   !isSubtype(method.owner, wanted.owner) && program_.types[wanted.owner].isInterface) {
            (method.parameters == wanted.parameters ? overriding : unrelated).push_back(id);
        }
    }
    const std::vector<MethodId> best = mostSpecific(overriding);
    return program_.methods[best.front()].isAbstract && !unrelated.empty() ? unrelated : best;
}

/// The lowest class wins over its superclasses and over all interfaces.
std::vector<MethodId> Hierarchy::mostSpecific(const std::vector<MethodId>& methods) const {
    const auto beats = [&](MethodId winner, MethodId loser) {
        const TypeId lower = program_.methods[winner].owner;
        const TypeId upper = program_.methods[loser].owner;
        if (program_.types[lower].isInterface != program_.types[upper].isInterface) {
            return program_.types[upper].isInterface;
        }
        return lower != upper && isSubtype(lower, upper) && !isSubtype(upper, lower);
    };
    std::vector<MethodId> best;
    std::ranges::copy_if(methods, std::back_inserter(best), [&](MethodId method) {
        return std::ranges::none_of(methods, [&](MethodId other) { return beats(other, method); });
    });
    return best;
}

} // namespace partialmodel::java
