#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// The names in a model's files, and what each refers to. They are read from tokens and not from a syntax tree, so that
/// a half-typed file still has them.
namespace partialmodel::symbols {

enum class Language : std::uint8_t { None, Fsp, Archface, Promela, Uvl, Dimacs, Aut };

/// What a file's extension says.
Language languageOf(std::string_view path);

/// Bytes of a text, up to but not including `end`.
struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    /// A cursor just after the last byte counts too.
    bool touches(std::size_t offset) const { return begin <= offset && offset <= end; }
};

struct Token {
    enum class Kind : std::uint8_t { End, Word, Number, Quoted, Symbol };
    Kind kind = Kind::End;
    bool startsLine = false;
    Span span;
    std::string_view text;
    /// For a bracket, the index of the other of the pair. Otherwise, or if there is none, the token's own.
    std::size_t partner = 0;

    bool is(std::string_view other) const { return text == other; }
    /// `list` has a space before and after each entry.
    bool isIn(std::string_view list) const;
    bool isWord() const { return kind == Kind::Word; }
    bool isCapitalised() const { return isWord() && text[0] >= 'A' && text[0] <= 'Z'; }
    bool opens() const { return text.size() == 1 && (text[0] == '(' || text[0] == '[' || text[0] == '{'); }
    bool closes() const { return text.size() == 1 && (text[0] == ')' || text[0] == ']' || text[0] == '}'); }
    /// Without any quotation marks.
    Span inner() const { return kind == Kind::Quoted ? Span{span.begin + 1, span.end - 1} : span; }
};

/// A text without its spaces and comments. Any text has tokens. It must outlive them.
class Tokens {
public:
    Tokens(std::string_view text, Language language);

    std::size_t size() const { return tokens_.size() - 1; }
    /// Any index outside the text gives the `End`, also one that has wrapped round below 0.
    const Token& operator[](std::size_t index) const { return tokens_[index < size() ? index : size()]; }
    /// The next token or, from an opening bracket, the one after its partner.
    std::size_t after(std::size_t index) const { return ((*this)[index].opens() ? (*this)[index].partner : index) + 1; }
    /// The first token from here that is not in square brackets.
    std::size_t pastIndices(std::size_t index) const;
    /// The first token that ends after this byte.
    std::size_t from(std::size_t offset) const;
    Span spanOf(std::size_t first, std::size_t end) const {
        return {(*this)[first].span.begin, (*this)[end - 1].span.end};
    }
    /// Without what stands between them.
    std::string textOf(std::size_t first, std::size_t end) const;
    /// The token before this one, or before the indices or arguments that end there.
    std::size_t nameBefore(std::size_t index) const;
    /// The first token of a path such as `phil[0].dine#2`, and the one after its last.
    std::pair<std::size_t, std::size_t> pathAround(std::size_t index) const;
    /// Archface-U's `[...]` or `{...}` that starts at this byte, after any annotations; or else `size()`.
    std::size_t bracketAt(std::size_t offset) const;

private:
    void pairBrackets();

    std::vector<Token> tokens_;
};

/// The length of the name or number with which a text starts, or 0.
std::size_t wordLength(std::string_view text);

} // namespace partialmodel::symbols
