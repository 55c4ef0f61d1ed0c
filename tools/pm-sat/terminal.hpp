#pragma once

#include <partialmodel/diagnostic.hpp>

#include <string_view>

namespace pmsat {

enum class Colour { Red = 31, Green = 32, Yellow = 33, Magenta = 35 };

/// In bold colour if standard output is a terminal, and NO_COLOR is not set.
std::string painted(const std::string& text, Colour colour);

/// One line on standard error, if that is a terminal, which the next line or any other output replaces.
void showProgress(std::string_view line);
void clearProgress();

void printDiagnostics(const std::vector<partialmodel::Diagnostic>& diagnostics);

} // namespace pmsat
