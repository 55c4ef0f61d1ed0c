#include "workspace/lsp/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

namespace partialmodel::lsp {
namespace {

bool continuesCharacter(char byte) {
    return (byte & 0xC0) == 0x80;
}

/// A character of four bytes takes two code units.
std::size_t codeUnitsFrom(const char* at) {
    return continuesCharacter(at[0]) ? 0 : (at[0] & 0xF8) == 0xF0 && continuesCharacter(at[1]) ? 2 : 1;
}

} // namespace

TextFile::TextFile(std::string filePath, std::string fileUri, Language notation, std::string content,
                   std::optional<std::int64_t> number)
    : path(std::move(filePath)), uri(std::move(fileUri)), language(notation), text(std::move(content)),
      version(number) {
    const char* const start = text.c_str();
    for (const char *at = start, *end = start + text.size(); at < end; ++at) {
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
            lineStarts_.push_back(static_cast<std::uint32_t>(at + 1 - start));
        }
    }
}

std::size_t TextFile::advance(std::size_t line, std::size_t count, bool inCodeUnits) const {
    if (line >= lineStarts_.size()) {
        return text.size();
    }
    std::size_t at = lineStarts_[line];
    for (std::size_t passed = 0; at < text.size() && text[at] != '\n' && text[at] != '\r'; ++at) {
        const std::size_t units = codeUnitsFrom(text.c_str() + at);
        if (passed += inCodeUnits ? units : std::min<std::size_t>(units, 1); passed > count) {
            break;
        }
    }
    return at;
}

std::size_t TextFile::offsetOf(const Position& position) const {
    if (position.line == 0) {
        return 0;
    }
    const std::size_t mark = position.line == 1 && text.starts_with(byteOrderMark) ? 1 : 0;
    return advance(position.line - 1, std::max(position.column, 1U) - 1 + mark, isJava(path));
}

Point TextFile::pointAt(std::size_t offset) const {
    Point point{static_cast<std::size_t>(std::upper_bound(lineStarts_.begin(), lineStarts_.end(), offset) -
                                         lineStarts_.begin()) -
                1};
    for (std::size_t at = lineStarts_[point.line]; at < std::min(offset, text.size()); ++at) {
        point.character += codeUnitsFrom(text.c_str() + at);
    }
    return point;
}

Span TextFile::lineAround(std::size_t offset) const {
    const std::uint32_t start = *std::prev(std::upper_bound(lineStarts_.begin(), lineStarts_.end(), offset));
    return {start, static_cast<std::uint32_t>(std::min(text.find_first_of("\r\n", start), text.size()))};
}

Span TextFile::wordFrom(std::size_t offset) const {
    std::size_t end = offset + symbols::wordLength(std::string_view(text).substr(offset));
    if (end == offset && offset < text.size() && text[offset] != '\n' && text[offset] != '\r') {
        for (++end; continuesCharacter(text[end]);) {
            ++end;
        }
    }
    return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(end)};
}

const symbols::Index& TextFile::index() const {
    if (!index_) {
        index_ = std::make_unique<symbols::Index>(language == Language::None ? std::string_view() : text, language);
    }
    return *index_;
}

std::string pathOfUri(std::string_view uri) {
    for (const std::string_view start : {"file:///", "file://localhost/", "file:/"}) {
        if (!uri.starts_with(start) || (start == "file:/" && uri.starts_with("file://"))) {
            continue;
        }
        std::string path;
        for (std::size_t at = start.size() - 1; at < uri.size(); ++at) {
            unsigned byte = 0;
            const char* const digits = uri.data() + at + 1;
            const bool isEscape = uri[at] == '%' && at + 2 < uri.size() &&
                                  std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
            path += isEscape ? static_cast<char>(byte) : uri[at];
            at += isEscape ? 2 : 0;
        }
        return std::filesystem::path(path).lexically_normal();
    }
    return "";
}

std::string uriOfPath(std::string_view path) {
    std::string uri = "file://";
    for (const char letter : path) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool isPlain = byte < 0x80 && (std::isalnum(byte) != 0 ||
                                             std::string_view("/-._~").find(letter) != std::string_view::npos);
        uri += isPlain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return uri;
}

} // namespace partialmodel::lsp
