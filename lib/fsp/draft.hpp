#pragma once

#include "fsp/context.hpp"
#include "logic/path_conditions.hpp"

namespace partialmodel::fsp {

/// A process under construction, in which a state may stand for others, as `P = Q` and `P = if (D) then ...` say.
class Draft {
public:
    explicit Draft(Context& context);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    StateId addState(std::string name, Span where, Formula finished = logic::never);
    const model::LocalState& state(StateId id) const { return draft_.states[id]; }
    void addTransition(const model::Transition& transition);
    /// In the designs of `guard`, to be in `from` is to be in `to`. A state's jumps do not overlap.
    void addJump(StateId from, StateId to, Formula guard);
    /// Adds a copy of a process whose END is `next`, and returns its start.
    StateId insert(const Process& process, StateId next, Span where);

    /// The part that `start` reaches, without jumps. Its alphabet is only that of its transitions.
    Process finish(StateId start, Span where);

private:
    using Ways = std::vector<model::Start>;

    bool isPlain(StateId state) const { return state == model::errorState || jumps_[state].empty(); }
    std::vector<logic::PathConditions::Arc> arcsOf(StateId state);
    void shortenChains();
    const Ways& landings(StateId entry);
    Ways followGuardedJumps(StateId entry);
    Ways waysAlong(const logic::PathConditions::Paths& paths, StateId entry);
    void warnOfCycle(StateId state);

    Context& context_;
    Process draft_;
    std::vector<Ways> jumps_;
    std::unordered_map<StateId, Ways> landings_;
    logic::PathConditions longPaths_;
};

} // namespace partialmodel::fsp
