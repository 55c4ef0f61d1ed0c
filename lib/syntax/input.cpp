#include "syntax/input.hpp"

#include <boost/locale/utf.hpp>
#include <boost/spirit/home/x3/auxiliary/eoi.hpp>
#include <boost/spirit/home/x3/char.hpp>
#include <boost/spirit/home/x3/core.hpp>
#include <boost/spirit/home/x3/operator.hpp>
#include <boost/spirit/home/x3/string.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace partialmodel::syntax {
namespace {

namespace x3 = boost::spirit::x3;

/// X3's own character classes assert on bytes outside ASCII.
struct Bytes : x3::char_parser<Bytes> {
    using attribute_type = x3::unused_type;
    static constexpr bool has_attribute = false;
    constexpr Bytes(unsigned char from, unsigned char to) : low(from), high(to) {}
    bool test(unsigned char byte, const auto& /*context*/) const { return low <= byte && byte <= high; }
    unsigned char low;
    unsigned char high;
};

constexpr Bytes anyByte(0x00, 0xFF);
constexpr Bytes digit('0', '9');
constexpr Bytes tail(0x80, 0xBF);
constexpr auto lineEnd = x3::lit('\n') | '\r';
// Also UTF-8's no-break space, ideographic space and byte order mark.
constexpr auto space = x3::lit(' ') | Bytes('\t', '\r') | "\xC2\xA0" | "\xE3\x80\x80" | "\xEF\xBB\xBF";
// An editor may show a new line at a vertical tab, U+0085, U+2028 or U+2029, but a comment goes on.
constexpr auto softBreak = x3::lit('\v') | "\xC2\x85" | "\xE2\x80\xA8" | "\xE2\x80\xA9";
constexpr auto restOfLine = *(anyByte - lineEnd);
constexpr auto plainLineComment = "//" >> *(anyByte - lineEnd - softBreak) >> *softBreak >> &(lineEnd | x3::eoi);
constexpr auto skipper = *(space | plainLineComment | ("/*" >> *(anyByte - "*/") >> "*/"));

// The blocks of Unicode that hold scripts, and not punctuation or symbols.
constexpr auto foreignLetter = ((Bytes(0xC3, 0xDF) >> tail) - (x3::lit("×") | "÷")) |
                               (((Bytes(0xE0, 0xE1) | Bytes(0xE3, 0xED)) >> tail >> tail) - "\xE3\x80");
constexpr auto letter = Bytes('a', 'z') | Bytes('A', 'Z') | '_' | '$' | foreignLetter;
constexpr auto word = letter >> *(letter | digit);
constexpr auto number = ((x3::lit("0x") | "0X") >> +(digit | Bytes('a', 'f') | Bytes('A', 'F'))) | +digit;
// Within quotation marks, two of them stand for one.
constexpr auto quoted = +('"' >> *(anyByte - '"' - lineEnd) >> '"');
constexpr auto symbol = x3::lit("<->") | "->" | "||" | "&&" | "==" | "!=" | "<=" | ">=" | "<<" | ">>" | "<>" | "[]" |
                        ".." | "::" | (Bytes('!', '~') - '"');

constexpr std::array<std::pair<std::string_view, std::string_view>, 21> typeset{{
    {"→", "->"}, {"⇒", "->"}, {"↔", "<->"}, {"“", "\""}, {"”", "\""}, {"‘", "'"},  {"’", "'"},
    {"–", "-"},  {"—", "-"},  {"−", "-"},   {"≤", "<="}, {"≥", ">="}, {"≠", "!="}, {"…", ".."},
    {"¬", "!"},  {"∧", "&&"}, {"∨", "||"},  {"□", "[]"}, {"◇", "<>"}, {"ﬁ", "fi"}, {"ﬂ", "fl"},
}};

/// Why no token starts here.
std::string complaintAbout(std::string_view rest) {
    const auto lead = static_cast<unsigned char>(rest.front());
    if (lead == '"') {
        return "this quotation mark is not closed on its line";
    }
    for (const auto& [printed, typed] : typeset) {
        if (rest.starts_with(printed)) {
            return fmt::format("'{}' is a typeset character, as pasted from a PDF or a word processor; type {} instead",
                               printed, typed);
        }
    }
    if (lead < 0x80) {
        return fmt::format("unexpected control character 0x{:02X}; is this a binary file?", lead);
    }
    using Utf8 = boost::locale::utf::utf_traits<char>;
    Iterator after = rest.begin();
    if (const std::uint32_t code = Utf8::decode(after, rest.end()); boost::locale::utf::is_valid_codepoint(code)) {
        // Many such characters are invisible.
        return fmt::format("unexpected non-ASCII character '{}' (U+{:04X}), as pasted from a PDF or a word processor",
                           std::string_view(rest.begin(), after), code);
    }
    return fmt::format("the byte 0x{:02X} is not UTF-8; only comments may be in another encoding", lead);
}

} // namespace

