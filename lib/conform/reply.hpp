#pragma once

#include "conform/sources.hpp"

#include <partialmodel/java_threads.hpp>

#include <nlohmann/json_fwd.hpp>

/// What the helper's answers share.
namespace partialmodel::java {

void from_json(const nlohmann::json& array, Place& place); // NOLINT(readability-identifier-naming)

/// Throws an `InputError` if the answer is a refusal.
void throwErrors(const nlohmann::json& answer, const Sources& sources);

/// From an object with `at` and `text`.
CodeRemark remarkOf(const nlohmann::json& object, const Sources& sources);

/// Has the helper interpret the code. `goal` is "deadlock" or "behaviours". Warns of files that are left out.
nlohmann::json interpret(const Sources& sources, const std::string& goal, const ThreadOptions& options,
                         const Control& control, const std::filesystem::path& helper,
                         std::vector<Diagnostic>& warnings);

} // namespace partialmodel::java
