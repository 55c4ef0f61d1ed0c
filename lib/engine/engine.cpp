#include "engine/engine.hpp"
#include "engine/explicit/explicit.hpp"
#include "engine/invariants/store.hpp"
#include "engine/program/packed_search.hpp"

namespace partialmodel::engine {

Shared::Shared(const Tuning& numbers)
    : tuning(numbers), invariants(std::make_shared<InvariantStore>(numbers.invariants)),
      packedSearches(std::make_shared<PackedSearches>()) {}

void absorb(Statistics& total, const Statistics& part) {
    total.variables = std::max(total.variables, part.variables);
    total.clauses = std::max(total.clauses, part.clauses);
    total.depth = std::max(total.depth, part.depth);
    total.states = std::max(total.states, part.states);
}

Statistics sizeOf(const logic::ClauseSink& clauses, std::size_t depth) {
    return {static_cast<std::uint64_t>(clauses.variableCount()), clauses.clauseCount(), depth};
}

void attachInvariant(Answer& answer, const Task& task, const std::function<SharedInvariant()>& make,
                     bool coversLiveness) {
    const bool isWanted = coversLiveness ? task.keepsEvidence() : task.wantsInvariant();
    try {
        answer.invariant = answer.kind == Answer::Kind::Proved && isWanted ? make() : nullptr;
    } catch (const Interrupted&) {
        answer.invariant.reset();
    }
}

Answer searchFairly(const Context& context, const std::function<Answer(bool withLoops)>& search) {
    const Task& task = context.task;
    if (task.progress() != nullptr) {
        return Answer::unknown("this engine cannot decide progress; use --engine auto or explicit");
    }
    Answer answer = search(true);
    if (task.fairness() == Fairness::Choice && answer.kind == Answer::Kind::Violated && answer.trace.loopStart) {
        if (std::optional<Trace> fair =
                violationAfter(context, answer.trace, context.tuning().search.statesAfterLoop)) {
            answer.trace = std::move(*fair);
            return answer;
        }
        answer = search(false);
        if (answer.kind != Answer::Kind::Violated) {
            answer.kind = Answer::Kind::Unknown;
            answer.reason = "a loop violates it, and a SAT engine cannot tell whether fair choice rules that loop out; "
                            "use --engine explicit or --fairness none";
        }
    }
    return answer;
}

} // namespace partialmodel::engine
