#pragma once

#include "syntax/input.hpp"

#include <deque>

namespace partialmodel::edit {

using syntax::Span;

inline constexpr std::string_view blanks = " \t";

inline bool isLineEnd(char byte) {
    return byte == '\n' || byte == '\r';
}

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
    /// Loading the model has already reported these.
    std::vector<Diagnostic> complaints_;
    std::deque<syntax::Input> inputs_;
};

inline model::Location endOf(Span span) {
    return {span.begin.file, span.end};
}

inline Span between(model::Location begin, model::Location end) {
    return {begin, end.offset};
}

} // namespace partialmodel::edit
