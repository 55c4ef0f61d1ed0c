#pragma once

#include "support/budget.hpp"

#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace partialmodel {

struct ProcessOutput {
    /// -1 if a signal ended it, or if the caller ignores SIGCHLD, so that the code is lost.
    int exitCode = 0;
    std::string out;
    std::string err;
};

/// The program is not on the PATH, or cannot be run.
class CannotStart : public std::system_error {
public:
    using std::system_error::system_error;
};

/// Runs a program from the PATH, without a shell and in a UTF-8 locale. The process never outlives the call.
/// `activity` is the progress line meanwhile. Throws `CannotStart` or `Interrupted`.
ProcessOutput runProcess(std::vector<std::string> command, std::string_view input, const std::string& activity,
                         const Budget& budget);

} // namespace partialmodel
