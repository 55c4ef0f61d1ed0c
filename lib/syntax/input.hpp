#pragma once

#include "support/budget.hpp"
#include "syntax/tree.hpp"

namespace partialmodel::syntax {

/// How deep brackets, operators and references between formulas may nest.
inline constexpr int maxNesting = 256;

/// Reading stops after this many syntax errors.
inline constexpr std::size_t maxSyntaxErrors = 100;

using Iterator = const char*;

struct Token {
    enum class Kind : std::uint8_t { End, Word, Number, Quoted, Symbol, Invalid };
    Kind kind = Kind::End;
    std::string_view text;

    /// The text, without any quotation marks about it.
    std::string content() const;
};

/// Whether a text reads as one word. Any other can be written in quotes.
bool isWord(std::string_view text);
std::string inQuotes(std::string_view text);

/// The state of the parsers while they read one text: its tokens, the depth, and what they missed.
class Input {
public:
    /// The arguments must outlive it. Warnings go to `diagnostics`.
    Input(const model::Sources& sources, model::FileId file, std::vector<Diagnostic>& diagnostics,
          const Budget& budget);

    Iterator begin() const { return text_.begin(); }
    Iterator end() const { return text_.end(); }
    /// The longest token after any spaces and comments. Throws at a character that starts none.
    Token peek(Iterator at);
    /// The same, but such a character is an `Invalid` token.
    Token scan(Iterator at);
    Span span(Iterator first, Iterator last);
    int valueOf(Token number);
    /// Whether a comment that is never closed has been met.
    bool metOpenComment() const { return metOpenComment_; }

    /// Notes that `what` could have come next. A syntax error lists those that were missed furthest into the text.
    void miss(Iterator at, std::string_view what, bool literal);
    /// How many things were missed at this place; `forgetMissed` goes back to that.
    std::size_t missedAt(Iterator at) const { return at == furthest_ ? missed_.size() : 0; }
    void forgetMissed(Iterator at, std::size_t kept);

    /// These throw `InputError`.
    [[noreturn]] void failOnMissed();
    [[noreturn]] void fail(Iterator at, std::string message);
    void warn(Iterator at, std::string message);

    /// The place of the last error.
    Iterator failedAt() const { return failedAt_; }
    /// Keeps an error, so that reading can go on from `resumeAt` at nesting depth 0. Throws past `maxSyntaxErrors`.
    void recover(const InputError& error, Iterator resumeAt);
    bool hasErrors() const { return !errors_.empty(); }
    /// Throws the errors that were kept, if any.
    void throwErrors() const;

    /// Whether a label with MTSA's `?` has been read.
    bool metMaybe = false;

    void enter(Iterator at);
    void leave() { --depth_; }

private:
    model::Location locate(Iterator at) const { return {file_, static_cast<std::uint32_t>(at - begin())}; }
    Iterator skip(Iterator at);
    /// The parsers may pass a comment many times.
    void warnOnce(Iterator at, const char* message);
    [[noreturn]] void failExactlyAt(Iterator at, std::string message);

    const model::Sources& sources_;
    model::FileId file_;
    std::vector<Diagnostic>& diagnostics_;
    const Budget& budget_;
    std::string_view text_;
    Iterator peekedAt_ = nullptr;
    Token peeked_;
    Iterator furthest_;
    std::vector<std::pair<std::string_view, bool>> missed_;
    int depth_ = 0;
    Iterator warnedBefore_;
    bool metOpenComment_ = false;
    Iterator failedAt_ = nullptr;
    std::vector<Diagnostic> errors_;
};

/// Calls `read` for each of the first `count` files, and then throws the syntax errors of them all.
void readEachFile(std::size_t count, const std::function<void(model::FileId)>& read);

} // namespace partialmodel::syntax
