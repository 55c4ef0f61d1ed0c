#pragma once

#include "model/program/program.hpp"
#include "support/budget.hpp"

namespace partialmodel::program {

/// Weights on counters and on places, whose sum no step changes in its lowest `bits`. For example: the permits that are
/// left, plus the processes that hold one. A counter is a cell that only ever changes by constants, as the length of a
/// channel does.
struct Sum {
    std::vector<std::pair<CellId, Integer>> counters;
    /// By process and place.
    std::vector<std::vector<Integer>> places;
    Integer total = 0;
    unsigned bits = 0;
};

/// A basis of such sums.
std::vector<Sum> findSums(const Program& program, const Budget& budget);

} // namespace partialmodel::program
