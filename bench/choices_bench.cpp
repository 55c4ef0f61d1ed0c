// What a poor modelling choice costs, with and without reduction, and how minimisation scales.

#include "lts/bisimulation.hpp"
#include "support/hash.hpp"

#include <partialmodel/check.hpp>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <ctime>
#include <random>

namespace {

using namespace partialmodel;

constexpr std::chrono::seconds timeLimit{5};

/// Two equivalent models of one system.
struct Choice {
    std::string name;
    std::string file;
    LoadOptions better;
    LoadOptions worse;
};

Choice chiron(int artists, int events) {
    const std::map<std::string, int> constants{{"N", artists}, {"EVENTS", events}};
    return {fmt::format("chiron:{}x{}", artists, events),
            "chiron.fsp",
            {.system = "WITH_BITS", .constants = constants},
            {.system = "WITH_LISTS", .constants = constants}};
}

Choice gasStation(int customers, int pumps) {
    const std::map<std::string, int> constants{{"N", customers}, {"PUMPS", pumps}};
    return {fmt::format("gas:{}x{}", customers, pumps),
            "gas_station.fsp",
            {.constants = constants, .assumptions = {"CHECK_IDS && !CIRCULAR"}},
            {.constants = constants, .assumptions = {"CHECK_IDS && CIRCULAR"}}};
}

struct Cost {
    double build = 0;
    double reduce = 0;
    double total = 0;
    Verdict verdict = Verdict::Unknown;
};

/// Processor time, from reading the file to the verdict on `safety`.
Cost costOf(const Choice& choice, const LoadOptions& load, const CheckOptions& options) {
    const auto seconds = [start = std::clock()] { return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC; };
    const Model model = Model::load({SOURCE_DIR "/examples/choices/" + choice.file}, load);
    const double build = seconds();
    const Result result =
        check(model, options, {.deadline = std::chrono::steady_clock::now() + timeLimit}).results.at(0);
    return {build, result.statistics.reductionSeconds, seconds(), result.verdict};
}

void compareCosts(benchmark::State& state, const Choice& choice, const CheckOptions& options) {
    std::map<std::string, double> sums;
    for ([[maybe_unused]] auto iteration : state) {
        for (const auto& [name, load] : {std::pair("better", &choice.better), std::pair("worse", &choice.worse)}) {
            const Cost cost = costOf(choice, *load, options);
            if (cost.verdict == Verdict::Unknown) {
                state.SetLabel("a time limit was reached, so the ratio is not exact");
            } else if (cost.verdict != Verdict::True) {
                state.SkipWithError("wrong verdict");
            }
            sums[fmt::format("{}_build", name)] += cost.build;
            sums[fmt::format("{}_reduce", name)] += cost.reduce;
            sums[fmt::format("{}_total", name)] += cost.total;
        }
    }
    for (const auto& [name, sum] : sums) {
        state.counters[name] = {sum, benchmark::Counter::kAvgIterations};
    }
    state.counters["ratio"] = sums["worse_total"] / sums["better_total"];
}

void addMethod(const Choice& choice, const std::string& method, CheckOptions options) {
    options.properties = {"safety"};
    options.threads = 1;
    for (const bool reduce : {false, true}) {
        options.reduce = reduce;
        const std::string name = fmt::format("{}/{}/{}", choice.name, method, reduce ? "reduce" : "no-reduce");
        benchmark::RegisterBenchmark(name.c_str(), compareCosts, choice, options)->Unit(benchmark::kMillisecond);
    }
}

void addSatMethods(const Choice& choice) {
    for (const auto& [engineName, engine] :
         {std::pair("bmc", EngineKind::Bmc), std::pair("induction", EngineKind::Induction),
          std::pair("ic3", EngineKind::Ic3)}) {
        for (const Encoding encoding : {Encoding::OneHot, Encoding::Binary}) {
            for (const Steps steps : {Steps::Interleaving, Steps::Parallel}) {
                addMethod(choice,
                          fmt::format("{}/{}/{}", engineName, encoding == Encoding::OneHot ? "onehot" : "binary",
                                      steps == Steps::Parallel ? "parallel" : "interleaving"),
                          {.engine = engine,
                           .bound = engine == EngineKind::Bmc ? std::optional(12U) : std::nullopt,
                           .encoding = encoding,
                           .steps = steps});
            }
        }
    }
}

enum class Shape { Chain, Random };

/// The chain alternates an action and `tau`. In the random graph each state has four edges, one in eight of them
/// `tau`, and a twin that behaves alike.
lts::Lts graphOf(Shape shape, lts::State edges) {
    lts::Lts graph;
    std::mt19937 random(1);
    const lts::State size = shape == Shape::Chain ? edges + 1 : edges / 4;
    for (lts::State state = 0; state < size; ++state) {
        if (shape == Shape::Random) {
            for (std::uint64_t edge = 0; edge < 4; ++edge) {
                const std::uint64_t shared = mix(mix(1, state / 2), edge);
                graph.add(shared % 8 == 0 ? lts::tau : lts::firstAction + shared % 8,
                          2 * (shared / 8 % (size / 2)) + random() % 2);
            }
        } else if (state < edges) {
            graph.add(state % 2 == 0 ? lts::firstAction : lts::tau, state + 1);
        }
        graph.closeState();
    }
    return graph;
}

void minimise(benchmark::State& state, Shape shape, bool weak) {
    const lts::Lts graph = graphOf(shape, static_cast<lts::State>(state.range(0)));
    const Budget budget;
    for ([[maybe_unused]] auto iteration : state) {
        state.counters["classes"] = weak ? lts::weakBisimulation(graph, lts::TauToError::Silent, budget).count
                                         : lts::strongBisimulation(graph, budget).count;
    }
}

} // namespace

int main(int argc, char** argv) {
    for (const Choice& choice : {chiron(4, 2), chiron(5, 1), gasStation(4, 3)}) {
        addMethod(choice, "auto", {});
        addMethod(choice, "explicit", {.engine = EngineKind::Explicit});
    }
    addSatMethods(chiron(4, 1));
    addSatMethods(gasStation(2, 1));
    for (const Shape shape : {Shape::Chain, Shape::Random}) {
        for (const bool weak : {false, true}) {
            const std::string name =
                fmt::format("minimise/{}/{}", shape == Shape::Chain ? "chain" : "random", weak ? "weak" : "strong");
            benchmark::RegisterBenchmark(name.c_str(), minimise, shape, weak)
                ->Args({1'000'000})
                ->Args({8'000'000})
                ->Unit(benchmark::kMillisecond);
        }
    }
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return 1;
    }
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
