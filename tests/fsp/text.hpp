#pragma once

#include "api/model_data.hpp"

#include <gmock/gmock.h>

/// Short descriptions of what a text of FSP lowers to.
namespace partialmodel::testing {

Model loadFsp(const std::string& text, const LoadOptions& options = {});

/// `STATES/TRANSITIONS` of the one design, then ` deadlock` and ` error` if they are reachable.
std::string sizeOf(const std::string& text, const LoadOptions& options = {});
/// The visible actions, sorted, with a space between them.
std::string alphabetOf(const std::string& text, const LoadOptions& options = {});
/// Whether the systems of two texts are strongly bisimilar.
::testing::AssertionResult behaveAlike(const std::string& text, const std::string& plain,
                                       const LoadOptions& options = {});
/// `LINE:COLUMN: message`.
std::string errorOf(const std::string& text, const LoadOptions& options = {});
std::vector<std::string> warningsOf(const std::string& text);

} // namespace partialmodel::testing
