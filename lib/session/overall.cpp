#include "session/overall.hpp"
#include "constraints/design_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace partialmodel::session {
namespace {

/// Where one result decides: it is False, or all the others are True.
void adopt(const Result& decisive, Result& joint) {
    joint.holds = decisive.holds;
    joint.witness = decisive.witness;
    joint.explanation = decisive.explanation;
    joint.engine = decisive.engine;
    joint.reason = decisive.reason;
}

Properties maybesAmong(const std::vector<Result>& results, const Grounds& grounds) {
    Properties open;
    for (std::size_t index = 0; index < results.size(); ++index) {
        if (results[index].verdict == Verdict::Maybe) {
            open.push_back(&grounds.knowledge(index));
        }
    }
    return open;
}

void explainTogether(const Properties& properties, const Grounds& grounds, Result& joint) {
    logic::DesignSpace& space = grounds.designs.space;
    const DesignSet holding = candidatesIn(space, properties, logic::allDesigns);
    joint.explanation = grounds.queries.explain(grounds.within, space.complement(holding));
    if (joint.explanation->holdsIn.empty()) {
        joint.explanation->holdsIn = grounds.queries.count(space.both(holding, grounds.within), grounds.countAllowance);
    }
}

void search(const std::vector<Result>& results, const Grounds& grounds, Overall& overall) {
    Result& joint = overall.result;
    const Properties open = maybesAmong(results, grounds);
    Valuation lowest = logic::first(grounds.designs.space, logic::allDesigns);
    const std::optional<Valuation> design = findHolding(grounds.designs, open, grounds.within, [&] { return lowest; });
    joint.engine = open.front()->engine();
    if (design) {
        joint.holds = Satisfiable::Sat;
        joint.witness = model::named(grounds.model, *design);
        for (Knowledge* property : open) {
            joint.reason = joint.reason.empty() ? property->caveat(grounds.designs.space.only(*design)) : joint.reason;
        }
        joint.proved = joint.reason.empty();
    } else {
        joint.holds = Satisfiable::Unsat;
        Conflict conflict = findConflict(grounds.designs, open, grounds.within);
        overall.conflict = std::move(conflict.properties);
        joint.reason = std::move(conflict.unfinished);
    }
    const auto isExplained = [](const Result& result) { return result.explanation.has_value(); };
    if (design ? std::ranges::all_of(results, isExplained) : std::ranges::any_of(results, isExplained)) {
        explainTogether(open, grounds, joint);
    }
}

/// Whether each value that a decision has `within` leaves a design that is `holding`.
std::function<bool(logic::VariableId)> keepsAllValues(model::Designs& designs, DesignSet within, DesignSet holding) {
    logic::DesignSpace& space = designs.space;
    if (designs.solver() == nullptr) {
        return [before = logic::possibleValues(space, space.both(designs.all, within)),
                after = logic::possibleValues(space, space.both(designs.all, holding))](logic::VariableId id) {
            return before[id] == after[id];
        };
    }
    return [&space, &solver = *designs.solver(), within, holding](logic::VariableId id) {
        for (std::int64_t value = space.domain(id).low; value <= space.domain(id).high; ++value) {
            const DesignSet only = space.within(id, {static_cast<int>(value), static_cast<int>(value)});
            if (!solver.meets({holding, only}) && solver.meets({within, only})) {
                return false;
            }
        }
        return true;
    };
}

std::optional<std::vector<std::string>> findWaiting(const std::vector<Result>& results, const Grounds& grounds,
                                                    const Explanation& why) {
    const std::vector<model::Decision>& decisions = grounds.model.decisions;
    if (grounds.designs.solver() != nullptr && decisions.size() > usualTuning.whole.mostDecisionsTried) {
        return std::nullopt;
    }
    try {
        const DesignSet holding = candidatesIn(grounds.designs.space, maybesAmong(results, grounds), grounds.within);
        const std::function<bool(logic::VariableId)> isFree = keepsAllValues(grounds.designs, grounds.within, holding);
        const std::set deciding(why.dependsOn.begin(), why.dependsOn.end());
        std::vector<std::string> waiting;
        for (logic::VariableId id = 0; id < decisions.size(); ++id) {
            if (!deciding.contains(decisions[id].name) && isFree(id)) {
                waiting.push_back(decisions[id].name);
            }
        }
        return waiting;
    } catch (const Interrupted&) {
        return std::nullopt;
    }
}

void fillHolds(const std::vector<Result>& results, const Grounds* grounds, Overall& overall) {
    Result& joint = overall.result;
    const auto with = [&](Verdict verdict) { return std::ranges::find(results, verdict, &Result::verdict); };
    const auto maybes = std::ranges::count(results, Verdict::Maybe, &Result::verdict);
    if (const auto refuted = with(Verdict::False); refuted != results.end()) {
        adopt(*refuted, joint);
        overall.conflict = {refuted->property};
        return;
    }
    if (maybes > 1) {
        try {
            search(results, *grounds, overall);
        } catch (const Interrupted& interruption) {
            joint.reason = interruption.what();
        } catch (const std::bad_alloc&) {
            joint.reason = "the machine ran out of memory";
        }
    } else {
        adopt(maybes == 1 ? *with(Verdict::Maybe) : results.front(), joint);
    }
    if (joint.holds == Satisfiable::Unsat) {
        return;
    }
    // What is open for one property is open for all together.
    for (const Result& result : results) {
        if (result.verdict == Verdict::Unknown) {
            joint.holds = Satisfiable::Unknown;
            joint.witness.reset();
        }
        if (!result.explanation) {
            joint.explanation.reset();
        }
        if (!result.reason.empty() && (joint.proved || result.verdict == Verdict::Unknown)) {
            joint.reason = fmt::format("for {}, {}", result.property, result.reason);
        }
        joint.proved = joint.proved && result.proved;
    }
}

} // namespace

Verdict verdictOf(Satisfiable holds, Satisfiable fails) {
    return verdict::Finding{.holds = holds, .fails = fails}.verdict();
}

Overall judgeTogether(const std::vector<Result>& results, const Grounds* grounds) {
    const auto start = Budget::Clock::now();
    Overall overall{{.property = "overall", .proved = true, .fails = Satisfiable::Unsat}};
    Result& joint = overall.result;
    for (const Result& result : results) {
        if (result.fails == Satisfiable::Sat && !joint.counterexample) {
            joint.fails = Satisfiable::Sat;
            joint.counterexample = result.counterexample;
            overall.violated = result.property;
        } else if (result.fails == Satisfiable::Unknown && joint.fails == Satisfiable::Unsat) {
            joint.fails = Satisfiable::Unknown;
        }
        joint.assumesFairness = joint.assumesFairness || result.assumesFairness;
        // Weak or strong fairness is named before the fair choice that progress has.
        joint.fairness =
            joint.fairness == Fairness::None || result.fairness > Fairness::None ? result.fairness : joint.fairness;
        engine::absorb(joint.statistics, result.statistics);
        joint.statistics.rounds += result.statistics.rounds;
    }
    fillHolds(results, grounds, overall);
    joint.verdict = verdictOf(joint.holds, joint.fails);
    joint.proved = joint.proved && joint.verdict != Verdict::Unknown;
    if (joint.verdict == Verdict::Maybe && joint.explanation) {
        overall.canWait = findWaiting(results, *grounds, *joint.explanation);
    }
    joint.assumesFairness = joint.assumesFairness && joint.holds == Satisfiable::Sat;
    joint.statistics.seconds = std::chrono::duration<double>(Budget::Clock::now() - start).count();
    return overall;
}

} // namespace partialmodel::session
