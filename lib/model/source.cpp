#include "model/source.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <string_view>

namespace partialmodel::model {
namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t excerptReach = 120;

unsigned characterCount(std::string_view text) {
    return static_cast<unsigned>(std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

} // namespace

FileId Sources::add(std::string name, std::string text) {
    std::vector<std::uint32_t> lineStarts{text.starts_with(byteOrderMark) ? 3U : 0U};
    for (std::uint32_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) {
            lineStarts.push_back(at + 1);
        }
    }
    files_.push_back(std::make_shared<File>(File{std::move(name), std::move(text), std::move(lineStarts)}));
    return static_cast<FileId>(files_.size() - 1);
}

Position Sources::position(Location where) const {
    if (where.file == Location::noFile) {
        return {};
    }
    const File& file = *files_[where.file];
    const std::uint32_t offset = std::max(where.offset, file.lineStarts.front());
    const auto nextLine = std::ranges::upper_bound(file.lineStarts, offset);
    const std::uint32_t start = *std::prev(nextLine);
    return {file.name, static_cast<unsigned>(nextLine - file.lineStarts.begin()),
            characterCount(std::string_view(file.text).substr(start, offset - start)) + 1};
}

Diagnostic Sources::diagnostic(Severity severity, Location where, std::string message) const {
    Diagnostic result{severity, position(where), std::move(message)};
    if (result.position.line == 0) {
        return result;
    }
    const File& file = *files_[where.file];
    const std::size_t lineStart = file.lineStarts[result.position.line - 1];
    const std::size_t offset = std::clamp<std::size_t>(where.offset, lineStart, file.text.size());
    const std::size_t before = std::min(offset - lineStart, excerptReach);
    std::string_view shown = std::string_view(file.text).substr(offset - before, before + excerptReach);
    shown = shown.substr(0, shown.find_first_of("\r\n"));
    // Even a tab would misplace the caret.
    result.excerpt = withoutControls(std::string(shown));
    result.excerptColumn = characterCount(shown.substr(0, before)) + 1;
    return result;
}

void Sources::fail(Location where, std::string message) const {
    throw InputError(std::vector{diagnostic(Severity::Error, where, std::move(message))});
}

} // namespace partialmodel::model
