// `conform` beside javac's own analysis, on javac's own 148,000 lines from the JDK's src.zip.

#include <partialmodel/conform.hpp>

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <cstdlib>

namespace {

using namespace partialmodel;
namespace fs = std::filesystem;

constexpr const char* unpack = R"sh(jar xf "$(dirname "$(readlink -f "$(command -v javac)")")/../lib/src.zip" )sh"
                               "jdk.compiler/com/sun/tools/javac && find jdk.compiler -name '*.java' > files";
/// Parses, attributes and analyses the flow, and writes no class.
constexpr const char* analyse = "javac -proc:none -nowarn -XDshould-stop.ifNoError=FLOW -XDshould-stop.ifError=FLOW "
                                "--patch-module jdk.compiler=jdk.compiler @files > javac.log 2>&1";
constexpr const char* helpersOptions = " -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC";

/// A thread that reaches a few methods, as most do.
constexpr const char* smallModel = R"(
interface component cBits { void incl(int x); void sizeTo(int length); }
interface connector cSet (cBits bits) { bits.incl = ([bits.sizeTo] -> bits.incl); })";

/// A thread that starts where a compilation does, and so reaches nearly all of the code.
constexpr const char* wideModel = R"(
interface component cJavaCompiler {
    void compile(Collection sources, Collection classes, Iterable processors, Collection modules);
}
interface component cLog { void error(JCDiagnostic.Error error); void warning(JCDiagnostic.Warning warning); }
interface connector cJavac (cJavaCompiler compiler, cLog log) {
    compiler.compile = (log.error -> compiler.compile | log.warning -> [log.error] -> compiler.compile);
})";

struct Cost {
    double wall = 0;
    double cpu = 0;
};

Cost costSoFar() {
    Cost cost{std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count()};
    for (const int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
        rusage usage{};
        getrusage(static_cast<__rusage_who_t>(who), &usage);
        for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
            cost.cpu += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
        }
    }
    return cost;
}

template <class Work>
Cost costOf(Work work) {
    const Cost before = costSoFar();
    work();
    const Cost after = costSoFar();
    return {after.wall - before.wall, after.cpu - before.cpu};
}

void conformBesideJavac(benchmark::State& state) {
    std::string folder = fs::temp_directory_path() / "conform-bench-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) {
        state.SkipWithError("cannot make a temporary folder");
        return;
    }
    const fs::path start = fs::current_path();
    fs::current_path(folder);
    bool works = std::system(unpack) == 0;

    for ([[maybe_unused]] const auto iteration : state) {
        const auto javac = [&](const std::string& command) {
            return costOf([&] { works = works && std::system(command.c_str()) == 0; });
        };
        const Cost plain = javac(analyse);
        const Cost tuned = javac(std::string(analyse) + helpersOptions);
        if (!works) {
            state.SkipWithError("needs a JDK with its src.zip (on Debian: openjdk-17-source)");
            break;
        }
        std::string statuses;
        for (const SourceText& text : {SourceText{"small.arch", smallModel}, SourceText{"wide.arch", wideModel}}) {
            const std::string name = fs::path(text.name).stem();
            Conformance result;
            const Cost ours = costOf([&] { result = conform(Model::parse({text}), {.paths = {"jdk.compiler"}}); });
            statuses += fmt::format("{}: {}; ", name, toString(result.status));
            state.counters[name + "_wall"] = ours.wall / plain.wall;
            state.counters[name + "_cpu"] = ours.cpu / plain.cpu;
            state.counters[name + "_wall_tuned"] = ours.wall / tuned.wall;
            state.counters[name + "_cpu_tuned"] = ours.cpu / tuned.cpu;
        }
        state.SetLabel(statuses + "the counters are ratios to javac");
        state.counters["javac_cpu_seconds"] = plain.cpu;
    }
    fs::current_path(start);
    fs::remove_all(folder);
}

BENCHMARK(conformBesideJavac)->Iterations(1)->Unit(benchmark::kSecond);

} // namespace

BENCHMARK_MAIN();
