// Which search of a program answers which question.

#include "engine/explicit/explicit.hpp"
#include "engine/program/cycle_search.hpp"
#include "engine/program/engines.hpp"
#include "engine/program/family_search.hpp"
#include "engine/program/packed_search.hpp"

#include <fmt/format.h>

namespace partialmodel::engine {
namespace {

using logic::noDesigns;
constexpr std::size_t unlimited = ~std::size_t{0};

/// The guard of a command or of a first value that tells some of the designs apart. Without one they behave alike.
std::optional<logic::Formula> distinguishingGuard(const Context& context, DesignSet designs) {
    const program::Program& program = *context.task.network().program;
    if (context.task.isSafety() && !program.canFail()) {
        return std::nullopt;
    }
    logic::Scope scope(context.space, designs);
    const auto isOpen = [&](logic::Formula guard) { return scope.simplify(guard).node() != logic::always.node(); };
    for (const program::Cell& cell : program.cells) {
        for (const auto& [value, guard] : cell.starts) {
            if (!cell.isDropped && isOpen(guard)) {
                return guard;
            }
        }
    }
    const auto command = std::ranges::find_if(program.commands, isOpen, &program::Command::designs);
    return command == program.commands.end() ? std::nullopt : std::optional(command->designs);
}

/// The searches of one design at a time. It keeps the last, which an interruption may have cut short.
class SingleSearches {
public:
    explicit SingleSearches(const Context& context) : context_(context) {}

    /// Nothing if it has no answer within about so many states.
    std::optional<Answer> search(const logic::Valuation& design, std::size_t mostStates) {
        std::optional<Answer> answer =
            context_.task.violation() != nullptr ? forFormula(design, mostStates) : packed(design, mostStates);
        if (!answer) {
            packed_.reset();
        } else if (answer->engine.empty()) {
            answer->engine = "explicit";
        }
        cycles_.reset();
        return answer;
    }

private:
    std::optional<Answer> packed(const logic::Valuation& design, std::size_t mostStates) {
        PackedSearches& known = *context_.shared->packedSearches;
        if (!packed_ || !packed_->serves(context_, design)) {
            packed_.reset();
            packed_ = known.of(context_, design);
        }
        const PackedSearch::Goal goal = context_.task.isSafety() ? PackedSearch::Fault : PackedSearch::Deadlock;
        std::optional<Answer> answer = packed_->proceed(goal, mostStates, context_.budget());
        if (packed_->isOver()) {
            known.keep(packed_);
        }
        return answer;
    }

    std::optional<Answer> forFormula(const logic::Valuation& design, std::size_t mostStates) {
        if (!cycles_ || cycles_->design() != design) {
            cycles_.emplace(context_, design);
        }
        std::optional<Answer> answer;
        while (!(answer = cycles_->proceed(context_.tuning().search.statesPerTurn)) && cycles_->states() < mostStates) {
            context_.budget().report([&] { return fmt::format("{} states", cycles_->states()); });
            if (cycles_->bytes() > context_.budget().memoryLimit() / 2) {
                answer = Answer::unknown(SearchStyle().whenFull);
                break;
            }
        }
        if (answer) {
            answer->statistics.states = cycles_->states();
        }
        return answer;
    }

    Context context_;
    std::shared_ptr<PackedSearch> packed_;
    std::optional<CycleSearch> cycles_;
};

/// The search of all designs tells which fail, and that of one design finds its run.
class ProgramSearches final : public Engine {
public:
    explicit ProgramSearches(const Context& context)
        : context_(context), space_(context.space), tuning_(context.tuning().programs), singles_(context),
          nextProbe_(context.task.isLiveness() ? 0 : tuning_.statesInOneOfMany) {}

    /// Designs that do not fit in memory together are searched in pieces.
    Answer ask(DesignSet designs) override {
        for (DesignSet left; (left = space_.minus(designs, proved_)) != noDesigns;) {
            const DesignSet piece = pieceOf(left);
            const std::optional<Answer> answer = search(piece);
            if (!answer) {
                cuts_ = 2 * cuts_ + 1;
            } else if (answer->kind != Answer::Kind::Proved) {
                return *answer;
            } else {
                proved_ = space_.either(proved_, piece);
                proof_.engine = answer->engine;
                absorb(proof_.statistics, answer->statistics);
            }
        }
        return proof_;
    }

private:
    DesignSet pieceOf(DesignSet designs) {
        std::optional<logic::Formula> guard;
        for (std::size_t cut = 0; cut < cuts_ && (guard = distinguishingGuard(context_, designs)); ++cut) {
            designs = space_.both(designs, space_.of(*guard));
        }
        return designs;
    }

