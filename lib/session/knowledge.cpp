#include "session/knowledge.hpp"

#include "support/temporary_budget.hpp"
#include "verdict/narrative.hpp"
#include "verdict/widen.hpp"
#include <ctime>

namespace partialmodel::session {

namespace {

/// Unlike elapsed time, it does not run out sooner on a busy machine.
Budget::Clock::duration processorTime() {
    return std::chrono::duration<std::clock_t, std::ratio<1, CLOCKS_PER_SEC>>(std::clock());
}

} // namespace

using logic::noDesigns;

Knowledge::Knowledge(const model::PartialModel& model, verdict::Checker& checker, const model::Property& property,
                     const Tuning::Whole& tuning)
    : model_(model), checker_(checker), designs_(checker.designs()), space_(designs_.space), property_(property),
      tuning_(tuning) {
    if (const auto* consistency = property.as<model::Consistency>()) {
        std::vector<DesignSet> conditions;
        for (const model::Consistency::Condition& condition : consistency->conditions) {
            conditions.push_back(space_.of(condition.holds));
        }
        clear_ = space_.all(std::move(conditions));
        violating_ = space_.complement(clear_);
        engine_ = "static";
    }
}

void Knowledge::learn(const Result& result, DesignSet failing) {
    DesignSet holding = noDesigns;
    if (result.explanation || result.verdict == Verdict::True) {
        holding = space_.minus(designs_.all, failing);
    } else if (result.witness) {
        Valuation witness;
        for (const model::Decision& decision : model_.decisions) {
            witness.push_back(result.witness->at(decision.name));
        }
        holding = behavingAs(witness);
    }
    failing = result.verdict == Verdict::False ? designs_.all : failing;
    violating_ = space_.either(violating_, property_.isPossibility ? holding : failing);
    clear_ = space_.either(clear_, property_.isPossibility ? failing : holding);
    presumed_ = result.proved || property_.isPossibility ? presumed_ : space_.either(presumed_, holding);
    engine_ = result.engine;
}

void Knowledge::learnHolding(DesignSet holding) {
    DesignSet& known = property_.isPossibility ? violating_ : clear_;
    known = space_.either(known, holding);
}

std::string Knowledge::caveat(DesignSet set) {
    if (!property_.doubt.empty()) {
        return property_.doubt;
    }
    return designs_.meets(space_.both(set, presumed_))
               ? "no violation within the bound, but longer runs were not examined"
               : "";
}

verdict::Inquiry& Knowledge::inquiry() {
    if (!inquiry_) {
        inquiry_ = std::make_unique<verdict::Inquiry>(
            checker_.contextOf(task_.emplace(checker_.network(), property_, checker_.options())));
    }
    return *inquiry_;
}

const engine::Task& Knowledge::original() {
    return original_ ? *original_ : original_.emplace(model_.network, property_, checker_.options());
}

Valuation Knowledge::guess() {
    return inquiry().guess();
}

DesignSet Knowledge::unsettled(DesignSet within) {
    return space_.minus(space_.minus(within, violating_), clear_);
}

DesignSet Knowledge::behavingAs(const Valuation& design) {
    DesignSet set = logic::allDesigns;
    for (auto decision = designs_.mentioned().rbegin(); decision != designs_.mentioned().rend(); ++decision) {
        set = space_.both(space_.within(*decision, {design[*decision], design[*decision]}), set);
    }
    return set;
}

bool Knowledge::ask(DesignSet asked, DesignSet alike) {
    using Kind = engine::Answer::Kind;
    const auto start = processorTime();
    const Kind kind = inquiry().ask(asked);
    const verdict::Finding& finding = inquiry().finding();
    credit_ += tuning_.speculationFactor * (processorTime() - start);
    engine::absorb(statistics_, finding.statistics);
    ++statistics_.rounds;
    if (kind == Kind::Unknown) {
        throw Interrupted(finding.reason);
    }
    if (kind == Kind::NoneWithinBound && property_.isPossibility) {
        throw Interrupted("in some design it does not happen within the bound, but longer runs were not examined");
    }
    engine_ = finding.engine;
    if (kind == Kind::Violated) {
        const DesignSet found =
            space_.either(designs_.alike(finding.failing), behavingAs(finding.counterexample->design));
        if (designs_.meets(space_.both(found, space_.minus(clear_, presumed_)))) {
            throw std::logic_error("a design was both proved and refuted");
        }

        violating_ = space_.either(violating_, found);
        clear_ = space_.minus(clear_, found);
        return true;
    }
    presumed_ = kind == Kind::Proved ? presumed_ : space_.either(presumed_, space_.minus(alike, clear_));
    clear_ = space_.either(clear_, alike);
    return false;
}

bool Knowledge::advance(DesignSet within) {
    const DesignSet rest = unsettled(within);
    if (!designs_.meets(rest)) {
        return false;
    }
    const DesignSet asked = space_.both(designs_.alike(rest), designs_.all);
    if (ask(asked, asked) && !designs_.meets(space_.both(rest, violating_))) {
        designs_.settleGuards();
    }
    return true;
}

void Knowledge::settle(DesignSet within) {
    while (advance(within)) {
    }
}

void Knowledge::speculate(DesignSet within, bool untilSettled) {
    if (credit_ <= nextAttempt_) {
        return;
    }
    const auto allowance = credit_;
    const auto start = processorTime();
    try {
        // Most of the time to a deadline stays for the question that was asked.
        Budget& budget = checker_.budget();
        const TemporaryBudget limited(
            budget,
            budget.withTimeLimit(budget.timeLeft() / tuning_.shareOfDeadline).withHook([end = start + allowance] {
                if (processorTime() >= end) {
                    throw Interrupted("the time set aside for it ran out");
                }
            }));
        while (advance(within) && untilSettled) {
        }
        credit_ = allowance - (processorTime() - start);
    } catch (const Interrupted&) {
        credit_ = {};
        nextAttempt_ = 2 * allowance;
    }
}

Budget::Clock::duration Knowledge::anticipate(Budget::Clock::duration extra) {
    const auto start = processorTime();
    credit_ += extra;
    speculate(logic::allDesigns, true);
    return processorTime() - start;
}

bool Knowledge::violates(const Valuation& design, DesignSet candidates) {
    const auto isKnown = [&] { return space_.contains(violating_, design) || space_.contains(clear_, design); };
    if (!isKnown() && ++singleQuestions_ > tuning_.singleQuestionsFirst) {
        speculate(candidates, false);
    }
    return isKnown() ? space_.contains(violating_, design) : ask(space_.only(design), behavingAs(design));
}

bool Knowledge::holdsIn(const Valuation& design, DesignSet candidates) {
    return violates(design, candidates) == property_.isPossibility;
}

bool Knowledge::someFails(DesignSet within) {
    while (!designs_.meets(space_.both(within, failing()))) {
        if (!property_.isPossibility) {
            if (!advance(within)) {
                return false;
            }
            continue;
        }
        const DesignSet candidates = unsettled(within);
        if (!designs_.meets(candidates)) {
            return false;
        }
        violates(*designs_.nearest(candidates, guess()), candidates);
    }
    return true;
}

Knowledge::Run Knowledge::violationIn(DesignSet within) {
    within = space_.both(within, violating_);
    for (const KnownRun& known : runs_) {
        if (const DesignSet both = space_.both(within, known.designs); designs_.meets(both)) {
            engine::Trace trace = known.trace;
            trace.design = *designs_.nearest(both, trace.design);
            return {verdict::narrate(model_, original(), trace, space_), std::move(trace)};
        }
    }
    engine::Trace found{designs_.first(within).value()};
    if (property_.as<model::Consistency>() != nullptr) {
        return {verdict::narrate(model_, original(), found, space_)};
    }
    const auto isWanted = [&](const std::optional<engine::Trace>& last) {
        return last && space_.contains(within, last->design);
    };
    // The last violation that the engine found will do, unless its valuation may be no design.
    if (designs_.solver() != nullptr || !isWanted(inquiry().finding().counterexample)) {
        if (!ask(space_.only(found.design), noDesigns)) {
            throw Interrupted("the violation is longer than the bound");
        }
    }
    Proof proof;
    Run run{checker_.narrate(*task_, *inquiry().finding().counterexample, proof), std::move(proof.counterexample)};
    if (run.trace) {
        const engine::Context context = checker_.contextOf(original());
        runs_.push_back({*run.trace, space_.either(designs_.alike(verdict::designsWithRun(context, *run.trace)),
                                                   behavingAs(run.trace->design))});
    }
    return run;
}

} // namespace partialmodel::session
