// In which designs of an edited model can a saved run still happen?
//
//     const Model edited = Model::load({"orders.fsp"});
//     for (const SavedRun& saved : loadRuns("before.json")) {
//         std::cout << saved.property << ": in " << replayRun(edited, saved.run).happensIn << " designs\n";
//     }

#pragma once

#include <partialmodel/check.hpp>

namespace partialmodel {

struct SavedRun {
    /// Empty if the file does not say.
    std::string property;
    /// Its `trace`, `loop`, `hidden` and `ending`.
    Counterexample run;
};

/// Reads the runs in what `check --json` or `explain --json` printed, one counterexample of such a document, or a JSON
/// list of actions. Throws `InputError`.
std::vector<SavedRun> loadRuns(const std::filesystem::path& file);

struct Replay {
    /// True if the run can happen in every design, False if in none.
    Verdict verdict = Verdict::Unknown;
    /// Counts in decimal, each empty if it was not finished in time: all designs, those in which the run can happen,
    /// and those that can take its steps whether or not it then ends as it did.
    std::string designs;
    std::string happensIn;
    std::string stepsIn;
    /// One design in which it can happen.
    std::optional<Design> design;
    /// For a Maybe, an expression that is true in just those designs, unless it would be too long to read.
    std::optional<std::string> when;
    /// The same as patterns, of which there are at most 1,000.
    std::vector<DesignPattern> happensWhen;
    bool happensWhenComplete = true;
    /// The first step that no design can take, from 0, through the trace and then the loop.
    std::optional<std::size_t> blockedAt;
    /// A warning if the model lacks one of the run's actions.
    std::vector<Diagnostic> diagnostics;
};

/// A run can happen if its visible steps can, with any internal steps between them; if its loop can then repeat for
/// ever; and if it can end in a deadlock or in ERROR where it did. Throws `InputError` if there is no design, or
/// `Interrupted`.
Replay replayRun(const Model& model, const Counterexample& run, const Control& control = {});

} // namespace partialmodel
