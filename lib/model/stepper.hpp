#pragma once

#include "logic/scope.hpp"
#include "model/run.hpp"
#include "model/state_store.hpp"

namespace partialmodel::model {

/// The steps of a network on packed states, for all designs of a scope at once.
///
/// The sets of designs here are right within the scope, and may hold anything outside it. So `allDesigns` can stand for
/// the whole scope, and in a scope of one design every set is a constant.
class Stepper {
public:
    struct Successor {
        ActionId action;
        /// The designs that have this step. Never `noDesigns`.
        logic::DesignSet designs;
        /// A process that goes to ERROR in this step, if any. Its part of the packed target is unchanged.
        std::optional<ProcessId> failing;
    };

    /// Keeps references to the network and to the scope's space.
    Stepper(const Network& network, logic::Scope& scope);

    /// The length of a packed state.
    std::size_t words() const { return words_; }
    StateId local(const Word* state, ProcessId process) const {
        const Table& table = tables_[process];
        return static_cast<StateId>(state[table.word] >> table.shift) & table.mask;
    }

    /// Visits each state in which some of `designs` start, with those designs.
    void forEachStart(logic::DesignSet designs, const std::function<void(const Word*, logic::DesignSet)>& visit) const;

    /// The steps that `designs` can take from a state, after priority. The result lasts until the next call.
    std::span<const Successor> expand(const Word* state, logic::DesignSet designs);
    /// The packed target of the last expansion's successor with this index.
    const Word* target(std::size_t index) const { return targets_.data() + index * words_; }
    /// Adds that successor to a run that has reached `from`.
    void appendTo(Run& run, const Word* from, std::size_t index) const;

    /// The designs in which a stop in this state is no deadlock.
    logic::DesignSet finished(const Word* state) const;
    logic::DesignSet atEnd(const Word* state, ProcessId process) const {
        return tables_[process].finished[local(state, process)];
    }

private:
    struct Edge {
        std::uint32_t letter;
        StateId to;
        logic::DesignSet guard;
    };
    /// One process. Its letters are the positions of its actions in its alphabet.
    struct Table {
        std::uint32_t word = 0;
        std::uint32_t shift = 0;
        std::uint32_t mask = 0;
        /// The alphabet's size if `firstEdge` has an entry for each state and letter; 0 if only for each state.
        std::uint32_t stride = 0;
        std::vector<std::uint32_t> firstEdge;
        std::vector<Edge> edges;
        /// For each state, the actions that it offers and that this process is the first to be asked about.
        std::vector<std::uint32_t> firstLed;
        std::vector<ActionId> led;
        std::vector<logic::DesignSet> finished;
        std::vector<std::pair<StateId, logic::DesignSet>> starts;
    };
    struct Party {
        ProcessId process;
        std::uint32_t letter;
    };
    struct Offer {
        ProcessId process;
        std::span<const Edge> edges;
    };

    static Table tabulate(const Process& process, logic::Scope& scope);
    void chooseLeaders();
    std::span<const Edge> edgesOf(const Word* state, Party party) const;
    void place(Word* state, ProcessId process, StateId value) const;
    void combine(std::size_t offer, Successor partial);
    void applyPriority();

    const Network& network_;
    logic::DesignSpace& space_;
    bool hasPriority_;
    std::size_t words_ = 1;
    std::vector<Table> tables_;
    std::vector<std::vector<Party>> parties_;
    std::vector<Offer> offers_;
    const Word* source_ = nullptr;
    std::vector<Word> draft_;
    std::vector<Successor> successors_;
    std::vector<Word> targets_;
};

} // namespace partialmodel::model
