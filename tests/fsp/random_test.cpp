#include "fsp/random_text.hpp"
#include "fsp/text.hpp"
#include "support/oracle.hpp"

#include <partialmodel/check.hpp>
#include <partialmodel/lts.hpp>

#include <fmt/core.h>

namespace partialmodel::testing {
namespace {

constexpr unsigned seeds = 300;
const std::string decisions = "decision A decision B : 0..2\n";
const std::string properties = "progress LIVE = {a} fluent F = <a, b> assert OFTEN = []<>(F || rigid(A))\n";

std::string withConstants(const RandomText& text, int a, int b) {
    return fmt::format("const A = {} const B = {}\n{}{}", a, b, text.definitions, properties);
}

/// The one difference that is meant: a partial process has an END if any of its designs has.
bool endsInSomeDesignsOnly(const RandomText& text) {
    return std::ranges::any_of(text.mayLoseEnd, [&](const std::string& name) {
        int ending = 0;
        for (int design = 0; design < 6; ++design) {
            const Model plain = loadFsp(withConstants(text, design / 3, design % 3), {.system = name + "_ALONE"});
            const Oracle oracle(plain.data().model.network, {});
            ending += std::ranges::any_of(
                oracle.states(), [](const Oracle::State& state) { return state.finished && state.edges.empty(); });
        }
        return ending != 0 && ending != 6;
    });
}

TEST(RandomFsp, EachDesignIsTheTextWithConstants) {
    unsigned compared = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        const RandomText text(seed);
        if (endsInSomeDesignsOnly(text)) {
            continue;
        }
        ++compared;
        const std::string partial = decisions + text.definitions + properties;
        SCOPED_TRACE(partial);
        const Model model = loadFsp(partial);
        const Results results = explain(model, {.properties = model.properties(), .threads = 1});
        for (int design = 0; design < 6; ++design) {
            const Design values{{"A", design / 3}, {"B", design % 3}};
            const std::string assumption = fmt::format("A == {} && B == {}", values.at("A"), values.at("B"));
            SCOPED_TRACE(assumption);
            const Model chosen = loadFsp(partial, {.assumptions = {assumption}});
            const Model plain = loadFsp(withConstants(text, values.at("A"), values.at("B")));
            const Comparison comparison = compare(chosen, plain, Relation::Strong);
            ASSERT_TRUE(comparison.equivalent) << comparison.explanation;
            ASSERT_TRUE(comparison.onlyInFirst.empty() && comparison.onlyInSecond.empty());

            const Oracle oracle(plain.data().model.network, {});
            for (const model::Property& property : plain.data().model.properties) {
                const auto result = std::ranges::find(results.results, property.name, &Result::property);
                ASSERT_TRUE(result != results.results.end() && result->explanation) << property.name;
                const bool fails =
                    std::ranges::any_of(result->explanation->failsWhen, [&](const DesignPattern& pattern) {
                        return std::ranges::all_of(pattern, [&](const auto& allowed) {
                            return std::ranges::count(allowed.second, values.at(allowed.first)) != 0;
                        });
                    });
                ASSERT_EQ(!fails, oracle.holds(property)) << property.name;
            }
        }
    }
    EXPECT_GT(compared, seeds * 3 / 4);
}

} // namespace
} // namespace partialmodel::testing
