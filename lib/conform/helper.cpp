#include "conform/helper.hpp"

#include <partialmodel/diagnostic.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

namespace partialmodel::java {
namespace {

namespace fs = std::filesystem;

/// The helper's exit code on a Java runtime that has no compiler.
constexpr int noCompiler = 3;
constexpr int pollMilliseconds = 20;
constexpr std::size_t leastHeap = std::size_t{64} << 20U;
constexpr std::size_t longestComplaint = 2000;
constexpr std::string_view needsJdk =
    "install a JDK, version 17 or later (on Debian: apt install default-jdk-headless)";

template <class Result>
Result checked(Result result) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot talk to the Java helper");
    }
    return result;
}

class Descriptor {
public:
    explicit Descriptor(int number) : number_(checked(number)) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(number_); }

    int number() const { return number_; }

    /// Adds what there is to read, and returns false at the end.
    bool readInto(std::string& text) const {
        std::array<char, 1U << 16U> block{};
        const auto count = static_cast<std::size_t>(checked(read(number_, block.data(), block.size())));
        text.append(block.data(), count);
        return count != 0;
    }

private:
    int number_;
};

/// Kills the process unless it has been waited for.
class Child {
public:
    Child(std::vector<std::string> command, const std::array<int, 3>& streams) {
        // The JVM reads paths in the locale's encoding, and takes the first of two settings.
        std::string locale = "LC_ALL=C.UTF-8";
        std::vector<char*> environment{locale.data()};
        for (char** setting = environ; *setting != nullptr; ++setting) {
            environment.push_back(*setting);
        }
        environment.push_back(nullptr);
        std::vector<char*> arguments(command.size() + 1);
        std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });

        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        for (int stream = 0; stream < 3; ++stream) {
            posix_spawn_file_actions_adddup2(&actions, streams.at(stream), stream);
        }
        const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environment.data());
        posix_spawn_file_actions_destroy(&actions);
        if (error != 0) {
            throw InputError(fmt::format("cannot run '{}': {}; to read Java code, {}, and put it on the PATH or in "
                                         "JAVA_HOME",
                                         command[0], std::generic_category().message(error), needsJdk));
        }
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        if (id_ != 0) {
            kill(id_, SIGKILL);
            wait();
        }
    }

    int wait() {
        int status = 0;
        while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
        }
        id_ = 0;
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

private:
    pid_t id_ = 0;
};

fs::path findJar(const fs::path& otherwise) {
    std::error_code ignored;
    for (const fs::path& jar :
         {fs::read_symlink("/proc/self/exe", ignored).parent_path() / HELPER_FROM_PROGRAM, otherwise}) {
        if (fs::is_regular_file(jar, ignored)) {
            return jar;
        }
    }
    throw InputError(fmt::format("java-calls.jar is missing, as happens when partialmodel is built without a JDK; {}, "
                                 "then build and install it again",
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

[[noreturn]] void fail(int exitCode, const Descriptor& errors) {
    std::string complaint;
    checked(lseek(errors.number(), 0, SEEK_SET));
    errors.readInto(complaint);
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
    const Descriptor input(memfd_create("request", MFD_CLOEXEC));
    const Descriptor errors(memfd_create("errors", MFD_CLOEXEC));
    for (std::size_t done = 0; done < request.size();) {
        done += checked(pwrite(input.number(), request.data() + done, request.size() - done, static_cast<off_t>(done)));
    }
    std::array<int, 2> ends{};
    checked(pipe2(ends.data(), O_CLOEXEC));
    const Descriptor output(ends[0]);
    Child child = [&] {
        const Descriptor childsEnd(ends[1]);
        return Child(commandFor(findJar(jar), budget), {input.number(), childsEnd.number(), errors.number()});
    }();

    std::string answer;
    for (pollfd waiting{output.number(), POLLIN, 0};
         poll(&waiting, 1, pollMilliseconds) <= 0 || output.readInto(answer);) {
        budget.check();
        budget.report([] { return "reading the Java code"; });
    }
    const int exitCode = child.wait();
    budget.check();
    if (exitCode != 0) {
        fail(exitCode, errors);
    }
    return answer;
}

} // namespace partialmodel::java
