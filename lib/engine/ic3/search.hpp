#pragma once

#include "engine/ic3/lemma_log.hpp"

namespace partialmodel::engine::ic3 {

/// Bradley's IC3 (VMCAI 2011), in the form of Een, Mishchenko and Brayton (FMCAD 2011), for one set of designs.
class Search {
public:
    /// `levels` may bring lemmas that hold in all these designs. It stays valid if the search is interrupted.
    /// `invariant` holds in all reachable states.
    Search(const Context& context, const encode::Circuit& circuit, DesignSet designs, logic::Formula invariant,
           Levels& levels);

    /// From now on it shares its lemmas with other searches, each of which has another number.
    void join(LemmaLog& log, std::size_t number);
    /// `between` is called between its steps, and may throw. It may start at a depth that another search has reached.
    Answer run(logic::Formula goal, std::size_t depth, std::function<void()> between);
    std::size_t depth() const { return depth_; }
    /// After a proof, the conjunction of the lemmas of the frame that is inductive, among the circuit's formulas.
    logic::Formula lemmas(logic::Formulas& formulas) const;

private:
    /// States that lead to the goal.
    struct Obligation {
        Predecessors states;
        std::optional<std::size_t> successor;
    };

    std::optional<Trace> block(Cube bad, std::size_t depth, logic::Formula goal);
    bool isBlocked(const Cube& cube, std::size_t level) const;
    Cube usableCore(const Cube& cube);
    Cube generalise(Cube cube, std::size_t level, bool mayRecurse);
    bool shrinkToInductive(Cube& cube, std::size_t level, const Cube& kept, bool mayRecurse);
    std::size_t learn(Cube cube, std::size_t level, bool mayRecurse);
    void addLemma(Cube cube, std::size_t level);
    bool propagate();
    void keepLemma(Cube cube, std::size_t level);
    void readLog();

    Context context_;
    const encode::Circuit& circuit_;
    Levels& levels_;

    Queries queries_;
    std::size_t depth_ = 0;
    std::size_t fixpoint_ = 0;
    /// How many lemmas have used each literal.
    std::vector<std::uint32_t> activity_;
    std::function<void()> between_;
    LemmaLog* log_ = nullptr;
    std::size_t number_ = 0;
    std::size_t lemmasRead_ = 0;
};

} // namespace partialmodel::engine::ic3
