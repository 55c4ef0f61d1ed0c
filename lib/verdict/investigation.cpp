#include "verdict/investigation.hpp"

#include "verdict/generalise.hpp"
#include "verdict/widen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace partialmodel::verdict {
namespace {

using engine::Answer;
using engine::Trace;
using logic::noDesigns;
using Kind = Answer::Kind;

class Investigation {
public:
    Investigation(const engine::Context& context, model::Designs* designs, Finding& finding)
        : context_(context), task_(context.task), space_(context.space), tuning_(context.tuning().generalising),
          bounded_(designs != nullptr && designs->solver() != nullptr ? designs : nullptr), finding_(finding) {}

    void run(Depth depth) {
        if (const auto* consistency = task_.property().as<model::Consistency>()) {
            evaluate(*consistency);
            return;
        }
        engine_ = engine::makeEngine(context_);
        const Kind first = refute();
        if (first == Kind::Proved || first == Kind::NoneWithinBound) {
            finding_.fails = Satisfiable::Unsat;
            finding_.exact = first == Kind::Proved;
            accept(*firstOf(universe()), first);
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

    Kind askAnew(DesignSet designs) {
        engine_ = engine_ ? std::move(engine_) : engine::makeEngine(context_);
        finding_.counterexample.reset();
        const Kind kind = ask(designs);
        if (kind == Kind::Violated) {
            replayed(*finding_.counterexample);
        }
        return kind;
    }

    logic::Valuation likelyWitness() { return generaliser().minimal(); }

private:
    DesignSet universe() const { return bounded_ != nullptr ? bounded_->all : context_.universe; }
    DesignSet remaining() { return space_.minus(universe(), finding_.failing); }

    std::optional<logic::Valuation> nearestOf(DesignSet set, const logic::Valuation& preferred) {
        if (bounded_ != nullptr) {
            return bounded_->nearest(set, preferred);
        }
        return set == noDesigns ? std::nullopt : std::optional(logic::nearest(space_, set, preferred));
    }
    std::optional<logic::Valuation> firstOf(DesignSet set) {
        return nearestOf(set, logic::first(space_, logic::allDesigns));
    }

    /// Asks about all designs until a violation is one of a real design. Each other one makes the upper bound smaller.
    Kind refute() {
        while (true) {
            const Kind kind = ask(universe());
            if (kind != Kind::Violated || finding_.counterexample) {
                return kind;
            }
            if (const std::optional<logic::Valuation> suspect = std::exchange(suspect_, std::nullopt)) {
                if (ask(space_.only(*suspect)) == Kind::Violated) {
                    return Kind::Violated;
                }
            }
            bounded_->settleGuards();
        }
    }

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
        finding_.failing = space_.minus(universe(), space_.all(std::move(conditions)));
        std::optional<logic::Valuation> failing = firstOf(finding_.failing);
        std::optional<logic::Valuation> holding = firstOf(remaining());
        finding_.exact = true;
        finding_.engine = "static";
        finding_.fails = finding_.holds = Satisfiable::Unsat;
        if (failing) {
            finding_.counterexample = Trace{std::move(*failing)};
            finding_.fails = Satisfiable::Sat;
        }
        if (holding) {
            accept(std::move(*holding), Kind::Proved);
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
            std::optional<logic::Valuation> design =
                nearestOf(remaining(), turns ? generaliser().opposite() : generaliser().minimal());
            if (!design) {
                break;
            }
            const Kind kind = ask(space_.only(*design));
            if (kind == Kind::Proved || kind == Kind::NoneWithinBound) {
                accept(std::move(*design), kind);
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

    model::Simulator& simulator() { return simulator_ ? *simulator_ : simulator_.emplace(task_.network(), space_); }

    engine::Violation replayed(const Trace& trace) {
        std::optional<engine::Violation> violation = engine::replay(task_, trace, simulator());
        if (!violation) {
            throw std::logic_error("an engine's counterexample does not replay");
        }
        return std::move(*violation);
    }

    DesignSet widened(const Trace& trace) {
        const engine::Violation violation = replayed(trace);
        return widen(context_, trace, violation, simulator());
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
        if (bounded_ != nullptr) {
            failing = bounded_->alike(failing);
            if (!confirm(answer.trace, failing)) {
                return;
            }
        }
        if (!finding_.counterexample) {
            finding_.counterexample = std::move(answer.trace);
        }
        finding_.fails = Satisfiable::Sat;
        finding_.failing = space_.either(finding_.failing, space_.both(failing, universe()));
        if (finding_.witness && space_.contains(finding_.failing, *finding_.witness)) {
            throw std::logic_error("a design was both proved and refuted");
        }
    }

    /// Whether a violation counts, which was found within an upper bound of Φ_M. The first must be given a real design.
    /// If it does not count, the trace's valuation is cut from the bound.
    bool confirm(Trace& trace, DesignSet failing) {
        if (finding_.counterexample) {
            return bounded_->meets(failing) || bounded_->complete(trace.design);
        }
        if (bounded_->complete(trace.design)) {
            return true;
        }
        if (!bounded_->meets(failing)) {
            return false;
        }
        trace.design = *bounded_->nearest(failing, trace.design);
        if (engine::replay(task_, trace, simulator())) {
            return true;
        }
        suspect_ = trace.design;
        return false;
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
    /// Null unless Φ_M is in the solver.
    model::Designs* bounded_;
    Finding& finding_;
    /// A design that is known to fail, though no run of it is.
    std::optional<logic::Valuation> suspect_;
    std::unique_ptr<engine::Engine> engine_;
    std::optional<Generaliser> generaliser_;
    std::optional<model::Simulator> simulator_;
};

} // namespace

struct Inquiry::Parts {
    explicit Parts(engine::Context given) : context(std::move(given)) {}

    engine::Context context;
    Finding finding;
    Investigation investigation{context, nullptr, finding};
};

Inquiry::Inquiry(const engine::Context& context) : parts_(std::make_unique<Parts>(context)) {}

Inquiry::~Inquiry() = default;

engine::Answer::Kind Inquiry::ask(DesignSet designs) {
    return parts_->investigation.askAnew(designs);
}

const Finding& Inquiry::finding() const {
    return parts_->finding;
}

logic::Valuation Inquiry::guess() {
    return parts_->investigation.likelyWitness();
}

Verdict Finding::verdict() const {
    if (holds == Satisfiable::Unknown || fails == Satisfiable::Unknown) {
        return Verdict::Unknown;
    }
    if (holds == Satisfiable::Sat) {
        return fails == Satisfiable::Sat ? Verdict::Maybe : Verdict::True;
    }
    return fails == Satisfiable::Sat ? Verdict::False : Verdict::Inconsistent;
}

Finding investigate(const engine::Context& context, Depth depth, model::Designs* designs) {
    Finding finding;
    try {
        Investigation(context, designs, finding).run(depth);
    } catch (const Interrupted& interruption) {
        finding.reason = interruption.what();
    } catch (const std::bad_alloc&) {
        finding.reason = "the machine ran out of memory";
    }
    return finding;
}

} // namespace partialmodel::verdict
