#include "support/process.hpp"

#include "support/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace partialmodel {
namespace {

constexpr int pollMilliseconds = 20;

/// Kills the process unless it has been waited for.
class Child {
public:
    Child(std::vector<std::string> command, const std::array<int, 3>& streams) {
        // Of two settings, the first counts.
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
            throw CannotStart(error, std::generic_category(), "cannot run '" + command[0] + "'");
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
        pid_t ended = 0;
        do {
            ended = waitpid(id_, &status, 0);
        } while (ended < 0 && errno == EINTR);
        id_ = 0;
        return ended > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

private:
    pid_t id_ = 0;
};

} // namespace

ProcessOutput runProcess(std::vector<std::string> command, std::string_view input, const std::string& activity,
                         const Budget& budget) {
    // With the input and the errors in memory files, there is one pipe, so neither side can block the other.
    const Descriptor in(memfd_create("input", MFD_CLOEXEC));
    const Descriptor err(memfd_create("errors", MFD_CLOEXEC));
    in.write(input);
    checkedCall(lseek(in.number(), 0, SEEK_SET));
    std::array<int, 2> ends{};
    checkedCall(pipe2(ends.data(), O_CLOEXEC));
    const Descriptor out(ends[0]);
    Child child = [&] {
        const Descriptor childsEnd(ends[1]);
        return Child(std::move(command), {in.number(), childsEnd.number(), err.number()});
    }();

    ProcessOutput output;
    for (pollfd waiting{out.number(), POLLIN, 0};
         poll(&waiting, 1, pollMilliseconds) <= 0 || out.readInto(output.out);) {
        budget.check();
        budget.report([&] { return activity; });
    }
    output.exitCode = child.wait();
    budget.check();
    checkedCall(lseek(err.number(), 0, SEEK_SET));
    while (err.readInto(output.err)) {
    }
    return output;
}

} // namespace partialmodel
