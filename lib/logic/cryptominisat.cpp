#include "logic/backend.hpp"
#include "support/tuning.hpp"

#include <cryptominisat5/cryptominisat.h>

#include <algorithm>
#include <cassert>

namespace partialmodel::logic {
namespace {

/// The solver has no callback, so it runs in slices, and the budget is checked in between.
class CryptoMiniSat final : public Backend {
public:
    explicit CryptoMiniSat(Workload workload)
        : nextProbe_(workload == Workload::Structural ? usualTuning.solver.fewestClausesToProbe : ~std::size_t{0}),
          simplifies_(workload != Workload::ManyEasyCalls) {
        solver_.set_no_simplify_at_startup();
        solver_.set_no_bva();
        solver_.set_sls(0);
        if (workload == Workload::ManyEasyCalls) {
            solver_.set_no_simplify();
            solver_.set_no_bve();
        }
    }

    void declare(int lastVariable) override { solver_.new_vars(lastVariable - solver_.nVars()); }

    void add(std::span<const Literal> clause) override {
        ++clauses_;
        solver_.add_clause(convert(clause));
    }

    bool solve(std::span<const Literal> assumptions, const std::function<void()>& poll) override {
        if (clauses_ > nextProbe_) {
            probe(assumptions);
            poll();
        }
        for (std::uint64_t conflicts = usualTuning.solver.firstConflicts;;) {
            const auto started = Budget::Clock::now();
            solver_.set_max_time(usualTuning.solver.longestSliceSeconds);
            solver_.set_max_confl(conflicts);
            const CMSat::lbool answer = solver_.solve(&convert(assumptions));
            if (answer == CMSat::l_False) {
                conflict_ = solver_.get_conflict();
                std::sort(conflict_.begin(), conflict_.end());
            }
            if (answer != CMSat::l_Undef) {
                return answer == CMSat::l_True;
            }
            conflicts *= Budget::Clock::now() - started < usualTuning.solver.usualSlice ? 2 : 1;
            poll();

            simplifyIfDue(assumptions);
        }
    }

    bool value(Literal literal) const override {
        return (solver_.get_model().at(toLit(literal).var()) == CMSat::l_True) == (literal > 0);
    }

    bool needed(Literal assumption) const override {
        return std::binary_search(conflict_.begin(), conflict_.end(), ~toLit(assumption));
    }

private:
    /// Round a ring of N processes, search takes N conflicts of N propagations each, and heeds no limit meanwhile.
    /// Plain probing takes one pass. The solver's `intree-probe` is cubic on a ring that is satisfiable.
    void probe(std::span<const Literal> assumptions) {
        const std::string strategy = "full-probe";
        solver_.simplify(&convert(assumptions), &strategy);

        nextProbe_ = clauses_ + clauses_ / 32;
    }

    /// The solver counts the conflicts until it simplifies from the start of each call, so slices never get there.
    void simplifyIfDue(std::span<const Literal> assumptions) {
        if (simplifies_ && solver_.get_sum_conflicts() >= nextSimplification_) {
            solver_.simplify(&convert(assumptions));
            nextSimplification_ = solver_.get_sum_conflicts() * 3 / 2 + usualTuning.solver.conflictsBeforeSimplifying;
        }
    }

    static CMSat::Lit toLit(Literal literal) { return CMSat::Lit(std::abs(literal) - 1, literal < 0); }

    const std::vector<CMSat::Lit>& convert(std::span<const Literal> literals) {
        converted_.clear();
        for (const Literal literal : literals) {
            // An undeclared variable would end the process.
            assert(literal != 0 && toLit(literal).var() < solver_.nVars());
            converted_.push_back(toLit(literal));
        }
        return converted_;
    }

    std::size_t clauses_ = 0;

    std::size_t nextProbe_;
    bool simplifies_;
    std::uint64_t nextSimplification_ = usualTuning.solver.conflictsBeforeSimplifying;
    CMSat::SATSolver solver_;
    std::vector<CMSat::Lit> converted_;
    std::vector<CMSat::Lit> conflict_;
};

} // namespace

std::unique_ptr<Backend> makeCryptoMiniSat(Workload workload) {
    return std::make_unique<CryptoMiniSat>(workload);
}

} // namespace partialmodel::logic
