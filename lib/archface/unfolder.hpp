#pragma once

#include "archface/flow.hpp"
#include "archface/outline.hpp"
#include "syntax/conditions.hpp"

namespace partialmodel::archface {

/// The most places, each a step with values for the indices around it, that all behaviours together may have.
inline constexpr std::size_t maxPlaces = 4'000'000;

/// Turns outlines into flows. It visits only the values of indices that a behaviour can reach.
class Unfolder {
public:
    Unfolder(const Rules& rules, syntax::Evaluator& evaluator, syntax::Conditions& conditions)
        : rules_(rules), evaluator_(evaluator), conditions_(conditions) {}

    Flow unfold(const Outline& outline);

private:
    class Unfolding;
    using Indices = std::vector<syntax::Value>;
    /// The clauses of an indexed rule: those such as `S[0]` by their values, and those that have ranges.
    struct Clauses {
        std::map<Indices, std::vector<std::size_t>> fixed;
        std::vector<std::size_t> ranging;
    };
    struct Match {
        std::size_t clause;
        syntax::Scope scope;
    };

    /// None if the indices are out of range.
    std::optional<Match> match(std::size_t rule, const Indices& indices);
    const Clauses& clausesOf(std::size_t rule);
    std::optional<syntax::Scope> bind(const Definition& clause, const Indices& indices) const;

    const Rules& rules_;
    syntax::Evaluator& evaluator_;
    syntax::Conditions& conditions_;
    std::unordered_map<std::size_t, Clauses> clauses_;
    std::size_t places_ = 0;
};

} // namespace partialmodel::archface
