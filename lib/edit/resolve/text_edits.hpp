#pragma once

#include "edit/scanner.hpp"

namespace partialmodel::edit {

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
    /// The first `fileCount` sources, as edited.
    model::Sources applyToFiles(std::size_t fileCount) const;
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
