#include "verdict/investigation.hpp"

#include "verdict/generalise.hpp"
#include "verdict/scouts.hpp"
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

/// Leaves a question open until the next turn.
struct EndOfTurn {};

class Questioning final : public Investigation {
public:
    Questioning(engine::Context context, Depth depth, model::Designs* designs)
        : context_(std::move(context)), task_(context_.task), space_(context_.space),
          tuning_(context_.tuning().generalising), depth_(depth),
          bounded_(designs != nullptr && designs->solver() != nullptr ? designs : nullptr) {}

    bool proceed() override {
        try {
            turnBegan_ = Budget::Clock::now();
            hasAskedInTurn_ = false;
            run();
        } catch (const EndOfTurn&) {
            return false;
        } catch (const Interrupted& interruption) {
            finding.reason = interruption.what();
        } catch (const std::bad_alloc&) {
            finding.reason = "the machine ran out of memory";
        }
        return true;
    }

    void freeEngine() override { engine_.reset(); }

    /// The finding says how far earlier turns have come.
    void run() {
        if (const auto* consistency = task_.property().as<model::Consistency>()) {
            evaluate(*consistency);
            return;
        }
        if (!engine_) {
            engine_ = engine::makeEngine(context_);
        }
        const Kind first = finding.counterexample ? Kind::Violated : refute();
        if (first == Kind::Proved || first == Kind::NoneWithinBound) {
            finding.fails = Satisfiable::Unsat;
            finding.exact = first == Kind::Proved;
            accept(*firstOf(universe()), first);
        }
        if (first != Kind::Violated || depth_ == Depth::Refute) {
            return;
        }
        if (finding.holds == Satisfiable::Unknown) {
            findWitness();
        }
        std::optional<Scouts> scouts;
        while (depth_ == Depth::Exact && !finding.exact && finding.reason.empty()) {
            heed(scouts, false);
            const Kind rest = ask(remaining());
            finding.exact = rest == Kind::Proved;
            if (rest == Kind::NoneWithinBound) {
                finding.reason = boundReason();
            }
        }
    }

    Kind askAnew(DesignSet designs) {
        engine_ = engine_ ? std::move(engine_) : engine::makeEngine(context_);
        finding.counterexample.reset();
        const Kind kind = ask(designs);
        if (kind == Kind::Violated) {
            replayed(*finding.counterexample);
        }
        return kind;
    }

    void addFailing(DesignSet failing) {
        finding.failing = space_.either(finding.failing, space_.both(failing, universe()));
        if (finding.witness && space_.contains(finding.failing, *finding.witness)) {
            throw std::logic_error("a design was both proved and refuted");
        }
    }

    logic::Valuation likelyWitness() { return generaliser().minimal(); }

private:
    DesignSet universe() const { return bounded_ != nullptr ? bounded_->all : context_.universe; }
    DesignSet remaining() { return space_.minus(universe(), finding.failing); }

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
            if (kind != Kind::Violated || finding.counterexample) {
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
        finding.failing = space_.minus(universe(), space_.all(std::move(conditions)));
        std::optional<logic::Valuation> failing = firstOf(finding.failing);
        std::optional<logic::Valuation> holding = firstOf(remaining());
        finding.exact = true;
        finding.engine = "static";
        finding.fails = finding.holds = Satisfiable::Unsat;
        if (failing) {
            finding.counterexample = Trace{std::move(*failing)};
            finding.fails = Satisfiable::Sat;
        }
        if (holding) {
            accept(std::move(*holding), Kind::Proved);
        }
    }

    void accept(logic::Valuation witness, Kind kind) {
        finding.witness = std::move(witness);
        finding.holds = Satisfiable::Sat;
        if (kind == Kind::NoneWithinBound) {
            finding.restsOnBound = true;
            finding.reason = boundReason();
        }
    }

    /// Sends scouts out once the rounds are many, and takes in what they have found.
    void heed(std::optional<Scouts>& scouts, bool asksSingly) {
        const Tuning::Threads& tuning = context_.tuning().threads;
        const Budget::Clock::duration spent = Budget::Clock::now() - turnBegan_;
        if (scouts) {
            const DesignSet failing = scouts->exchange(remaining());
            addFailing(bounded_ != nullptr ? bounded_->alike(failing) : failing);
        } else if (finding.statistics.rounds >= tuning.roundsBeforeScouts && spent >= tuning.timeBeforeScouts &&
                   engine::CoreLease(context_).spare() > 0) {
            scouts.emplace(context_, remaining(), asksSingly, tuning.scoutsPatience * spent);
        }
    }

