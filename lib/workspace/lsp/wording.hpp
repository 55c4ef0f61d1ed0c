#pragma once

#include "workspace/lsp/projects.hpp"

namespace partialmodel::lsp {

/// Such as "deadlock: Maybe, holds in 8 of 16 designs (50%)", for one of the loaded properties.
std::string verdictLine(const Project& project, std::size_t property);
/// That line, what goes wrong and in which design, and the constraint that would help.
std::string verdictInFull(const Project& project, std::size_t property);
/// A value, with its name if it has one.
std::string valueText(const Decision& decision, int value);
/// The values that it has in some design or, until those are known, all.
std::vector<int> valuesOf(const Project& project, const Decision& decision);
/// In Markdown.
std::string decisionText(const Project& project, const Decision& decision);
/// A condition in one pair of brackets, as `require` is written.
std::string requireLine(const std::string& condition);
bool hasRequire(const Project& project);

} // namespace partialmodel::lsp
