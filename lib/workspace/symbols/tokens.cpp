#include "workspace/symbols/tokens.hpp"

#include <partialmodel/model.hpp>

#include <algorithm>
#include <array>
#include <string>

namespace partialmodel::symbols {
namespace {

constexpr std::size_t absent = std::string_view::npos;

bool isDigit(char byte) {
    return byte >= '0' && byte <= '9';
}

/// As in the grammars, the blocks of Unicode that hold scripts count as letters.
std::size_t letterLength(const char* at, const char* end) {
    const auto lead = static_cast<unsigned char>(*at);
    if (lead < 0x80) {
        const unsigned lower = lead | 0x20U;
        return (lower >= 'a' && lower <= 'z') || isDigit(*at) || lead == '_' || lead == '$' ? 1 : 0;
    }
    const std::ptrdiff_t length = lead < 0xE0 ? 2 : 3;
    const bool isLetter = end - at >= length && lead >= 0xC3 && lead <= 0xED && lead != 0xE2 &&
                          (at[1] & 0xC0) == 0x80 && (lead != 0xE3 || at[1] != '\x80');
    return isLetter ? length : 0;
}

/// 0 if it is not closed on its line.
std::size_t quotationLength(std::string_view rest, bool hasEscapes) {
    for (std::size_t at = 1; at < rest.size() && rest[at] != '\n' && rest[at] != '\r'; ++at) {
        if (rest[at] == rest[0]) {
            return at + 1;
        }
        at += hasEscapes && rest[at] == '\\' ? 1 : 0;
    }
    return 0;
}

std::size_t symbolLength(std::string_view rest) {
    constexpr std::string_view pairs = "->||&&==!=<=>=<<>><>[]..::";
    for (std::size_t at = 0; rest.size() > 1 && at < pairs.size(); at += 2) {
        if (rest[0] == pairs[at] && rest[1] == pairs[at + 1]) {
            return 2;
        }
    }
    return 1;
}

} // namespace

Language languageOf(std::string_view path) {
    using enum Language;
    constexpr std::array<std::pair<std::string_view, Language>, 7> extensions{{{".fsp", Fsp},
                                                                               {".lts", Fsp},
                                                                               {".arch", Archface},
                                                                               {".uvl", Uvl},
                                                                               {".dimacs", Dimacs},
                                                                               {".cnf", Dimacs},
                                                                               {".aut", Aut}}};
    std::string extension(path.substr(std::min(path.rfind('.'), path.size())));
    for (char& letter : extension) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    for (const auto& [known, language] : extensions) {
        if (extension == known) {
            return language;
        }
    }
    return isPromelaFile(std::string(path)) ? Promela : None;
}

std::size_t wordLength(std::string_view text) {
    const char* const end = text.data() + text.size();
    const char* at = text.data();
    for (std::size_t step = 1; at < end && step != 0; at += step) {
        step = letterLength(at, end);
    }
    return at - text.data();
}

bool Token::isIn(std::string_view list) const {
    for (std::size_t at = text.empty() ? absent : list.find(text, 1); at != absent; at = list.find(text, at + 1)) {
        if (list[at - 1] == ' ' && list.find(' ', at) == at + text.size()) {
            return true;
        }
    }
    return false;
}

Tokens::Tokens(std::string_view text, Language language) {
    const bool isPromela = language == Language::Promela;
    bool startsLine = true;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest(text.data() + at, text.size() - at);
        Token::Kind kind = Token::Kind::End;
        std::size_t length = wordLength(rest);
        const std::size_t quoted =
            rest[0] == '"' || (isPromela && rest[0] == '\'') ? quotationLength(rest, isPromela) : 0;
        if (length > 0) {
            kind = isDigit(rest[0]) ? Token::Kind::Number : Token::Kind::Word;
        } else if (rest[0] <= ' ' || rest[0] > '~') {
            startsLine = startsLine || rest[0] == '\n' || rest[0] == '\r';
            length = 1;
        } else if (quoted > 0) {
            kind = Token::Kind::Quoted;
            length = quoted;
        } else if (rest[0] == '/' && rest.starts_with("//")) {
            length = std::min(rest.find_first_of("\r\n"), rest.size());
        } else if (rest[0] == '/' && rest.starts_with("/*")) {
            length = std::min(rest.find("*/", 2), rest.size() - 2) + 2;
        } else if (isPromela && (rest.starts_with("\\\n") || rest.starts_with("\\\r"))) {
            length = rest.starts_with("\\\r\n") ? 3 : 2;
        } else {
            kind = Token::Kind::Symbol;
            length = symbolLength(rest);
        }
        if (kind != Token::Kind::End) {
            const Span span{static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(at + length)};
            tokens_.push_back({kind, startsLine, span, {rest.data(), length}, tokens_.size()});
            startsLine = false;
        }
        at += length;
    }
    const auto end = static_cast<std::uint32_t>(text.size());
    tokens_.push_back({Token::Kind::End, true, {end, end}, {}, tokens_.size()});
    pairBrackets();
}

void Tokens::pairBrackets() {
    // Each kind has its own stack, so that a missing bracket upsets no other kind.
    std::array<std::vector<std::size_t>, 3> open;
    for (Token& token : tokens_) {
        if (!token.opens() && !token.closes()) {
            continue;
        }
        std::vector<std::size_t>& waiting = open.at(std::string_view("()[]{}").find(token.text[0]) / 2);
        if (token.opens()) {
            waiting.push_back(token.partner);
        } else if (!waiting.empty()) {
            std::swap(token.partner, tokens_[waiting.back()].partner);
            waiting.pop_back();
        }
    }
}

std::size_t Tokens::pastIndices(std::size_t index) const {
    while ((*this)[index].is("[")) {
        index = after(index);
    }
    return index;
}

std::size_t Tokens::from(std::size_t offset) const {
    return std::partition_point(tokens_.begin(), tokens_.end() - 1,
                                [&](const Token& token) { return token.span.end <= offset; }) -
           tokens_.begin();
}

std::string Tokens::textOf(std::size_t first, std::size_t end) const {
    std::string text;
    for (; first < std::min(end, size()); ++first) {
        text += tokens_[first].text;
    }
    return text;
}

std::size_t Tokens::nameBefore(std::size_t index) const {
    for (--index; (*this)[index].closes(); --index) {
        index = (*this)[index].partner;
    }
    return index;
}

std::pair<std::size_t, std::size_t> Tokens::pathAround(std::size_t index) const {
    std::size_t first = index;
    // FSP ends a process with a full stop, but has a space or a bracket there.
    while ((*this)[first - 1].isIn(" . # ") && (*this)[first - 1].span.end == (*this)[first].span.begin &&
           (*this)[nameBefore(first - 1)].isWord()) {
        first = nameBefore(first - 1);
    }
    std::size_t end = pastIndices(index + 1);
    while ((*this)[end].isIn(" . # ") && (*this)[end].span.end == (*this)[end + 1].span.begin) {
        end = pastIndices(end + 2);
    }
    return {first, end};
}

std::size_t Tokens::bracketAt(std::size_t offset) const {
    std::size_t index = from(offset);
    while ((*this)[index].is("@")) {
        index = (*this)[index + 2].is("(") ? after(index + 2) : index + 2;
    }
    return (*this)[index].isIn(" [ { ") ? index : size();
}

} // namespace partialmodel::symbols
