#pragma once

#include "constraints/propagator.hpp"
#include "counting/simplify.hpp"

#include <string>

namespace partialmodel::counting {

/// Open variables that the open clauses connect.
struct Component {
    /// Ascending.
    std::vector<Literal> variables;
    /// For each of them, the open clauses that have it.
    std::vector<std::uint32_t> uses;
    /// The variables, and the open clauses that have lost a literal. Equal keys mean equal clauses.
    std::string key;
};

/// Splits what a propagator's assignment leaves of the clauses.
class ComponentFinder {
public:
    /// The arguments must outlive it.
    ComponentFinder(const Clauses& clauses, const constraints::Propagator& propagator, const Budget& budget);

    /// The components of the open ones among `variables`, which ascend and share no open clause with any other.
    /// Those that are in no open clause go to `free`.
    std::vector<Component> split(std::span<const Literal> variables, std::vector<Literal>& free);
    /// For each of a component's variables, the places of those that share an open clause with it, ascending.
    std::vector<std::vector<std::uint32_t>> graphOf(const Component& component) const;

private:
    void explore(Literal start, std::uint32_t component);
    bool isSatisfied(ClauseId clause) const;

    struct Visit {
        std::uint64_t split = 0;
        std::uint32_t component = 0;
        std::uint32_t uses = 0;
    };

    const Clauses& clauses_;
    const constraints::Propagator& propagator_;
    const Budget& budget_;
    /// For each variable, the other variables of its binary clauses, and its longer clauses.
    std::vector<std::vector<Literal>> partners_;
    std::vector<std::vector<ClauseId>> longer_;
    std::uint64_t splits_ = 0;
    std::vector<Visit> visits_;
    std::vector<std::uint64_t> clauseVisits_;
    std::vector<Literal> reached_;
    std::vector<ClauseId> shortened_;
};

} // namespace partialmodel::counting
