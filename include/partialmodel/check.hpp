// Does a property hold in all designs, in some, or in none?
//
//     const Model model = Model::load({"copier.arch"});
//     for (const Result& result : explain(model).results) {
//         std::cout << result.property << ": " << toString(result.verdict) << '\n';
//         if (result.explanation && result.explanation->fix) {
//             std::cout << "  mend it with: require (" << *result.explanation->fix << ")\n";
//         }
//     }

#pragma once

#include <partialmodel/model.hpp>
#include <partialmodel/options.hpp>

#include <cstdint>
#include <optional>

namespace partialmodel {

enum class Verdict { True, Maybe, False, Unknown, Inconsistent };
enum class Satisfiable { Sat, Unsat, Unknown };

std::string toString(Verdict verdict);
/// "SAT", "UNSAT" or "UNKNOWN".
std::string toString(Satisfiable answer);

/// A process that can never move again.
struct StuckProcess {
    struct Wait {
        std::string action;
        /// A process that refuses the action, and the last action that changed its state, if any.
        std::string refusedBy;
        std::string since;
    };
    std::string name;
    std::string state;
    Position position;
    bool isProtocol = false;
    bool finished = false;
    std::vector<Wait> waitsFor;
    /// The Archface-U locks that it has taken and not given back.
    std::vector<std::string> holds;
};

/// A statement in a run of a Promela program.
struct ExecutedStatement {
    /// Its proctype and its pid, as in `user[1]`.
    std::string process;
    Position position;
    std::string text;
    /// For a send or a receive.
    std::string channel;
    std::string message;
    struct Origin {
        /// Counted from 0.
        std::size_t step = 0;
        std::string process;
    };
    /// For a receive, where its message came from.
    std::optional<Origin> sent;
    /// The variables that it changed, with their new values.
    std::vector<std::pair<std::string, std::string>> changes;
};

/// A run of one design that violates the property. It has been replayed on the model.
struct Counterexample {
    Design design;
    std::vector<std::string> trace;
    /// The actions that then repeat for ever.
    std::optional<std::vector<std::string>> loop;
    /// What is wrong at the end, as a sentence without its full stop.
    std::string problem;
    Position position;
    std::vector<StuckProcess> stuck;
    /// The processes that take part in each step of the trace and then of the loop, for the first 1,000 steps.
    std::vector<std::vector<std::string>> participants;
    /// The steps that are internal, counted from 0 through the trace and then the loop. Each is listed under the name
    /// that its action had before it was hidden.
    std::vector<std::size_t> hidden;
    enum class Ending { Open, Deadlock, Error };
    Ending ending = Ending::Open;
    /// For Promela, the statements of each of the first 10,000 steps. An atomic sequence or a handshake has several.
    std::vector<std::vector<ExecutedStatement>> statements;
};

struct Explanation {
    /// The number of designs that hold, in decimal. Empty if they were not counted in time.
    std::string holdsIn;
    /// Decisions that settle the outcome in every design, with none to spare. The others can wait.
    std::vector<std::string> dependsOn;
    /// A design fails exactly when it matches one of these. The list stops at 1,000.
    std::vector<DesignPattern> failsWhen;
    bool failsWhenComplete = true;
    /// For a Maybe, an expression that keeps exactly the designs that hold, unless it would be too long to read.
    std::optional<std::string> fix;

    struct Combination {
        Design values;
        bool holds = false;
    };
    /// Each possible combination of the decisions in `dependsOn`, if there are at most 32.
    std::vector<Combination> combinations;
};

struct Statistics {
    /// The largest SAT instance, and the deepest unrolling or search.
    std::uint64_t variables = 0;
    std::uint64_t clauses = 0;
    std::uint64_t depth = 0;
    /// The states that the explicit engine stored.
    std::uint64_t states = 0;
    /// The questions put to the engines.
    std::uint64_t rounds = 0;
    double seconds = 0;
    /// The part of `seconds` that went into reducing the processes.
    double reductionSeconds = 0;
};

/// The engines' evidence for a result. Only `certify` can read it.
struct Proof;

struct Result {
    std::string property;
    Verdict verdict = Verdict::Unknown;
    /// False if the verdict is Unknown, or rests on "no violation within the bound".
    bool proved = false;
    /// Whether the verdict may rest on the options' fairness. Progress always rests on fair choice.
    bool assumesFairness = false;
    /// Why something is left open.
    std::string reason;
    /// The method that settled the verdict: "static", "explicit", "walk", "bmc", "induction" or "ic3".
    std::string engine;
    /// Does the property hold in some design (Φ_M ∧ Φ_p), and does it fail in some (Φ_M ∧ ¬Φ_p)?
    Satisfiable holds = Satisfiable::Unknown;
    Satisfiable fails = Satisfiable::Unknown;
    std::optional<Design> witness;
    std::optional<Counterexample> counterexample;
    /// From `explain`, unless a bound or a limit leaves it open.
    std::optional<Explanation> explanation;
    std::vector<Diagnostic> diagnostics;
    Statistics statistics;
    /// With `CheckOptions::keepEvidence`.
    std::shared_ptr<const Proof> proof;
    /// For a `possible` property, a run of the witness in which it happens. Its counterexample has no steps.
    std::optional<Counterexample> example;
    bool isPossibility = false;
    /// With `CheckOptions::counterexamples`, runs that fail for other reasons than the counterexample does.
    std::vector<Counterexample> otherCounterexamples;
    /// Which fairness, if it `assumesFairness`.
    Fairness fairness = Fairness::None;
};

/// The verdict on all the properties together: a design holds if each of them holds in it.
struct Overall {
    Result result;
    /// The property that its counterexample violates.
    std::string violated;
    /// For a False, properties that no design meets together, with none to spare.
    std::vector<std::string> conflict;
    /// For a Maybe that is explained: the decisions that it does not depend on, less those that the constraints tie to
    /// the others so closely that some value leaves no design that holds. Absent in a very large feature model.
    std::optional<std::vector<std::string>> canWait;
};

/// The designs that hold, in a form that outlasts the model. Only `toJson` and `Baseline` can read it.
struct StoredSets;

struct Results {
    /// The number of designs, in decimal. Empty if they were not counted in time.
    std::string designs;
    std::vector<Result> results;
    /// If there is no design, the constraints that clash.
    std::vector<Diagnostic> clash;
    /// Why `designs` or some `holdsIn` is empty.
    std::string uncounted;
    /// Absent only if there is no property.
    std::optional<Overall> overall;
    /// From `explain`, unless the model is a large feature model.
    std::shared_ptr<const StoredSets> sets;
};

/// Receives each result as soon as it is known, with the number of designs. A large design space is counted after the
/// last result, so the listener gets empty counts.
using ResultListener = std::function<void(const Result& result, const std::string& designs)>;

/// Both throw `InputError` for bad options. A limit or a cancellation makes the open results Unknown.
Results check(const Model& model, const CheckOptions& options = {}, const Control& control = {},
              const ResultListener& listener = {});
/// `check`, and which decisions can wait.
Results explain(const Model& model, const CheckOptions& options = {}, const Control& control = {},
                const ResultListener& listener = {});

} // namespace partialmodel
