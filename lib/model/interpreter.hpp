#pragma once

#include "logic/scope.hpp"
#include "model/program/machine.hpp"
#include "model/run.hpp"
#include "model/state_store.hpp"

namespace partialmodel::model {

/// What a step of a network means, on packed states. Every search, walk and replay takes its steps here. The only other
/// meaning of a step is `encode::Circuit`, for the SAT engines.
///
/// A step is one action. Each process that has the action in its alphabet takes one transition on it, whose guard the
/// design satisfies and whose condition is true. An enabled urgent action pre-empts all that are not urgent.
///
/// It works on many designs at once. Its sets of designs are right within its scope, and may hold anything outside it.
/// So `allDesigns` can stand for the whole scope, and for one design every set is a constant.
class Interpreter {
public:
    using Successor = model::Successor;
    using GuardTest = std::function<bool(logic::Formula)>;

    /// For the designs of a scope. Both constructors keep references to the network and to the space.
    Interpreter(const Network& network, logic::Scope& scope) : Interpreter(network, scope.space(), &scope) {}
    /// For one design at a time, which `adopt` sets.
    Interpreter(const Network& network, logic::DesignSpace& space) : Interpreter(network, space, nullptr) {}
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;
    /// `holds` tells the design's starts and ENDs, and `keeps` its transitions.
    void adopt(const GuardTest& holds, const GuardTest& keeps);

    /// The length of a packed state.
    std::size_t words() const { return words_; }
    StateId local(const Word* state, ProcessId process) const { return tables_[process].location.read(state); }
    Integer value(const Word* state, ProcessId process, std::uint32_t variable) const;
    /// Ascending.
    std::span<const ProcessId> participants(ActionId action) const { return ofAction(participants_, action); }

    /// Visits each state in which some of `designs` start, with those designs.
    void forEachStart(logic::DesignSet designs, const std::function<void(const Word*, logic::DesignSet)>& visit) const;
    /// The steps that `designs` can take from a state, after priority. The result lasts until the next call.
    std::span<const Successor> expand(const Word* state, logic::DesignSet designs);
    /// The packed target of the last expansion's successor with this index.
    const Word* target(std::size_t index) const {
        return machine_ ? machine_->target(index) : targets_.data() + index * words_;
    }
    /// For a network with a program, it takes all steps. Only the constructor with a scope makes one.
    program::Machine* machine() const { return machine_.get(); }
    /// Adds that successor to a run that has reached `from`.
    void appendTo(Run& run, const Word* from, std::size_t index) const;

    bool conditionHolds(const Word* state, ProcessId process, EffectId effect) const {
        return effect == noEffect || evaluate(state, process, effectOf(process, effect).condition) != 0;
    }
    /// Calls `visit(move, designs)` for each way in which a participant, given by its place among the action's
    /// participants, can take part in the action.
    template <class Visit>
    void forEachMove(const Word* state, ActionId action, std::size_t place, Visit visit) const {
        const Party party = ofAction(parties_, action)[place];
        for (const Edge& edge : edgesOf(state, party)) {
            if (edge.guard != logic::noDesigns && conditionHolds(state, party.process, edge.effect)) {
                visit(Move{party.process, edge.to, edge.effect}, edge.guard);
            }
        }
    }
    /// Carries out one process's part of a step. A move to ERROR changes nothing.
    void perform(Word* state, const Move& move) const {
        if (move.to != errorState) {
            tables_[move.process].location.write(state, move.to);
            if (move.effect != noEffect) {
                assign(state, move);
            }
        }
    }
    /// The designs in which a participant, or each of them, can take part in an action.
    logic::DesignSet offers(const Word* state, ProcessId process, ActionId action) const;
    logic::DesignSet allOffer(const Word* state, ActionId action) const;
    /// The designs in which an urgent action keeps this one from happening.
    logic::DesignSet preempted(const Word* state, ActionId action) const;
    /// The designs in which a stop in this state is no deadlock.
    logic::DesignSet finished(const Word* state) const;
    logic::DesignSet atEnd(const Word* state, ProcessId process) const {
        return tables_[process].finished[local(state, process)];
    }

private:
    /// Some bits of a packed state.
    struct Field {
        std::uint32_t word = 0;
        std::uint32_t shift = 0;
        std::uint32_t mask = 0;

