#pragma once

#include "engine/explicit/product.hpp"

namespace partialmodel::engine {

/// Partial-order reduction by persistent sets (Godefroid, 1996). If a group of processes cannot be affected from
/// outside until one of them moves, their steps alone reach every deadlock. They reach ERROR too, provided that the
/// other steps are not put off round a cycle.
class PersistentSets {
public:
    PersistentSets(const model::Network& network, const model::Interpreter& interpreter, logic::Scope& scope,
                   const Tuning::PersistentSets& tuning);

    /// Marks the steps of a small such group. Returns false if that would be all of them.
    bool choose(const Word* state, std::span<const Product::Step> steps, std::vector<bool>& chosen);

private:
    std::span<const model::ActionId> offered(const Word* state, model::ProcessId process) const;
    /// Returns the number of enabled actions in the group, or `limit` as soon as there are that many.
    std::size_t growGroup(const Word* state, model::ProcessId seed, std::size_t limit);

    const model::Interpreter& interpreter_;
    const Budget& budget_;
    Tuning::PersistentSets tuning_;
    std::vector<std::vector<model::ProcessId>> participants_;
    /// For each process and state, the actions that it offers in some design, ascending.
    std::vector<std::vector<std::vector<model::ActionId>>> offered_;
    /// A mark counts if it equals the round's number, so none need be cleared.
    std::uint64_t round_ = 0;
    std::uint64_t expansion_ = 0;
    std::vector<std::uint64_t> inGroup_;
    std::vector<std::uint64_t> seeded_;
    std::vector<std::uint64_t> visited_;
    std::vector<std::uint64_t> enabled_;
    std::vector<model::ProcessId> pending_;
    /// The search for groups is given up where it saves few of the steps beyond each state's first, or costs too much.
    std::size_t stepsKept_ = 0;
    std::size_t stepsSaved_ = 0;
    std::size_t actionsExamined_ = 0;
};

} // namespace partialmodel::engine
