#pragma once

#include "encode/state_circuit.hpp"

#include <map>

namespace partialmodel::engine {

/// What a violation of liveness looks like in the long run.
///
/// A run stops, or ends up in a set of steps that it takes for ever: its recurrent set. An event is a proposition about
/// one position, and has a bit that says whether it happens in that set. So a run that violates `[]<>ack` is one whose
/// recurrent set has no event `ack`.
class Events {
public:
    struct Event {
        ltl::NodeId node;
        logic::Formula recurs;
        /// Whether a violation needs it to recur, or needs it not to.
        bool isWanted = false;
        bool isAvoided = false;
    };

    explicit Events(encode::StateCircuit& circuit);

    /// True of each violating run that does not reach ERROR, if the circuit's state is any of its recurrent set.
    logic::Formula violated() const { return violated_; }
    const std::vector<Event>& all() const { return events_; }
    /// The propositions that the events name.
    const std::vector<ltl::Node>& nodes() const { return nodes_; }
    /// Whether the event is just that one of some actions happens.
    bool isPlain(const Event& event) const {
        return nodes_[event.node].op == ltl::Op::Actions && !nodes_[event.node].negated;
    }
    /// The truth of the nodes after some actions from the circuit's state.
    std::vector<logic::Formula> truthAfter(std::span<const model::ActionId> actions) const;
    /// A formula for each node, from those for the atoms. Temporal nodes get no meaning.
    std::vector<logic::Formula> fold(const std::function<logic::Formula(const ltl::Node&)>& atom,
                                     bool conjunctionsHold) const;

private:
    /// That a node holds at some position, at infinitely many, or at all from some point on.
    enum class Frequency : std::uint8_t { Once, Often, Always };

    logic::Formula ofProgress(const model::Progress& progress);
    logic::Formula needs(ltl::NodeId id, Frequency frequency);
    logic::Formula needsOfTemporal(const ltl::Node& node, Frequency frequency);
    ltl::NodeId add(ltl::Node node);
    ltl::NodeId negation(ltl::NodeId id);
    logic::Formula recurs(ltl::NodeId id, bool isWanted);
    logic::Formula shownByState();

    encode::StateCircuit& circuit_;
    logic::Formulas& formulas_;
    const ltl::Violation* violation_;
    std::vector<ltl::Node> nodes_;
    std::map<ltl::Node, ltl::NodeId> numbers_;
    std::map<ltl::NodeId, ltl::NodeId> negations_;
    std::map<std::pair<ltl::NodeId, Frequency>, logic::Formula> needs_;
    std::map<ltl::NodeId, std::size_t> eventOf_;
    std::vector<Event> events_;
    logic::Formula violated_;
};

} // namespace partialmodel::engine
