#pragma once

#include "command.hpp"

#include <partialmodel/baseline.hpp>

/// `--baseline` and `--per-design`.
namespace pmsat {

std::vector<Flag> gateFlags();
/// Nothing without `--baseline`.
std::optional<partialmodel::Baseline> loadBaseline(const Invocation& invocation);

/// Prints what is worse than before, or adds it to `json`.
ExitCode judgeAgainst(const partialmodel::BaselineComparison& comparison, const Invocation& invocation, Json& json);

} // namespace pmsat
