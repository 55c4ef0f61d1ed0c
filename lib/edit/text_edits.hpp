#pragma once

#include "syntax/input.hpp"

#include <deque>

namespace partialmodel::edit {

using syntax::Span;

/// Finds tokens and lines in texts that have already been parsed.
class Scanner {
public:
    Scanner(model::Sources sources, const Budget& budget);
    Scanner(const Scanner&) = delete;
    Scanner& operator=(const Scanner&) = delete;

    const model::Sources& sources() const { return sources_; }
    std::string_view textOf(Span span) const { return syntax::textOf(sources_, span); }
    Span whole(model::FileId file) const;
    /// The first token at or after a place. At the end of the text it is empty.
    Span tokenFrom(model::Location at);
    /// A phrase without its spaces and comments, for comparing it with another.
    std::string tokensOf(Span span);
    bool endsInOpenComment(model::FileId file);

    std::string_view lineEnding(model::FileId file) const;
    /// The blanks at the start of the line.
    std::string_view indentAt(model::Location at) const;
    /// The end of the line if only blanks or a `//` comment follow, and otherwise the place itself.
    model::Location pastTrailingComment(model::Location at) const;

private:
    model::Sources sources_;
    std::deque<std::vector<Diagnostic>> complaints_;
    std::deque<syntax::Input> inputs_;
};

inline model::Location endOf(Span span) {
    return {span.begin.file, span.end};
}

inline Span between(model::Location begin, model::Location end) {
    return {begin, end.offset};
}

/// Changes to texts, which are applied all at once. They must not overlap.
class TextEdits {
public:
    explicit TextEdits(Scanner& scanner) : scanner_(&scanner) {}

    /// The comments within stay. A line that is left blank goes.
    void erase(Span span);
    /// Erases the marked items of a list, each with one separator. At least one item must stay.
    void eraseItems(const std::vector<Span>& items, const std::vector<bool>& marked);
    void insert(model::Location at, std::string text);
    void replace(Span span, std::string text);
    /// Starts a new line after the phrase that ends here.
    void addLine(model::Location after, std::string_view indent, std::string_view text);

    std::size_t size() const { return edits_.size(); }
    /// The text of a span, with the edits that lie in it.
    std::string apply(Span span) const;
    Scanner& scanner() const { return *scanner_; }

private:
    struct Edit {
        Span erased;
        std::string inserted;
    };

    Scanner* scanner_;
    std::vector<Edit> edits_;
};

template <class Phrase>
std::vector<Span> spansOf(const std::vector<Phrase>& phrases) {
    std::vector<Span> spans;
    spans.reserve(phrases.size());
    for (const Phrase& phrase : phrases) {
        spans.push_back(phrase.span);
    }
    return spans;
}

} // namespace partialmodel::edit
