#include "fsp/random_text.hpp"
#include "fsp/text.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

#include <partialmodel/check.hpp>
#include <partialmodel/lts.hpp>

#include <fmt/format.h>

namespace partialmodel::testing {
namespace {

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

/// Where the partial model departs from the text with constants in place of the decisions, if anywhere.
std::string departureIn(const RandomText& text, const std::string& partial) {
    const Model model = loadFsp(partial);
    const Results results = explain(model, {.properties = model.properties(), .threads = 1});
    for (int design = 0; design < 6; ++design) {
        const Design values{{"A", design / 3}, {"B", design % 3}};
        const std::string assumption = fmt::format("A == {} && B == {}", values.at("A"), values.at("B"));
        const Model chosen = loadFsp(partial, {.assumptions = {assumption}});
        // There, each alias is first a state of its own.
        const Model plain =
            loadFsp(withConstants(text, values.at("A"), values.at("B")), {.asFirstRelease = design % 2 == 0});
        const Comparison comparison = compare(chosen, plain, Relation::Strong);
        if (!comparison.equivalent || !comparison.onlyInFirst.empty() || !comparison.onlyInSecond.empty()) {
            return fmt::format("with {}, the behaviour or the alphabet differs. {}", assumption,
                               comparison.explanation);
        }
        const auto matches = [&](const DesignPattern& pattern) {
            return std::ranges::all_of(pattern, [&](const auto& allowed) {
                return std::ranges::count(allowed.second, values.at(allowed.first)) != 0;
            });
        };
        const Oracle oracle(plain.data().model.network, {});
        for (const model::Property& property : plain.data().model.properties) {
            const auto result = std::ranges::find(results.results, property.name, &Result::property);
            if (result == results.results.end() || !result->explanation ||
                std::ranges::any_of(result->explanation->failsWhen, matches) == oracle.holds(property)) {
                return fmt::format("with {}, the answer for {} is wrong", assumption, property.name);
            }
        }
    }
    return "";
}

TEST(RandomFsp, EachDesignIsTheTextWithConstants) {
    unsigned compared = 0;
    unsigned skipped = 0;
    const TextTest test = [&](Draws& draws, std::string& partial) {
        const RandomText text(draws);
        partial = decisions + text.definitions + properties;
        const bool isComparable = !endsInSomeDesignsOnly(text);
        ++(isComparable ? compared : skipped);
        return isComparable ? departureIn(text, partial) : "";
    };
    forEachSeed(300, [&](std::uint64_t seed) {
        const std::string failure = smallestFailure(seed, test);
        EXPECT_TRUE(failure.empty()) << failure;
    });
    EXPECT_LE(skipped, 1 + compared / 3);
}

TEST(RandomFsp, ShrinksAFailingText) {
    std::size_t longest = 0;
    const TextTest refusesError = [&](Draws& draws, std::string& text) {
        text = RandomText(draws).definitions;
        longest = std::max(longest, text.size());
        return text.find("ERROR") == std::string::npos ? "" : "it has ERROR";
    };
    std::string failure;
    for (std::uint64_t seed = 1; failure.empty(); ++seed) {
        failure = smallestFailure(seed, refusesError);
    }
    EXPECT_THAT(failure, ::testing::StartsWith("it has ERROR"));
    EXPECT_EQ(failure.find("ERROR", failure.find('\n')), failure.rfind("ERROR")) << failure;
    EXPECT_THAT(failure, ::testing::Not(::testing::HasSubstr("minimal")));
    EXPECT_LT(failure.size(), longest * 2 / 3) << failure;
}

} // namespace
} // namespace partialmodel::testing
