#pragma once

#include "logic/formula.hpp"
#include "model/expression.hpp"
#include "model/source.hpp"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace partialmodel::program {
struct Program;
}

namespace partialmodel::model {

using ActionId = std::uint32_t;
using ProcessId = std::uint32_t;
/// A location of a process. Without variables, that is all of its state.
using StateId = std::uint32_t;
/// One of a process's `effects`, counted from 1.
using EffectId = std::uint32_t;
inline constexpr EffectId noEffect = 0;

/// The target of a transition into ERROR. It is no process's state: the whole network stops there.
inline constexpr StateId errorState = ~StateId{0};

enum class Visibility : std::uint8_t {
    Visible,
    /// Hidden by the system's own `\` or `@`. Properties and traces still see its name; a state space has `tau`.
    HiddenAtTop,
    /// `tau` to everybody. Its name says only what it was before it was hidden.
    Internal,
};

/// Every action, `tau` too, is taken together by all the processes that have it in their alphabet, and by at least
/// one. So each process's own `tau`, and each action hidden inside a composite, is a separate internal action.
struct Action {
    std::string name;
    Visibility visibility = Visibility::Visible;
    /// The system's own priority: where an urgent action is enabled, only urgent actions can happen.
    bool urgent = false;

    std::string label() const { return visibility == Visibility::Internal ? "tau" : name; }
    std::string nameInRuns() const { return name.empty() ? "tau" : name; }
};

struct Transition {
    StateId from = 0;
    ActionId action = 0;
    StateId to = 0;
    /// The designs that have this transition.
    logic::Formula guard;
    Location where;
    /// Its condition and its assignments.
    EffectId effect = noEffect;
};

struct LocalState {
    /// As the user would know it, such as `QUEUE[2]`. May be empty.
    std::string name;
    /// The designs in which this is an END. In those, no transition leaves it.
    logic::Formula finished = logic::never;
    Location where;
};

struct Start {
    StateId state = 0;
    logic::Formula guard;
};

enum class Role : std::uint8_t { Thread, Protocol, Property };

struct Process {
    std::string name;
    Role role = Role::Thread;
    /// Ascending, and the same in every design. It includes the action of every transition.
    std::vector<ActionId> alphabet;
    std::vector<LocalState> states;
    /// Exactly one guard holds under each valuation of the decisions. No start is ERROR.
    std::vector<Start> starts{Start{}};
    /// Ordered by source, action, target and effect, with no two equal in all four.
    std::vector<Transition> transitions;
    /// Whether the network has finished only when this process is at an END.
    bool mustFinish = false;
    Location where;
    /// No other process reads or writes them. An FSP or Archface-U process has none.
    std::vector<ProcessVariable> variables;
    std::vector<Effect> effects;

    const Effect& effect(EffectId id) const { return effects[id - 1]; }
    std::span<const Transition> leaving(StateId state) const;
    std::span<const Transition> leaving(StateId state, ActionId action) const;
};

/// Processes in parallel. A state without moves is a deadlock, unless the network `canFinish` and every process that
/// `mustFinish` is at an END.
struct Network {
    /// Holds every guard. Its variables are the decisions, and nothing else.
    logic::Formulas formulas;
    std::vector<Action> actions;
    std::vector<Process> processes;
    bool canFinish = false;
    /// If given, this says what a step is. The processes then show only its places and its guards over the decisions.
    std::shared_ptr<const program::Program> program;

    /// Whether some actions are urgent and others are not.
    bool hasPriority() const;
    bool hasVariables() const;
    /// For each action, the processes that take part in it, ascending.
    std::vector<std::vector<ProcessId>> participants() const;
};

/// Puts the alphabet and the transitions in the form that `Process` promises. Adds the transitions' actions to the
/// alphabet, joins the guards of transitions that are otherwise equal, and drops those whose guard is `never`.
void normalise(Process& process, logic::Formulas& formulas);

/// Throws `std::logic_error` unless the network keeps the promises above that can be checked without solving.
void validate(const Network& network);

} // namespace partialmodel::model
