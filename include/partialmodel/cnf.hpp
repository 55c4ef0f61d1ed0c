// A model as clauses, for a SAT solver of your own.
//
//     const Cnf cnf = encodeRuns(Model::load({"copier.arch"}), {.property = "deadlock", .bound = 4});
//     for (const std::vector<int>& clause : cnf.clauses) {
//         solver.add(clause);
//     }
//     if (solver.solve({cnf.violation})) {
//         const Design failing = cnf.design([&](int literal) { return solver.value(literal); });
//     }

#pragma once

#include <partialmodel/model.hpp>
#include <partialmodel/options.hpp>

namespace partialmodel {

/// Literals are as in DIMACS. The first clause makes variable 1 true, so the literals 1 and -1 are the constants.
struct Cnf {
    struct Decision {
        std::string name;
        int lowest = 0;
        /// `above[i]` is a variable that is true exactly if the value is above `lowest + i`.
        std::vector<int> above;
    };
    struct Process {
        std::string name;
        std::vector<std::string> states;
        /// `at[k][s]` is true exactly if the process is in `states[s]` after `k` steps.
        std::vector<std::vector<int>> at;
    };

    int variables = 0;
    /// None is empty.
    std::vector<std::vector<int>> clauses;
    std::vector<Decision> decisions;

    /// The rest comes from `encodeRuns`. A formula's fluents follow the processes, each with the states false and true.
    std::vector<Process> processes;
    std::vector<std::string> actions;
    /// `takes[k][a]` is true exactly if step `k`, from 0, takes `actions[a]`. A short run ends with empty steps.
    std::vector<std::vector<int>> takes;
    /// Can be true exactly if the run violates the property. No clause requires it.
    int violation = -1;

    /// The design in a solution.
    Design design(const std::function<bool(int literal)>& isTrue) const;
};

struct CnfOptions {
    /// Any one property but progress.
    std::string property = "deadlock";
    /// The most steps in a violation. For `safety` the step into ERROR counts, but is not in `Cnf::takes`: the run ends
    /// where it could be taken. `consistency` has no steps.
    unsigned bound = 0;
    Encoding encoding = Encoding::OneHot;
    Steps steps = Steps::Interleaving;
    /// Clauses have no fair choice, so under `Choice` a formula that a loop can violate is refused.
    Fairness fairness = Fairness::Choice;
};

/// Φ_M, with exactly one solution for each design. Both functions throw `InputError`, as when there is no design, or
/// `Interrupted`.
Cnf encodeDesigns(const Model& model, const Control& control = {});
/// Φ_M, the runs within the bound, and a literal for the property's violation.
Cnf encodeRuns(const Model& model, const CnfOptions& options, const Control& control = {});

} // namespace partialmodel
