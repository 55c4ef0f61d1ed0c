// What code outside the project may do with the objects that it is given.

#include "conform/resolver.hpp"

#include <algorithm>
#include <array>

namespace partialmodel::java {
namespace {

using Kind = Atom::Kind;
using Reason = Callback::Reason;

struct LibraryMethod {
    std::string_view owner;
    std::string_view prefix;
};

constexpr std::array<LibraryMethod, 6> reflective{{{"java.lang.reflect.Method", "invoke"},
                                                   {"java.lang.reflect.Constructor", "newInstance"},
                                                   {"java.lang.reflect.InvocationHandler", "invoke"},
                                                   {"java.lang.Class", "newInstance"},
                                                   {"java.lang.invoke.MethodHandle", "invoke"},
                                                   {"java.beans.Statement", "execute"}}};

} // namespace

bool Resolver::isDeclaredIn(std::string_view qualified) const {
    return hierarchy_.is(op_.method != none ? program_.methods[op_.method].owner : op_.type, qualified);
}

void Resolver::leaveProject() {
    if (op_.name == "requireNonNull" && isDeclaredIn("java.util.Objects") && !arguments_.empty()) {
        site_.result = arguments_[0];
        return;
    }
    site_.isReflective = std::ranges::any_of(reflective, [&](const LibraryMethod& method) {
        return op_.name.starts_with(method.prefix) && isDeclaredIn(method.owner);
    });
    const Method* callee = op_.method == none ? nullptr : &program_.methods[op_.method];
    if (op_.dispatch != Dispatch::New || site_.result == noValue) {
        const TypeId type = hierarchy_.narrower(op_.result, callee == nullptr ? none : callee->result);
        // A library's collection has the library's iterator.
        const bool isLibrarys = op_.name == "iterator" && type != none && !hierarchy_.inSource(type);
        site_.result = values_.of({isLibrarys ? Kind::Made : Kind::Unknown, type});
    }
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
        const bool isTyped = callee != nullptr && !callee->parameters.empty();
        const TypeId takenAs = isTyped ? callee->parameters[std::min(index, callee->parameters.size() - 1)] : none;
        for (const Atom* atom : values_.atoms(arguments_[index])) {
            handOver(*atom, takenAs, false);
        }
    }
    for (const TypeId element : callee == nullptr ? std::vector<TypeId>() : callee->elements) {
        handOver({Kind::Unknown, element}, element, false);
    }
}

Site Resolver::initialise(TypeId type) {
    addInitialisers(type);
    return std::move(site_);
}

void Resolver::addInitialisers(TypeId type) {
    if (!hierarchy_.inSource(type)) {
        return;
    }
    for (const TypeId ancestor : hierarchy_.ancestors(type)) {
        if (graph_.initialised_.contains(ancestor) ||
            hierarchy_.isSubtype(program_.methods[routine_.method].owner, ancestor)) {
            continue;
        }
        for (const MethodId method : hierarchy_.lookUp(ancestor, {none, "<clinit>"})) {
            if (program_.methods[method].owner == ancestor) {
                addCallback(graph_.choiceAmong({{graph_.routineFor(method, {}), method}}), Reason::Initialiser);
            }
        }
    }
}

void Resolver::addNamesakes() {
    std::vector<Target> targets;
    for (const MethodId method : hierarchy_.namesakes(message_)) {
        targets.push_back({graph_.routineFor(method, {values_.unknown(program_.methods[method].owner)}), method});
    }
    addCallback(graph_.choiceAmong(std::move(targets)), Reason::UnknownReceiver);
}

/// An inherited method may call the methods that its class leaves to subclasses.
void Resolver::handOverReceiver(const Atom& receiver) {
    const bool startsThread = op_.name == "start" || op_.name == "run";
    if (isDeclaredIn("java.lang.Object") || (isDeclaredIn("java.lang.Thread") && !startsThread)) {
        return;
    }
    if (receiver.kind != Kind::Held) {
        handOver(receiver, op_.method == none ? none : program_.methods[op_.method].owner, true);
        return;
    }
    const Atom& held = *values_.atoms(receiver.captures[0])[0];
    if (held.kind != Kind::Lambda || !program_.methods[held.id].isDetached || startsThread) {
        handOver(receiver, none, false);
    }
}

