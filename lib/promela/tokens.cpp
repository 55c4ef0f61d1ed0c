#include "promela/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace partialmodel::promela {
namespace {

bool isWordLetter(char next) {
    return std::isalnum(static_cast<unsigned char>(next)) != 0 || next == '_';
}

/// The length of the spaces or of the comment at the start. A comment that is never closed has none.
std::size_t gapAt(std::string_view rest) {
    if (rest.starts_with("//")) {
        return std::min(rest.find_first_of("\r\n"), rest.size());
    }
    if (rest.starts_with("/*")) {
        const std::size_t end = rest.find("*/", 2);
        return end == std::string_view::npos ? 0 : end + 2;
    }
    return rest.starts_with("\xEF\xBB\xBF") ? 3 : std::isspace(static_cast<unsigned char>(rest[0])) != 0 ? 1 : 0;
}

Token quoted(std::string_view rest) {
    std::size_t length = 1;
    while (length < rest.size() && rest[length] != rest[0] && rest[length] != '\n' && rest[length] != '\r') {
        length += rest[length] == '\\' ? 2 : 1;
    }
    if (length >= rest.size() || rest[length] != rest[0]) {
        return {Token::Kind::Invalid, std::string(1, rest[0])};
    }
    const std::string text(rest.substr(0, length + 1));
    if (rest[0] == '"') {
        return {Token::Kind::String, text};
    }
    const bool isEscape = rest[1] == '\\';
    const std::size_t named = isEscape ? std::string_view("nrtf").find(rest[2]) : std::string_view::npos;
    return {length == (isEscape ? 3U : 2U) ? Token::Kind::Number : Token::Kind::Invalid, text,
            named != std::string_view::npos ? "\n\r\t\f"[named] : static_cast<unsigned char>(rest[length - 1])};
}

Token tokenAt(std::string_view rest) {
    if (isWordLetter(rest[0])) {
        const std::string word(rest.begin(), std::ranges::find_if_not(rest, isWordLetter));
        if (std::isdigit(static_cast<unsigned char>(rest[0])) == 0) {
            return {Token::Kind::Word, word};
        }
        std::uint32_t value = 0;
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
        const bool isNumber = error == std::errc() && end == word.data() + word.size();
        return {isNumber ? Token::Kind::Number : Token::Kind::Invalid, word, static_cast<Integer>(value)};
    }
    if (rest[0] == '"' || rest[0] == '\'') {
        return quoted(rest);
    }
    for (const char* pair :
         {"::", "->", "--", "++", "<<", ">>", "<=", ">=", "==", "!=", "!!", "??", "&&", "||", "..", "/\\", "\\/"}) {
        if (rest.starts_with(pair)) {
            return {Token::Kind::Symbol, pair};
        }
    }
    if (rest.starts_with("/*")) {
        return {Token::Kind::Invalid, "/*"};
    }
    const bool isSymbol = std::string_view("{}()[];,:.=<>!?+-*/%&|^~@").find(rest[0]) != std::string_view::npos;
    const auto* const end = std::find_if(rest.begin() + 1, rest.end(), [](char next) { return (next & 0xC0) != 0x80; });
    return {isSymbol ? Token::Kind::Symbol : Token::Kind::Invalid, {rest.begin(), isSymbol ? rest.begin() + 1 : end}};
}

} // namespace

void tokenise(std::string_view text, const std::function<Location(std::size_t, std::string_view)>& locate,
              Tokens& tokens, const Budget& budget) {
    bool startsLine = true;
    bool followsSpace = true;
    for (std::size_t at = 0; at < text.size();) {
        budget.tick(2);
        if (const std::size_t gap = gapAt(text.substr(at)); gap > 0) {
            startsLine = startsLine || text.substr(at, gap).find_first_of("\r\n") != std::string_view::npos;
            followsSpace = true;
            at += gap;
            continue;
        }
        if (tokens.size() == maxTokens) {
            throw InputError(fmt::format("the program has more than the limit of {} tokens", maxTokens));
        }
        Token& token = tokens.emplace_back(tokenAt(text.substr(at)));
        token.where = locate(at, token.text);
        token.startsLine = std::exchange(startsLine, false);
        token.followsSpace = std::exchange(followsSpace, false);
        at = token.text == "/*" ? text.size() : at + token.text.size();
    }
}

} // namespace partialmodel::promela
