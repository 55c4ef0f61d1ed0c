#include "edit/scanner.hpp"

#include <algorithm>

namespace partialmodel::edit {

Scanner::Scanner(model::Sources sources, const Budget& budget) : sources_(std::move(sources)) {
    for (model::FileId file = 0; file < sources_.size(); ++file) {
        inputs_.emplace_back(sources_, file, complaints_, budget);
    }
}

Span Scanner::whole(model::FileId file) const {
    return {{file, 0}, static_cast<std::uint32_t>(sources_.text(file).size())};
}

Span Scanner::tokenFrom(model::Location at) {
    syntax::Input& input = inputs_[at.file];
    const std::string_view token = input.peek(input.begin() + at.offset).text;
    const auto offset = static_cast<std::uint32_t>(token.begin() - input.begin());
    return {{at.file, offset}, static_cast<std::uint32_t>(offset + token.size())};
}

std::string Scanner::tokensOf(Span span) {
    std::string tokens;
    for (model::Location at = span.begin; at.offset < span.end;) {
        const Span token = tokenFrom(at);
        tokens.append(textOf(token)).append(" ");
        at = endOf(token);
    }
    return tokens;
}

bool Scanner::endsInOpenComment(model::FileId file) {
    tokensOf(whole(file));
    return inputs_[file].metOpenComment();
}

std::string_view Scanner::lineEnding(model::FileId file) const {
    const std::string_view text = sources_.text(file);
    const std::size_t first = text.find_first_of("\r\n");
    return first == std::string_view::npos ? "\n" : text.substr(first, text.substr(first).starts_with("\r\n") ? 2 : 1);
}

std::string_view Scanner::indentAt(model::Location at) const {
    std::string_view line = std::string_view(sources_.text(at.file)).substr(0, at.offset);
    line.remove_prefix(line.find_last_of("\r\n") + 1);
    return line.substr(0, line.find_first_not_of(blanks));
}

model::Location Scanner::pastTrailingComment(model::Location at) const {
    const std::string_view text = sources_.text(at.file);
    const std::size_t next = std::min(text.find_first_not_of(blanks, at.offset), text.size());
    if (next < text.size() && !isLineEnd(text[next]) && !text.substr(next).starts_with("//")) {
        return at;
    }
    return {at.file, static_cast<std::uint32_t>(std::min(text.find_first_of("\r\n", next), text.size()))};
}

} // namespace partialmodel::edit
