#include "engine/invariants/prover.hpp"
#include "logic/substitute.hpp"
#include "model/pending_fluents.hpp"

#include <bit>
#include <numeric>

namespace partialmodel::engine {
namespace {

bool isLong(const Context& context) {
    return context.task.network().processes.size() >= context.tuning().invariants.processesForProbing;
}

} // namespace

InvariantProver::InvariantProver(const Context& context, DesignSet designs, RandomWalk* walks)
    : rewritten_(withPendingFluents(context.task.property())),
      rewrittenTask_(rewritten_
                         ? std::optional<Task>({context.task.plainNetwork(), *rewritten_, context.task.options()})
                         : std::nullopt),
      context_(context.with(rewrittenTask_ ? *rewrittenTask_ : context.task)), task_(context_.task), walks_(walks),
      ranking_(isLong(context_) ? findWaysHome(context_, designs) : std::nullopt),
      candidates_(context_, designs,
                  isLong(context_) && (ranking_ || !task_.isLiveness()) ? logic::Workload::Structural
                                                                        : logic::Workload::FewHardCalls) {
    if (context.task.isLiveness()) {

        goals_.emplace_back([this] { return violatesLiveness(); });
    }
    if (!task_.isDeadlock()) {
        goals_.emplace_back([this] { return candidates_.circuit().canFail(); });
    }
    // A deadlock is the easiest failure of progress to walk to.
    if (task_.isDeadlock() || (task_.progress() != nullptr && !ranking_)) {
        goals_.emplace_back([this] { return candidates_.circuit().deadlocked(); });
    }
}

logic::Formula InvariantProver::violatesLiveness() {
    encode::StateCircuit& circuit = candidates_.circuit();
    const Events events(circuit);
    ranking_ = findRanking(context_, candidates_, events, ranking_);
    if (ranking_) {
        return logic::never;
    }
    return circuit.formulas.both(events.violated(),
                                 inRecurrentSet(context_, candidates_.invariants().live(), events, circuit));
}

Answer InvariantProver::attempt(bool walk) {

    Answer answer{Answer::Kind::Proved};
    for (; !goals_.empty(); goals_.pop_back(), goal_.reset()) {
        if (!goal_) {
            // Nothing is asked after the last goal, so it can be a fact, which the solver makes more of.
            const logic::Formula bad = goals_.back()();
            goal_ = goals_.size() == 1 ? logic::trueLiteral : candidates_.newGoal(logic::always);
            candidates_.require(bad, *goal_);
        }
        if (const std::optional<Candidate> candidate = candidates_.find(*goal_)) {
            candidate_ = candidate->state;
            walk = walk && walks_ != nullptr;
            std::optional<Trace> trace = walk ? walks_->approach(candidate->design, candidate_) : std::nullopt;
            trace = trace || !walk ? trace : walks_->wander(candidate->design);
            answer =
                trace ? foundByWalk(std::move(*trace)) : Answer::unknown("the network's invariants do not settle it");
            break;
        }
    }
    answer.engine = answer.engine.empty() ? "induction" : answer.engine;
    attachInvariant(
        answer, task_,
        [&] {
            auto invariant = std::make_shared<InductiveInvariant>(*candidates_.invariants().asEvidence(reachedStates_));
            invariant->ranking = ranking_;
            return invariant;
        },
        task_.isLiveness());
    answer.statistics = candidates_.statistics();
    answer.statistics.depth = answer.trace.run.size();
    return answer;
}

Answer InvariantProver::tryFirst() {
    return attempt(true);
}

Answer InvariantProver::tryHarder() {
    candidates_.addPairs();
    Answer answer = attempt(true);
    for (std::size_t traps = 1; !answer.settled() && candidates_.strengthenAgainst(candidate_); ++traps) {
        answer = attempt(std::has_single_bit(traps));
    }
    return answer;
}

bool InvariantProver::addReachedStates(DesignSet designs) {
    // To this search the fluents are processes like the others.
    const model::Property safety{task_.property().name, model::Safety{}};
    const Task search(task_.network(), safety, {.keepEvidence = true});
    const SharedInvariant reached = makeExplicit(context_.with(search))->ask(designs).invariant;
    if (!reached) {
        return false;
    }
    encode::StateCircuit& circuit = candidates_.circuit();
    const auto meaningOf = [&](logic::Atom atom) {
        if (atom.variable < reached->firstLocation) {
            return circuit.formulas.within(atom.variable, atom.values);
        }
        std::vector<model::StateId> states(atom.values.size());
        std::iota(states.begin(), states.end(), atom.values.low);
        return circuit.atAny(atom.variable - reached->firstLocation, states);
    };
    reachedStates_ = substitute(reached->formulas, reached->holds, circuit.formulas, meaningOf, context_.budget());
    candidates_.require(reachedStates_, logic::trueLiteral);
    return true;
}

SharedInvariant livenessEvidence(const Context& context, DesignSet designs, bool searches) {

    InvariantProver prover(context, designs, nullptr);
    if (searches && !prover.addReachedStates(designs)) {
        return nullptr;
    }
    const Answer answer = prover.tryFirst();
    return answer.settled() ? answer.invariant : prover.tryHarder().invariant;
}

} // namespace partialmodel::engine
