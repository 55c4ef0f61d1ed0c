#include "support/files.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <system_error>

namespace partialmodel::testing {

namespace fs = std::filesystem;

fs::path sourceDir() {
    return SOURCE_DIR;
}

fs::path binaryDir() {
    return BINARY_DIR;
}

fs::path corpusDir() {
    return CORPUS_DIR;
}

std::string readFile(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

ScratchDir::ScratchDir() {
    std::string pattern = fs::temp_directory_path() / "partialmodel-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), pattern);
    }
    path_ = pattern;
}

ScratchDir::~ScratchDir() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string ScratchDir::write(const std::string& name, std::string_view text) const {
    const fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << text;
    return file;
}

Output runProgram(const std::vector<std::string>& command, const fs::path& directory) {
    const ScratchDir captured;
    const std::string out = captured.write("out", "");
    const std::string err = captured.write("err", "");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());

    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) {
        arguments[i] = const_cast<char*>(command[i].c_str());
    }
    pid_t child = 0;
    const int failure = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
        return {127, "", command[0] + ": " + std::generic_category().message(failure)};
    }
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), readFile(out), readFile(err)};
}

bool isInstalled(const std::string& program) {
    return runProgram({"sh", "-c", "command -v \"$0\"", program}).exitCode == 0;
}

Output runPmSat(std::vector<std::string> arguments, const fs::path& directory) {
    arguments.insert(arguments.begin(), binaryDir() / "bin/pm-sat");
    return runProgram(arguments, directory);
}

} // namespace partialmodel::testing