        std::uint32_t read(const Word* state) const { return static_cast<std::uint32_t>(state[word] >> shift) & mask; }
        void write(Word* state, std::uint32_t bits) const {
            state[word] = (state[word] & ~(Word{mask} << shift)) | Word{bits & mask} << shift;
        }
    };
    struct Edge {
        std::uint32_t letter;
        StateId to;
        logic::DesignSet guard;
        EffectId effect;
    };
    /// One process. Its letters are the positions of its actions in its alphabet.
    struct Table {
        Field location;
        /// The alphabet's size if `firstEdge` has an entry for each state and letter; 0 if only for each state.
        std::uint32_t stride = 0;
        std::vector<std::uint32_t> firstEdge;
        std::vector<Edge> edges;
        /// For each state, the actions that it offers and that this process is the first to be asked about.
        std::vector<std::uint32_t> firstLed;
        std::vector<ActionId> led;
        std::vector<logic::DesignSet> finished;
        std::vector<std::pair<StateId, logic::DesignSet>> starts;
        std::vector<Field> variables;
    };
    struct Party {
        ProcessId process;
        std::uint32_t letter;
    };
    struct Offer {
        ProcessId process;
        std::span<const Edge> edges;
    };
    /// The places in the tables that `adopt` fills in, with their guards.
    using Guarded = std::vector<std::pair<logic::DesignSet*, logic::Formula>>;

    Interpreter(const Network& network, logic::DesignSpace& space, logic::Scope* scope);
    void tabulate(const Process& process, logic::Scope* scope, Table& table);
    void listParties();
    void chooseLeaders();

    template <class Item>
    std::span<const Item> ofAction(const std::vector<Item>& items, ActionId action) const {
        return {items.data() + firstParty_[action], items.data() + firstParty_[action + 1]};
    }
    std::span<const Edge> edgesOf(const Word* state, Party party) const {
        const Table& table = tables_[party.process];
        const std::size_t from = table.location.read(state);
        const std::uint32_t* cell = &table.firstEdge[table.stride != 0 ? from * table.stride + party.letter : from];
        const std::span<const Edge> edges(table.edges.data() + cell[0], table.edges.data() + cell[1]);
        return table.stride != 0 ? edges : withLetter(edges, party.letter);
    }
    static std::span<const Edge> withLetter(std::span<const Edge> edges, std::uint32_t letter);
    const Effect& effectOf(ProcessId process, EffectId effect) const {
        return network_.processes[process].effect(effect);
    }
    Integer evaluate(const Word* state, ProcessId process, const DataExpression& expression) const;
    void assign(Word* state, const Move& move) const;
    logic::DesignSet offersAt(const Word* state, ActionId action, std::size_t place) const;
    template <bool withVariables>
    void combine(std::size_t offer, Successor partial);
    bool applyEffect(ProcessId process, const Edge& edge);
    void applyPriority();
    Move moveTo(const Word* from, std::size_t index, std::size_t place) const;

    const Network& network_;
    logic::DesignSpace& space_;
    bool hasVariables_;
    std::unique_ptr<program::Machine> machine_;
    /// Empty unless the network has priority.
    std::vector<ActionId> urgent_;
    std::size_t words_ = 1;
    std::vector<Table> tables_;
    Guarded guardedEdges_;
    Guarded guardedStates_;

    /// The participants of all actions, action after action: ascending, and in the order in which `expand` asks them.
    std::vector<std::uint32_t> firstParty_;
    std::vector<ProcessId> participants_;
    std::vector<Party> parties_;
    std::vector<Party> leadersFirst_;

    std::vector<Offer> offers_;
    const Word* source_ = nullptr;
    std::vector<Word> draft_;
    std::vector<Successor> successors_;
    std::vector<Word> targets_;
    mutable std::vector<Integer> stack_;
    mutable std::vector<Move> moves_;
};

} // namespace partialmodel::model
