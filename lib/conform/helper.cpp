#include "conform/helper.hpp"

#include "support/process.hpp"

#include <partialmodel/diagnostic.hpp>

#include <fmt/format.h>

#include <sys/resource.h>

#include <algorithm>
#include <optional>

namespace partialmodel::java {
namespace {

namespace fs = std::filesystem;

/// The helper's exit code on a Java runtime that has no compiler.
constexpr int noCompiler = 3;
/// Those of `env`.
constexpr int cannotRun = 126;
constexpr int notFound = 127;
constexpr std::string_view endOfAnswer = "\nend";
constexpr std::size_t addressSpaceBesidesHeap = std::size_t{600} << 20U;
constexpr std::size_t leastHeap = std::size_t{64} << 20U;
constexpr std::size_t longestComplaint = 2000;
constexpr std::string_view needsJdk =
    "install a JDK, version 17 or later (on Debian: apt install default-jdk-headless)";

fs::path findJar(const fs::path& otherwise) {
    std::error_code ignored;
    for (const fs::path& jar :
         {fs::read_symlink("/proc/self/exe", ignored).parent_path() / HELPER_FROM_PROGRAM, otherwise}) {
        if (fs::is_regular_file(jar, ignored)) {
            return jar;
        }
    }
    throw InputError(fmt::format("java-calls.jar is missing, as happens when partialmodel is built without a JDK; {}, "
                                 "then run CMake, build and install again",
                                 needsJdk));
}

/// `ulimit -v`, which counts what the JVM only reserves.
std::optional<std::size_t> addressSpaceLimit() {
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur == RLIM_INFINITY ? std::nullopt : std::optional<std::size_t>(limit.rlim_cur);
}

std::vector<std::string> commandFor(const fs::path& jar, const Budget& budget) {
    const char* home = std::getenv("JAVA_HOME");
    // Options that are meant for the user's own programs can clash with these.
    std::vector<std::string> command{
        "/usr/bin/env", "-u", "JAVA_TOOL_OPTIONS", "-u", "_JAVA_OPTIONS", "-u", "JDK_JAVA_OPTIONS",
        "MALLOC_ARENA_MAX=2", home != nullptr && *home != '\0' ? (fs::path(home) / "bin/java").string() : "java",
        // One short run gains nothing from the optimising compiler or a parallel collector.
        "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData",
        // Standard output is for the answer alone, and no file is left behind.
        "-XX:+DisplayVMOutputToStderr", "-XX:+SuppressFatalErrorMessage", "-Xlog:disable"};
    std::size_t heap = std::min(budget.memoryLimit(), std::size_t{1} << 40U);
    if (const std::optional<std::size_t> limit = addressSpaceLimit()) {
        heap = std::min(heap, (*limit - std::min(*limit, addressSpaceBesidesHeap)) / 2);
        command.insert(command.end(), {"-XX:CompressedClassSpaceSize=64m", "-DstackMegabytes=64"});
    }
    command.insert(command.end(), {fmt::format("-Xmx{}m", std::max(heap, leastHeap) >> 20U), "-jar", jar.string()});
    return command;
}

[[noreturn]] void fail(int exitCode, const std::string& complaint) {
    const auto mentions = [&](std::string_view text) { return complaint.find(text) != std::string::npos; };
    if (exitCode == cannotRun || exitCode == notFound) {
        throw InputError(
            fmt::format("cannot run java; to read Java code, {}, and put it on the PATH or in JAVA_HOME", needsJdk));
    }
    if (mentions("org/objectweb/asm")) {
        throw InputError("the library ASM is missing (on Debian: apt install libasm-java)");
    }
    if (exitCode == noCompiler || mentions("UnsupportedClassVersionError") || mentions("NoClassDefFoundError") ||
        mentions("Unrecognized option")) {
        throw InputError(fmt::format("this Java has no compiler, or is too old; {}", needsJdk));
    }
    if (mentions("OutOfMemoryError")) {
        throw Interrupted("the memory limit was reached while reading the Java code");
    }
    if (mentions("StackOverflowError")) {
        throw InputError("the Java code is nested too deeply for javac");
    }
    if (const std::optional<std::size_t> limit = addressSpaceLimit(); limit && !mentions("\tat ")) {
        throw InputError(fmt::format("Java could not run in {} MB of address space; raise `ulimit -v`", *limit >> 20U));
    }
    throw InputError("the Java helper failed: " +
                     (complaint.empty() ? "it ended without an answer" : complaint.substr(0, longestComplaint)));
}

} // namespace

std::string runHelper(const fs::path& jar, std::string_view request, const Budget& budget) {
    ProcessOutput output = runProcess(commandFor(findJar(jar), budget), request, "reading the Java code", budget);
    // The exit code alone does not do: it is lost where the caller ignores SIGCHLD.
    if (!output.out.ends_with(endOfAnswer)) {
        fail(output.exitCode, output.err);
    }
    output.out.resize(output.out.size() - endOfAnswer.size());
    return std::move(output.out);
}

} // namespace partialmodel::java
