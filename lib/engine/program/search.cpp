// Which search of a program answers which question.

#include "engine/explicit/explicit.hpp"
#include "engine/program/cycle_search.hpp"
#include "engine/program/engines.hpp"
#include "engine/program/family_search.hpp"
#include "engine/program/packed_search.hpp"

#include <fmt/format.h>

namespace partialmodel::engine {
namespace {

/// Whether no command, start or formula tells the designs apart.
bool behaveAsOne(const Context& context, DesignSet designs) {
    logic::Scope scope(context.space, designs);
    const auto isSettled = [&](logic::Formula guard) { return scope.simplify(guard).node() == logic::always.node(); };
    const program::Program& program = *context.task.network().program;
    return std::ranges::all_of(program.commands, isSettled, &program::Command::designs) &&
           std::ranges::all_of(program.cells, [&](const program::Cell& cell) {
               return cell.isDropped ||
                      std::ranges::all_of(cell.starts, [&](const auto& start) { return isSettled(start.second); });
           });
}

Answer tooLargeToSearch(std::size_t states) {
    Answer answer = Answer::unknown("the state space does not fit within the memory limit");
    answer.statistics.states = states;
    return answer;
}

/// For deadlock and safety. The search of all designs tells which fail, and that of one design finds its run.
class FiniteSearches final : public Engine {
public:
    explicit FiniteSearches(const Context& context)
        : context_(context), space_(context.space), tuning_(context.tuning().programs) {}

    Answer ask(DesignSet designs) override {
        const bool isOne = behaveAsOne(context_, designs);
        if (family_ && !family_->covers(designs) && !isOne) {
            family_.reset();
        }
        if (!isOne) {
            (family_ ? *family_ : family_.emplace(context_, designs)).narrow(designs);
            if (!searchFamily(designs)) {
                const std::size_t states = family_->states();
                family_.reset();
                return tooLargeToSearch(states);
            }
        } else if (family_ && family_->bytes() < context_.budget().memoryLimit() / 4) {
            // Single designs may fail one after another, so the search of all keeps pace with theirs.
            family_->proceed(std::exchange(owed_, 0));
        }
        const DesignSet failing = family_ ? family_->failing() : logic::noDesigns;
        const DesignSet suspects = space_.both(designs, failing);
        Answer answer{Answer::Kind::Proved};
        if (suspects != logic::noDesigns || !family_ || !family_->finished() || !family_->covers(designs)) {
            answer = searchOne(logic::first(space_, suspects != logic::noDesigns ? suspects : designs));
        }
        if (answer.kind == Answer::Kind::Proved && suspects != logic::noDesigns) {
            throw std::logic_error("a design fails among others, but not alone");
        }
        answer.failing = answer.kind != Answer::Kind::Violated ? logic::noDesigns
                         : isOne                               ? space_.either(failing, designs)
                                                               : failing;
        answer.statistics.states = std::max<std::uint64_t>(answer.statistics.states, family_ ? family_->states() : 0);
        answer.engine = answer.engine.empty() ? "explicit" : answer.engine;
        return answer;
    }

private:
    bool searchFamily(DesignSet designs) {
        const auto hasFailed = [&] { return space_.both(family_->failing(), designs) != logic::noDesigns; };
        if (hasFailed()) {
            return true;
        }
        while (!family_->finished() && !hasFailed()) {
            family_->proceed(context_.tuning().search.statesPerTurn);
            context_.budget().report(
                [&] { return fmt::format("{} states, {} visits", family_->states(), family_->explored()); });
            if (family_->bytes() > context_.budget().memoryLimit() / 2) {
                return false;
            }
        }
        // A little more search often shows many more designs to fail, which saves questions.
        family_->proceed(family_->explored() / 2);
        return true;
    }

