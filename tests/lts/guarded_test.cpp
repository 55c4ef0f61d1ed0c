#include "graphs.hpp"
#include "lts/compose.hpp"
#include "lts/equivalence.hpp"
#include "lts/operators.hpp"
#include "lts/view.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using namespace lts;

/// The oracle's state space, with one END and one ERROR.
Lts expectedGraph(const model::Network& network, const logic::Valuation& design, const Labelling& labelOf) {
    const Oracle oracle(network, design);
    std::vector<State> numberOf;
    std::map<Label, State> marked;
    std::vector<Arc> arcs;
    State count = 0;
    for (const Oracle::State& state : oracle.states()) {
        if (state.error || (state.finished && state.edges.empty())) {
            const auto [entry, isNew] = marked.try_emplace(state.error ? errorMark : endMark, count);
            count += isNew ? 1 : 0;
            numberOf.push_back(entry->second);
            arcs.push_back({entry->second, entry->first, entry->second});
        } else {
            numberOf.push_back(count++);
        }
    }
    for (std::size_t state = 0; state < numberOf.size(); ++state) {
        for (const Oracle::Edge& edge : oracle.states()[state].edges) {
            arcs.push_back({numberOf[state], labelOf(edge.action), numberOf[edge.to]});
        }
    }
    return graphOf(arcs);
}

void expectAlike(const Lts& actual, const Lts& expected) {
    EXPECT_EQ(actual.size(), expected.size());
    EXPECT_EQ(actual.edgeCount(), expected.edgeCount());
    EXPECT_FALSE(difference(actual, expected, Relation::Strong, Budget()));
}

Label plainLabel(model::ActionId action) {
    return firstAction + action;
}

TEST(StateSpace, IsTheOraclesInEachDesign) {
    forEachModel(200, [](const model::PartialModel& model, std::uint64_t /*seed*/) {
        const model::Network& network = model.network;
        for (const logic::Valuation& design : listDesigns(model)) {
            Labels labels;
            expectAlike(
                stateSpace(network, model::Modifier::None, design, labels, Budget()),
                expectedGraph(network, design, [&](auto action) { return labels.of(network.actions[action]); }));
        }
    });
}

TEST(Compose, IsTheNetworkInEachDesign) {
    forEachModel(300, [](model::PartialModel model, std::uint64_t /*seed*/) {
        model::Network& network = model.network;
        const Budget budget;
        const model::Process whole = compose(network, network.formulas, budget);
        model::validate({network.formulas, network.actions, {whole}});
        for (const logic::Valuation& design : listDesigns(model)) {
            const logic::Evaluation holds(network.formulas, design);
            EXPECT_EQ(std::ranges::count_if(whole.starts, holds, &model::Start::guard), 1);
            expectAlike(inDesign(whole, holds, plainLabel, budget).lts, expectedGraph(network, design, plainLabel));
        }
    });
}

TEST(Operators, ApplyToEachDesign) {
    forEachModel(300, [](model::PartialModel model, std::uint64_t seed) {
        model::Network& network = model.network;
        const Budget budget;
        const model::Process whole = compose(network, network.formulas, budget);
        const Hiding hiding{{0, static_cast<model::ActionId>(seed % 4)}, 1000};
        const auto labelOf = [&](model::ActionId action) {
            return action == hiding.tau || std::ranges::count(hiding.hidden, action) != 0 ? tau : plainLabel(action);
        };
        for (const auto& [op, plain] : {std::pair(Operator::MinimalProcess, &minimalProcess),
                                        std::pair(Operator::MinimalComposite, &minimalComposite),
                                        std::pair(Operator::Deterministic, &deterministic)}) {
            const model::Process result = apply(op, whole, hiding, network.formulas, budget);
            EXPECT_THAT(result.alphabet, ::testing::Each(::testing::Not(::testing::AnyOfArray(hiding.hidden))));
            for (const logic::Valuation& design : listDesigns(model)) {
                const logic::Evaluation holds(network.formulas, design);
                EXPECT_EQ(std::ranges::count_if(result.starts, holds, &model::Start::guard), 1);
                const Lts expected = plain(expectedGraph(network, design, labelOf), budget).lts;
                expectAlike(inDesign(result, holds, labelOf, budget).lts,
                            expected.has(expected.start, errorMark) ? graphOf({{0, tau, 1}, {1, errorMark, 1}})
                                                                    : expected);
            }
        }
    });
}

TEST(Operators, RefuseTooManyCases) {
    logic::Formulas formulas;
    model::Process process{.states = {{}}};
    for (model::ActionId action = 0; action < 40; ++action) {
        process.transitions.push_back({0, action, 0, formulas.equals(formulas.addVariable({0, 1}), 1)});
    }
    model::normalise(process, formulas);
    const Hiding nothing{{}, 40};
    EXPECT_THAT([&] { apply(Operator::MinimalProcess, process, nothing, formulas, Budget()); },
                ::testing::ThrowsMessage<TooLarge>(::testing::HasSubstr("4096 cases")));
    EXPECT_EQ(apply(Operator::Deterministic, process, nothing, formulas, Budget()).transitions.size(), 40U);
}

} // namespace
} // namespace partialmodel::testing
