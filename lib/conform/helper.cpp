#include "conform/helper.hpp"

#include "support/process.hpp"

#include <partialmodel/diagnostic.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::java {
namespace {

namespace fs = std::filesystem;

/// The helper's exit code on a Java runtime that has no compiler.
constexpr int noCompiler = 3;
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

std::vector<std::string> commandFor(const fs::path& jar, const Budget& budget) {
    const char* home = std::getenv("JAVA_HOME");
    return {home != nullptr && *home != '\0' ? (fs::path(home) / "bin/java").string() : "java",
            // One short run gains nothing from the optimising compiler or a parallel collector.
            "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData",
            fmt::format("-Xmx{}m", std::clamp(budget.memoryLimit(), leastHeap, std::size_t{1} << 40U) >> 20U),
            // Standard output is for the answer alone.
            "-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-jar", jar.string()};
}

[[noreturn]] void fail(int exitCode, const std::string& complaint) {
    const auto mentions = [&](std::string_view text) { return complaint.find(text) != std::string::npos; };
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
    throw InputError("the Java helper failed: " + complaint.substr(0, longestComplaint));
}

} // namespace

std::string runHelper(const fs::path& jar, std::string_view request, const Budget& budget) {
    try {
        ProcessOutput output = runProcess(commandFor(findJar(jar), budget), request, "reading the Java code", budget);
        if (output.exitCode != 0) {
            fail(output.exitCode, output.err);
        }
        return std::move(output.out);
    } catch (const CannotStart& error) {
        throw InputError(
            fmt::format("{}; to read Java code, {}, and put it on the PATH or in JAVA_HOME", error.what(), needsJdk));
    }
}

} // namespace partialmodel::java
