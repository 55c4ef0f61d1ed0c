// Refinement against its definition, and the comparison of all designs at once against that of each design.

#include "api/lts_compare.hpp"
#include "api/model_data.hpp"
#include "graphs.hpp"
#include "lts/refinement.hpp"
#include "support/files.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::ThrowsMessage;

using StateSet = std::set<lts::State>;
using LabelSet = std::set<lts::Label>;

std::set<LabelSet> stableOffers(const lts::Lts& graph, const StateSet& states) {
    std::set<LabelSet> offers;
    for (const lts::State state : states) {
        LabelSet labels;
        for (const lts::Edge& edge : graph.leaving(state)) {
            labels.insert(edge.label);
        }
        if (!labels.contains(lts::tau)) {
            offers.insert(labels);
        }
    }
    return offers;
}

bool breaksAfter(const lts::Lts& system, const lts::Lts& specification, const std::vector<lts::Label>& trace,
                 Relation relation) {
    const StateSet here = statesAfter(system, trace, false);
    const StateSet allowed = statesAfter(specification, trace, false);
    const auto refusesMore = [&](const LabelSet& offer) {
        return std::ranges::none_of(stableOffers(specification, allowed),
                                    [&](const LabelSet& other) { return std::ranges::includes(offer, other); });
    };
    return (!here.empty() && allowed.empty()) ||
           (relation == Relation::Failures && std::ranges::any_of(stableOffers(system, here), refusesMore));
}

/// The length of the shortest trace that shows a breach, by trying one trace for each pair of sets of states.
std::optional<std::size_t> shortestBreach(const lts::Lts& system, const lts::Lts& specification, Relation relation) {
    std::set<std::pair<StateSet, StateSet>> seen;
    std::vector<std::vector<lts::Label>> traces{{}};
    for (std::size_t next = 0; next < traces.size(); ++next) {
        const std::vector<lts::Label> trace = traces[next];
        if (breaksAfter(system, specification, trace, relation)) {
            return trace.size();
        }
        if (seen.emplace(statesAfter(system, trace, false), statesAfter(specification, trace, false)).second) {
            for (const lts::Label label : {lts::endMark, lts::errorMark, a, b, c}) {
                traces.emplace_back(trace).push_back(label);
            }
        }
    }
    return std::nullopt;
}

/// The graph without some of its edges, which often refines it. ERROR and END keep their marks.
lts::Lts thinned(const lts::Lts& graph, std::mt19937_64& random) {
    lts::Lts thin;
    for (lts::State state = 0; state < graph.size(); ++state) {
        for (const lts::Edge& edge : graph.leaving(state)) {
            if (lts::isMark(edge.label) || random() % 5 != 0) {
                thin.add(edge.label, edge.to);
            }
        }
        thin.closeState();
    }
    return thin;
}

TEST(Refinement, AgreesWithItsDefinition) {
    forEachSeed(600, [](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const lts::Lts specification = randomGraph(random);
        const lts::Lts system = seed % 3 == 0 ? randomGraph(random) : thinned(specification, random);
        for (const Relation relation : {Relation::Trace, Relation::Failures}) {
            const std::optional<std::size_t> shortest = shortestBreach(system, specification, relation);
            const auto breach = lts::breachOfRefinement(system, specification, relation, Budget());
            ASSERT_EQ(breach.has_value(), shortest.has_value());
            if (breach) {
                EXPECT_TRUE(breaksAfter(system, specification, breach->trace, relation));
                // A refusal and an action that is not allowed may stand after the same run.
                EXPECT_LE(breach->trace.size(), *shortest + (relation == Relation::Failures ? 1 : 0));
            }
        }
    });
}

/// The model with a few guards moved to other transitions, so that it behaves as before in some designs.
model::PartialModel mutated(model::PartialModel model, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    logic::Formulas& formulas = model.network.formulas;
    for (model::Process& process : model.network.processes) {
        if (!process.transitions.empty() && formulas.variableCount() > 0 && random() % 2 == 0) {
            const auto decision = static_cast<logic::VariableId>(random() % formulas.variableCount());
            logic::Formula& guard = process.transitions[random() % process.transitions.size()].guard;
            guard = formulas.both(guard, formulas.equals(decision, formulas.domains()[decision].low));
            model::normalise(process, formulas);
        }
    }
    return model;
}

