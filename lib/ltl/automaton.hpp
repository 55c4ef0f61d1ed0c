#pragma once

#include "logic/scope.hpp"
#include "ltl/word.hpp"

#include <deque>
#include <map>
#include <mutex>

namespace partialmodel::ltl {

/// A Büchi automaton for a violation, built as far as the letters that it is given lead. Edges accept, not states.
///
/// A state of its nondeterministic part is the set of nodes that the next position must satisfy. If asked to, it also
/// has a deterministic part, which a run can enter after an accepting edge: the breakpoint construction of Courcoubetis
/// and Yannakakis (1995). The violation has positive probability exactly if, in the product with that part, a
/// terminal set has an accepting edge.
class Automaton {
public:
    using State = std::uint32_t;
    using LetterId = std::uint32_t;

    struct Edge {
        State to;
        bool accepting;
        logic::DesignSet guard;
    };

    /// The deterministic part's state from which nothing is accepted.
    static constexpr State rejecting = 0;
    static constexpr State initial = 1;

    /// It gives its states the same numbers as a `sibling`, which may be at work on another thread.
    Automaton(const Violation& violation, logic::Scope& scope, bool withDeterministicPart,
              const Automaton* sibling = nullptr);

    LetterId number(const Letter& letter);
    const std::vector<Edge>& step(State state, LetterId letter);

    bool isDeterministic(State state) const { return state == rejecting || !describe(state).members.empty(); }
    /// The nodes that the next position must satisfy, in a state of the nondeterministic part.
    const std::vector<NodeId>& obligations(State state) const { return describe(state).obligations; }
    /// Whether every continuation that meets the premises is a violation.
    bool isSatisfied(State state) const { return !isDeterministic(state) && describe(state).obligations.empty(); }
    /// The designs in which repeating this letter for ever is a violation.
    logic::DesignSet acceptsIdling(State state, LetterId letter);

    /// The designs in which a letter satisfies a premise's `settles` or `recurs`.
    logic::DesignSet truth(LetterId letter, NodeId node) const { return positions_[letter].idleTruth[node]; }

private:
    using Nodes = std::vector<NodeId>;
    struct Description {
        Nodes obligations;
        /// The `Until` that must next be seen not to be put off. This makes one acceptance condition of many.
        NodeId awaited = 0;
        /// In the deterministic part: the nondeterministic states, and those that accepted since the last breakpoint.
        std::vector<State> members;
        std::vector<State> accepted;
        auto operator<=>(const Description&) const = default;
    };
    /// One way to satisfy nodes at a position.
    struct Option {
        Nodes next;
        Nodes putOff;
        logic::DesignSet guard = logic::allDesigns;
    };
    using Options = std::vector<Option>;
    struct Position {
        std::vector<Options> options;
        std::vector<logic::DesignSet> idleTruth;
    };

    struct Numbering {
        std::mutex mutex;
        std::map<Description, State> numbers;
        Description ofRejecting;
        std::vector<const Description*> states{&ofRejecting};
    };

    const Description& describe(State state) const {
        if (state >= states_.size()) {
            catchUp();
        }
        return *states_[state];
    }
    void catchUp() const;
    State number(const Description& description);
    Options expand(NodeId id, const Position& position);
    Options product(const Options& left, const Options& right);
    void dropDominated(Options& options);
    std::vector<Edge> nondeterministicEdges(State state, LetterId letter);
    std::vector<Edge> deterministicEdges(State state, LetterId letter);

    const Violation& violation_;
    logic::Scope& scope_;
    logic::DesignSpace& space_;
    bool withDeterministicPart_;
    std::shared_ptr<Numbering> numbering_;
    /// The start of the numbering's list, which can be read without its lock.
    mutable std::vector<const Description*> states_;
    std::deque<Position> positions_;
    /// The propositional nodes that are no part of a larger one. Letters that agree on them share a number.
    Nodes propositions_;
    /// The nodes that the automaton follows: those under the violation's `rest`, down to the propositions.
    std::vector<bool> followed_;
    std::map<std::vector<logic::DesignSet>, LetterId> positionNumbers_;
    std::unordered_map<Letter, LetterId> letterNumbers_;
    std::unordered_map<std::uint64_t, std::vector<Edge>> edges_;
};

} // namespace partialmodel::ltl
