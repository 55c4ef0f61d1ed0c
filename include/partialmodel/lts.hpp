#pragma once

#include <partialmodel/check.hpp>
#include <partialmodel/model.hpp>

#include <cstdint>
#include <optional>

/// State spaces: their size, their minimum, and whether two of them behave alike.
///
///     const Model list = Model::load({"chiron.fsp"}, {.system = "ORDERED"});
///     const Model bits = Model::load({"chiron.fsp"}, {.system = "BITS"});
///     measure(list, {.minimise = true});     // 16 states, of which 8 are needed
///     compare(list, bits, Relation::Strong); // equivalent
///
/// `measure` and `compare` look at one design. If the constraints leave several, they throw an `InputError` that
/// names the open decisions. `compareDesigns` looks at all designs. Every function may throw `Interrupted`.
namespace partialmodel {

struct MeasureOptions {
    /// Also find the minimum of the whole system.
    bool minimise = false;
};

struct ProcessSize {
    std::string name;
    /// Those that the process reaches on its own.
    std::uint64_t states = 0;
    std::uint64_t minimalStates = 0;
};

/// Counted as LTSA does: hidden actions are all `tau`, all END states are one, ERROR is no state, and the system's
/// own `minimal`, `deterministic` or `property` is applied first.
struct StateSpace {
    std::uint64_t states = 0;
    std::uint64_t transitions = 0;
    /// The states that FSP's `minimal` would leave.
    std::optional<std::uint64_t> minimalStates;
    /// Whether a deadlock, and whether ERROR, is reachable.
    bool deadlock = false;
    bool error = false;
    std::vector<ProcessSize> processes;
};

StateSpace measure(const Model& model, const MeasureOptions& options = {}, const Control& control = {});

/// Strong bisimulation sees `tau` like any action. Weak bisimulation does not, and traces also ignore when choices
/// are made. Stable failures are the traces, and what a state without `tau` can refuse after each. All four tell END,
/// ERROR and STOP apart.
enum class Relation { Strong, Weak, Trace, Failures };

struct Comparison {
    bool equivalent = false;
    /// A shortest run that only one system has, or that takes only one of them to END or ERROR. Systems that differ
    /// just in when they make a choice have none, except under `Failures`: there it leads to the refusal.
    std::optional<std::vector<std::string>> trace;
    /// What tells the systems apart, as a sentence.
    std::string explanation;
    /// The visible actions in just one system's alphabet, which it would block or share where the other does not.
    std::vector<std::string> onlyInFirst;
    std::vector<std::string> onlyInSecond;
    /// The answer to the question asked. It is `equivalent`, unless that question was refinement.
    bool related = false;
};

Comparison compare(const Model& first, const Model& second, Relation relation = Relation::Weak,
                   const Control& control = {});

struct CompareOptions {
    Relation relation = Relation::Weak;
    /// Asks only whether the first system does nothing but what the second allows, by `Trace` or by `Failures`.
    bool refines = false;
};

struct DesignComparison {
    /// True if the systems are related in every design, False if in none, and else Maybe.
    Verdict verdict = Verdict::Unknown;
    /// The number of designs, in decimal. Empty if counting them would take long.
    std::string designs;
    Explanation explanation;
    /// A design in which they are related, and one in which they are not.
    std::optional<Design> witness;
    std::optional<Design> counterexample;
    /// Of the counterexample, or else of any design.
    Comparison comparison;
};

/// A design settles the decisions of both models. Decisions of the same name are one, unless each model has only one
/// design. Throws `InputError` if there is no design.
DesignComparison compareDesigns(const Model& first, const Model& second, const CompareOptions& options = {},
                                const Control& control = {});

/// A note for each process that has several times the states that it needs, with two that behave alike in every
/// design. Copies of one process share a note.
std::vector<Diagnostic> findRedundancy(const Model& model, const Control& control = {});

} // namespace partialmodel