TEST(CompareDesigns, AgreesWithComparingEachDesign) {
    const std::vector<CompareOptions> questions{{Relation::Strong},      {Relation::Weak},
                                                {Relation::Trace},       {Relation::Failures},
                                                {Relation::Trace, true}, {Relation::Failures, true}};
    std::set<Verdict> verdicts;
    forEachSeed(120, [&](std::uint64_t seed) {
        const model::PartialModel original = randomModel(seed);
        const model::PartialModel changed = mutated(original, seed);
        const model::PartialModel& first = seed % 2 == 0 ? original : changed;
        const model::PartialModel& second = seed % 2 == 0 ? changed : original;
        const std::vector<logic::Valuation> designs = listDesigns(original);
        for (const CompareOptions& options : designs.empty() ? std::vector<CompareOptions>() : questions) {
            const Budget budget;
            const DesignComparison atOnce = api::compareAllDesigns(first, second, options, budget, {.mostCases = 0});
            std::size_t holding = 0;
            for (const logic::Valuation& design : designs) {
                const bool related = api::compareOneDesign(first, second, {design, design}, options, budget).related;
                holding += related ? 1 : 0;
                const Design values = model::named(original, design);
                const auto matches = [&](const DesignPattern& pattern) {
                    return std::ranges::all_of(pattern, [&](const auto& entry) {
                        return std::ranges::count(entry.second, values.at(entry.first)) != 0;
                    });
                };
                EXPECT_NE(std::ranges::any_of(atOnce.explanation.failsWhen, matches), related) << describe(changed);
            }
            EXPECT_EQ(atOnce.explanation.holdsIn, std::to_string(holding));
            EXPECT_EQ(api::compareAllDesigns(first, second, options, budget).explanation.holdsIn,
                      std::to_string(holding));
            verdicts.insert(atOnce.verdict);
        }
    });
    EXPECT_TRUE(verdicts.contains(Verdict::True) && verdicts.contains(Verdict::Maybe));
}

DesignComparison compareSystems(const std::string& text, const CompareOptions& options) {
    return compareDesigns(Model::parse({{"m.fsp", text}}, {.system = "A"}),
                          Model::parse({{"m.fsp", text}}, {.system = "B"}), options);
}

TEST(CompareDesigns, ShowsWhatARefinementRefuses) {
    const std::string text = "A = (coin -> tea -> A) + {coffee}. B = (coin -> (tea -> B | coffee -> B)).";
    EXPECT_EQ(compareSystems(text, {Relation::Trace, true}).verdict, Verdict::True);
    const DesignComparison result = compareSystems(text, {Relation::Failures, true});
    EXPECT_EQ(result.verdict, Verdict::False);
    EXPECT_THAT(result.comparison.trace, Optional(ElementsAre("coin")));
    EXPECT_EQ(result.comparison.explanation, "After coin, A can refuse {coffee}, and B cannot.");
    EXPECT_THROW(compareSystems(text, {Relation::Weak, true}), InputError);
}

TEST(CompareDesigns, DoesNotListTheDesigns) {
    const std::string text = "range R = 1..40 decision D[R] A = (when (D[1]) x -> A | a[i:R] -> Q[i]), "
                             "Q[i:R] = (when (D[i]) b -> A). B = (a[i:R] -> (when (D[i]) b -> B)) + {x}.";
    for (const Relation relation : {Relation::Strong, Relation::Weak, Relation::Trace, Relation::Failures}) {
        const DesignComparison result = compareSystems(text, {relation});
        EXPECT_EQ(result.verdict, Verdict::Maybe);
        EXPECT_EQ(result.explanation.holdsIn, std::to_string(std::uint64_t{1} << 39U));
        EXPECT_THAT(result.explanation.dependsOn, ElementsAre("D[1]"));
    }
}

TEST(CompareDesigns, JoinsDecisionsByName) {
    const auto system = [](const std::string& decisions) {
        return Model::parse({{"m.fsp", decisions + " P = (when (D > 0) a -> P | b -> P)."}});
    };
    const DesignComparison result = compareDesigns(system("decision E decision D"), system("decision D decision F"));
    EXPECT_EQ(result.verdict, Verdict::True);
    EXPECT_EQ(result.designs, "8");
    EXPECT_THAT([&] { compareDesigns(system("decision D"), system("decision D : 0..2")); },
                ThrowsMessage<InputError>(HasSubstr("other values")));
    EXPECT_THAT([&] { compareDesigns(system("decision D decision E require (D)"), system("decision D require (!D)")); },
                ThrowsMessage<InputError>(HasSubstr("Inconsistent")));
    EXPECT_EQ(compareDesigns(system("decision D require (D)"), system("decision D require (!D)")).verdict,
              Verdict::False);
}

TEST(CompareDesigns, AppliesAModifierInEachDesign) {
    const std::string text = "decision D P = (a -> b -> P | when (D) a -> c -> P). deterministic ||A = P. "
                             "B = (a -> (b -> B | when (D) c -> B)).";
    EXPECT_EQ(compareSystems(text, {Relation::Strong}).verdict, Verdict::True);
}

TEST(CompareDesigns, AnswersOnTheCommandLine) {
    const ScratchDir scratch;
    const std::string file = scratch.write("m.lts", "SPEC = (ask -> (answer -> SPEC | cancel? -> SPEC)).\n"
                                                    "IMPL = (ask -> cancel -> IMPL).");
    const Output maybe = runPmSat({"compare", file, "--system", "IMPL", "--against", "SPEC", "--refines", "--json"});
    EXPECT_EQ(maybe.exitCode, 3);
    EXPECT_THAT(maybe.out, AllOf(HasSubstr("\"verdict\": \"Maybe\""), HasSubstr("\"fix\": \"SPEC.ask.cancel\"")));
    EXPECT_EQ(runPmSat({"compare", file, "--system", "SPEC", "--against", "IMPL", "--refines"}).exitCode, 1);
    EXPECT_EQ(runPmSat({"compare", file, "--system", "SPEC", "--against", "SPEC", "--refines"}).exitCode, 0);
}

} // namespace
} // namespace partialmodel::testing
