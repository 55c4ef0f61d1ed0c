#pragma once

#include "model/partial_model.hpp"

#include <partialmodel/options.hpp>

#include <optional>

namespace partialmodel::testing {

/// Every design of a model, by trying each valuation.
std::vector<logic::Valuation> listDesigns(const model::PartialModel& model);

/// One design's whole state space, by plain search that shares no code with the engines.
class Oracle {
public:
    struct Edge {
        model::ActionId action;
        std::size_t to;
    };
    struct State {
        /// In ERROR, some are `errorState`.
        std::vector<model::StateId> locals;
        std::size_t depth = 0;
        bool error = false;
        bool finished = false;
        std::vector<Edge> edges;
        /// For each process, the values of its variables.
        std::vector<std::vector<std::int64_t>> values;
    };

    Oracle(const model::Network& network, const logic::Valuation& design);

    /// In breadth-first order, from the start.
    const std::vector<State>& states() const { return states_; }
    std::optional<std::size_t> stepsToDeadlock() const;
    std::optional<std::size_t> stepsToError() const;
    /// `fair` matters only to a temporal formula.
    bool holds(const model::Property& property, bool fair = true) const {
        return holds(property, fair ? Fairness::Choice : Fairness::None);
    }
    bool holds(const model::Property& property, Fairness fairness) const;

private:
    std::vector<State> targets(const State& state, model::ActionId action) const;
    bool atEnd(const State& state, model::ProcessId process) const;
    bool holds(const model::Progress& progress) const;
    bool holds(const model::Temporal& formula, Fairness fairness) const;

    const model::Network& network_;
    logic::Evaluation truth_;
    std::vector<State> states_;
};

/// The strongly connected components of a graph, as a number for each vertex.
std::vector<std::size_t> components(const std::vector<std::vector<std::size_t>>& successors);

} // namespace partialmodel::testing
