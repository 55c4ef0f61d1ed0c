#include "engine/batch.hpp"
#include "engine/invariants/candidates.hpp"
#include "engine/invariants/positions.hpp"
#include "engine/walk/formula_walks.hpp"
#include "engine/walk/random_walk.hpp"

namespace partialmodel::engine {
namespace {

/// One solver for all the invariants of a batch. Its network has the fluents of those that are still open when it is
/// built. Traps that are found for one help the others.
class SharedInvariants final : public Engine {
public:
    SharedInvariants(const Context& context, Batch& batch) : context_(context), batch_(batch) {}

    Answer ask(DesignSet designs) override {
        const Task& task = batch_.asker();
        if (!candidates_ || designs != designs_ || std::ranges::count(served_, &task) == 0) {
            build(task, designs);
        }
        return refine(task);
    }

private:
    void build(const Task& asker, DesignSet designs) {
        candidates_.reset();
        walks_.reset();
        served_ = {&asker};
        // Evidence speaks of one formula's fluents, and a question about some designs is one formula's own.
        for (const Task* other : batch_.members()) {
            if (other != &asker && other->isInvariant() && !batch_.isSettled(*other) && !batch_.isSettled(asker) &&
                !asker.wantsInvariant()) {
                served_.push_back(other);
            }
        }
        if (served_.size() > 1) {
            conjunction_ = conjunctionOf(served_);
            joint_.emplace(asker.plainNetwork(), conjunction_, asker.options());
        }
        designs_ = designs;
        candidates_ = std::make_unique<Candidates>(context_.with(served_.size() > 1 ? *joint_ : asker), designs,
                                                   logic::Workload::FewHardCalls);
    }

    /// An interruption can lose a clause. That only allows more candidates, so the solver stays in use.
    Answer refine(const Task& task) {
        const logic::Literal goal =
            candidates_->newGoal(badPositionNear(*task.violation(), candidates_->circuit(), context_.budget()));
        for (std::size_t round = 1;; ++round) {
            const std::optional<Candidate> candidate = candidates_->find(goal);
            if (!candidate) {
                return proof(task);
            }

            if (std::has_single_bit(round) && !task.options().bound) {
                if (std::optional<Trace> trace = walks().walk(task, candidate->design, &candidate->state)) {
                    return foundByWalk(std::move(*trace));
                }
            }
            if (!candidates_->strengthenAgainst(candidate->state)) {
                return Answer::unknown("the network's invariants do not settle it");
            }
        }
    }

    Answer proof(const Task& task) {
        Answer answer{.kind = Answer::Kind::Proved, .engine = "induction", .statistics = candidates_->statistics()};
        attachInvariant(answer, task, [&] {
            auto invariant = std::make_shared<InductiveInvariant>(*candidates_->invariants().asEvidence());
            // No position is bad, so the violation is owed for ever.
            const logic::Formula owed = invariant->formulas.equals(invariant->owes(task.violation()->root), 1);
            invariant->holds = invariant->formulas.both(invariant->holds, owed);
            return invariant;
        });
        return answer;
    }

    FormulaWalks& walks() {
        return walks_ ? *walks_ : walks_.emplace(context_, served_, [this](const Task& task, const Trace& trace) {
            batch_.noteViolation(task, foundByWalk(trace));
        });
    }

    Context context_;
    Batch& batch_;
    std::vector<const Task*> served_;
    DesignSet designs_ = logic::noDesigns;
    model::Property conjunction_;
    std::optional<Task> joint_;
    std::unique_ptr<Candidates> candidates_;
    std::optional<FormulaWalks> walks_;
};

} // namespace

std::unique_ptr<Engine> makeSharedInvariants(const Context& context, Batch& batch) {
    return std::make_unique<SharedInvariants>(context, batch);
}

} // namespace partialmodel::engine
