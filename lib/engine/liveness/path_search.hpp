#pragma once

#include "engine/engine.hpp"
#include "model/interpreter.hpp"

namespace partialmodel::engine {

/// Looks for a short path, in few processes, from one state of one design.
///
/// The search is best first, and at first moves only the processes that it starts from and those that these move. With
/// more effort it also moves the processes that block them.
class PathSearch {
public:
    using Path = std::vector<model::ActionId>;
    using GoalTest = std::function<bool(model::ActionId last, const model::Word* state)>;
    static constexpr std::size_t efforts = 4;

    /// The ranking must outlive it. After so much `work` in all, it finds no more paths.
    PathSearch(const Context& context, const Ranking& ranking, std::size_t work);

    bool isSpent() const { return workLeft_ < 0; }

    void adopt(const logic::Valuation& design);
    /// Keeps only the transitions that all designs of a scope have.
    void adoptCommonPart(logic::Scope& scope);
    void moveTo(const model::GlobalState& state);
    model::StateId local(const model::Word* state, model::ProcessId id) const { return interpreter_.local(state, id); }
    model::StateId local(model::ProcessId id) const { return local(state_.data(), id); }

    /// A path to a state of lower rank, which starts out by bringing this process nearer to its home. The search's
    /// state moves to the path's end.
    std::optional<Path> descend(model::ProcessId id, std::size_t effort);
    /// A path to a goal, which heads for one of the `wanted` actions.
    std::optional<Path> reach(std::span<const model::ActionId> wanted, const GoalTest& isGoal, std::size_t effort);

private:
    struct Node {
        std::vector<model::Word> state;
        /// The processes in play.
        std::vector<model::ProcessId> movers;
        std::size_t parent = 0;
        model::ActionId action = 0;
    };
    using Estimate = std::function<std::size_t(const Node&)>;

    std::optional<Path> search(std::vector<model::ProcessId> seeds, const Estimate& estimate,
                               const std::function<bool(const Node&)>& isGoal, std::size_t effort, std::size_t limit);
    std::vector<model::ActionId> enabledNear(const Node& node, std::size_t effort);
    std::vector<Node> successors(std::size_t parent, model::ActionId action) const;
    void tick(std::size_t work) {
        budget_.tick(work);
        workLeft_ -= static_cast<std::int64_t>(work);
    }
    std::int64_t rise(const Node& node, model::ProcessId id) const;
    const std::vector<std::uint32_t>& distancesTo(model::ProcessId id, model::ActionId action);

    const model::Network& network_;
    const Budget& budget_;
    std::int64_t workLeft_;
    Tuning::Liveness tuning_;
    const Ranking& ranking_;
    std::vector<std::size_t> placeInOrder_;
    std::size_t locations_ = 0;
    model::Interpreter interpreter_;
    std::vector<model::Word> state_;
    std::vector<Node> nodes_;
    std::map<std::pair<model::ProcessId, model::ActionId>, std::vector<std::uint32_t>> distances_;
    /// A mark counts if it equals the expansion's number, so none need be cleared.
    std::uint64_t expansion_ = 0;
    std::vector<std::uint64_t> actionMarks_;
    std::vector<std::uint64_t> processMarks_;
};

} // namespace partialmodel::engine
