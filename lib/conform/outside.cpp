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

/// Methods of the JDK's lists and queues that do not look at the objects that they are given.
constexpr std::string_view storingMethods = " add addElement addFirst addLast insertElementAt setElementAt set push ";
constexpr auto storingTypes = std::to_array<std::string_view>({"java.util.List", "java.util.Deque"});

} // namespace

bool Resolver::isDeclaredIn(std::string_view qualified) const {
    return hierarchy_.is(op_.method != none ? program_.methods[op_.method].owner : op_.type, qualified);
}

bool Resolver::isInJdk() const {
    if (op_.method == none) {
        return false;
    }
    const std::string& owner = program_.types[program_.methods[op_.method].owner].qualified;
    return owner.starts_with("java.") || owner.starts_with("javax.swing.");
}

/// The JDK tells its listeners of changes, and a getter makes none.
bool Resolver::mayFireEvents() const {
    const std::string_view name = op_.name;
    const bool registers = name.ends_with("Listener") && (name.starts_with("add") || name.starts_with("remove"));
    return !isInJdk() || !(registers || name.starts_with("get") || name.starts_with("is") || name.starts_with("has"));
}

bool Resolver::onlyStores() const {
    const auto isOfType = [&](std::string_view name) {
        return hierarchy_.named(name) != none && op_.type != none &&
               hierarchy_.isSubtype(op_.type, hierarchy_.named(name));
    };
    return isInJdk() && ((storingMethods.find(' ' + op_.name + ' ') != std::string_view::npos &&
                          std::ranges::any_of(storingTypes, isOfType)) ||
                         (op_.name == "equals" && isDeclaredIn("java.lang.String")) ||
                         (op_.name.ends_with("Listener") && !mayFireEvents()));
}

