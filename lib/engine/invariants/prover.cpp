#include "engine/invariants/prover.hpp"

#include <bit>

namespace partialmodel::engine {
namespace {

logic::Workload workloadOf(const Context& context) {
    const Task& task = context.task;
    const bool isChain = task.progress() == nullptr &&
                         task.network().processes.size() >= context.tuning().invariants.processesForProbing;
    return isChain ? logic::Workload::Structural : logic::Workload::FewHardCalls;
}

} // namespace

InvariantProver::InvariantProver(const Context& context, DesignSet designs, RandomWalk& walks)
    : context_(context), task_(context.task), walks_(walks), scope_(context.space, designs), circuit_(task_, scope_),
      invariants_(context, circuit_, scope_),
      solver_(makeSolver(task_.options().solver, workloadOf(context), context.space.budget())),
      decisions_(*solver_, task_.network().formulas.domains()), frame_(circuit_.formulas, *solver_, decisions_) {
    solver_->add({encode::encodeDesigns(context.space, designs, decisions_, *solver_)});
    frame_.require(circuit_.wellFormed());
    if (task_.progress() != nullptr) {
        goals_.emplace_back([this] { return mayStarve(context_, invariants_.live(), circuit_); });
    }
    if (!task_.isDeadlock()) {
        goals_.emplace_back([this] { return circuit_.canFail(); });
    }
    // A deadlock is the easiest failure of progress to walk to.
    if (!task_.isSafety()) {
        goals_.emplace_back([this] { return circuit_.deadlocked(); });
    }
}

Answer InvariantProver::attempt(bool walk) {
    for (; factsRequired_ < invariants_.facts().size(); ++factsRequired_) {
        frame_.require(invariants_.facts()[factsRequired_]);
    }
    Answer answer{Answer::Kind::Proved};
    for (; !goals_.empty(); goals_.pop_back(), goal_.reset()) {
        if (!goal_) {
            // Nothing is asked after the last goal, so it can be a fact, which the solver makes more of.
            goal_ = goals_.size() == 1 ? logic::trueLiteral : solver_->newVariable();
            frame_.require(goals_.back()(), *goal_);
        }
        if (solver_->solve({*goal_})) {
            const logic::Valuation design = decisions_.decode([&](logic::Literal l) { return solver_->value(l); });
            logic::Valuation values = design;
            values.resize(circuit_.formulas.variableCount());
            frame_.read(*solver_, values);
            candidate_ = circuit_.decode(logic::Evaluation(circuit_.formulas, values));
            std::optional<Trace> trace = walk ? walks_.approach(design, candidate_) : std::nullopt;
            trace = trace || !walk ? trace : walks_.wander(design);
            answer =
                trace ? foundByWalk(std::move(*trace)) : Answer::unknown("the network's invariants do not settle it");
            break;
        }
    }
    answer.engine = answer.engine.empty() ? "induction" : answer.engine;
    attachInvariant(answer, task_, [&] { return invariants_.asEvidence(); });
    answer.statistics = sizeOf(*solver_, answer.trace.run.size());
    return answer;
}

Answer InvariantProver::tryFirst() {
    return attempt(true);
}

Answer InvariantProver::tryHarder() {
    invariants_.addPairs();
    Answer answer = attempt(true);
    const Tuning::Invariants& tuning = context_.tuning().invariants;
    const std::size_t mostTraps = tuning.leastTraps + tuning.trapsPerProcess * task_.network().processes.size();
    for (std::size_t traps = 1; !answer.settled() && traps <= mostTraps && invariants_.addTrapAgainst(candidate_);
         ++traps) {
        answer = attempt(std::has_single_bit(traps));
    }
    return answer;
}

} // namespace partialmodel::engine
