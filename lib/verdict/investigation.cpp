#include "verdict/investigation.hpp"

#include "verdict/generalise.hpp"
#include "verdict/widen.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::verdict {
namespace {

using engine::Answer;
using engine::Trace;
using logic::noDesigns;
using Kind = Answer::Kind;

class Investigation {
public:
    Investigation(const engine::Context& context, Finding& finding)
        : context_(context), task_(context.task), space_(context.space), tuning_(context.tuning().generalising),
          finding_(finding) {}

    void run(Depth depth) {
        if (const auto* consistency = task_.property().as<model::Consistency>()) {
            evaluate(*consistency);
            return;
        }
        engine_ = engine::makeEngine(context_);
        const Kind first = ask(context_.universe);
        if (first == Kind::Proved || first == Kind::NoneWithinBound) {
            finding_.fails = Satisfiable::Unsat;
            finding_.exact = first == Kind::Proved;
            accept(logic::first(space_, context_.universe), first);
        }
        if (first != Kind::Violated || depth == Depth::Refute) {
            return;
        }
        findWitness();
        while (depth == Depth::Exact && !finding_.exact && finding_.reason.empty()) {
            const Kind rest = ask(remaining());
            finding_.exact = rest == Kind::Proved;
            if (rest == Kind::NoneWithinBound) {
                finding_.reason = boundReason();
            }
        }
    }

private:
    DesignSet remaining() { return space_.minus(context_.universe, finding_.failing); }

    Generaliser& generaliser() { return generaliser_ ? *generaliser_ : generaliser_.emplace(context_); }

    std::string boundReason() const {
        const unsigned bound = *task_.options().bound;
        return fmt::format("no violation within {} step{}, but longer runs were not examined", bound,
                           bound == 1 ? "" : "s");
    }

    void evaluate(const model::Consistency& consistency) {
        std::vector<DesignSet> conditions;
        conditions.reserve(consistency.conditions.size());
        for (const model::Consistency::Condition& condition : consistency.conditions) {
            conditions.push_back(space_.of(condition.holds));
        }
        finding_.failing = space_.minus(context_.universe, space_.all(std::move(conditions)));
        finding_.exact = true;
        finding_.engine = "static";
        finding_.fails = finding_.holds = Satisfiable::Unsat;
        if (finding_.failing != noDesigns) {
            finding_.counterexample = Trace{logic::first(space_, finding_.failing)};
            finding_.fails = Satisfiable::Sat;
        }
        if (remaining() != noDesigns) {
            accept(logic::first(space_, remaining()), Kind::Proved);
        }
    }

    void accept(logic::Valuation witness, Kind kind) {
        finding_.witness = std::move(witness);
        finding_.holds = Satisfiable::Sat;
        if (kind == Kind::NoneWithinBound) {
            finding_.restsOnBound = true;
            finding_.reason = boundReason();
        }
    }

    void findWitness() {
        while (remaining() != noDesigns) {
            const bool turns = finding_.statistics.rounds == tuning_.roundOfOppositeGuess;
            logic::Valuation design =
                logic::nearest(space_, remaining(), turns ? generaliser().opposite() : generaliser().minimal());
            const Kind kind = ask(space_.only(design));
            if (kind == Kind::Proved || kind == Kind::NoneWithinBound) {
                accept(std::move(design), kind);
            }
            if (kind != Kind::Violated) {
                return;
            }
        }
        finding_.holds = Satisfiable::Unsat;
        finding_.exact = true;
    }

    Kind ask(DesignSet designs) {
        ++finding_.statistics.rounds;
        space_.budget().report(
            [&] { return fmt::format("{}: round {}", task_.property().name, finding_.statistics.rounds); });
        Answer answer = engine_->ask(designs);
        engine::absorb(finding_.statistics, answer.statistics);
        if (finding_.verdict() == Verdict::Unknown) {
            finding_.engine = answer.engine.empty() ? finding_.engine : answer.engine;
            finding_.invariant = std::move(answer.invariant);
        }
        if (answer.settled() && answer.row != nullptr) {
            finding_.rows.insert(answer.row);
        }
        finding_.reason = answer.reason;
        if (answer.kind == Kind::Violated) {
            if (!space_.contains(designs, answer.trace.design)) {
                throw std::logic_error("the engine " + answer.engine + " answered about another design");
            }
            takeOut(answer);
        }
        return answer.kind;
    }