std::string Token::content() const {
    if (kind != Kind::Quoted) {
        return std::string(text);
    }
    std::string inside;
    for (std::size_t at = 1; at + 1 < text.size(); at += text[at] == '"' ? 2 : 1) {
        inside += text[at];
    }
    return inside;
}

bool isWord(std::string_view text) {
    Iterator at = text.begin();
    return x3::parse(at, text.end(), word >> x3::eoi);
}

std::string inQuotes(std::string_view text) {
    std::string source = "\"";
    for (const char next : text) {
        source.append(next == '"' ? 2 : 1, next);
    }
    return source + '"';
}

Input::Input(const model::Sources& sources, model::FileId file, std::vector<Diagnostic>& diagnostics,
             const Budget& budget)
    : sources_(sources), file_(file), diagnostics_(diagnostics), budget_(budget), text_(sources.text(file)),
      furthest_(text_.begin()), warnedBefore_(text_.begin()) {
    if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF") || text_.find('\0') < 2) {
        sources_.fail(locate(begin()), "the file is UTF-16 or binary; save it as UTF-8 text");
    }
}

Iterator Input::skip(Iterator at) {
    x3::parse(at, end(), skipper);
    while (std::string_view(at, end()).starts_with("//")) {
        warnOnce(at, "this comment goes on past a soft line break, as pasted from a word processor, so the text after "
                     "the break is ignored too");
        x3::parse(at, end(), restOfLine >> skipper);
    }
    if (!std::string_view(at, end()).starts_with("/*")) {
        return at;
    }
    metOpenComment_ = true;
    warnOnce(at, "this comment is never closed, so the rest of the file is ignored");
    return end();
}

void Input::warnOnce(Iterator at, const char* message) {
    if (at >= warnedBefore_) {
        warnedBefore_ = at + 1;
        warn(at, message);
    }
}

void Input::warn(Iterator at, std::string message) {
    budget_.tick(100);
    diagnostics_.push_back(sources_.diagnostic(Severity::Warning, locate(at), std::move(message)));
}

Token Input::peek(Iterator at) {
    const Token next = scan(at);
    if (next.kind == Token::Kind::Invalid) {
        failExactlyAt(next.text.begin(), complaintAbout({next.text.begin(), end()}));
    }
    return next;
}

Token Input::scan(Iterator at) {
    if (at == peekedAt_) {
        return peeked_;
    }
    budget_.tick(10);
    const Iterator first = skip(at);
    Iterator last = first;
    const auto reads = [&](const auto& parser) { return x3::parse(last = first, end(), parser); };
    using enum Token::Kind;
    if (first == end()) {
        peeked_.kind = End;
    } else if (reads(word)) {
        peeked_.kind = Word;
    } else if (reads(number)) {
        peeked_.kind = Number;
    } else if (reads(quoted)) {
        peeked_.kind = Quoted;
    } else if (reads(symbol)) {
        peeked_.kind = Symbol;
    } else {
        peeked_.kind = Invalid;
        last = first + 1;
    }
    peekedAt_ = at;
    peeked_.text = {first, last};
    return peeked_;
}

