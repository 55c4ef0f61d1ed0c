#pragma once

#include "conform/values.hpp"

#include <algorithm>
#include <functional>

namespace partialmodel::java {

using RoutineId = std::int32_t;

template <class Item>
void removeRepeats(std::vector<Item>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// One thing that a call may do.
struct Target {
    /// `none` for code outside the project.
    RoutineId routine = none;
    /// The method that runs, if it is known.
    MethodId method = none;
    /// The call of the model that this is, if it is kept.
    std::optional<Callee> kept;
    /// The receiver might as well be another.
    bool isGuess = false;
    auto operator<=>(const Target&) const = default;
};

/// Code that something outside the project may run, at any time and any number of times.
struct Callback {
    enum class Reason : std::uint8_t { Handed, UnknownReceiver, Initialiser };
    /// A routine whose only call has that code as its targets.
    RoutineId choice = none;
    Reason reason = Reason::Handed;
    /// Whether its unchecked exceptions come out of the call.
    bool throwsThrough = false;
    auto operator<=>(const Callback&) const = default;
};

/// What an operation does in one routine.
struct Site {
    std::vector<Target> targets;
    std::vector<Callback> callbacks;
    bool isReflective = false;
    /// The value, where it does not come from a target's routine.
    ValueId result = noValue;
    /// The receiver, the arguments and the captures that all this follows from.
    std::vector<ValueId> inputs;
};

/// A method with what is known of its receiver and arguments. Or, without a method, a choice among targets.
struct Routine {
    MethodId method = none;
    const Body* body = nullptr;
    std::vector<ValueId> registers;
    /// By the operation's index.
    std::map<std::int32_t, Site> sites;
    ValueId result = noValue;
    /// The kept calls that it may make, also through others.
    std::set<Callee> leadsTo;
    /// Whether there are any, or it may use reflection.
    bool matters = false;
};

/// Whether a call is kept.
using Keeps = std::function<bool(Callee)>;

/// Where a thread starts: a method of an instance, whose call may itself be the thread's first.
struct Entry {
    Callee callee;
    bool isCall = false;
    auto operator<=>(const Entry&) const = default;
};

/// All that one thread may call, with arguments followed into the methods that take them.
class CallGraph {
public:
    static constexpr RoutineId root = 0;

    CallGraph(Wiring& wiring, std::size_t thread, const std::set<Entry>& entries, Keeps keeps);

    const Cast& cast() const { return cast_; }
    const Program& program() const { return program_; }
    const std::deque<Routine>& routines() const { return routines_; }
    const Values& values() const { return values_; }
    /// Whether the thread reaches so much code that details must give way to speed.
    bool isLarge() const;
    bool matters(const Target& target) const {
        return target.kept || (target.routine != none && routines_[target.routine].matters);
    }

private:
    friend class Resolver;

    RoutineId routineFor(MethodId method, std::vector<ValueId> inputs);
    RoutineId choiceAmong(std::vector<Target> targets);
    void solve();
    void evaluate(RoutineId id);
    ValueId evaluate(RoutineId id, std::int32_t index);
    ValueId call(RoutineId id, std::int32_t index, std::vector<ValueId> inputs);
    ValueId captured(const Routine& routine, const Op& op);
    void findWhatMatters();
    void shareWideCalls();

    const Cast& cast_;
    const Program& program_;
    const Budget& budget_;
    Keeps keeps_;
    Values values_;
    std::deque<Routine> routines_;
    std::map<std::pair<MethodId, std::vector<ValueId>>, RoutineId> byInputs_;
    std::map<std::pair<MethodId, Worth>, std::size_t> routineCounts_;
    /// The classes that are initialised before the thread starts.
    std::set<TypeId> initialised_;
    /// By what is handed over, the type that it is taken as, and whether it is the receiver.
    std::map<std::tuple<ValueId, TypeId, bool>, RoutineId> handed_;
    /// By the class that holds them, and whether the call starts a task.
    std::map<std::tuple<TypeId, bool, bool>, RoutineId> registered_;
    std::map<std::vector<Target>, RoutineId> choices_;
    /// For each routine, those that use its result.
    std::deque<std::set<RoutineId>> readers_;
    std::set<RoutineId> open_;
    /// Operations that lack a value to go on with, and those that have been told to go on without.
    std::set<std::pair<RoutineId, std::int32_t>> waiting_;
    std::set<std::pair<RoutineId, std::int32_t>> forced_;
};

} // namespace partialmodel::java
