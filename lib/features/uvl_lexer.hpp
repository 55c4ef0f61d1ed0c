#pragma once

#include "model/source.hpp"
#include "support/budget.hpp"

namespace partialmodel::features {

struct UvlToken {
    /// A line break within brackets is a space.
    enum class Kind : std::uint8_t { End, LineEnd, Word, Quoted, String, Number, Symbol };
    Kind kind = Kind::End;
    /// With its quotes, if it has any.
    std::string_view text;
};

/// The tokens of a UVL file. Lines that are blank, or hold only comments, give none.
class UvlLexer {
public:
    /// The arguments must outlive it.
    UvlLexer(const model::Sources& sources, model::FileId file, const Budget& budget);

    const UvlToken& peek() const { return next_; }
    UvlToken take();
    /// Takes a word or a symbol, if it is next.
    bool accept(std::string_view text);
    void expect(std::string_view symbol);
    /// Of the line that the next token starts. A tab goes to the next multiple of eight.
    std::size_t indentation() const { return indentation_; }
    /// The source from `first` to the last token taken.
    std::string_view since(const UvlToken& first) const { return {first.text.begin(), takenUpTo_}; }

    model::Location locate(const UvlToken& token) const;
    /// Both throw `InputError`.
    [[noreturn]] void fail(const UvlToken& token, std::string message) const;
    [[noreturn]] void failOnNext(std::string_view expected) const;

private:
    void advance();
    bool skipToToken();
    UvlToken scan() const;
    UvlToken scanQuoted() const;

    const model::Sources& sources_;
    model::FileId file_;
    const Budget& budget_;
    std::string_view text_;
    std::string_view rest_;
    const char* lineStart_;
    const char* takenUpTo_;
    UvlToken next_{UvlToken::Kind::LineEnd};
    std::size_t indentation_ = 0;
    std::vector<UvlToken> brackets_;
};

} // namespace partialmodel::features