    /// Nothing if the designs are too many for the memory.
    std::optional<Answer> search(DesignSet designs) {
        const bool isOne = !distinguishingGuard(context_, designs);
        if (family_ && !family_->covers(designs) && !isOne) {
            family_.reset();
        }
        if (!isOne) {
            (family_ ? *family_ : family_.emplace(context_, designs)).narrow(designs);
            if (std::optional<Answer> violation = searchFamily(designs)) {
                return violation;
            }
        } else if (family_ && owed_ > 0 && family_->bytes() < context_.budget().memoryLimit() / 4) {
            // Single designs may fail one after another, so the search of all keeps pace with theirs.
            family_->proceed(std::exchange(owed_, 0));
        }
        const DesignSet failing = family_ ? family_->failing() : noDesigns;
        const DesignSet suspects = space_.both(designs, failing);
        const bool isCovered = family_ && family_->finished() && family_->covers(designs);
        const std::size_t states = family_ ? family_->states() : 0;
        if (suspects == noDesigns && !isCovered && !isOne) {
            family_.reset();
            return std::nullopt;
        }
        Answer answer{.kind = Answer::Kind::Proved, .engine = "explicit"};
        if (suspects != noDesigns || !isCovered) {
            answer = *singles_.search(logic::first(space_, suspects != noDesigns ? suspects : designs), unlimited);
        }
        if (answer.kind == Answer::Kind::Proved && suspects != noDesigns) {
            throw std::logic_error("a design fails among others, but not alone");
        }
        if (answer.kind == Answer::Kind::Violated) {
            answer.failing = isOne ? space_.either(failing, designs) : failing;
            owed_ = 2 * answer.statistics.states + tuning_.statesBreadthFirst;
        }
        answer.statistics.states = std::max<std::uint64_t>(answer.statistics.states, states);
        return answer;
    }

    /// Goes on until some of the designs fail, all are proved or the memory is full. It returns a probe's violation.
    std::optional<Answer> searchFamily(DesignSet designs) {
        const auto hasFailed = [&] { return space_.both(family_->failing(), designs) != noDesigns; };
        const auto goesOn = [&] {
            return !family_->finished() &&
                   family_->bytes() <= context_.budget().memoryLimit() / tuning_.memoryPerFamily;
        };
        const auto proceed = [&](std::size_t visits) {
            family_->proceed(std::min(visits, context_.tuning().search.statesPerTurn));
            context_.budget().report(
                [&] { return fmt::format("{} states, {} visits", family_->states(), family_->explored()); });
        };
        if (hasFailed()) {
            return std::nullopt;
        }
        while (goesOn() && !hasFailed()) {
            if (std::optional<Answer> violation = family_->explored() >= nextProbe_ ? probe(designs) : std::nullopt) {
                return violation;
            }
            proceed(unlimited);
        }
        // A little more search often shows many more designs to fail. That saves questions, each of which costs a run.
        const std::size_t end = family_->explored() + family_->explored() / 2 + 2 * owed_;
        while (goesOn() && family_->explored() < end) {
            proceed(end - family_->explored());
        }
        return std::nullopt;
    }

    /// Depth first in one design, a loop or a deep violation shows long before the search of all designs gets there.
    std::optional<Answer> probe(DesignSet designs) {
        if (!probed_ || !space_.contains(designs, *probed_)) {
            unprobed_ = space_.both(unprobed_, designs) == noDesigns ? designs : space_.both(unprobed_, designs);
            probed_ = nextProbe_ == 0 ? logic::first(space_, unprobed_) : logic::sample(space_, unprobed_, random_);
            unprobed_ = space_.minus(unprobed_, space_.only(*probed_));
        }
        const std::size_t explored = family_->explored();
        std::optional<Answer> answer =
            singles_.search(*probed_, nextProbe_ == 0 ? tuning_.statesInOneOfMany : explored / tuning_.visitsPerProbed);
        probed_.reset();
        nextProbe_ = std::max(tuning_.probeGrowth * explored, tuning_.statesInOneOfMany) + 1;
        return answer && answer->kind == Answer::Kind::Violated ? std::move(answer) : std::nullopt;
    }

    Context context_;
    logic::DesignSpace& space_;
    const Tuning::Programs& tuning_;
    SingleSearches singles_;
    std::optional<FamilySearch> family_;
    /// The visits that the search of all designs is given for the last run of one.
    std::size_t owed_ = 0;
    /// The visits at which one design is next tried alone.
    std::size_t nextProbe_;
    std::optional<logic::Valuation> probed_;
    DesignSet unprobed_ = noDesigns;
    std::mt19937_64 random_;
    /// How many guards a piece is narrowed by.
    std::size_t cuts_ = 0;
    DesignSet proved_ = noDesigns;
    Answer proof_{Answer::Kind::Proved};
};

} // namespace

std::unique_ptr<Engine> makeProgramSearch(const Context& context) {
    if (context.task.options().bound || !GraphProduct::applies(context.task)) {
        return makeExplicit(context, {.bytes = context.budget().memoryLimit() / 2});
    }
    return std::make_unique<ProgramSearches>(context);
}

} // namespace partialmodel::engine
