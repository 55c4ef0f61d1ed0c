#include "features/uvl_lexer.hpp"

#include "support/text.hpp"

#include <fmt/format.h>

namespace partialmodel::features {
namespace {

using TokenKind = UvlToken::Kind;

constexpr std::size_t maxOpenBrackets = 256;
constexpr std::size_t tabWidth = 8;

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool startsWord(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
}

bool continuesWord(char c) {
    return startsWord(c) || isDigit(c) || std::string_view("#%?\\';").find(c) != std::string_view::npos;
}

} // namespace

UvlLexer::UvlLexer(const model::Sources& sources, model::FileId file, const Budget& budget)
    : sources_(sources), file_(file), budget_(budget), text_(sources.text(file)),
      rest_(text_.substr(text_.starts_with("\xEF\xBB\xBF") ? 3 : 0)), lineStart_(rest_.begin()),
      takenUpTo_(lineStart_) {
    advance();
}

UvlToken UvlLexer::take() {
    const UvlToken token = next_;
    takenUpTo_ = token.text.end();
    advance();
    return token;
}

bool UvlLexer::accept(std::string_view text) {
    if (next_.text != text) {
        return false;
    }
    take();
    return true;
}

void UvlLexer::expect(std::string_view symbol) {
    if (!accept(symbol)) {
        failOnNext(fmt::format("'{}'", symbol));
    }
}

/// False at the end of a line that has tokens.
bool UvlLexer::skipToToken() {
    while (!rest_.empty()) {
        budget_.tick();
        if (rest_[0] == '\n' || rest_[0] == '\r') {
            if (next_.kind != TokenKind::LineEnd && brackets_.empty()) {
                return false;
            }
            rest_.remove_prefix(1);
            lineStart_ = rest_.begin();
        } else if (rest_[0] == ' ' || rest_[0] == '\t' || rest_[0] == '\f') {
            rest_.remove_prefix(1);
        } else if (rest_.starts_with("//")) {
            rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
        } else if (rest_.starts_with("/*")) {
            const std::size_t end = rest_.find("*/", 2);
            if (end == std::string_view::npos) {
                fail({.text = rest_}, "this comment is never closed");
            }
            rest_.remove_prefix(end + 2);
        } else {
            return true;
        }
    }
    if (!brackets_.empty()) {
        fail(brackets_.back(), fmt::format("this '{}' is never closed", brackets_.back().text));
    }
    return next_.kind == TokenKind::LineEnd || next_.kind == TokenKind::End;
}

void UvlLexer::advance() {
    if (!skipToToken()) {
        next_ = {TokenKind::LineEnd, rest_.substr(0, 0)};
        return;
    }
    if (next_.kind == TokenKind::LineEnd) {
        indentation_ = 0;
        for (const char* at = lineStart_; !rest_.empty() && (*at == ' ' || *at == '\t'); ++at) {
            indentation_ += *at == ' ' ? 1 : tabWidth - indentation_ % tabWidth;
        }
    }
    next_ = scan();
    rest_.remove_prefix(next_.text.size());
    if (next_.text == "(" || next_.text == "[" || next_.text == "{") {
        if (brackets_.size() == maxOpenBrackets) {
            fail(next_, fmt::format("brackets nest deeper than the limit of {}", maxOpenBrackets));
        }
        brackets_.push_back(next_);
    } else if (!brackets_.empty() && (next_.text == ")" || next_.text == "]" || next_.text == "}")) {
        brackets_.pop_back();
    }
}

UvlToken UvlLexer::scan() const {
    const auto prefix = [&](auto belongs) {
        return std::string_view(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
    };
    if (rest_.empty()) {
        return {TokenKind::End, rest_};
    }
    if (startsWord(rest_[0])) {
        return {TokenKind::Word, prefix(continuesWord)};
    }
    if (isDigit(rest_[0])) {
        return {TokenKind::Number, prefix(continuesWord)};
    }
    if (rest_[0] == '"' || rest_[0] == '\'') {
        return scanQuoted();
    }
    for (const std::string_view symbol : {"<=>", "=>", "..", "==", "!=", "<=", ">="}) {
        if (rest_.starts_with(symbol)) {
            return {TokenKind::Symbol, rest_.substr(0, symbol.size())};
        }
    }
    return {TokenKind::Symbol, rest_.substr(0, 1)};
}

UvlToken UvlLexer::scanQuoted() const {
    const std::size_t end = rest_.find(rest_[0], 1);
    const std::string_view text = rest_.substr(0, end == std::string_view::npos ? end : end + 1);
    // Only an attribute's value, such as a description, may have several lines.
    const bool spansLines = text.find_first_of("\r\n") != std::string_view::npos;
    if (end == std::string_view::npos || (spansLines && (brackets_.empty() || brackets_.front().text != "{"))) {
        fail({.text = text}, "this quote is never closed");
    }
    return {rest_[0] == '"' && !spansLines ? TokenKind::Quoted : TokenKind::String, text};
}

model::Location UvlLexer::locate(const UvlToken& token) const {
    return {file_, static_cast<std::uint32_t>(token.text.data() - text_.data())};
}

void UvlLexer::fail(const UvlToken& token, std::string message) const {
    sources_.fail(locate(token), std::move(message));
}

void UvlLexer::failOnNext(std::string_view expected) const {
    constexpr std::size_t longestShown = 40;
    const std::string found = next_.kind == TokenKind::End ? "the end of the file"
                              : next_.kind == TokenKind::LineEnd
                                  ? "the end of the line"
                                  : '\'' + withoutControls(std::string(next_.text.substr(0, longestShown))) + '\'';
    fail(next_, fmt::format("expected {}, but found {}", expected, found));
}

} // namespace partialmodel::features
