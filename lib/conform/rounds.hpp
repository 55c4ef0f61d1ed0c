#pragma once

#include "conform/call_graph.hpp"
#include "logic/design_space.hpp"

namespace partialmodel::java {

using logic::DesignSet;
using StageId = std::uint32_t;

/// One thread of the model, made deterministic as far as the code explores it. Designs share a stage for as long as
/// they agree on where the thread may be.
class Rounds {
public:
    struct Stage {
        /// Where the thread may be, ascending and closed under its `tau` steps.
        std::vector<model::StateId> states;
        bool hasMadeRound = false;

        auto operator<=>(const Stage&) const = default;
    };
    /// The designs are disjoint. Those that are in no branch have departed.
    using Branches = std::vector<std::pair<StageId, DesignSet>>;

    Rounds(const Architecture& architecture, std::size_t thread, const model::Network& network,
           logic::DesignSpace& space);

    logic::DesignSpace& space() const { return space_; }
    const Stage& stage(StageId id) const { return *stages_[id]; }
    /// The calls that the thread has in some design, and those with which it may start.
    const std::set<Callee>& mentioned() const { return mentioned_; }
    std::set<Entry> entries() const;

    Branches start(DesignSet designs);
    /// An empty `value`, here or in the model, matches any.
    const Branches& after(StageId from, Callee call, const std::string& value, DesignSet designs);
    /// Whether the thread gives a value with some call of this method.
    bool hasValue(Callee call) const { return withValue_.contains(call); }
    /// The designs in which the calls so far are whole rounds.
    DesignSet atRest(StageId stage);
    std::set<Callee> expected(StageId stage, DesignSet designs);

private:
    using Reach = std::map<model::StateId, DesignSet>;

    StageId intern(Stage stage);
    std::optional<Callee> callOf(const model::Transition& transition) const;
    void findEndlessStates();
    bool extend(Reach& reach, model::StateId state, DesignSet designs);
    /// Follows `tau` steps, and returns the designs in which one of them ends a round.
    DesignSet close(Reach& reach);
    Branches split(const Reach& reach, DesignSet madeRound);

    const Architecture& architecture_;
    const Architecture::Thread& thread_;
    const model::Process& process_;
    logic::DesignSpace& space_;
    std::set<Callee> mentioned_;
    std::set<Callee> withValue_;
    /// For each state, the designs in which the thread has settled into a loop and never starts again.
    std::vector<DesignSet> endless_;
    std::map<Stage, StageId> ids_;
    std::vector<const Stage*> stages_;
    std::map<std::tuple<StageId, Callee, std::string, DesignSet>, Branches> steps_;
};

} // namespace partialmodel::java
