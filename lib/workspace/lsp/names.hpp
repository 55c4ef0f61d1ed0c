#pragma once

#include "workspace/lsp/projects.hpp"
#include "workspace/symbols/resolver.hpp"

namespace partialmodel::lsp {

/// Questions about the name at a cursor, across the files of its model. They need no loaded model.
class Names {
public:
    /// `project` may be null.
    Names(Files& files, const Project* project, FilePointer cursorFile, std::size_t cursor);

    Json definitions() const;
    Json references(bool withDeclarations) const;
    Json highlights() const;
    /// Both throw `RequestError` for a name that cannot be renamed so.
    Json prepareRename() const;
    Json rename(const std::string& fresh) const;

    using Visitor = std::function<void(const TextFile&, const symbols::Use&)>;
    /// Of the thing at the cursor, with its declarations.
    void forEachUse(const Visitor& visit) const;
    const TextFile& fileOf(const symbols::Index* index) const;

    const FilePointer file;
    const std::size_t offset;
    const std::vector<FilePointer> relatives;
    const symbols::Resolver resolver;
    /// Null and empty if the cursor is on no name.
    const symbols::Use* const use;
    const symbols::Declarations declarations;

private:
    /// Whether it is a local of Promela, and a macro names that of whichever process uses it.
    bool isSharedThroughMacro() const;
    bool clashesWith(const std::string& fresh) const;
};

/// `decisions` are the names of the model's, as far as they are known.
Json completions(const Names& names, const std::vector<std::string>& decisions);
Json outlineOf(const TextFile& file, bool asTree);

} // namespace partialmodel::lsp
