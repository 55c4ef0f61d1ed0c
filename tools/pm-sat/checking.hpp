#pragma once

#include "command.hpp"

#include <partialmodel/baseline.hpp>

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

/// How a command comes by the results of a check.
struct Checking {
    std::function<partialmodel::Results(const partialmodel::ResultListener&)> answer;
    /// If given, more work that a deadline may cut short.
    std::function<void(const partialmodel::Results&)> followUp;
    /// Prints more, or adds to the JSON. It is told whether the other two have returned.
    std::function<void(bool isFinished, Json&)> addendum;
};
/// Prints the results as they come, and then the joint answer and the comparison with the baseline.
ExitCode presentCheck(const Invocation& invocation, const partialmodel::Model& model,
                      const partialmodel::CheckOptions& options, bool explains,
                      const std::optional<partialmodel::Baseline>& baseline, const Checking& checking);

/// The flags of `check` and `explain` for one whole run on a model.
std::vector<Flag> modelCheckFlags();
/// All their flags, and their work.
std::vector<Flag> checkFlags();
ExitCode runCheck(const Invocation& invocation, bool explains);

} // namespace pmsat
