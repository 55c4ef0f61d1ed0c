// The joint answer, `choose`, sessions, replay and the gate against design-by-design search, on seeded random models.

#include "session/workbench.hpp"
#include "support/files.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include <partialmodel/baseline.hpp>
#include <partialmodel/json.hpp>
#include <partialmodel/replay.hpp>

#include <gmock/gmock.h>

#include <random>

namespace partialmodel::testing {
namespace {

using Names = std::vector<std::string>;

/// Which properties hold in each design.
class Truths {
public:
    Truths(const model::PartialModel& model, bool fair) {
        for (const logic::Valuation& design : listDesigns(model)) {
            const Oracle oracle(model.network, design);
            std::set<std::string>& holding = holding_[model::named(model, design)];
            for (const model::Property& property : model.properties) {
                if (oracle.holds(property, fair) != property.isPossibility) {
                    holding.insert(property.name);
                }
            }
        }
    }

    void keep(const std::function<bool(const Design&)>& test) {
        std::erase_if(holding_, [&](const auto& entry) { return !test(entry.first); });
    }

    std::set<Design> meeting(const Names& properties) const {
        std::set<Design> designs;
        for (const auto& entry : holding_) {
            if (std::ranges::all_of(properties, [&](const std::string& name) { return entry.second.contains(name); })) {
                designs.insert(entry.first);
            }
        }
        return designs;
    }

    void expectResult(const Result& result, const Names& properties, bool explained) const {
        SCOPED_TRACE(result.property);
        const std::set<Design> good = meeting(properties);
        ASSERT_EQ(result.verdict, good.empty()                     ? Verdict::False
                                  : good.size() == holding_.size() ? Verdict::True
                                                                   : Verdict::Maybe)
            << result.reason;
        EXPECT_TRUE(result.proved);
        EXPECT_TRUE(good.empty() ? !result.witness : good.contains(result.witness.value()));
        if (result.verdict != Verdict::True) {
            EXPECT_TRUE(holding_.contains(result.counterexample.value().design) &&
                        !good.contains(result.counterexample->design));
        }
        if (!explained) {
            return;
        }
        EXPECT_EQ(result.explanation.value().holdsIn, std::to_string(good.size()));
        for (const auto& entry : holding_) {
            const auto matches = [&](const DesignPattern& pattern) {
                return std::ranges::all_of(pattern, [&](const auto& test) {
                    return std::ranges::count(test.second, entry.first.at(test.first)) > 0;
                });
            };
            EXPECT_NE(std::ranges::any_of(result.explanation->failsWhen, matches), good.contains(entry.first));
        }
    }

    void expectConflict(const Names& conflict, const Names& properties) const {
        ASSERT_EQ(conflict.empty(), !meeting(properties).empty());
        EXPECT_TRUE(conflict.empty() || meeting(conflict).empty());
        for (const std::string& spare : conflict) {
            Names others = conflict;
            std::erase(others, spare);
            EXPECT_FALSE(meeting(others).empty()) << spare << " is spare";
        }
    }

    void expectResults(const Results& results, const Names& properties, bool explained) const {
        EXPECT_EQ(results.designs, std::to_string(holding_.size()));
        for (const Result& result : results.results) {
            expectResult(result, {result.property}, explained);
        }
        expectResult(results.overall.value().result, properties, explained);
        expectConflict(results.overall->conflict, properties);
        if (explained && results.overall->result.verdict == Verdict::Maybe) {
            EXPECT_THAT(results.overall->canWait.value(),
                        ::testing::UnorderedElementsAreArray(
                            waiting(properties, results.overall->result.explanation->dependsOn)));
        }
    }

private:
    Names waiting(const Names& properties, const Names& deciding) const {
        std::map<std::string, std::set<int>> fatal;
        for (const auto& entry : holding_) {
            for (const auto& [name, value] : entry.first) {
                fatal[name].insert(value);
            }
        }
        for (const Design& design : meeting(properties)) {
            for (const auto& [name, value] : design) {
                fatal[name].erase(value);
            }
        }
        Names names;
        for (const auto& [name, values] : fatal) {
            if (values.empty() && std::ranges::count(deciding, name) == 0) {
                names.push_back(name);
            }
        }
        return names;
    }

