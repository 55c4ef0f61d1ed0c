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

/// The search of all designs tells which fail, and that of one design finds its run.
class ProgramSearches final : public Engine {
public:
    explicit ProgramSearches(const Context& context)
        : context_(context), space_(context.space), tuning_(context.tuning().programs),
          mayTryOneFirst_(context.task.isLiveness()) {}

    Answer ask(DesignSet designs) override {
        const bool isOne = behaveAsOne(context_, designs);
        if (family_ && !family_->covers(designs) && !isOne) {
            family_.reset();
        }
        if (!isOne) {
            (family_ ? *family_ : family_.emplace(context_, designs)).narrow(designs);
            if (std::optional<Answer> violation = tryOneFirst(designs)) {
                return std::move(*violation);
            }
            if (!searchFamily(designs)) {
                const std::size_t states = family_->states();
                family_.reset();
                return tooLargeToSearch(states);
            }
        } else if (family_ && owed_ > 0 && family_->bytes() < context_.budget().memoryLimit() / 4) {
            // Single designs may fail one after another, so the search of all keeps pace with theirs.
            family_->proceed(std::exchange(owed_, 0));
        }
        const DesignSet failing = family_ ? family_->failing() : logic::noDesigns;
        const DesignSet suspects = space_.both(designs, failing);
        Answer answer{Answer::Kind::Proved};
        if (suspects != logic::noDesigns || !family_ || !family_->finished() || !family_->covers(designs)) {
            const logic::Valuation design = logic::first(space_, suspects != logic::noDesigns ? suspects : designs);
            answer = context_.task.violation() != nullptr ? *searchForFormula(design, ~std::size_t{0})
                                                          : searchPacked(design);
            owed_ =
                answer.kind == Answer::Kind::Violated ? 2 * answer.statistics.states + tuning_.statesBreadthFirst : 0;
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
    /// Depth first, a loop shows long before the search of all designs has closed it.
    std::optional<Answer> tryOneFirst(DesignSet designs) {
        std::optional<Answer> answer =
            mayTryOneFirst_ ? searchForFormula(logic::first(space_, designs), tuning_.statesInOneOfMany) : std::nullopt;
        mayTryOneFirst_ = false;
        return answer && answer->kind == Answer::Kind::Violated ? std::move(answer) : std::nullopt;
    }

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

    Answer searchPacked(const logic::Valuation& design) {
        PackedSearches& known = *context_.shared->packedSearches;
        if (!packed_ || !packed_->serves(context_, design)) {
            packed_.reset();
            packed_ = known.of(context_, design);
        }
        Answer answer = packed_->proceed(context_.task.isSafety() ? PackedSearch::Fault : PackedSearch::Deadlock,
                                         context_.budget());
        if (packed_->isOver()) {
            known.keep(packed_);
        }
        return answer;
    }

    std::optional<Answer> searchForFormula(const logic::Valuation& design, std::size_t mostStates) {
        if (!cycles_ || cycles_->design() != design) {
            cycles_.emplace(context_, design);
        }
        std::optional<Answer> answer;
        while (!(answer = cycles_->proceed(context_.tuning().search.statesPerTurn)) && cycles_->states() < mostStates) {
            context_.budget().report([&] { return fmt::format("{} states", cycles_->states()); });
            if (cycles_->bytes() > context_.budget().memoryLimit() / 2) {
                answer = tooLargeToSearch(0);
                break;
            }
        }
        if (answer) {
            answer->statistics.states = cycles_->states();
            answer->engine = "explicit";
            cycles_.reset();
        }
        return answer;
    }

    Context context_;
    logic::DesignSpace& space_;
    const Tuning::Programs& tuning_;
    bool mayTryOneFirst_;
    std::optional<FamilySearch> family_;
    std::shared_ptr<PackedSearch> packed_;
    std::optional<CycleSearch> cycles_;
    std::size_t owed_ = 0;
};

} // namespace

std::unique_ptr<Engine> makeProgramSearch(const Context& context) {
    if (context.task.options().bound || !GraphProduct::applies(context.task)) {
        return makeExplicit(context, {.bytes = context.budget().memoryLimit() / 2});
    }
    return std::make_unique<ProgramSearches>(context);
}

} // namespace partialmodel::engine