Span Input::span(Iterator first, Iterator last) {
    return {locate(std::min(skip(first), last)), locate(last).offset};
}

int Input::valueOf(Token number) {
    const std::string_view text = number.text;
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    const int base = hexadecimal ? 16 : text.starts_with('0') ? 8 : 10;
    int value = 0;
    const auto read = std::from_chars(text.begin() + (hexadecimal ? 2 : 0), text.end(), value, base);
    if (read.ec != std::errc()) {
        fail(text.begin(), "integer overflow: numbers go up to 2147483647");
    }
    if (read.ptr != text.end()) {
        fail(text.begin(), "a number that starts with 0 is octal, and has no digit 8 or 9");
    }
    return value;
}

void Input::miss(Iterator at, std::string_view what, bool literal) {
    if (at > furthest_) {
        furthest_ = at;
        missed_.clear();
    }
    if (at == furthest_) {
        missed_.emplace_back(what, literal);
    }
}

void Input::forgetMissed(Iterator at, std::size_t kept) {
    if (at == furthest_) {
        missed_.resize(kept);
    }
}

void Input::failOnMissed() {
    std::vector<std::string> wanted;
    for (const auto& [what, literal] : missed_) {
        std::string text = literal ? fmt::format("'{}'", what) : std::string(what);
        if (!what.empty() && std::ranges::find(wanted, text) == wanted.end()) {
            wanted.push_back(std::move(text));
        }
    }
    std::string list;
    for (const std::string& text : wanted) {
        list += (list.empty() ? "" : &text == &wanted.back() ? " or " : ", ") + text;
    }
    const Token found = peek(furthest_);
    if (found.kind == Token::Kind::End) {
        failExactlyAt(furthest_, fmt::format("expected {}, but the text ends", list));
    }
    const char* hint = found.text == "=" && (list.empty() || list == "')'") ? "; to compare, write '=='" : "";
    fail(furthest_, list.empty() ? fmt::format("unexpected '{:.40}'{}", found.text, hint)
                                 : fmt::format("expected {}, but found '{:.40}'{}", list, found.text, hint));
}

void Input::fail(Iterator at, std::string message) {
    failExactlyAt(skip(at), std::move(message));
}

void Input::failExactlyAt(Iterator at, std::string message) {
    failedAt_ = at;
    sources_.fail(locate(at), std::move(message));
}

void Input::recover(const InputError& error, Iterator resumeAt) {
    // An error at the end of the text, or where the last one was, mostly follows from an earlier one.
    const Diagnostic& fresh = error.diagnostics().back();
    const bool follows = !errors_.empty() && (skip(failedAt_) == end() || toString(errors_.back()) == toString(fresh));
    if (!follows && errors_.size() < maxSyntaxErrors) {
        errors_.push_back(fresh);
    }
    if (errors_.size() == maxSyntaxErrors) {
        errors_.push_back(
            {Severity::Note, {fresh.position.file}, fmt::format("reading stops after {} errors", maxSyntaxErrors)});
    }
    if (errors_.size() > maxSyntaxErrors) {
        throwErrors();
    }
    furthest_ = resumeAt;
    missed_.clear();
    depth_ = 0;
}

void Input::throwErrors() const {
    if (hasErrors()) {
        throw InputError(errors_);
    }
}

void readEachFile(std::size_t count, const std::function<void(model::FileId)>& read) {
    std::vector<Diagnostic> errors;
    for (model::FileId file = 0; file < count; ++file) {
        try {
            read(file);
        } catch (const InputError& error) {
            errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
        }
    }
    if (!errors.empty()) {
        throw InputError(std::move(errors));
    }
}

void Input::enter(Iterator at) {
    if (++depth_ > maxNesting) {
        fail(at, fmt::format("the nesting here is deeper than the limit of {} levels", maxNesting));
    }
}

} // namespace partialmodel::syntax
