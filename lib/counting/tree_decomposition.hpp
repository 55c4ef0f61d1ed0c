#pragma once

#include "counting/simplify.hpp"

namespace partialmodel::counting {

/// Where the variables of connected clauses lie in a tree decomposition. To branch on those near its centre first
/// makes the clauses fall apart soon (Korhonen and Järvisalo, CP 2021).
struct TreeDecomposition {
    /// For each variable, the distance of its first bag from the centre.
    std::vector<std::uint32_t> depth;
    std::size_t width = 0;
};

/// `neighbours` lists, in ascending order, the variables that share a clause with each. They are numbered from 0.
TreeDecomposition decompose(std::vector<std::vector<std::uint32_t>> neighbours, const Tuning::Counting& tuning,
                            const Budget& budget);

} // namespace partialmodel::counting
