#pragma once

#include "workspace/lsp/names.hpp"

/// What the editor shows of a model beside its text. A project may be null, or not loaded.
namespace partialmodel::lsp {

/// The decisions that a cursor names or stands in, as places in the project's list. The project must be loaded.
std::vector<std::size_t> decisionsAt(const Project& project, Files& files, const Names& names);

Json hover(const Project* project, Files& files, const Names& names);
Json codeLenses(const Project* project, Files& files, const TextFile& file);
Json inlayHints(const Project* project, Files& files, const TextFile& file, Span lines);

} // namespace partialmodel::lsp
