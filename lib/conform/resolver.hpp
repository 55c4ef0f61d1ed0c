#pragma once

#include "conform/call_graph.hpp"

#include <span>

namespace partialmodel::java {

/// Works out what one operation may call, from what is known of its receiver and its arguments.
class Resolver {
public:
    Resolver(CallGraph& graph, const Routine& routine, const Op& op);

    /// `inputs` are the receiver, the arguments and the captures. Unless `force` is set, returns nothing while one of
    /// them has no value yet.
    std::optional<Site> resolve(std::vector<ValueId> inputs, bool force);
    /// The first use of a class runs its static initialisers.
    Site initialise(TypeId type);

private:
    /// One thing that a receiver may be.
    struct Identity {
        Atom receiver;
        std::optional<Callee> kept;
        bool isGuess = false;
    };

    // In resolver.cpp: from a receiver to targets.
    bool applies(const Atom& receiver) const;
    Atom refined(const Atom& receiver) const;
    std::optional<Callee> keptOn(InstanceId instance, const Message& message) const;
    std::vector<Identity> identities(const Atom& receiver, const Message& message) const;
    std::vector<TypeId> classesOf(const Atom& receiver) const;
    void construct(std::span<const ValueId> captures);
    void send(const Atom& receiver);
    void sendVirtually(const Identity& identity);
    void sendToLambda(const Identity& identity, const Atom& lambda);
    void sendToClass(const Identity& identity, TypeId type);
    void addTarget(const Identity& identity, MethodId method, ValueId self);
    bool continuesOwnCall(MethodId method) const;

    // In outside.cpp: what code outside the project may do with what it is given.
    void leaveProject(ValueId receiver);
    void addInitialisers(TypeId type);
    void addNamesakes();
    void addRegisteredWith(const Atom& object, bool starts);
    std::vector<Target> registeredWith(TypeId type, bool starts, bool fires);
    bool isInJdk() const;
    bool mayFireEvents() const;
    bool onlyStores() const;
    bool mayBeHolder(TypeId type, TypeId holder, bool starts) const;
    bool areRelated(TypeId type, TypeId other) const;
    void handOverReceiver(const Atom& receiver);
    void handOver(const Atom& atom, TypeId takenAs, bool isReceiver);
    RoutineId callbackChoice(const Atom& atom, TypeId takenAs, bool isReceiver);
    std::vector<Target> callbacksOf(const Atom& atom, TypeId takenAs, bool isReceiver);
    bool isCalledBack(TypeId type, const Method& method, TypeId takenAs, bool isReceiver) const;
    void addCallback(RoutineId choice, Callback::Reason reason, bool throwsThrough = false);
    bool isDeclaredIn(std::string_view qualified) const;
    bool startsTask() const { return op_.name == "start" || op_.name == "run"; }

    CallGraph& graph_;
    const Cast& cast_;
    const Hierarchy& hierarchy_;
    const Program& program_;
    Values& values_;
    const Routine& routine_;
    const Op& op_;
    Message message_;
    std::vector<ValueId> arguments_;
    bool leavesProject_ = false;
    Site site_;
};

} // namespace partialmodel::java
