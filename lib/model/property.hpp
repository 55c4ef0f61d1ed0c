#pragma once

#include "model/network.hpp"

#include <optional>
#include <variant>

namespace partialmodel::model {

/// No reachable state is stuck, unless the network has finished there.
struct DeadlockFreedom {};

/// ERROR is unreachable.
struct Safety {};

/// Conditions on the design alone.
struct Consistency {
    struct Condition {
        logic::Formula holds;
        /// What is wrong where it does not hold, as a sentence without its full stop.
        std::string complaint;
        Location where;
    };
    std::vector<Condition> conditions;
};

/// Every terminal set of states meets every goal. A deadlock, an END and ERROR are terminal sets without actions.
struct Progress {
    /// Met by a terminal set in which one of `actions` happens.
    struct Goal {
        /// The action, set or thread, for messages.
        std::string name;
        std::vector<ActionId> actions;
        /// If given, the goal is also met where none of these happens.
        std::optional<std::vector<ActionId>> onlyIf;
        /// If given, the goal is also met where this process is at an END.
        std::optional<ProcessId> unlessFinished;
    };
    std::vector<Goal> goals;
    /// Whether a long search is worth its time only if the user has named the property.
    bool isOptional = false;
};

struct Fluent {
    std::string name;
    /// Ascending and disjoint.
    std::vector<ActionId> initiating;
    std::vector<ActionId> terminating;
    /// The designs in which it starts true.
    logic::Formula initially = logic::never;

    /// A process, and for each of its states whether the fluent is true there.
    struct Place {
        ProcessId process = 0;
        std::vector<bool> states;

        bool operator==(const Place&) const = default;
    };
    /// If given, `observeStates` works out the actions.
    std::optional<Place> place;
    /// In a program, the term whose truth it follows.
    std::optional<std::uint32_t> proposition;

    bool operator==(const Fluent&) const = default;
};

/// In a formula about a program, it stands for all actions.
inline constexpr ActionId anyAction = ~ActionId{0};

/// Every run satisfies a formula of fluent LTL. Position 0 is after the first action.
struct Temporal {
    enum class Op : std::uint8_t {
        Rigid,
        Fluent,
        Actions,
        Not,
        And,
        Or,
        Implies,
        Iff,
        Next,
        Always,
        Eventually,
        Until,
        WeakUntil,
    };
    struct Node {
        Op op = Op::Rigid;
        /// Earlier nodes. `And` and `Or` take any number.
        std::vector<std::uint32_t> operands;
        /// For `Rigid`: the designs in which it is true.
        logic::Formula condition;
        /// For `Fluent`: an index into `fluents`.
        std::uint32_t fluent = 0;
        /// For `Actions`, which is true at a step by any of them. Ascending.
        std::vector<ActionId> actions;
        Location where;
    };
    /// Those that the formula mentions.
    std::vector<Fluent> fluents;
    /// The last is the whole formula.
    std::vector<Node> nodes;
    /// In a program, the process that is the never claim.
    std::optional<ProcessId> claim;
    /// If not empty, what a violation means, as a sentence without its full stop.
    std::string complaint;
};

struct Property {
    /// An indexed declaration gives `NAME.0`, `NAME.1`, and so on.
    std::string name;
    std::variant<DeadlockFreedom, Safety, Consistency, Progress, Temporal> claim;
    /// Whether it is checked when the user names none.
    bool byDefault = true;
    Location where;
    /// If not empty, why the property may fail in the real system although it holds in the model. It is then never
    /// proved to hold.
    std::string doubt;
    /// For `possible`. The claim is that it never happens, and the property holds in the designs that violate the
    /// claim.
    bool isPossibility = false;

    template <class Claim>
    const Claim* as() const {
        return std::get_if<Claim>(&claim);
    }
};

/// LTSA's default progress check: every visible action happens in every terminal set.
Progress defaultProgress(const Network& network);

} // namespace partialmodel::model