    void findWitness() {
        for (std::optional<Scouts> scouts; remaining() != noDesigns;) {
            heed(scouts, true);
            const std::optional<logic::Valuation> hint = scouts ? scouts->promising() : std::nullopt;
            const bool turns = finding.statistics.rounds == tuning_.roundOfOppositeGuess;
            std::optional<logic::Valuation> design = nearestOf(remaining(), hint    ? *hint
                                                                            : turns ? generaliser().opposite()
                                                                                    : generaliser().minimal());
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
        finding.holds = Satisfiable::Unsat;
        finding.exact = true;
    }

    Kind ask(DesignSet designs) {
        if (space_.budget().turnIsOver() &&
            Budget::Clock::now() - turnBegan_ > context_.tuning().rounds.leastForQuickQuestions &&
            std::exchange(hasAskedInTurn_, true)) {
            throw EndOfTurn();
        }
        ++finding.statistics.rounds;
        space_.budget().report(
            [&] { return fmt::format("{}: round {}", task_.property().name, finding.statistics.rounds); });
        Answer answer = engine_->ask(designs);
        engine::absorb(finding.statistics, answer.statistics);
        if (answer.isPaused && !space_.budget().expired()) {
            --finding.statistics.rounds;
            throw EndOfTurn();
        }
        if (finding.verdict() == Verdict::Unknown) {
            finding.engine = answer.engine.empty() ? finding.engine : answer.engine;
            finding.invariant = std::move(answer.invariant);
        }
        if (answer.settled() && answer.row != nullptr) {
            finding.rows.insert(answer.row);
        }
        finding.reason = answer.reason;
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
            if (finding.statistics.rounds > tuning_.roundsBefore) {
                failing = space_.either(failing, widenMoreGeneral(answer.trace, wider));
            }
        } else if (finding.counterexample) {
            replayed(answer.trace);
        }
        if (bounded_ != nullptr) {
            failing = bounded_->alike(failing);
            if (!confirm(answer.trace, failing)) {
                return;
            }
        }
        if (!finding.counterexample) {
            finding.counterexample = std::move(answer.trace);
        }
        finding.fails = Satisfiable::Sat;
        addFailing(failing);
    }

    /// Whether a violation counts, which was found within an upper bound of Φ_M. The first must be given a real design.
    /// If it does not count, the trace's valuation is cut from the bound.
    bool confirm(Trace& trace, DesignSet failing) {
        if (finding.counterexample) {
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

    engine::Context context_;
    const engine::Task& task_;
    logic::DesignSpace& space_;
    const Tuning::Generalising& tuning_;
    Depth depth_;
    /// Null unless Φ_M is in the solver.
    model::Designs* bounded_;
    Budget::Clock::time_point turnBegan_;
    bool hasAskedInTurn_ = false;
    /// A design that is known to fail, though no run of it is.
    std::optional<logic::Valuation> suspect_;
    std::unique_ptr<engine::Engine> engine_;
    std::optional<Generaliser> generaliser_;
    std::optional<model::Simulator> simulator_;
};

} // namespace

struct Inquiry::Parts {
    explicit Parts(const engine::Context& context) : investigation(context, Depth::Refute, nullptr) {}

    Questioning investigation;
};

Inquiry::Inquiry(const engine::Context& context) : parts_(std::make_unique<Parts>(context)) {}

Inquiry::~Inquiry() = default;

engine::Answer::Kind Inquiry::ask(DesignSet designs) {
    return parts_->investigation.askAnew(designs);
}

void Inquiry::exclude(DesignSet failing) {
    parts_->investigation.addFailing(failing);
}

const Finding& Inquiry::finding() const {
    return parts_->investigation.finding;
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
    Questioning questioning(context, depth, designs);
    if (!questioning.proceed()) {
        throw std::logic_error("an investigation that cannot be resumed was given a turn");
    }
    return std::move(questioning.finding);
}

std::unique_ptr<Investigation> startInvestigation(const engine::Context& context, Depth depth,
                                                  model::Designs* designs) {
    return std::make_unique<Questioning>(context, depth, designs);
}

} // namespace partialmodel::verdict