void Resolver::handOver(const Atom& atom, TypeId takenAs, bool isReceiver) {
    if (atom.kind == Kind::Null || atom.kind == Kind::Inert) {
        return;
    }
    const std::tuple key{values_.of(atom), takenAs, isReceiver};
    auto found = graph_.handed_.find(key);
    if (found == graph_.handed_.end()) {
        const Atom& object = atom.kind == Kind::Held ? *values_.atoms(atom.captures[0])[0] : atom;
        found = graph_.handed_.emplace(key, graph_.choiceAmong(callbacksOf(object, takenAs, isReceiver))).first;
    }
    const bool runsElsewhere =
        op_.method != none &&
        program_.types[program_.methods[op_.method].owner].qualified.starts_with("java.util.concurrent.");
    addCallback(found->second, Reason::Handed,
                atom.kind == Kind::Lambda && !program_.methods[atom.id].isDetached && !runsElsewhere);
}

std::vector<Target> Resolver::callbacksOf(const Atom& atom, TypeId takenAs, bool isReceiver) {
    std::vector<Target> targets;
    const auto add = [&](const Atom& receiver, MethodId method, const Message& message) {
        for (const Identity& identity : identities(receiver, message)) {
            const ValueId self = values_.of(identity.receiver);
            targets.push_back({graph_.routineFor(method, {self}), method, identity.kept, identity.isGuess});
        }
    };
    if (atom.kind == Kind::Lambda) {
        add(atom, atom.id, {});
        return targets;
    }
    Atom object = atom;
    if (atom.kind == Kind::Unknown) {
        object.type = hierarchy_.narrower(atom.type, hierarchy_.is(takenAs, "java.lang.Object") ? none : takenAs);
        if (object.type == none) {
            return targets;
        }
        if (cast_.classBoundTo(object.type) != none && cast_.classBoundTo(object.type) != object.type) {
            const TypeId bound = cast_.classBoundTo(object.type);
            return callbacksOf({program_.types[bound].isAbstract ? Kind::Unknown : Kind::Made, bound}, takenAs,
                               isReceiver);
        }
        takenAs = takenAs == none && !hierarchy_.inSource(object.type) ? object.type : takenAs;
        for (const MethodId lambda :
             hierarchy_.is(takenAs, "java.lang.Object") ? std::vector<MethodId>() : hierarchy_.lambdasOf(object.type)) {
            add(*values_.atoms(values_.lambda(lambda, {}))[0], lambda, {});
        }
    }
    for (const TypeId type : classesOf(object)) {
        const Atom exact = object.isExact()
                               ? object
                               : Atom{object.kind == Kind::Instance ? Kind::Instance : Kind::Made, type, object.id};
        const bool isAnonymous = atom.isExact() && program_.types[type].name.empty() && !isReceiver;
        for (const TypeId ancestor : hierarchy_.ancestors(type)) {
            graph_.budget_.tick(program_.types[ancestor].methods.size());
            for (const MethodId id : program_.types[ancestor].methods) {
                const Method& method = program_.methods[id];
                const Message message{id, method.name};
                if (isCalledBack(type, method, isAnonymous ? none : takenAs, isReceiver) &&
                    hierarchy_.lookUp(type, message)[0] == id) {
                    add(exact, id, message);
                }
            }
        }
    }
    return targets;
}

/// A library can call only the methods that its own types declare.
bool Resolver::isCalledBack(TypeId type, const Method& method, TypeId takenAs, bool isReceiver) const {
    if (!method.hasBody() || method.isStatic || method.isPrivate || method.name == constructorName) {
        return false;
    }
    const bool seesAll = takenAs == none || program_.types[takenAs].isMissing;
    if (!method.overrides.empty()) {
        return std::ranges::any_of(method.overrides, [&](MethodId overridden) {
            const TypeId owner = program_.methods[overridden].owner;
            return !hierarchy_.inSource(owner) &&
                   (seesAll ? !isReceiver
                            : hierarchy_.isSubtype(takenAs, owner) || hierarchy_.is(owner, "java.lang.Comparable"));
        });
    }
    // What a missing type declares can only be told from the class that implements it.
    if (!seesAll || !cast_.hasMissingAncestor(type, false)) {
        return false;
    }
    const bool isModels = cast_.isComponentMethod(method.name);
    return method.hasOverrideAnnotation ? !(isModels && cast_.hasMissingAncestor(type, true))
                                        : !isReceiver && (!isModels || program_.types[type].name.empty());
}

void Resolver::addCallback(RoutineId choice, Reason reason, bool throwsThrough) {
    if (choice != none) {
        site_.callbacks.push_back({choice, reason, throwsThrough});
    }
}

} // namespace partialmodel::java
