#pragma once

#include "program/ample_sets.hpp"
#include "support/tuning.hpp"

namespace partialmodel::engine {

/// Goes on from each successor of a state with some ample steps. Hardly any other way leads to the states between
/// those, so a search stores only the ends of the chains.
class StepChains {
public:
    struct Link {
        logic::DesignSet designs;
        /// `none` for a successor of the state itself.
        std::uint32_t previous;
        bool isEnd = true;
    };

    /// Without ample sets, each chain is one step.
    StepChains(program::Machine& machine, const program::AmpleSets* ample, const Tuning::Programs& tuning,
               bool notesMovers = false)
        : machine_(machine), ample_(ample), tuning_(tuning), notesMovers_(notesMovers) {}

    /// Takes the machine's last successors, which it then loses. If those were ample themselves, the chains avoid
    /// loops with a choice, which would make many ways to each state. With `steps`, it adds the step of each link.
    void follow(std::span<const model::Successor> successors, bool wereAmple, model::Run* steps = nullptr);

    /// Makes each of the machine's last successors a chain of one step.
    void take(std::span<const model::Successor> successors, model::Run* steps = nullptr);

    /// Call it once for each state. Where hardly any step has been ample, it says no for some time.
    bool isWorthLooking();

    const std::vector<Link>& links() const { return links_; }
    const model::Word* state(std::size_t link) const { return &states_[link * machine_.words()]; }
    /// If they are noted, a bit for each process that moves in the chain up to a link.
    std::uint64_t movers(std::size_t link) const { return movers_[link]; }
    /// Adds the chain up to a link, given the steps of all links. For `none` it adds nothing.
    void appendChain(model::Run& run, const model::Run& steps, std::uint32_t link) const;

private:
    void add(std::span<const model::Successor> successors, std::uint32_t previous, model::Run* steps);

    program::Machine& machine_;
    const program::AmpleSets* ample_;
    const Tuning::Programs& tuning_;
    bool notesMovers_;
    std::size_t looks_ = 0;
    std::size_t finds_ = 0;
    std::size_t statesOfRest_ = 0;
    std::vector<Link> links_;
    std::vector<std::uint64_t> movers_;
    std::vector<model::Word> states_;
};

} // namespace partialmodel::engine
