#pragma once

#include "workspace/lsp/projects.hpp"

namespace partialmodel::lsp {

/// The diagnostics of all projects, as the editor was last told of them.
class Problems {
public:
    /// The parameters of a `publishDiagnostics` for each file whose list or version is new.
    std::vector<Json> news(const Projects& projects, Files& files);

private:
    /// By URI.
    std::map<std::string, std::string> published_;
};

/// The diagnostic for one of the loaded properties, which must have a counterexample.
Json verdictDiagnostic(const Project& project, Files& files, std::size_t property);

} // namespace partialmodel::lsp
