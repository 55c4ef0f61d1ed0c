#include "lts/reduce.hpp"
#include "model/designs.hpp"
#include "model/simulator.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include <gtest/gtest.h>

#include <random>

namespace partialmodel::testing {
namespace {

using namespace lts;

/// Gives every state a twin, and sends each transition to either.
void addTwins(model::Process& process, logic::Formulas& formulas, std::mt19937_64& random) {
    const auto size = static_cast<model::StateId>(process.states.size());
    const model::Process single = process;
    process.states.insert(process.states.end(), single.states.begin(), single.states.end());
    for (model::Transition transition : single.transitions) {
        transition.from += size;
        process.transitions.push_back(transition);
    }
    for (model::Transition& transition : process.transitions) {
        transition.to += transition.to != model::errorState && random() % 2 == 0 ? size : 0;
    }
    model::normalise(process, formulas);
}

/// Up to seven processes, whose actions are mostly private or shared with a neighbour, so that groups nest.
model::PartialModel looseModel(std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const auto below = [&](std::size_t bound) { return static_cast<std::uint32_t>(random() % bound); };
    model::PartialModel model;
    model::Network& network = model.network;
    const std::array decisions{model.addDecision({"A"}, {0, 1}), model.addDecision({"B"}, {0, 1})};
    const auto guard = [&] { return network.formulas.equals(decisions[below(2)], static_cast<int>(below(2))); };
    if (below(4) == 0) {
        model.constraints.push_back({network.formulas.either(guard(), guard())});
    }
    network.canFinish = below(2) == 0;
    network.processes.resize(2 + below(6));
    network.actions.resize(2 * network.processes.size());
    for (std::uint32_t id = 0; id < network.processes.size(); ++id) {
        model::Process& process = network.processes[id];
        process.states.resize(2 + below(3));
        process.mustFinish = network.canFinish && below(3) != 0;
        const auto size = static_cast<model::StateId>(process.states.size());
        process.states.back().finished = !process.mustFinish ? logic::never : below(3) == 0 ? guard() : logic::always;
        process.alphabet = {2 * id, 2 * id + 1};
        for (model::StateId at = 0; at < size + below(3); ++at) {
            const model::StateId to = below(50) == 0 ? model::errorState : at < size ? (at + 1) % size : below(size);
            const auto action = static_cast<model::ActionId>((2 * id + below(3)) % network.actions.size());
            const logic::Formula open = !process.states[at % size].finished;
            process.transitions.push_back(
                {at % size, action, to, network.formulas.both(open, below(6) == 0 ? guard() : logic::always)});
        }
        model::normalise(process, network.formulas);
    }
    return model;
}

model::Run::Step stepOf(const Oracle& oracle, std::size_t from, const Oracle::Edge& edge,
                        std::vector<model::Move>& moves) {
    moves.clear();
    const std::vector<model::StateId>& target = oracle.states()[edge.to].locals;
    for (model::ProcessId process = 0; process < target.size(); ++process) {
        if (target[process] != oracle.states()[from].locals[process]) {
            moves.push_back({process, target[process]});
        }
    }
    return {edge.action, moves};
}

/// A random walk until it stops or, if `closeLoop`, meets itself.
std::pair<Lasso, const Oracle::State*> walk(const Oracle& oracle, bool closeLoop, std::mt19937_64& random) {
    Lasso lasso;
    std::map<std::size_t, std::size_t> visitedAt;
    std::vector<model::Move> moves;
    std::size_t state = 0;
    while (closeLoop ? visitedAt.emplace(state, lasso.run.size()).second : lasso.run.size() < 30) {
        const std::vector<Oracle::Edge>& edges = oracle.states()[state].edges;
        if (edges.empty()) {
            break;
        }
        const Oracle::Edge& edge = edges[random() % edges.size()];
        lasso.run.append(stepOf(oracle, state, edge, moves));
        state = edge.to;
    }
    lasso.loopStart = visitedAt[state];
    return {lasso, &oracle.states()[state]};
}

void expectSameEnd(const model::Network& network, const logic::Valuation& design, const model::Run& run,
                   const Oracle::State& end) {
    const Budget budget;
    logic::DesignSpace space(network.formulas, {}, budget);
    model::Simulator simulator(network, space);
    simulator.start(design);
    for (std::size_t at = 0; at < run.size(); ++at) {
        ASSERT_TRUE(simulator.take(run[at])) << "step " << at;
    }
    EXPECT_EQ(simulator.inError(), end.error);
    EXPECT_EQ(simulator.stopped(), end.edges.empty());
    if (simulator.stopped() && !end.error) {
        EXPECT_EQ(simulator.finished(), end.finished);
    }
}

TEST(MergedStates, KeepsEveryVerdictAndLiftsRuns) {
    const Budget budget;
    int unrolled = 0;
    forEachModel(150, [&](model::PartialModel model, std::uint64_t seed) {
        std::mt19937_64 random(seed);
        addTwins(model.network.processes.front(), model.network.formulas, random);
        model::Designs designs(model, budget);
        logic::Scope scope(designs.space, designs.all);
        const MergedStates merged(model.network, budget, seed % 3 == 0 ? nullptr : &scope);
        ASSERT_TRUE(merged.shrank());
        model::validate(merged.network());
        for (const logic::Valuation& design : listDesigns(model)) {
            const Oracle before(model.network, design);
            const Oracle after(merged.network(), design);
            EXPECT_EQ(after.stepsToDeadlock(), before.stepsToDeadlock());
            EXPECT_EQ(after.stepsToError(), before.stepsToError());
            for (const model::Property& property : model.properties) {
                EXPECT_EQ(after.holds(property, seed % 2 == 0), before.holds(property, seed % 2 == 0)) << property.name;
            }
            const auto [lasso, end] = walk(after, true, random);
            expectSameEnd(model.network, design, merged.lift(lasso.run, design, budget), *end);
            if (!end->edges.empty()) {
                const Lasso lifted = merged.lift(lasso, design, budget);
                model::Simulator simulator(model.network, designs.space);
                simulator.start(design);
                model::GlobalState loopStart;
                for (std::size_t at = 0; at < lifted.run.size(); ++at) {
                    loopStart = at == lifted.loopStart ? simulator.state() : loopStart;
                    ASSERT_TRUE(simulator.take(lifted.run[at]));
                }
                EXPECT_EQ(simulator.state(), loopStart);
                unrolled += lifted.run.size() > lasso.run.size() ? 1 : 0;
            }
        }
    });
    EXPECT_GT(unrolled, 0);
}

TEST(MergedGroups, KeepsDeadlockAndErrorAndLiftsRuns) {
    const Budget budget;
    int partly = 0;
    const auto test = [&](const model::PartialModel& model, std::uint64_t seed) {
        std::mt19937_64 random(seed);
        model::Designs designs(model, budget);
        if (model.network.hasPriority() || designs.all == logic::noDesigns) {
            return;
        }
        // A small work limit leaves the merging half done.
        const MergedGroups merged(model.network, logic::Scope(designs.space, designs.all), budget,
                                  seed % 2 == 0 ? Tuning::Groups() : Tuning::Groups{.work = 4096});
        model::validate(merged.network());
        partly += merged.shrank() && merged.network().processes.size() > 1 ? 1 : 0;
        for (const logic::Valuation& design : listDesigns(model)) {
            const Oracle before(model.network, design);
            const Oracle after(merged.network(), design);
            EXPECT_LE(after.states().size(), before.states().size());
            EXPECT_EQ(after.stepsToDeadlock().has_value(), before.stepsToDeadlock().has_value());
            EXPECT_EQ(after.stepsToError().has_value(), before.stepsToError().has_value());
            for (int tries = 0; tries < 3; ++tries) {
                const auto [lasso, end] = walk(after, false, random);
                expectSameEnd(model.network, design, merged.lift(lasso.run, design, budget), *end);
            }
        }
    };
    forEachModel(1200, test, [](std::uint64_t seed) { return seed % 3 == 0 ? randomModel(seed) : looseModel(seed); });
    EXPECT_GT(partly, 0);
}

} // namespace
} // namespace partialmodel::testing
