#include "engine/explicit/explicit.hpp"

#include "engine/explicit/loops.hpp"

#include <fmt/format.h>

#include <utility>

namespace partialmodel::engine {
namespace {

using logic::noDesigns;

/// One exploration, and the answers that it gives about any of its designs.
class Search {
public:
    Search(const Context& context, DesignSet designs, const SearchStyle& style, const model::Run* prefix = nullptr)
        : context_(context), task_(context.task), space_(context.space), style_(style), covered_(designs),
          exploration_(context, designs, style.anyOrder, prefix) {}

    bool covers(DesignSet designs) { return space_.includes(covered_, designs); }
    void narrow(DesignSet designs) {
        covered_ = designs;
        exploration_.narrow(designs);
    }

    /// Explores about this many more states, and answers if it can.
    std::optional<Answer> proceed(DesignSet outer, std::size_t states) {
        const DesignSet designs = exploration_.toInner(outer);
        std::size_t end = exploration_.explored() + states;
        const auto hasFailed = [&] { return !space_.includes(exploration_.open(), designs); };
        bool failed = hasFailed();
        for (DesignSet open = exploration_.open(); !exploration_.finished() && exploration_.explored() < end;) {
            exploration_.advance();
            // A little more search often shows many more designs to fail, which saves questions.
            if (!failed && std::exchange(open, exploration_.open()) != exploration_.open() && hasFailed()) {
                failed = true;
                end = std::min(end, exploration_.explored() + exploration_.explored() / 8 +
                                        context_.tuning().search.statesAfterViolation);
            }
        }
        if (!failed && !exploration_.finished()) {
            if (style_.watch) {
                style_.watch(described({}).statistics);
            }
            space_.budget().report([&] { return fmt::format("{} states", exploration_.store().size()); });
            return exploration_.bytes() > style_.bytes ? std::optional(described(Answer::unknown(style_.whenFull)))
                                                       : std::nullopt;
        }
        return described(failed ? finiteViolation(designs) : examineLoops(designs));
    }

private:
    Answer described(Answer answer) {
        answer.statistics.states = exploration_.store().size();
        answer.statistics.depth = exploration_.depthOf(std::max<std::size_t>(exploration_.explored(), 1) - 1);
        return answer;
    }

    /// One of the inner set's designs, as values and as an inner set.
    std::pair<logic::Valuation, DesignSet> pick(DesignSet designs) {
        logic::Valuation design = logic::first(space_, exploration_.toOuter(designs));
        const DesignSet alone = exploration_.toInner(space_.only(design));
        return {std::move(design), alone};
    }

    Answer finiteViolation(DesignSet designs) {
        const std::vector<Exploration::Failure>& failures = exploration_.failures();
        const auto& nearest = *std::ranges::find_if(failures, [&](const Exploration::Failure& failure) {
            return space_.both(failure.designs, designs) != noDesigns;
        });
        auto [design, alone] = pick(space_.both(nearest.designs, designs));
        Answer answer = Answer::violated({std::move(design), exploration_.runOf(nearest, alone)});
        answer.failing = exploration_.toOuter(space_.minus(exploration_.toInner(covered_), exploration_.open()));
        return answer;
    }

