#pragma once

#include "encode/unrolling.hpp"
#include "engine/engine.hpp"

namespace partialmodel::engine {

/// One incremental unrolling from the start, for all questions. Each set of designs is an assumption.
class BoundedSearch {
public:
    explicit BoundedSearch(const Context& context);

    /// A violation in one of the designs whose bad state is within `depth` steps.
    std::optional<Trace> find(DesignSet designs, std::size_t depth, bool withLoops);
    /// The depth at which the task's bound is used up, if it has one. Negative if no violation is short enough.
    std::optional<std::int64_t> lastDepth() const;
    /// The depth to try after this one. The first steps are single, which keeps short counterexamples shortest.
    std::size_t deeper(std::size_t depth) const;
    /// False if it was interrupted while it added clauses, which leaves it unusable.
    bool isWhole() const { return isWhole_; }
    Statistics statistics() const { return sizeOf(*solver_, unrolling_.depth()); }

private:
    Context context_;
    logic::Scope scope_;
    encode::Circuit circuit_;
    std::unique_ptr<logic::Solver> solver_;
    encode::Unrolling unrolling_;
    std::unordered_map<DesignSet, logic::Literal> assumptions_;
    bool isWhole_ = true;
};

} // namespace partialmodel::engine
