#include "logic/solver.hpp"

#include <cryptominisat5/cryptominisat.h>

#include <algorithm>
#include <cassert>

namespace partialmodel::logic {
namespace {

/// The solver has no callback, so it runs for a number of conflicts at a time, and the budget is checked in between.
/// Its own time limit is read too rarely where conflicts are slow.
constexpr std::uint64_t firstConflicts = 256;
constexpr auto usualSlice = std::chrono::milliseconds(40);
constexpr double longestSlice = 0.2;
constexpr std::size_t fewestClausesToProbe = 10'000;

class CryptoMiniSat final : public Solver {
public:
    CryptoMiniSat(Workload workload, const Budget& budget)
        : budget_(budget), nextProbe_(workload == Workload::Structural ? fewestClausesToProbe : ~std::size_t{0}) {
        solver_.set_no_simplify_at_startup();
        solver_.set_no_bva();
        solver_.set_sls(0);
        if (workload == Workload::ManyEasyCalls) {
            solver_.set_no_simplify();
            solver_.set_no_bve();
        }
        solver_.add_clause(convert(std::array{trueLiteral}));
    }

    bool solve(std::span<const Literal> assumptions) override {
        // Round a ring of N processes, search takes N conflicts of N propagations each, and heeds no limit meanwhile.
        // Plain probing takes one pass. The solver's `intree-probe` is cubic on a ring that is satisfiable.
        if (clauseCount() > nextProbe_) {
            const std::string strategy = "full-probe";
            budget_.check();
            solver_.simplify(&convert(assumptions), &strategy);
            nextProbe_ = clauseCount() + clauseCount() / 4;
        }
        for (std::uint64_t conflicts = firstConflicts;;) {
            budget_.check();
            const auto started = Budget::Clock::now();
            solver_.set_max_time(longestSlice);
            solver_.set_max_confl(conflicts);
            const CMSat::lbool answer = solver_.solve(&convert(assumptions));
            if (answer == CMSat::l_False) {
                conflict_ = solver_.get_conflict();
                std::sort(conflict_.begin(), conflict_.end());
            }
            if (answer != CMSat::l_Undef) {
                return answer == CMSat::l_True;
            }
            conflicts *= Budget::Clock::now() - started < usualSlice ? 2 : 1;
        }
    }

    bool value(Literal literal) const override {
        return (solver_.get_model().at(toLit(literal).var()) == CMSat::l_True) == (literal > 0);
    }

    bool needed(Literal assumption) const override {
        return std::binary_search(conflict_.begin(), conflict_.end(), ~toLit(assumption));
    }

private:
    static CMSat::Lit toLit(Literal literal) { return CMSat::Lit(std::abs(literal) - 1, literal < 0); }

    void store(std::span<const Literal> clause) override {
        budget_.tick(8 * clause.size());
        solver_.add_clause(convert(clause));
    }

    /// Also declares the new variables, since an undeclared one would end the process.
    const std::vector<CMSat::Lit>& convert(std::span<const Literal> literals) {
        if (declared_ < variableCount()) {
            solver_.new_vars(variableCount() - declared_);
            declared_ = variableCount();
        }
        converted_.clear();
        for (const Literal literal : literals) {
            assert(literal != 0 && std::abs(literal) <= declared_);
            converted_.push_back(toLit(literal));
        }
        return converted_;
    }

    const Budget& budget_;
    std::size_t nextProbe_;
    CMSat::SATSolver solver_;
    int declared_ = 0;
    std::vector<CMSat::Lit> converted_;
    std::vector<CMSat::Lit> conflict_;
};

} // namespace

std::unique_ptr<Solver> makeCryptoMiniSat(Workload workload, const Budget& budget) {
    return std::make_unique<CryptoMiniSat>(workload, budget);
}

} // namespace partialmodel::logic
