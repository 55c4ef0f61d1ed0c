#include "verdict/possibility.hpp"

#include <utility>

namespace partialmodel::verdict {

Counterexample neverHappens(const model::PartialModel& model, const model::Property& property, Design design) {
    return {.design = std::move(design),
            .problem = "no run gets there",
            .position = model.sources.position(property.where)};
}

Counterexample asExample(Counterexample violation) {
    violation.problem = "it has happened";
    violation.stuck.clear();
    violation.ending = Counterexample::Ending::Open;
    return violation;
}

void turnRound(const model::PartialModel& model, const model::Property& property, Result& result) {
    const bool restsOnBound = result.verdict != Verdict::Unknown && !result.proved;
    std::swap(result.holds, result.fails);
    std::optional<Design> without = std::exchange(result.witness, std::nullopt);
    result.example = std::exchange(result.counterexample, std::nullopt);
    if (result.example) {
        result.witness = result.example->design;
        result.example = asExample(std::move(*result.example));
    }
    if (restsOnBound) {
        result.verdict = Verdict::Unknown;
        result.fails = Satisfiable::Unknown;
        result.holds = result.example ? Satisfiable::Sat : Satisfiable::Unknown;
        result.reason = "in some design it does not happen within the bound, but longer runs were not examined";
        return;
    }
    if (without) {
        result.counterexample = neverHappens(model, property, std::move(*without));
    }
    if (result.verdict == Verdict::True || result.verdict == Verdict::False) {
        result.verdict = result.verdict == Verdict::True ? Verdict::False : Verdict::True;
    }
}

} // namespace partialmodel::verdict