    engine::Violation replayed(const Trace& trace) {
        if (!simulator_) {
            simulator_.emplace(task_.network(), space_);
        }
        std::optional<engine::Violation> violation = engine::replay(task_, trace, *simulator_);
        if (!violation) {
            throw std::logic_error("an engine's counterexample does not replay");
        }
        return std::move(*violation);
    }

    DesignSet widened(const Trace& trace) {
        const engine::Violation violation = replayed(trace);
        return widen(context_, trace, violation, *simulator_);
    }

    void takeOut(Answer& answer) {
        DesignSet failing = space_.either(answer.failing, space_.only(answer.trace.design));
        // Widening a long run is wasted where at most one more question is left.
        const DesignSet left = space_.minus(remaining(), failing);
        if (left != noDesigns && !logic::Scope(space_, left).isSingleDesign()) {
            const DesignSet wider = widened(answer.trace);
            failing = space_.either(failing, wider);
            if (finding_.statistics.rounds > tuning_.roundsBefore) {
                failing = space_.either(failing, widenMoreGeneral(answer.trace, wider));
            }
        } else if (finding_.counterexample) {
            replayed(answer.trace);
        }
        if (!finding_.counterexample) {
            finding_.counterexample = std::move(answer.trace);
        }
        finding_.fails = Satisfiable::Sat;
        finding_.failing = space_.either(finding_.failing, space_.both(failing, context_.universe));
        if (finding_.witness && space_.contains(finding_.failing, *finding_.witness)) {
            throw std::logic_error("a design was both proved and refuted");
        }
    }

    DesignSet widenMoreGeneral(const Trace& trace, DesignSet wider) {
        const auto widenOther = [&](const std::optional<Trace>& other) { return other ? widened(*other) : wider; };
        const std::optional<Trace> smaller = generaliser().inSmallerDesign(trace, wider, remaining());
        wider = widenOther(smaller);
        // Depending on a decision costs nothing if all the designs that are left agree on it.
        const std::vector<logic::ValueSet> values = logic::possibleValues(space_, remaining());
        std::vector<logic::VariableId> open;
        std::ranges::copy_if(space_.order(), std::back_inserter(open), [&](logic::VariableId decision) {
            return values[decision].size() != 1 || values[decision][0].size() > 1;
        });
        const std::vector<bool> used = logic::support(space_, wider);
        if (std::ranges::count_if(open, [&](logic::VariableId decision) { return used[decision]; }) <=
            tuning_.fewDecisions) {
            return wider;
        }
        return space_.either(wider, widenOther(generaliser().avoiding(smaller ? *smaller : trace, open)));
    }

    const engine::Context& context_;
    const engine::Task& task_;
    logic::DesignSpace& space_;
    const Tuning::Generalising& tuning_;
    Finding& finding_;
    std::unique_ptr<engine::Engine> engine_;
    std::optional<Generaliser> generaliser_;
    std::optional<model::Simulator> simulator_;
};

} // namespace

Verdict Finding::verdict() const {
    if (holds == Satisfiable::Unknown || fails == Satisfiable::Unknown) {
        return Verdict::Unknown;
    }
    if (holds == Satisfiable::Sat) {
        return fails == Satisfiable::Sat ? Verdict::Maybe : Verdict::True;
    }
    return fails == Satisfiable::Sat ? Verdict::False : Verdict::Inconsistent;
}

Finding investigate(const engine::Context& context, Depth depth) {
    Finding finding;
    try {
        Investigation(context, finding).run(depth);
    } catch (const Interrupted& interruption) {
        finding.reason = interruption.what();
    } catch (const std::bad_alloc&) {
        finding.reason = "the machine ran out of memory";
    }
    return finding;
}

} // namespace partialmodel::verdict
