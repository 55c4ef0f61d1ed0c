#include "conform/resolver.hpp"

#include <algorithm>

namespace partialmodel::java {
namespace {

using Kind = Atom::Kind;

bool isInLoop(const Body& body, const Op& op) {
    std::set<std::int32_t> seen;
    for (std::vector<std::int32_t> open = op.next; !open.empty();) {
        const std::int32_t index = open.back();
        open.pop_back();
        if (&body.ops[index] == &op) {
            return true;
        }
        if (seen.insert(index).second) {
            open.insert(open.end(), body.ops[index].next.begin(), body.ops[index].next.end());
        }
    }
    return false;
}

} // namespace

Resolver::Resolver(CallGraph& graph, const Routine& routine, const Op& op)
    : graph_(graph), cast_(graph.cast_), hierarchy_(cast_.hierarchy()), program_(graph.program_),
      values_(graph.values_), routine_(routine), op_(op),
      message_{op.method, op.name,
               op.anyArity || op.method != none ? none : static_cast<std::int32_t>(op.arguments.size())} {}

std::optional<Site> Resolver::resolve(std::vector<ValueId> inputs, bool force) {
    const bool hasReceiver = op_.dispatch == Dispatch::Virtual || op_.dispatch == Dispatch::Exact;
    const std::vector<const Atom*>& receivers = values_.atoms(inputs[0]);
    const bool lacksReceiver =
        hasReceiver && std::ranges::none_of(receivers, [&](const Atom* atom) { return applies(*atom); });
    if (!force && (lacksReceiver || std::find(inputs.begin() + 1, inputs.end(), noValue) != inputs.end())) {
        return std::nullopt;
    }
    std::ranges::replace(inputs, noValue, values_.unknown(none));
    arguments_.assign(inputs.begin() + 1, inputs.begin() + 1 + std::ssize(op_.arguments));

    if (op_.dispatch == Dispatch::New) {
        construct(std::span(inputs).last(op_.captures.size()));
    } else if (lacksReceiver || !hasReceiver) {
        send({Kind::Unknown, op_.type});
    } else {
        for (const Atom* receiver : receivers) {
            if (applies(*receiver)) {
                send(refined(*receiver));
            }
        }
    }
    if (!hasReceiver) {
        addInitialisers(op_.type);
    }
    if (leavesProject_) {
        leaveProject(inputs[0]);
    }
    removeRepeats(site_.targets);
    removeRepeats(site_.callbacks);
    graph_.budget_.tick(100 * site_.targets.size());
    return std::move(site_);
}

/// A variable's value has all that it ever holds, some of which a cast or a test keeps from this call.
bool Resolver::applies(const Atom& receiver) const {
    switch (receiver.kind) {
    case Kind::Null:
        return false;
    case Kind::Inert:
        return !hierarchy_.inSource(op_.type);
    default:
        return op_.type == none || !receiver.isExact() || !hierarchy_.isComplete(receiver.type) ||
               !hierarchy_.isComplete(op_.type) || hierarchy_.isSubtype(receiver.type, op_.type) ||
               (!hierarchy_.inSource(receiver.type) && program_.types[receiver.type].isAbstract &&
                receiver.kind == Kind::Made);
    }
}

Atom Resolver::refined(const Atom& receiver) const {
    if (receiver.kind != Kind::Unknown) {
        return receiver;
    }
    const TypeId type = hierarchy_.narrower(receiver.type, op_.type);
    const TypeId bound = cast_.classBoundTo(type);
    if (bound == none) {
        return {Kind::Unknown, type};
    }
    return {program_.types[bound].isAbstract ? Kind::Unknown : Kind::Made, bound};
}

std::optional<Callee> Resolver::keptOn(InstanceId instance, const Message& message) const {
    const std::optional<Callee> callee = cast_.callee(instance, message.name);
    return callee && graph_.keeps_(*callee) ? callee : std::nullopt;
}

std::vector<Resolver::Identity> Resolver::identities(const Atom& receiver, const Message& message) const {
    if (receiver.kind == Kind::Instance) {
        return {{receiver, keptOn(receiver.id, message)}};
    }
    if (receiver.kind == Kind::Inert || (receiver.kind == Kind::Lambda && receiver.type == none)) {
        return {{receiver}};
    }
    const Cast::Candidates& candidates = cast_.candidates(receiver.type, receiver.kind == Kind::Made);
    const auto asInstance = [&](InstanceId instance) {
        return receiver.kind == Kind::Unknown ? Atom{Kind::Instance, none, instance} : receiver;
    };
    if (candidates.isExclusive && candidates.instances.size() == 1) {
        return {{asInstance(candidates.instances[0]), keptOn(candidates.instances[0], message)}};
    }
    std::vector<Identity> found;
    for (const InstanceId instance : candidates.instances) {
        const std::optional<Callee> kept = keptOn(instance, message);
        if (kept && (message.method != none || std::ranges::any_of(cast_.role(instance).classes, [&](TypeId type) {
                         return !hierarchy_.lookUp(type, message).empty();
                     }))) {
            found.push_back({asInstance(instance), kept, true});
        }
    }
    if (!candidates.isExclusive || found.size() < candidates.instances.size()) {
        found.push_back({receiver, std::nullopt, !found.empty()});
    }
    return found;
}

std::vector<TypeId> Resolver::classesOf(const Atom& receiver) const {
    if (receiver.isExact()) {
        return {receiver.type};
    }
    if (receiver.kind == Kind::Instance) {
        return cast_.role(receiver.id).classes;
    }
    return receiver.type == none ? std::vector<TypeId>() : hierarchy_.classesOf(receiver.type);
}

void Resolver::construct(std::span<const ValueId> captures) {
    if (op_.type == none) {
        addTarget({}, none, noValue);
        return;
    }
    const std::vector<MethodId>& constructors = hierarchy_.lookUp(op_.type, message_);
    Atom object{Kind::Made, op_.type};
    if (hierarchy_.inSource(op_.type)) {
        object.captures.assign(captures.begin(), captures.end());
        if (constructors.size() == 1) {
            object.id = constructors[0];
            object.arguments = arguments_;
        }
    } else {
        object.id = op_.method;
    }
    site_.result = values_.of(object);
    for (const Identity& identity : identities(object, message_)) {
        sendToClass(identity, op_.type);
    }
}

void Resolver::send(const Atom& receiver) {
    if (op_.name == constructorName) {
        sendToClass({receiver}, op_.type);
        return;
    }
    for (const Identity& identity : identities(receiver, message_)) {
        if (op_.dispatch == Dispatch::Virtual) {
            sendVirtually(identity);
        } else {
            sendToClass(identity, op_.type);
        }
    }
}

void Resolver::sendVirtually(const Identity& identity) {
    const Atom& receiver = identity.receiver;
    if (receiver.kind == Kind::Lambda) {
        sendToLambda(identity, receiver);
        return;
    }
    std::vector<TypeId> classes = classesOf(receiver);
    if (receiver.kind == Kind::Instance && !receiver.isExact()) {
        // The declared type may tell more than the instance does.
        const auto fits = [&](TypeId type) { return hierarchy_.isSubtype(type, op_.type); };
        if (std::ranges::any_of(classes, fits)) {
            std::erase_if(classes, std::not_fn(fits));
        } else if (hierarchy_.inSource(op_.type)) {
            classes = hierarchy_.classesOf(op_.type);
        }
    }
    for (const TypeId type : classes) {
        sendToClass(identity, type);
    }
    const bool isOpen = receiver.kind == Kind::Unknown && receiver.type != none;
    const bool mayBeLambda =
        isOpen && !hierarchy_.is(receiver.type, "java.lang.Object") && !hierarchy_.lambdasOf(receiver.type).empty();
    if (mayBeLambda) {
        for (const MethodId lambda : hierarchy_.lambdasOf(receiver.type)) {
            sendToLambda(identity, *values_.atoms(values_.lambda(lambda, {}))[0]);
        }
    }
    if ((classes.empty() && !mayBeLambda) ||
        (isOpen && (!hierarchy_.inSource(receiver.type) || program_.types[receiver.type].hasProxy))) {
        addTarget(identity, none, noValue);
    }
    if (receiver.kind == Kind::Unknown && receiver.type == none) {
        addNamesakes();
    }
}

void Resolver::sendToLambda(const Identity& identity, const Atom& lambda) {
    MethodId method = op_.method;
    if (lambda.type != none && !hierarchy_.lookUp(lambda.type, message_).empty()) {
        method = hierarchy_.lookUp(lambda.type, message_)[0];
    }
    const bool runsBody = method == none || program_.methods[method].isAbstract;
    if (runsBody && op_.name != "equals") {
        addTarget(identity, lambda.id, values_.of(lambda));
    } else {
        sendToClass({lambda, identity.kept, identity.isGuess}, lambda.type);
    }
}

void Resolver::sendToClass(const Identity& identity, TypeId type) {
    const ValueId self = op_.dispatch == Dispatch::Static ? values_.of({Kind::Inert}) : values_.of(identity.receiver);
    bool staysInside = type != none && !hierarchy_.lookUp(type, message_).empty();
    if (staysInside) {
        for (const MethodId method : hierarchy_.lookUp(type, message_)) {
            addTarget(identity, method, self);
            staysInside = staysInside && program_.methods[method].hasBody();
        }
    } else {
        addTarget(identity, none, noValue);
    }
    if (!staysInside && op_.name != constructorName && op_.dispatch != Dispatch::Static) {
        Atom receiver = identity.receiver;
        if (op_.dispatch == Dispatch::Virtual && !receiver.isExact() && receiver.kind != Kind::Lambda) {
            receiver = {receiver.kind == Kind::Instance ? Kind::Instance : Kind::Made, type, receiver.id};
        }
        handOverReceiver(receiver);
    }
}

void Resolver::addTarget(const Identity& identity, MethodId method, ValueId self) {
    Target target{none, method, continuesOwnCall(method) ? std::nullopt : identity.kept, identity.isGuess};
    if (method != none && program_.methods[method].hasBody()) {
        std::vector<ValueId> inputs{self};
        inputs.insert(inputs.end(), arguments_.begin(), arguments_.end());
        target.routine = graph_.routineFor(method, std::move(inputs));
    } else {
        leavesProject_ = true;
    }
    site_.targets.push_back(target);
}

/// Overloads are one method of the model, so one that passes the call on to another, or to `super`, makes no new call.
bool Resolver::continuesOwnCall(MethodId method) const {
    const Method& own = program_.methods[routine_.method];
    const auto passesOn = [&](const Op& op) {
        const bool toSelf = op.dispatch == Dispatch::Static ? own.isStatic && op.type == own.owner : op.from == 0;
        return op.kind == OpKind::Call && op.dispatch != Dispatch::New && op.name == own.name && toSelf;
    };
    return method != routine_.method && passesOn(op_) && std::ranges::count_if(routine_.body->ops, passesOn) == 1 &&
           !isInLoop(*routine_.body, op_);
}

} // namespace partialmodel::java
