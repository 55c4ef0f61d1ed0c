#pragma once

#include "command.hpp"

#include <partialmodel/check.hpp>

/// What the commands that check properties share.
namespace pmsat {

/// `--property`, `--ltl`, `--engine` and the rest, with `--code`.
std::vector<Flag> checkingFlags();
std::vector<Flag> checkingFlagsWithoutCode();
partialmodel::CheckOptions checkOptions(const Invocation& invocation);
partialmodel::Fairness fairnessOf(const Invocation& invocation);
/// The model, restricted to the designs that `--code` implements.
partialmodel::Model loadForChecking(const Invocation& invocation);

/// With `together`, only the joint answer counts.
ExitCode exitCodeOf(const partialmodel::Results& results, bool explained, bool together = false);

/// `check`'s and `explain`'s own flags, and their work.
std::vector<Flag> checkFlags();
ExitCode runCheck(const Invocation& invocation, bool explains);

} // namespace pmsat