    Answer searchOne(const logic::Valuation& design) {
        PackedSearches& known = *context_.shared->packedSearches;
        if (!single_ || !single_->serves(context_, design)) {
            single_.reset();
            single_ = known.of(context_, design);
        }
        Answer answer = single_->proceed(context_.task.isSafety() ? PackedSearch::Fault : PackedSearch::Deadlock,
                                         context_.budget());
        owed_ = answer.kind == Answer::Kind::Violated ? 2 * answer.statistics.states + tuning_.statesBreadthFirst : 0;
        if (single_->isOver()) {
            known.keep(single_);
        }
        return answer;
    }

    Context context_;
    logic::DesignSpace& space_;
    const Tuning::Programs& tuning_;
    std::optional<FamilySearch> family_;
    std::shared_ptr<PackedSearch> single_;
    std::size_t owed_ = 0;
};

/// For formulas. One design is searched depth first. The general search takes all that this leaves.
class FormulaSearches final : public Engine {
public:
    explicit FormulaSearches(const Context& context)
        : context_(context), tuning_(context.tuning().programs),
          general_(makeExplicit(context, {context.task.options().reduce, context.budget().memoryLimit() / 2})) {}

    Answer ask(DesignSet designs) override {
        const bool isOne = behaveAsOne(context_, designs);
        std::optional<Answer> answer;
        if (CycleSearch::applies(context_.task) && (isOne || violations_ == 0) && designs != beyondCycles_) {
            answer = searchOne(logic::first(context_.space, designs), isOne);
        }
        if (!answer ||
            (answer->kind != Answer::Kind::Violated && (!isOne || (!answer->settled() && answer->reason.empty())))) {
            beyondCycles_ = designs;
            single_.reset();
            return general_->ask(designs);
        }
        if (answer->kind == Answer::Kind::Violated && isOne) {
            answer->failing = designs;
        }
        // Where designs fail one after another, one search of them all is the shorter way.
        if (answer->kind == Answer::Kind::Violated && ++violations_ >= tuning_.violationsBeforeFamily && isOne) {
            answer->failing = context_.space.either(designs, failingAtOnce());
        }
        answer->engine = "explicit";
        return std::move(*answer);
    }

private:
    DesignSet failingAtOnce() {
        for (DesignSet left;
             !hasAskedAll_ && (left = context_.space.minus(context_.universe, failing_)) != logic::noDesigns;) {
            const Answer answer = general_->ask(left);
            hasAskedAll_ = answer.kind != Answer::Kind::Violated;
            failing_ = hasAskedAll_
                           ? failing_
                           : context_.space.any({failing_, answer.failing, context_.space.only(answer.trace.design)});
        }
        return failing_;
    }

    std::optional<Answer> searchOne(const logic::Valuation& design, bool toTheEnd) {
        if (!single_ || single_->design() != design) {
            single_.emplace(context_, design);
        }
        std::optional<Answer> answer;
        while (!(answer = single_->proceed(context_.tuning().search.statesPerTurn)) &&
               (toTheEnd || single_->states() < tuning_.statesInOneOfMany)) {
            context_.budget().report([&] { return fmt::format("{} states", single_->states()); });
            if (single_->bytes() > context_.budget().memoryLimit() / 2) {
                answer = tooLargeToSearch(0);
                break;
            }
        }
        if (answer) {
            answer->statistics.states = single_->states();
            single_.reset();
        }
        return answer;
    }

    Context context_;
    const Tuning::Programs& tuning_;
    std::unique_ptr<Engine> general_;
    std::optional<CycleSearch> single_;
    DesignSet beyondCycles_ = logic::noDesigns;
    std::size_t violations_ = 0;
    DesignSet failing_ = logic::noDesigns;
    bool hasAskedAll_ = false;
};

} // namespace

std::unique_ptr<Engine> makeProgramSearch(const Context& context) {
    if (context.task.options().bound) {
        return makeExplicit(context);
    }
    if (context.task.violation() != nullptr) {
        return std::make_unique<FormulaSearches>(context);
    }
    return std::make_unique<FiniteSearches>(context);
}

} // namespace partialmodel::engine
