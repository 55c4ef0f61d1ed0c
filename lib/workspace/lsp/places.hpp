#pragma once

#include "workspace/lsp/projects.hpp"

namespace partialmodel::lsp {

struct Place {
    FilePointer file;
    Span span;

    bool isOnLines(const TextFile& other, Span lines) const {
        return file->path == other.path && other.lineAround(lines.begin).begin <= span.begin &&
               span.begin <= other.lineAround(lines.end).end;
    }
};

/// Turns the positions of a loaded project into places in the editor.
class Places {
public:
    /// The arguments must outlive it.
    Places(const Project& project, Files& files) : project_(project), files_(files) {}

    /// The name that starts there. It has no file if there is no such place.
    Place of(const Position& position) const;
    /// The same, but the start of an open file serves where there is none.
    Place ofOrStart(const Position& position) const;
    /// The declaration of one of the loaded properties or, if it has none, that of the system.
    Place ofProperty(std::size_t index) const;
    /// The system's symbol, if it has one.
    std::pair<FilePointer, const symbols::Symbol*> system() const;

private:
    const Project& project_;
    Files& files_;
};

} // namespace partialmodel::lsp
