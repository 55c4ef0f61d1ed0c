#pragma once

#include "engine/ic3/queries.hpp"
#include "engine/invariants/invariants.hpp"

namespace partialmodel::engine::ic3 {

/// Bradley's IC3 (VMCAI 2011), in the form of Een, Mishchenko and Brayton (FMCAD 2011), for one set of designs.
class Search {
public:
    /// `levels` may bring lemmas that hold in all these designs. It stays valid if the search is interrupted.
    Search(const Context& context, encode::Circuit& circuit, DesignSet designs, Levels& levels);

    Answer run(logic::Formula goal);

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
    /// After a proof, the conjunction of the lemmas of the frame that is inductive.
    logic::Formula lemmas();

    Context context_;
    encode::Circuit& circuit_;
    Levels& levels_;
    GivenInvariant given_;
    Queries queries_;
    std::size_t depth_ = 0;
    std::size_t fixpoint_ = 0;
    /// How many lemmas have used each literal.
    std::vector<std::uint32_t> activity_;
};

} // namespace partialmodel::engine::ic3
