#pragma once

#include "workspace/lsp/text_file.hpp"

#include <partialmodel/conform.hpp>

#include <set>

namespace partialmodel::lsp {

/// The conformance of an Archface-U model to the code in its workspace.
struct CodeCheck {
    /// `files` are the model's. Only the server's own thread may make it, but any may run it.
    CodeCheck(Model checked, const std::vector<FilePointer>& files, JavaCode given, std::string workspace);

    /// It has no problems if there is no code. What stops it is a note.
    Conformance run(const Control& control, const std::filesystem::path& helper) const;

    Model model;
    JavaCode code;
    std::filesystem::path folder;
    std::filesystem::path root;
    /// The names that the model's classes would have.
    std::set<std::string> classes;
    /// Java files that the editor has open, and whose text may not be on disk.
    std::vector<FilePointer> unsaved;
};

} // namespace partialmodel::lsp
