#pragma once

#include "logic/scope.hpp"
#include "lts/lts.hpp"
#include "model/property.hpp"
#include "model/run.hpp"
#include "support/tuning.hpp"

/// Smaller networks that have the same verdicts. In both kinds, every action and formula of the original keeps its
/// number and its meaning. The original must outlive its reduction.
namespace partialmodel::lts {

/// A run whose steps from `loopStart` on repeat for ever.
struct Lasso {
    model::Run run;
    std::size_t loopStart = 0;
};

/// The most steps to which `MergedStates` unrolls a loop.
inline constexpr std::size_t maxUnrolledSteps = 10'000'000;

/// Each process without its redundant states, by strong bisimulation with guards as part of the labels. Processes keep
/// their numbers and alphabets, and runs their lengths, so it serves every property, engine and bound.
class MergedStates {
public:
    /// With a scope, which reads the original's formulas, more may merge, and the result holds only for its designs.
    MergedStates(const model::Network& original, const Budget& budget, logic::Scope* scope = nullptr);

    bool shrank() const { return smaller_.has_value(); }
    /// The original itself, if nothing shrank.
    const model::Network& network() const { return smaller_ ? *smaller_ : *original_; }

    /// The state that stands for each state of a process of the original. Empty if the process is unchanged.
    std::span<const State> classes(model::ProcessId process) const { return classOf_[process]; }

    /// A run of the original with the same actions, through bisimilar states.
    model::Run lift(const model::Run& run, const logic::Valuation& design, const Budget& budget) const;
    /// The same, with the loop repeated until it closes in the original. Throws `TooLarge`.
    Lasso lift(const Lasso& lasso, const logic::Valuation& design, const Budget& budget) const;

private:
    class Follower;

    const model::Network* original_;
    std::optional<model::Network> smaller_;
    /// For each process, the class of each state. Empty if it is unchanged.
    std::vector<std::vector<State>> classOf_;
};

struct Grouping;

/// Whether `MergedGroups` keeps this property's verdicts. They must not depend on a bound.
bool allowsGroups(const model::Network& network, const model::Property& property);

/// Compositional analysis. Processes that share an action are composed, the actions that no other has are hidden, and
/// the result is minimised, again and again. In each design of the scope, a deadlock is reachable exactly if one is in
/// the original, and so is ERROR. Nothing else is kept.
class MergedGroups {
public:
    /// `scope` reads the original's formulas, and is not kept. The network must have no priority. When the work
    /// limit is reached, what has been merged is kept.
    MergedGroups(const model::Network& original, const logic::Scope& scope, const Budget& budget,
                 const Tuning::Groups& tuning = {});

    bool shrank() const { return smaller_.has_value(); }
    /// The original itself, if nothing shrank.
    const model::Network& network() const { return smaller_ ? *smaller_ : *original_; }

    /// A run of the original, with the hidden steps put back. It ends stuck, or in ERROR, if the given one does. It
    /// need not be a shortest one.
    model::Run lift(const model::Run& run, const logic::Valuation& design, const Budget& budget) const;

private:
    const model::Network* original_;
    std::optional<model::Network> smaller_;
    std::shared_ptr<const Grouping> grouping_;
};

} // namespace partialmodel::lts
