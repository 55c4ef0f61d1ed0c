#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace partialmodel {

enum class EngineKind { Auto, Bmc, Induction, Ic3, Explicit };

/// How the state of a process becomes propositional variables.
enum class Encoding { OneHot, Binary };

/// Whether a step is one action, or any actions that have no process in common.
enum class Steps { Interleaving, Parallel };

/// Which infinite runs count. A process can move when it takes part in an enabled action. Properties and protocols are
/// not asked to move.
enum class Fairness {
    /// A formula holds if it does with probability 1 when every choice is random.
    Choice,
    /// All runs: plain LTL.
    None,
    /// A process that can always move from some point on does so infinitely often.
    Weak,
    /// A process that can move infinitely often does so infinitely often.
    Strong,
};

enum class SatSolver { CryptoMiniSat, CaDiCaL };

inline constexpr std::chrono::milliseconds briefCountAllowance{400};
inline constexpr std::chrono::milliseconds usualCountAllowance{20'000};

struct CheckOptions {
    /// `NAME` also selects `NAME.0`, `NAME.1` and so on. If empty, the notation's default list is checked.
    std::vector<std::string> properties;
    EngineKind engine = EngineKind::Auto;
    /// Asks only about violations within this many steps. `Bmc` needs it.
    std::optional<unsigned> bound;
    Encoding encoding = Encoding::OneHot;
    /// By default the fastest, but interleaving under a bound. Priority and `X` always interleave.
    std::optional<Steps> steps;
    Fairness fairness = Fairness::Choice;
    SatSolver solver = SatSolver::CryptoMiniSat;
    /// 0 means all cores.
    unsigned threads = 0;
    /// Whether processes are minimised first.
    bool reduce = true;
    /// How long the count of a large design space may take. It comes after the verdicts. By default that is
    /// `briefCountAllowance` when `check` is given a feature model, and else `usualCountAllowance`.
    std::optional<std::chrono::milliseconds> countAllowance;
    /// Whether results keep their proofs' invariants, which spares `certify` a second proof.
    bool keepEvidence = false;
    /// Whether the search for a design that meets all the properties goes on until it is settled. Otherwise it stops
    /// after a time in proportion to that of the check.
    bool together = false;
    /// How many runs are wanted for a property that fails, each for another reason.
    unsigned counterexamples = 1;
    /// For Promela, `Fairness::Choice` stands for SPIN's default, which is `None`, unless this is set.
    bool fairChoiceInPromela = false;
};

} // namespace partialmodel
