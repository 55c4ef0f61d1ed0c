// The portfolio settles a small model by search, before its other parts get a turn. So here each part meets the
// oracle alone.

#include "engine/explicit.hpp"
#include "engine/lane.hpp"
#include "engine/prover.hpp"
#include "model/designs.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"
#include "verdict/lean.hpp"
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
        const std::optional<Violation> violation = replay(context.task, trace, context.space);
        ASSERT_TRUE(violation);
        const DesignSet widened = verdict::widen(context.task, trace, *violation, context.space);
        EXPECT_TRUE(context.space.contains(widened, trace.design));
        EXPECT_TRUE(context.space.includes(failing, context.space.both(widened, context.universe)));
    }
};

void forEachCase(std::uint64_t models, const std::function<void(const Case&)>& test) {
    forEachSeed(models, [&](std::uint64_t seed) {
        const model::PartialModel model = randomModel(seed);
        SCOPED_TRACE(describe(model));
        const Budget budget;
        model::Designs designs(model, budget);
        for (const model::Property& property : model.properties) {
            SCOPED_TRACE(property.name);
            const Task task(model.network, property, {.fairness = Fairness::None});
            Case next{{task, designs.space, designs.all}, listDesigns(model)};
            for (const logic::Valuation& design : next.designs) {
                if (!Oracle(model.network, design).holds(property, false)) {
                    next.failing = designs.space.either(next.failing, designs.space.only(design));
                }
            }
            if (!next.designs.empty()) {
                test(next);
            }
        }
    });
}

TEST(Parts, SearchInAnyOrderAgreesAndItsViolationsWidenSoundly) {
    forEachCase(1000, [](const Case& c) {
        c.expectRight(makeCompositional(c.context, {.anyOrder = true})->ask(c.context.universe));
    });
}

TEST(Parts, SearchInMergedGroupsAgreesAndItsViolationsReplayUnmerged) {
    forEachCase(500, [](const Case& c) {
        c.expectRight(makeCompositional(c.context, {.anyOrder = true}, 0)->ask(c.context.universe));
    });
}

TEST(Parts, WhatASkirmishSettlesIsRight) {
    std::set<Answer::Kind> seen;
    forEachCase(200, [&](const Case& c) {
        if (c.context.task.violation() != nullptr) {
            return;
        }
        // It starts with walks once it has found a violation.
        const std::unique_ptr<Engine> skirmish = makeSkirmish(c.context);
        for (int round = 0; round < 2; ++round) {
            if (const Answer answer = skirmish->ask(c.context.universe); answer.settled()) {
                c.expectRight(answer);
                seen.insert(answer.kind);
            }
        }
    });
    EXPECT_EQ(seen, (std::set{Answer::Kind::Proved, Answer::Kind::Violated}));
}

TEST(Parts, WalksAndLeanerWalksFindOnlyRealViolations) {
    forEachCase(200, [](const Case& c) {
        Walker walker(c.context.task, c.context.space);
        const std::optional<Trace> trace = walker.suitsTask() ? walker.wander(c.designs.back()) : std::nullopt;
        if (trace) {
            c.expectWidensSoundly(*trace);
            verdict::Leaning leaning(c.context.task, c.context.space);
            if (const auto leaner =
                    leaning.inLeanerDesign(*trace, c.context.space.only(trace->design), c.context.universe)) {
                c.expectWidensSoundly(*leaner);
            }
            if (const auto avoiding = leaning.avoiding(*trace, c.context.space.order())) {
                c.expectWidensSoundly(*avoiding);
            }
        }
    });
}

TEST(Parts, ARaceAgreesWhoeverWins) {
    unsigned threads = 0;
    forEachCase(60, [&](const Case& c) {
        Lane ic3(c.context, makeIc3);
        Lane induction(c.context, makeInduction);
        Lane search(c.context, [](const Context& inner) { return makeExplicit(inner); });
        c.expectRight(
            race({{&ic3}, {&induction}, {&search}}, c.context.universe, c.context.space.budget(), 1 + threads++ % 3));
    });
}

TEST(Parts, AnInterruptedEngineCanBeAskedAgain) {
    forEachCase(60, [](const Case& c) {
        for (const Lane::Factory& factory : {Lane::Factory(makeIc3), Lane::Factory(makeInduction),
                                             Lane::Factory([](const Context& inner) { return makeExplicit(inner); })}) {
            Lane lane(c.context, factory);
            Answer answer;
            for (std::size_t work = 1000; !answer.settled() && work < 100'000; work *= 2) {
                answer = lane.ask(c.context.universe, c.context.space.budget().withWorkLimit(work));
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
    const Task task(model.network, model.properties[0], {});
    const Context context{task, designs.space, logic::allDesigns};
    Lane proves(context, [](const Context& /*inner*/) { return std::make_unique<Liar>(Answer::Kind::Proved); });
    Lane refutes(context, [](const Context& /*inner*/) { return std::make_unique<Liar>(Answer::Kind::Violated); });
    EXPECT_THROW(race({{&proves}, {&refutes}}, logic::allDesigns, budget, 2), std::logic_error);
}

} // namespace
} // namespace partialmodel::testing