    std::map<Design, std::set<std::string>> holding_;
};

/// Random formulas mostly hold everywhere or nowhere, so conditions on the design are added, which often conflict.
Names addProperties(model::PartialModel& model, std::mt19937_64& random) {
    using Op = model::Temporal::Op;
    logic::Formulas& formulas = model.network.formulas;
    const auto test = [&] {
        const auto id = static_cast<logic::VariableId>(random() % model.decisions.size());
        const logic::Interval domain = formulas.domains()[id];
        return formulas.equals(id, domain.low + static_cast<int>(random() % domain.size()));
    };
    for (const char* name : {"CAN1", "CAN2"}) {
        const model::Temporal::Node step{
            .op = Op::Actions, .actions = {static_cast<model::ActionId>(random() % model.network.actions.size())}};
        if (model.network.actions[step.actions[0]].visibility != model::Visibility::Internal) {
            model.properties.push_back({.name = name,
                                        .claim = model::Temporal{.nodes = {step, {Op::Not, {0}}, {Op::Always, {1}}}},
                                        .isPossibility = true});
        }
    }
    for (const char* name : {"RULE1", "RULE2", "RULE3"}) {
        if (!model.decisions.empty()) {
            const logic::Formula first = test();
            model.properties.push_back(
                {name, model::Temporal{
                           .nodes = {{.condition = random() % 2 == 0 ? first : formulas.either(!first, test())}}}});
        }
    }
    // One property that is False would settle everything, so that is rare.
    const Truths truths(model, true);
    Names names;
    for (const model::Property& property : model.properties) {
        if (random() % 10 < (truths.meeting({property.name}).empty() ? 1 : 6)) {
            names.push_back(property.name);
        }
    }
    return names.empty() ? Names{"deadlock"} : names;
}

Tuning holderFor(std::uint64_t seed) {
    Tuning tuning;
    if (seed % 2 == 0) {
        tuning.constraints.workForDiagram = 0;
        tuning.constraints.workForFirstBound = 0;
    }
    return tuning;
}

/// A cost with negative weights and, for some seeds, products, as text and as a function.
std::pair<std::string, std::function<int(const Design&)>> randomCost(const model::PartialModel& model,
                                                                     std::mt19937_64& random) {
    std::vector<std::tuple<int, std::string, std::string>> terms;
    std::string text = "7";
    const bool hasProducts = random() % 2 == 0;
    for (const model::Decision& decision : model.decisions) {
        const std::string other =
            hasProducts && random() % 2 == 0 ? model.decisions[random() % model.decisions.size()].name : "";
        const int weight = static_cast<int>(random() % 12) - 3;
        terms.emplace_back(weight, decision.name, other);
        text += " + " + std::to_string(weight) + " * " + decision.name + (other.empty() ? "" : " * " + other);
    }
    return {text, [terms](const Design& design) {
                int cost = 7;
                for (const auto& [weight, name, other] : terms) {
                    cost += weight * design.at(name) * (other.empty() ? 1 : design.at(other));
                }
                return cost;
            }};
}

void expectCheapest(session::Workbench& bench, const model::PartialModel& model, logic::DesignSet within,
                    const Truths& truths, const Names& names, std::mt19937_64& random) {
    const auto [text, costOf] = randomCost(model, random);
    SCOPED_TRACE(text);
    const unsigned top = 1 + random() % 6;
    const Choices found = bench.choose(within, {.cost = text, .top = top});
    std::set<Design> good = truths.meeting(names);
    std::vector<double> costs;
    std::ranges::transform(good, std::back_inserter(costs), costOf);
    std::ranges::sort(costs);
    ASSERT_EQ(found.choices.size(), std::min<std::size_t>(top, good.size())) << found.reason;
    EXPECT_EQ(found.optimal, !good.empty());
    for (std::size_t at = 0; at < found.choices.size(); ++at) {
        EXPECT_EQ(good.erase(found.choices[at].design), 1);
        EXPECT_EQ(found.choices[at].cost, costs[at]);
        EXPECT_EQ(costOf(found.choices[at].design), costs[at]);
    }
    truths.expectConflict(found.conflict, names);
}

void forEachQuestion(
    std::uint64_t count,
    const std::function<void(const model::PartialModel&, const CheckOptions&, std::uint64_t, std::mt19937_64&)>& test) {
    forEachSeed(count, [&](std::uint64_t seed) {
        model::PartialModel model = randomModel(seed);
        std::mt19937_64 random(seed);
        const CheckOptions options{.properties = addProperties(model, random),
                                   .fairness = seed % 3 == 0 ? Fairness::None : Fairness::Choice,
                                   .threads = 1};
        if (!listDesigns(model).empty()) {
            SCOPED_TRACE(describe(model) + ::testing::PrintToString(options.properties));
            test(model, options, seed, random);
        }
    });
}

TEST(WholeComparison, TheJointAnswer) {
    forEachQuestion(300,
                    [](const model::PartialModel& model, const CheckOptions& options, std::uint64_t, std::mt19937_64&) {
                        const Truths truths(model, options.fairness == Fairness::Choice);
                        truths.expectResults(check(publish(model), options), options.properties, false);
                        truths.expectResults(explain(publish(model), options), options.properties, true);
                    });
}

TEST(WholeComparison, TheCheapestDesigns) {
    forEachQuestion(400, [](const model::PartialModel& model, const CheckOptions& options, std::uint64_t seed,
                            std::mt19937_64& random) {
        session::Workbench bench(model, options, {}, holderFor(seed));
        expectCheapest(bench, model, logic::allDesigns, Truths(model, options.fairness == Fairness::Choice),
                       options.properties, random);
    });
}

TEST(WholeComparison, OneQuestionAfterAnother) {
    forEachQuestion(200, [](const model::PartialModel& model, const CheckOptions& options, std::uint64_t seed,
                            std::mt19937_64& random) {
        Tuning tuning = holderFor(seed);
        if (seed % 4 < 3) {
            tuning.whole = {.speculationFactor = 0, .firstAnticipation = {}};
        }
        session::Workbench bench(model, options, {}, tuning);
        const Truths all(model, options.fairness == Fairness::Choice);
        for (int question = 0; question < 5 && !model.decisions.empty(); ++question) {
            const std::string name = model.decisions[random() % model.decisions.size()].name;
            const int value = static_cast<int>(random() % 3);
            const logic::DesignSet within =
                bench.reader().condition("assumption", name + " != " + std::to_string(value));
            SCOPED_TRACE(name + " != " + std::to_string(value));
            Truths truths = all;
            truths.keep([&](const Design& design) { return design.at(name) != value; });
            const bool explains = random() % 3 == 0;
            const Results results = bench.answer(within, explains ? verdict::Depth::Exact : verdict::Depth::Table);
            if (truths.meeting({}).empty()) {
                EXPECT_EQ(results.overall->result.verdict, Verdict::Inconsistent);
                continue;
            }
            truths.expectResults(results, options.properties, explains);
            if (question == 3) {
                expectCheapest(bench, model, within, truths, options.properties, random);
            }
        }
    });
}

/// Whether one design has a run without a loop, by following its visible actions through the whole state space.
bool canHappen(const model::Network& network, const logic::Valuation& design, const Counterexample& run) {
    const Oracle oracle(network, design);
    const auto after = [&](const std::set<std::size_t>& from, const std::string& label) {
        std::set<std::size_t> to;
        for (const std::size_t state : from) {
            for (const Oracle::Edge& edge : oracle.states()[state].edges) {
                if (network.actions[edge.action].label() == label) {
                    to.insert(edge.to);
                }
            }
        }
        return to;
    };
    const auto closed = [&](std::set<std::size_t> states) {
        for (std::size_t before = 0; std::exchange(before, states.size()) != states.size();) {
            states.merge(after(states, "tau"));
        }
        return states;
    };
    std::set<std::size_t> states = closed({0});
    for (std::size_t step = 0; step < run.trace.size(); ++step) {
        states = std::ranges::count(run.hidden, step) > 0 ? states : closed(after(states, run.trace[step]));
    }
    // As many rounds as there are states must pass one of them twice.
    for (std::size_t round = 0; run.loop && round <= oracle.states().size(); ++round) {
        bool moved = false;
        for (std::size_t step = 0; step < run.loop->size(); ++step) {
            if (std::ranges::count(run.hidden, run.trace.size() + step) == 0) {
                states = closed(after(states, (*run.loop)[step]));
                moved = true;
            }
        }
        states = moved ? states : after(states, "tau");
    }
    return std::ranges::any_of(states, [&](std::size_t at) {
        const Oracle::State& state = oracle.states()[at];
        return run.ending == Counterexample::Ending::Error      ? state.error
               : run.ending == Counterexample::Ending::Deadlock ? !state.error && !state.finished && state.edges.empty()
                                                                : true;
    });
}

TEST(WholeComparison, FurtherRunsAndTheirReplay) {
    forEachQuestion(100, [](const model::PartialModel& model, CheckOptions options, std::uint64_t, std::mt19937_64&) {
        options.properties = {"deadlock", "safety", "GOAL", "LTL1"};
        options.counterexamples = 2;
        const Truths truths(model, options.fairness == Fairness::Choice);
        const Model published = publish(model);
        for (Result& result : check(published, options).results) {
            if (result.counterexample) {
                result.otherCounterexamples.push_back(*result.counterexample);
            }
            for (const Counterexample& run : result.otherCounterexamples) {
                SCOPED_TRACE(result.property + ::testing::PrintToString(run.trace));
                EXPECT_TRUE(truths.meeting({}).contains(run.design) &&
                            !truths.meeting({result.property}).contains(run.design));
                const auto expected = std::ranges::count_if(listDesigns(model), [&](const logic::Valuation& design) {
                    return canHappen(model.network, design, run);
                });
                EXPECT_GT(expected, 0);
                EXPECT_EQ(replayRun(published, run).happensIn, std::to_string(expected));
            }
        }
    });
}

TEST(WholeComparison, TheGateFindsEveryDesignThatIsLost) {
    const ScratchDir scratch;
    forEachQuestion(150, [&](const model::PartialModel& before, const CheckOptions& options, std::uint64_t,
                             std::mt19937_64& random) {
        model::PartialModel after = before;
        std::vector<model::Transition>& transitions =
            after.network.processes[random() % after.network.processes.size()].transitions;
        if (!transitions.empty()) {
            transitions.erase(transitions.begin() + static_cast<std::ptrdiff_t>(random() % transitions.size()));
        }
        after.constraints.resize(after.constraints.size() / 2);
        const Model old = publish(before);
        const Model edited = publish(after);
        const Baseline baseline =
            Baseline::load(scratch.write("old.json", toJson(old, explain(old, options), {.explained = true})));
        const BaselineComparison comparison = baseline.comparePerDesign(edited, explain(edited, options));
        EXPECT_TRUE(comparison.complete);
        const Truths held(before, options.fairness == Fairness::Choice);
        const Truths holds(after, options.fairness == Fairness::Choice);
        for (const std::string& name : options.properties) {
            std::set<Design> lost = held.meeting({name});
            std::erase_if(lost, [now = holds.meeting({name})](const Design& design) { return now.contains(design); });
            const auto found = std::ranges::find(comparison.regressions, name, &Regression::property);
            ASSERT_EQ(found != comparison.regressions.end() && found->design, !lost.empty()) << name;
            EXPECT_TRUE(lost.empty() || (lost.contains(*found->design) && found->lost == std::to_string(lost.size())));
        }
    });
}

} // namespace
} // namespace partialmodel::testing
