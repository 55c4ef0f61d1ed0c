// Builds a model in code.
//
//     ModelBuilder builder("LINK");
//     builder.decision("RETRIES");
//     builder.process("SENDER", "READY")
//         .transition("READY", "send", "WAITING")
//         .transition("WAITING", "ack", "READY")
//         .transition("WAITING", "lose", "READY", "RETRIES")
//         .transition("WAITING", "lose", "STOP", "!RETRIES");
//     const Results results = explain(builder.build()); // deadlock is Maybe

#pragma once

#include <partialmodel/model.hpp>

#include <deque>

namespace partialmodel {

/// Collects the parts of a model, in any order. The model means what it would in FSP: processes take the actions
/// that they share together, and its properties are `deadlock`, `safety`, `progress` (only if asked for) and those
/// added here. Expressions and formulas are FSP text. Nothing is checked before `build`.
class ModelBuilder {
public:
    class Process {
    public:
        /// A state exists by having transitions. `to` may also be STOP, END or ERROR. An action is spelt as in a
        /// trace: `fork.2.get`, or `tau` for a step that no other process sees. The guard is an expression over the
        /// decisions; without one, all designs have it.
        Process& transition(std::string from, std::string action, std::string to, std::string guard = "");
        /// Adds an action to the alphabet. Without a transition for it, the process blocks it.
        Process& alphabet(std::string action);

    private:
        friend class ModelBuilder;
        struct Transition {
            std::string from;
            std::string action;
            std::string to;
            std::string guard;
        };
        Process() = default;

        std::string name_;
        std::string start_;
        std::vector<Transition> transitions_;
        std::vector<std::string> alphabet_;
    };

    explicit ModelBuilder(std::string system) : system_(std::move(system)) {}

    /// The name is as expressions spell it: `CACHE` or `LEFT_FIRST[2]`.
    ModelBuilder& decision(std::string name, int lowest = 0, int highest = 1);
    /// Keeps only the designs that satisfy an expression.
    ModelBuilder& require(std::string expression);
    /// The reference stays valid as long as the builder. A process that mentions END has to reach it for the system
    /// to finish.
    Process& process(std::string name, std::string start);

    /// A property: in every terminal set of states, one of the actions happens.
    ModelBuilder& progress(std::string name, std::vector<std::string> actions);
    /// What follows FSP's `fluent`: `BUSY = <get, put>`.
    ModelBuilder& fluent(std::string definition);
    /// A property: every run satisfies a formula of fluent LTL.
    ModelBuilder& formula(std::string name, std::string text);
    /// A property: some run does one of the actions, as in `{refund}`, or makes a fluent expression true.
    ModelBuilder& possible(std::string name, std::string goal);

    /// Throws `InputError` or `Interrupted`. An error in a text has its place in that text as its position.
    Model build(const LoadOptions& options = {}, const Control& control = {}) const;

private:
    class Lowering;
    struct Range {
        std::string name;
        int lowest;
        int highest;
    };

    std::string system_;
    std::vector<Range> decisions_;
    std::vector<std::string> constraints_;
    std::deque<Process> processes_;
    std::vector<std::pair<std::string, std::vector<std::string>>> progress_;
    std::vector<std::string> fluents_;
    std::vector<std::pair<std::string, std::string>> formulas_;
    std::vector<std::pair<std::string, std::string>> possibilities_;
};

} // namespace partialmodel