    Answer examineLoops(DesignSet designs) {
        if (!loops_) {
            loops_ = task_.isLiveness() ? findBadLoops(task_, exploration_, space_) : std::vector<BadLoop>();
        }
        const std::optional<unsigned> bound = task_.options().bound;
        const bool lengthCounts = bound && task_.progress() == nullptr;
        DesignSet failing = noDesigns;
        DesignSet pastBound = exploration_.pastBound();
        const BadLoop* chosen = nullptr;
        for (const BadLoop& loop : *loops_) {
            failing = space_.either(failing, loop.withinBound);
            pastBound = space_.either(pastBound, loop.designs);
            chosen = chosen == nullptr && space_.both(loop.withinBound, designs) != noDesigns ? &loop : chosen;
        }
        if (chosen != nullptr) {
            auto [design, alone] = pick(space_.both(chosen->withinBound, designs));
            Answer answer = Answer::violated(traceLoop(task_, exploration_, space_, *chosen, alone));
            answer.trace.design = std::move(design);
            answer.failing = lengthCounts ? noDesigns : exploration_.toOuter(failing);
            if (!lengthCounts || answer.trace.run.size() <= *bound) {
                return answer;
            }
        }
        if (space_.both(pastBound, designs) == noDesigns) {
            Answer proof{Answer::Kind::Proved};
            attachInvariant(proof, task_,
                            [&] { return task_.network().program ? nullptr : reachedStates(context_, exploration_); });
            return proof;
        }
        if (lengthCounts && task_.isLiveness()) {
            return Answer::unknown("the violation that the search found is longer than the bound, and a shorter loop "
                                   "may exist; leave out --bound");
        }
        return {Answer::Kind::NoneWithinBound};
    }

    const Context& context_;
    const Task& task_;
    logic::DesignSpace& space_;
    const SearchStyle& style_;
    DesignSet covered_;
    Exploration exploration_;
    std::optional<std::vector<BadLoop>> loops_;
};

/// Keeps one search across the questions. A question about a single design also gets a search of its own, and the two
/// take turns, since either can be far the cheaper.
class Explicit final : public Engine {
public:
    Explicit(const Context& context, SearchStyle style) : context_(context), style_(std::move(style)) {}

    Answer ask(DesignSet designs) override {
        const bool countsParallelSteps = context_.task.options().bound && context_.task.steps() == Steps::Parallel;
        Answer answer = countsParallelSteps ? Answer::unknown("this engine takes one action at a time, so it cannot "
                                                              "count parallel steps towards a bound")
                                            : search(designs);
        answer.engine = "explicit";
        return answer;
    }

private:
    Answer search(DesignSet designs) {
        const std::size_t statesPerTurn = context_.tuning().search.statesPerTurn;
        const bool isSingle = logic::Scope(context_.space, designs).isSingleDesign();
        std::optional<Search>& own = isSingle ? single_ : shared_;
        bool sharedHelps = isSingle && shared_ && shared_->covers(designs);
        while (true) {
            if (std::optional<Answer> answer = sharedHelps ? shared_->proceed(designs, statesPerTurn) : std::nullopt) {
                if (answer->settled()) {
                    return std::move(*answer);
                }
                sharedHelps = false;
                shared_.reset();
            }
            if (!own || !own->covers(designs)) {
                own.emplace(context_, designs, style_);
            }
            own->narrow(designs);
            if (std::optional<Answer> answer = own->proceed(designs, statesPerTurn)) {
                if (!answer->settled()) {
                    own.reset();
                }
                return std::move(*answer);
            }
        }
    }

    Context context_;
    SearchStyle style_;
    std::optional<Search> shared_;
    std::optional<Search> single_;
};

} // namespace

std::optional<Trace> violationAfter(const Context& context, const Trace& prefix, std::size_t states) {
    if (context.task.options().bound || context.task.network().program) {
        return std::nullopt;
    }
    const DesignSet design = context.space.only(prefix.design);
    const SearchStyle style;
    const std::optional<Answer> answer = Search(context, design, style, &prefix.run).proceed(design, states);
    if (!answer || answer->kind != Answer::Kind::Violated) {
        return std::nullopt;
    }
    Trace trace{prefix.design, prefix.run};
    for (std::size_t step = 0; step < answer->trace.run.size(); ++step) {
        trace.run.append(answer->trace.run[step]);
    }
    if (answer->trace.loopStart) {
        trace.loopStart = prefix.run.size() + *answer->trace.loopStart;
    }
    return trace;
}

std::unique_ptr<Engine> makeExplicit(const Context& context, SearchStyle style) {
    return std::make_unique<Explicit>(context, std::move(style));
}

std::unique_ptr<Engine> makeExplicit(const Context& context) {
    return makeExplicit(context, {});
}

} // namespace partialmodel::engine
