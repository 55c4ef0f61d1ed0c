#include "certify/verify/claim.hpp"

#include "certify/verify/induction.hpp"
#include "certify/verify/program_claim.hpp"
#include "certify/verify/replay.hpp"

namespace partialmodel::proof {
namespace {

/// Whether the claim has the evidence that its verdict needs, unless it admits to lacking some, and none against it.
bool fitsVerdict(const Claim& claim, bool certifiable) {
    const bool complete = claim.missing.empty();
    const bool holds = claim.witness && claim.invariant;
    const bool fails = !claim.traces.empty();
    if (((complete || claim.invariant) && !certifiable) || (claim.invariant && !claim.witness)) {
        return false;
    }
    switch (claim.verdict) {
    case Verdict::True:
        return !fails && (!complete || holds);
    case Verdict::Maybe:
        return !complete || (holds && fails);
    case Verdict::False:
        return !claim.witness && (!complete || fails);
    case Verdict::Unknown:
        return !complete;
    case Verdict::Inconsistent:
        return !complete && !claim.witness && !fails;
    }
    return false;
}

} // namespace

std::vector<Obligation> obligationsOf(const Subject& subject, const Claim& claim, const Budget& budget) {
    const model::Property& property = subject.property(claim.property);
    if (!fitsVerdict(claim, !property.isPossibility) || (property.isPossibility && !claim.traces.empty())) {
        throw Refusal("the evidence does not fit the verdict " + toString(claim.verdict));
    }
    if (subject.network.hasVariables() && (claim.missing.empty() || claim.invariant || !claim.traces.empty())) {
        throw Refusal("certificates do not cover processes with variables");
    }
    const bool isProgram = subject.network.program != nullptr;
    if (isProgram && !coversInProgram(property) &&
        (claim.missing.empty() || claim.invariant || !claim.traces.empty())) {
        throw Refusal("certificates of Promela cover only deadlock, safety and []p");
    }
    if (property.as<model::Progress>() != nullptr && claim.fairness != Fairness::Choice) {
        throw Refusal("progress is always about fair choice");
    }
    std::vector<Obligation> obligations;
    if (claim.witness) {
        const logic::Valuation witness = subject.design(*claim.witness);
        if (claim.invariant) {
            const auto only = claim.verdict == Verdict::True ? std::nullopt : std::optional(witness);
            obligations = isProgram
                              ? programObligations(subject, property, only, *claim.invariant, budget)
                              : inductionObligations(subject, property, only, *claim.invariant, claim.fairness, budget);
        }
    }
    logic::Formulas formulas = subject.network.formulas;
    std::vector<logic::Formula> uncovered{subject.constraints(formulas)};
    for (const Trace& trace : claim.traces) {
        uncovered.push_back(isProgram ? !replayProgram(subject, property, trace, formulas, budget)
                                      : !replay(subject, property, trace,
                                                claim.missing.empty() ? std::optional(claim.fairness) : std::nullopt,
                                                formulas, budget));
    }
    if (claim.verdict == Verdict::False && claim.missing.empty()) {
        obligations.push_back({"cover", "there is a design in which none of the traces is a violation"});
        encode(formulas, formulas.all(uncovered), subject.decisions, obligations.back(), budget);
    }
    return obligations;
}

ObligationFiles filesOf(std::size_t index, const Claim& claim, const std::vector<Obligation>& obligations) {
    ObligationFiles files;
    for (const Obligation& obligation : obligations) {
        const std::string name = obligationFileName(index, claim.property, obligation.kind);
        files[name] = toDimacs(obligation, name);
    }
    return files;
}

Evidence summarise(const Subject& subject, const Claim& claim, const ObligationFiles& files) {
    Evidence evidence{claim.property,
                      claim.verdict,
                      claim.missing.empty(),
                      claim.missing,
                      {},
                      claim.traces.size(),
                      !subject.network.program && isLiveness(subject.property(claim.property)) ? nameOf(claim.fairness)
                                                                                               : ""};
    for (const auto& [name, text] : files) {
        evidence.obligations.push_back(name);
    }
    return evidence;
}

} // namespace partialmodel::proof
