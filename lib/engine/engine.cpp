#include "engine/engine.hpp"

namespace partialmodel::engine {

std::unique_ptr<Engine> makeEngine(const Context& context) {
    switch (context.task.options().engine) {
    case EngineKind::Bmc:
        return makeBmc(context);
    case EngineKind::Induction:
        return makeInduction(context);
    case EngineKind::Ic3:
        return makeIc3(context);
    case EngineKind::Explicit:
        return makeExplicit(context);
    case EngineKind::Auto:
        break;
    }
    return makePortfolio(context);
}

void absorb(Statistics& total, const Statistics& part) {
    total.variables = std::max(total.variables, part.variables);
    total.clauses = std::max(total.clauses, part.clauses);
    total.depth = std::max(total.depth, part.depth);
    total.states = std::max(total.states, part.states);
}

Statistics sizeOf(const logic::ClauseSink& clauses, std::size_t depth) {
    return {static_cast<std::uint64_t>(clauses.variableCount()), clauses.clauseCount(), depth};
}

Answer searchFairly(const Task& task, const std::function<Answer(bool withLoops)>& search) {
    if (task.progress() != nullptr) {
        return Answer::unknown("this engine cannot decide progress; use --engine auto or explicit");
    }
    Answer answer = search(true);
    if (task.dependsOnFairness() && answer.kind == Answer::Kind::Violated && answer.trace.loopStart) {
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
