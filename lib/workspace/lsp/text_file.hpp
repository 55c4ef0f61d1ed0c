#pragma once

#include "workspace/symbols/index.hpp"

#include <partialmodel/diagnostic.hpp>

#include <memory>

namespace partialmodel::lsp {

using symbols::Language;
using symbols::Span;

/// As the protocol counts: from 0, and in UTF-16 code units.
struct Point {
    std::size_t line = 0;
    std::size_t character = 0;
};

/// One version of a file, from the editor or from disk. Any thread may read its text.
class TextFile {
public:
    TextFile(std::string filePath, std::string fileUri, Language notation, std::string content,
             std::optional<std::int64_t> number = std::nullopt);
    TextFile(const TextFile&) = delete;
    TextFile& operator=(const TextFile&) = delete;

    /// A point past the end of its line, or of the text, stands for that end.
    std::size_t offsetOf(Point point) const { return advance(point.line, point.character, true); }
    /// Models count columns in characters, and Java in code units.
    std::size_t offsetOf(const Position& position) const;
    Point pointAt(std::size_t offset) const;
    /// Without its line end.
    Span lineAround(std::size_t offset) const;
    /// The name or the character that starts here.
    Span wordFrom(std::size_t offset) const;
    std::string_view textOf(Span span) const {
        return std::string_view(text).substr(span.begin, span.end - span.begin);
    }

    /// It is built at the first call, which only the server's own thread may make.
    const symbols::Index& index() const;

    const std::string path;
    const std::string uri;
    const Language language;
    const std::string text;
    /// If the editor has it open.
    const std::optional<std::int64_t> version;

private:
    std::size_t advance(std::size_t line, std::size_t count, bool inCodeUnits) const;

    std::vector<std::uint32_t> lineStarts_{0};
    mutable std::unique_ptr<const symbols::Index> index_;
};
using FilePointer = std::shared_ptr<const TextFile>;

inline bool isJava(std::string_view path) {
    return path.ends_with(".java");
}

inline constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

/// Empty for a URI of anything but a local file.
std::string pathOfUri(std::string_view uri);
std::string uriOfPath(std::string_view path);

} // namespace partialmodel::lsp
