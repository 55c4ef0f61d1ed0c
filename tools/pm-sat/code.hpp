#pragma once

#include "command.hpp"

#include <partialmodel/conform.hpp>

namespace pmsat {

/// `--code`, `--classpath` and `--bind`.
std::vector<Flag> codeFlags();
/// The same, with `--code` required, and then `others`.
std::vector<Flag> requiredCodeFlags(const std::vector<Flag>& others);

partialmodel::JavaCode javaCode(const Invocation& invocation);

/// Checks the code, and prints the notes and warnings.
partialmodel::Conformance conformTo(const Invocation& invocation, const partialmodel::Model& model);
ExitCode exitCodeOf(partialmodel::ConformanceStatus status);

/// Without `--code`, the model itself. Otherwise prints what is assumed of the code, and returns the model with only
/// the designs that the code implements. Throws `InputError` unless the code conforms.
partialmodel::Model restrictToCode(const Invocation& invocation, const partialmodel::Model& model);

} // namespace pmsat
