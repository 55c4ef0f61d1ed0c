// What a session saves on a what-if question, and what the cheapest design costs beside `explain`.

#include <partialmodel/decisions.hpp>
#include <partialmodel/session.hpp>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <ctime>
#include <random>

namespace {

using namespace partialmodel;

constexpr const char* orders = SOURCE_DIR "/examples/whole/orders.fsp";

double processorSeconds(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Each fixes one to three decisions, and leaves some design.
std::vector<std::string> whatIfs(const Model& model, std::size_t count) {
    const std::vector<Decision> decisions = listDecisions(model);
    const SetOfDesigns all = Session(model).designs();
    std::mt19937_64 random(1);
    std::vector<std::string> questions(count);
    for (std::string& question : questions) {
        const Design design = all.sample(random()).value();
        for (std::size_t left = 1 + random() % 3; left > 0; --left) {
            const std::string& name = decisions[random() % decisions.size()].name;
            question += fmt::format("{} == {}{}", name, design.at(name), left > 1 ? " && " : "");
        }
    }
    return questions;
}

/// Every tenth question is also checked afresh, and must get the same verdicts.
void whatIf(benchmark::State& state) {
    constexpr std::size_t count = 100;
    constexpr std::size_t stride = 10;
    const Model model = Model::load({orders});
    const std::vector<std::string> questions = whatIfs(model, count);
    for ([[maybe_unused]] const auto round : state) {
        Session session(model);
        double first = 0;
        double later = 0;
        double fresh = 0;
        for (std::size_t index = 0; index < count; ++index) {
            Results kept;
            (index == 0 ? first : later) += processorSeconds([&] {
                const Session::Assumption assumption = session.assume(questions[index]);
                kept = session.check();
                session.retract(assumption);
            });
            if (index % stride == 0) {
                const Model narrowed = Model::load({orders}, {.assumptions = {questions[index]}});
                Results afresh;
                fresh += processorSeconds([&] { afresh = check(narrowed); });
                if (!std::ranges::equal(kept.results, afresh.results, {}, &Result::verdict, &Result::verdict)) {
                    state.SkipWithError("the verdicts differ");
                }
            }
        }
        state.counters["first"] = first;
        state.counters["later"] = later / (count - 1);
        state.counters["fresh"] = fresh * stride / count;
        state.counters["ratio"] = state.counters["later"] / state.counters["fresh"];
    }
}

void cheapest(benchmark::State& state, const std::string& file, const LoadOptions& load, const ChooseOptions& wanted) {
    const Model model = Model::load({file}, load);
    for ([[maybe_unused]] const auto round : state) {
        state.counters["explain"] = processorSeconds([&] { explain(model); });
        state.counters["choose"] = processorSeconds([&] {
            if (!choose(model, wanted).optimal) {
                state.SkipWithError("no design is proved the cheapest");
            }
        });
        state.counters["ratio"] = state.counters["choose"] / state.counters["explain"];
    }
}

BENCHMARK(whatIf)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(cheapest, orders, orders, LoadOptions(), ChooseOptions())->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(cheapest, philosophers, SOURCE_DIR "/examples/families/philosophers.fsp",
                  LoadOptions{.constants = {{"N", 200}}},
                  ChooseOptions{.cost = "sum [i:0..N-1] (i + 1) * LEFT_FIRST[i]"})
    ->Iterations(1)
    ->Unit(benchmark::kSecond);

} // namespace

BENCHMARK_MAIN();
