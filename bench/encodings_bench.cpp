// The four encodings side by side, on every family at growing sizes, and the two SAT solvers.
//
// A name is job/family/N/encoding/solver. The jobs: `bmc` finds a violation by unrolling, and `induction` and `ic3`
// prove the family's safe variant.

#include "api/model_data.hpp"
#include "verdict/checker.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

namespace {

using namespace partialmodel;

constexpr auto timeLimit = std::chrono::seconds(1);
constexpr unsigned generousBound = 100'000;

struct Family {
    std::string name;
    std::string property;
    /// The constant that leaves only designs that hold, if there is one.
    std::string safeSwitch;
    std::vector<int> sizes;
};

const std::vector<Family> families{
    {"philosophers", "deadlock", "MIXED", {5, 20, 80}},
    {"copyshop", "deadlock", "", {5, 20, 80}},
    {"pipeline", "deadlock", "LOSSLESS", {5, 20, 80}},
    {"tokenring", "safety", "CAREFUL", {5, 20, 80}},
    {"odometer", "safety", "", {1, 2}},
    {"permits", "safety", "PATIENT", {4, 8, 16}},
    {"election", "safety", "FILTERED", {3, 4, 6}},
    {"window", "safety", "ENOUGH", {2, 3}},
    {"minepump", "safety", "CERTIFIED", {2, 4, 8}},
};

void measure(benchmark::State& state, const Family& family, int size, const CheckOptions& options) {
    LoadOptions load{.constants = {{"N", size}}};
    if (options.engine != EngineKind::Bmc) {
        load.constants[family.safeSwitch] = 1;
    }
    const Model loaded = Model::load({fmt::format("{}/examples/families/{}.fsp", SOURCE_DIR, family.name)}, load);
    const model::PartialModel& model = loaded.data().model;
    Result result;
    while (state.KeepRunning()) {
        verdict::Checker checker(model, options, {.deadline = std::chrono::steady_clock::now() + timeLimit});
        result = checker.run(*verdict::selectProperties(model, options).at(0), verdict::Depth::Refute).result;
    }
    if (result.fails == Satisfiable::Unknown) {
        state.SkipWithError(result.reason.c_str());
    }
    state.counters["variables"] = static_cast<double>(result.statistics.variables);
    state.counters["clauses"] = static_cast<double>(result.statistics.clauses);
    state.counters["depth"] = static_cast<double>(result.statistics.depth);
}

void add(const std::string& job, EngineKind engine, const Family& family, int size) {
    for (const SatSolver solver : {SatSolver::CryptoMiniSat, SatSolver::CaDiCaL}) {
        for (const Encoding encoding : {Encoding::OneHot, Encoding::Binary}) {
            for (const Steps steps : {Steps::Parallel, Steps::Interleaving}) {
                const CheckOptions options{.properties = {family.property},
                                           .engine = engine,
                                           .bound =
                                               engine == EngineKind::Bmc ? std::optional(generousBound) : std::nullopt,
                                           .encoding = encoding,
                                           .steps = steps,
                                           .solver = solver};
                const std::string name = fmt::format("{}/{}/{}/{}_{}/{}", job, family.name, size,
                                                     encoding == Encoding::OneHot ? "onehot" : "binary",
                                                     steps == Steps::Parallel ? "parallel" : "interleaving",
                                                     solver == SatSolver::CaDiCaL ? "cadical" : "cryptominisat");
                benchmark::RegisterBenchmark(name.c_str(), measure, family, size, options)
                    ->Unit(benchmark::kMillisecond)
                    ->MinTime(0.02);
            }
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    for (const Family& family : families) {
        for (const int size : family.sizes) {
            add("bmc", EngineKind::Bmc, family, size);
            if (!family.safeSwitch.empty()) {
                add("induction", EngineKind::Induction, family, size);
                add("ic3", EngineKind::Ic3, family, size);
            }
        }
    }
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
