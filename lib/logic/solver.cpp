#include "logic/solver.hpp"

namespace partialmodel::logic {

std::unique_ptr<Solver> makeSolver(SatSolver kind, Workload workload, const Budget& budget) {
    return kind == SatSolver::CaDiCaL ? makeCadical(workload, budget) : makeCryptoMiniSat(workload, budget);
}

} // namespace partialmodel::logic
