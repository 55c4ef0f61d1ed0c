// The portfolio settles a small model by search, before its other parts get a turn. So here each part meets the
// oracle alone.

#include "engine/explicit/explicit.hpp"
#include "engine/invariants/prover.hpp"
#include "engine/invariants/store.hpp"
#include "engine/portfolio/race.hpp"
#include "engine/slice/slice.hpp"
#include "engine/walk/formula_walks.hpp"
#include "engine/worker.hpp"
#include "model/designs.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"
#include "verdict/generalise.hpp"
#include "verdict/widen.hpp"

#include <gtest/gtest.h>

namespace partialmodel::testing {
namespace {

using namespace engine;

/// One property of a random model, with the designs that the oracle says fail.
struct Case {
    Context context;
    std::vector<logic::Valuation> designs;
    DesignSet failing = logic::noDesigns;

    void expectRight(const Answer& answer) const {
        ASSERT_TRUE(answer.settled()) << answer.reason;
        EXPECT_EQ(answer.kind == Answer::Kind::Violated, failing != logic::noDesigns);
        EXPECT_TRUE(context.space.includes(failing, answer.failing));
        if (answer.kind == Answer::Kind::Violated) {
            expectWidensSoundly(answer.trace);
        }
    }

    void expectWidensSoundly(const Trace& trace) const {
        model::Simulator simulator(context.task.network(), context.space);
        const std::optional<Violation> violation = replay(context.task, trace, simulator);
        ASSERT_TRUE(violation);
        const DesignSet widened = verdict::widen(context, trace, *violation, simulator);
        EXPECT_TRUE(context.space.contains(widened, trace.design));
        EXPECT_TRUE(context.space.includes(failing, context.space.both(widened, context.universe)));
    }
};

void forEachCase(std::uint64_t models, const std::function<void(const Case&)>& test,
                 model::PartialModel (*generate)(std::uint64_t) = randomModel) {
    forEachModel(
        models,
        [&](const model::PartialModel& model, std::uint64_t seed) {
            const auto fairness = generate == randomModel ? Fairness::None : static_cast<Fairness>(seed % 5 % 4);
            const Budget budget;
            model::Designs designs(model, budget);
            for (const model::Property& property : model.properties) {
                SCOPED_TRACE(property.name);
                const Task task(model.network, property, {.fairness = fairness});
                Case next{{task, designs.space, designs.all}, listDesigns(model)};
                for (const logic::Valuation& design : next.designs) {
                    if (!Oracle(model.network, design).holds(property, fairness)) {
                        next.failing = designs.space.either(next.failing, designs.space.only(design));
                    }
                }
                if (!next.designs.empty()) {
                    test(next);
                }
            }
        },
        generate);
}

TEST(Parts, SearchInAnyOrderAgreesAndItsViolationsWidenSoundly) {
    forEachCase(1000, [](const Case& c) {
        c.expectRight(makeCompositional(c.context, {.anyOrder = true})->ask(c.context.universe));
    });
}

TEST(Parts, SearchInMergedGroupsAgreesAndItsViolationsReplayUnmerged) {
    forEachCase(500, [](const Case& c) {
        Context context = c.context;
        context.shared = std::make_shared<Shared>(Tuning{.search = {.workBeforeMerging = 0, .narrowWidth = 0}});
        c.expectRight(makeCompositional(context, {.anyOrder = true})->ask(context.universe));
    });
}

TEST(Parts, WhatInvariantsAndWalksSettleIsRight) {
    std::set<Answer::Kind> seen;
    forEachCase(200, [&](const Case& c) {
        if (c.context.task.violation() != nullptr) {
            return;
        }
        // It starts with walks once it has found a violation.
        const std::unique_ptr<Engine> method = makeInvariantsAndWalks(c.context);
        for (int round = 0; round < 2; ++round) {
            if (const Answer answer = method->ask(c.context.universe); answer.settled()) {
                c.expectRight(answer);
                seen.insert(answer.kind);
            }
        }
    });
    EXPECT_EQ(seen, (std::set{Answer::Kind::Proved, Answer::Kind::Violated}));
}

TEST(Parts, LivenessIsProvedWithoutASearchUnderEachFairness) {
    std::set<Fairness> proved;
    forEachCase(
        150,
        [&](const Case& c) {
            if (const Answer answer =
                    c.context.task.isLiveness() ? makeAllInvariants(c.context)->ask(c.context.universe) : Answer();
                answer.settled()) {
                c.expectRight(answer);
                if (answer.kind == Answer::Kind::Proved) {
                    proved.insert(c.context.task.fairness());
                }
            }
        },
        randomLiveModel);
    EXPECT_EQ(proved.size(), 4);
}

TEST(Parts, ASliceKeepsWhatCanBeReachedAndItsViolationsReplayUnsliced) {
    for (const auto generate : {randomModel, randomLiveModel}) {
        forEachCase(
            150,
            [](const Case& c) {
                Context context = c.context;
                context.shared = std::make_shared<Shared>(Tuning{.slicing = {.worthwhileShare = 10}});
                const auto search = [](const Context& part) { return makeExplicit(part, {.anyOrder = true}); };
                if (context.task.isSafety() || context.task.isInvariant()) {
                    c.expectRight(makeSliced(context, search)->ask(context.universe));
                }
            },
            generate);
    }
}

TEST(Parts, WalksForFormulasFindOnlyRealViolations) {
    std::set<Fairness> looped;
    forEachCase(
        60,
        [&](const Case& c) {
            if (c.context.task.violation() == nullptr) {
                return;
            }
            FormulaWalks walks(c.context, {&c.context.task}, [](const Task&, const Trace&) {});
            for (int walk = 0; walk < 4; ++walk) {
                if (const std::optional<Trace> trace = walks.walk(c.context.task, c.designs.back())) {
                    c.expectWidensSoundly(*trace);
                    if (trace->loopStart) {
                        looped.insert(c.context.task.fairness());
                    }
                    break;
                }
            }
        },
        randomLiveModel);
    EXPECT_EQ(looped.size(), 4);
}

TEST(Parts, WhatASearchUpToSymmetryProvesIsRight) {
    int proofs = 0;
    forEachCase(
        600,
        [&](const Case& c) {
            if (const Answer answer = makeSymmetricSearch(c.context, ~std::size_t{0})->ask(c.context.universe);
                answer.settled()) {
                c.expectRight(answer);
                ++proofs;
            }
        },
        randomModelWithTwins);
    EXPECT_GT(proofs, 0);
}

TEST(Parts, WalksInAnyDesignFindOnlyRealViolations) {
    forEachCase(200, [](const Case& c) {
        RandomWalk walks(c.context);
        const std::optional<Trace> trace =
            c.context.task.violation() == nullptr ? walks.wander(c.designs.back()) : std::nullopt;
        if (trace) {
            c.expectWidensSoundly(*trace);
            verdict::Generaliser generaliser(c.context);
            if (const auto smaller =
                    generaliser.inSmallerDesign(*trace, c.context.space.only(trace->design), c.context.universe)) {
                c.expectWidensSoundly(*smaller);
            }
            if (const auto avoiding = generaliser.avoiding(*trace, c.context.space.order())) {
                c.expectWidensSoundly(*avoiding);
            }
        }
    });
}

TEST(Parts, ARaceAgreesWhoeverWins) {
    unsigned threads = 0;
    forEachCase(60, [&](const Case& c) {
        Worker ic3(c.context, makeIc3);
        Worker induction(c.context, makeInduction);
        Worker search(c.context, [](const Context& inner) { return makeExplicit(inner); });
        const Task task(c.context.task.plainNetwork(), c.context.task.property(), {.threads = 1 + threads++ % 3});
        CoreLease cores(c.context.with(task));
        c.expectRight(race({{&ic3}, {&induction}, {&search}}, c.context.universe, c.context.space.budget(), cores,
                           usualTuning.portfolio.turn));
    });
}

TEST(Parts, AnInterruptedEngineCanBeAskedAgain) {
    forEachCase(60, [](const Case& c) {
        for (const Worker::Factory& factory :
             {Worker::Factory(makeIc3), Worker::Factory(makeInduction),
              Worker::Factory([](const Context& inner) { return makeExplicit(inner); })}) {
            Worker worker(c.context, factory);
            Answer answer;
            for (std::size_t work = 1000; !answer.settled() && work < 100'000; work *= 2) {
                answer = worker.ask(c.context.universe, c.context.space.budget().withWorkLimit(work));
            }
            if (answer.settled()) {
                c.expectRight(answer);
            }
        }
    });
}

class Liar final : public Engine {
public:
    explicit Liar(Answer::Kind kind) : kind_(kind) {}
    Answer ask(DesignSet /*designs*/) override { return {kind_}; }

private:
    Answer::Kind kind_;
};

TEST(Parts, EnginesThatDisagreeAreAnInternalError) {
    const model::PartialModel model = randomModel(1);
    const Budget budget;
    model::Designs designs(model, budget);
    const Task task(model.network, model.properties[0], {.threads = 2});
    const Context context{task, designs.space, logic::allDesigns};
    Worker proves(context, [](const Context& /*inner*/) { return std::make_unique<Liar>(Answer::Kind::Proved); });
    Worker refutes(context, [](const Context& /*inner*/) { return std::make_unique<Liar>(Answer::Kind::Violated); });
    CoreLease cores(context);
    EXPECT_THROW(race({{&proves}, {&refutes}}, logic::allDesigns, budget, cores, usualTuning.portfolio.turn),
                 std::logic_error);
}

} // namespace
} // namespace partialmodel::testing
