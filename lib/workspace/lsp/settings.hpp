#pragma once

#include "workspace/lsp/protocol.hpp"

#include <partialmodel/conform.hpp>
#include <partialmodel/options.hpp>

namespace partialmodel::lsp {

/// What the command line would say of one model.
struct Setup {
    std::vector<std::string> files;
    LoadOptions options;
    /// Without paths, the code is sought.
    JavaCode code;
};

struct Settings {
    Settings() = default;
    /// Paths are from `root`. Throws `RequestError`.
    Settings(const Json& given, const std::string& root);

    std::chrono::seconds timeout{60};
    Fairness fairness = Fairness::Choice;
    bool inlayHints = true;
    bool checksCode = true;
    std::vector<Setup> models;
};

} // namespace partialmodel::lsp