void Resolver::leaveProject(ValueId receiver) {
    if (hierarchy_.returnsItsArgument(op_)) {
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
    for (std::size_t index = 0; index < arguments_.size() && !onlyStores(); ++index) {
        const bool isTyped = callee != nullptr && !callee->parameters.empty();
        const TypeId takenAs = isTyped ? callee->parameters[std::min(index, callee->parameters.size() - 1)] : none;
        for (const Atom* atom : values_.atoms(arguments_[index])) {
            handOver(*atom, takenAs, false);
            if (atom->type != none && !hierarchy_.is(takenAs, "java.lang.Object")) {
                addRegisteredWith(*atom, false);
            }
        }
    }
    for (const TypeId element : callee == nullptr ? std::vector<TypeId>() : callee->elements) {
        handOver({Kind::Unknown, element}, element, false);
    }
    for (const TypeId part : op_.parts) {
        handOver({Kind::Unknown, part}, hierarchy_.named("java.lang.Object"), false);
    }
    if (op_.name == constructorName || isDeclaredIn("java.lang.Object")) {
        return;
    }
    for (const Atom* atom : values_.atoms(op_.dispatch == Dispatch::Static ? values_.unknown(op_.type) : receiver)) {
        addRegisteredWith(atom->isExact() || atom->kind == Kind::Inert || atom->kind == Kind::Null
                              ? *atom
                              : Atom{Kind::Unknown, hierarchy_.narrower(atom->type, op_.type)},
                          startsTask());
    }
}

/// Objects are told apart by their classes alone, but for one that this thread has made: what that holds was handed
/// over on the paths.
void Resolver::addRegisteredWith(const Atom& object, bool starts) {
    const bool isOwn = object.kind == Kind::Made && object.id != none && !hierarchy_.inSource(object.type);
    if (isOwn || object.kind == Kind::Null || object.kind == Kind::Inert || object.kind == Kind::Lambda) {
        return;
    }
    const auto [entry, isNew] = graph_.registered_.try_emplace({object.type, starts, mayFireEvents()});
    if (isNew) {
        entry->second = graph_.choiceAmong(registeredWith(object.type, starts, mayFireEvents()));
    }
    addCallback(entry->second, Reason::Handed);
}

/// With the callbacks of the objects that it holds in turn.
std::vector<Target> Resolver::registeredWith(TypeId type, bool starts, bool fires) {
    const auto isSilent = [&](const Registration& given, bool isHeldDirectly) {
        const TypeId listener = hierarchy_.named("java.util.EventListener");
        if (given.takenAs == none || listener == none || !hierarchy_.isSubtype(given.takenAs, listener)) {
            return false;
        }
        // Only the user, or a call on the control itself, performs its action.
        return !fires || (!isHeldDirectly && hierarchy_.is(given.takenAs, "java.awt.event.ActionListener"));
    };
    std::set<RoutineId> choices;
    std::set<TypeId> seen{type, none};
    for (std::vector<TypeId> open{type}; !open.empty();) {
        const TypeId holder = open.back();
        open.pop_back();
        graph_.budget_.tick(5 * program_.registrations.size());
        for (const Registration& given : program_.registrations) {
            if (!mayBeHolder(holder, given.holder, starts && holder == type) || isSilent(given, holder == type)) {
                continue;
            }
            const Atom callback = given.lambda != none ? *values_.atoms(values_.lambda(given.lambda, {}))[0]
                                                       : Atom{given.isExact ? Kind::Made : Kind::Unknown, given.type};
            choices.insert(callbackChoice(callback, given.takenAs, false));
            if (seen.insert(given.type).second) {
                open.push_back(given.type);
            }
        }
    }
    choices.erase(none);
    std::vector<Target> targets;
    for (const RoutineId choice : choices) {
        std::ranges::copy(graph_.routines_[choice].sites.at(0).targets, std::back_inserter(targets));
    }
    graph_.budget_.tick(20 * targets.size());
    removeRepeats(targets);
    return targets;
}

bool Resolver::mayBeHolder(TypeId type, TypeId holder, bool starts) const {
    if (type == none) {
        return program_.types[holder].isMissing;
    }
    if (hierarchy_.is(holder, "java.lang.Thread") || hierarchy_.is(holder, "java.util.concurrent.FutureTask")) {
        return starts && hierarchy_.isSubtype(type, holder);
    }
    return areRelated(type, holder);
}

/// Whether code that knows an object as a `type` may reach the methods of `other`, itself or through inherited ones.
bool Resolver::areRelated(TypeId type, TypeId other) const {
    return hierarchy_.isSubtype(type, other) ||
           (hierarchy_.isSubtype(other, type) && !hierarchy_.is(type, "java.lang.Object"));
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
    if (!isDeclaredIn("java.lang.Object") && (!isDeclaredIn("java.lang.Thread") || startsTask())) {
        handOver(receiver, op_.method == none ? none : program_.methods[op_.method].owner, true);
    }
}

void Resolver::handOver(const Atom& atom, TypeId takenAs, bool isReceiver) {
    if (atom.kind == Kind::Null || atom.kind == Kind::Inert) {
        return;
    }
    const bool runsElsewhere =
        op_.method != none &&
        program_.types[program_.methods[op_.method].owner].qualified.starts_with("java.util.concurrent.");
    addCallback(callbackChoice(atom, takenAs, isReceiver), Reason::Handed,
                atom.kind == Kind::Lambda && !program_.methods[atom.id].isDetached && !runsElsewhere);
}

RoutineId Resolver::callbackChoice(const Atom& atom, TypeId takenAs, bool isReceiver) {
    const auto [entry, isNew] = graph_.handed_.try_emplace({values_.of(atom), takenAs, isReceiver});
    if (isNew) {
        entry->second = graph_.choiceAmong(callbacksOf(atom, takenAs, isReceiver));
    }
    return entry->second;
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
        // Its interface may have default methods too.
        if (!hierarchy_.inSource(atom.type)) {
            return targets;
        }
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
    // The collector runs `finalize` on a thread of its own.
    if (method.name == "finalize" && method.parameters.empty()) {
        return false;
    }
    const bool seesAll = takenAs == none || program_.types[takenAs].isMissing;
    if (!method.overrides.empty()) {
        return std::ranges::any_of(method.overrides, [&](MethodId overridden) {
            const TypeId owner = program_.methods[overridden].owner;
            return !hierarchy_.inSource(owner) &&
                   (seesAll ? !isReceiver : areRelated(takenAs, owner) || hierarchy_.is(owner, "java.lang.Comparable"));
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
