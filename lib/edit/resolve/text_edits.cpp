#include "edit/resolve/text_edits.hpp"

#include <algorithm>

namespace partialmodel::edit {
namespace {

/// Appends the source that follows an erasure, without the blanks that the erasure leaves over. Says whether the
/// output still ends at the erasure.
bool appendAfterErasure(std::string& output, std::string_view next) {
    const std::size_t kept = output.find_last_not_of(blanks) + 1;
    const std::string_view rest = next.substr(std::min(next.find_first_not_of(blanks), next.size()));
    if (rest.empty() || !isLineEnd(rest.front())) {
        const bool spaced = kept < output.size() || output.empty() || isLineEnd(output.back());
        output += spaced ? rest : next;
        return rest.empty();
    }
    output.resize(kept);
    const bool lineIsBlank = output.empty() || isLineEnd(output.back()) || output == "\xEF\xBB\xBF";
    output += rest.substr(!lineIsBlank ? 0 : rest.starts_with("\r\n") ? 2 : 1);
    return false;
}

} // namespace

void TextEdits::erase(Span span) {
    model::Location from = span.begin;
    for (model::Location at = from; at.offset < span.end;) {
        const Span token = scanner_->tokenFrom(at);
        if (scanner_->textOf(between(at, token.begin)).find('/') != std::string_view::npos) {
            edits_.push_back({between(from, at), ""});
            from = token.begin;
        }
        at = endOf(token);
    }
    edits_.push_back({{from, std::max(from.offset, span.end)}, ""});
}

void TextEdits::eraseItems(const std::vector<Span>& items, const std::vector<bool>& marked) {
    const std::size_t first = std::find(marked.begin(), marked.end(), false) - marked.begin();
    if (first > 0) {
        erase(between(items.front().begin, items[first].begin));
    }
    for (std::size_t at = first + 1; at < items.size(); ++at) {
        if (marked[at]) {
            erase({endOf(items[at - 1]), items[at].end});
        }
    }
}

void TextEdits::insert(model::Location at, std::string text) {
    edits_.push_back({between(at, at), std::move(text)});
}

void TextEdits::replace(Span span, std::string text) {
    insert(span.begin, std::move(text));
    erase(span);
}

void TextEdits::addLine(model::Location after, std::string_view indent, std::string_view text) {
    insert(scanner_->pastTrailingComment(after),
           std::string(scanner_->lineEnding(after.file)).append(indent).append(text));
}

std::string TextEdits::apply(Span span) const {
    std::vector<const Edit*> within;
    for (const Edit& edit : edits_) {
        if (span.begin <= edit.erased.begin && endOf(edit.erased) <= endOf(span)) {
            within.push_back(&edit);
        }
    }
    std::ranges::stable_sort(within, {},
                             [](const Edit* edit) { return std::pair(edit->erased.begin, edit->erased.end); });
    std::string output;
    model::Location at = span.begin;
    bool afterErasure = false;
    const auto append = [&](std::string_view text) {
        afterErasure = afterErasure ? appendAfterErasure(output, text) : (output += text, false);
    };
    for (const Edit* edit : within) {
        append(scanner_->textOf(between(at, std::max(at, edit->erased.begin))));
        append(edit->inserted);
        at = std::max(at, endOf(edit->erased));
        afterErasure = afterErasure || edit->erased.begin != endOf(edit->erased);
    }
    append(scanner_->textOf({at, span.end}));
    return output;
}

model::Sources TextEdits::applyToFiles(std::size_t fileCount) const {
    model::Sources files;
    for (model::FileId file = 0; file < fileCount; ++file) {
        files.add(scanner_->sources().name(file), apply(scanner_->whole(file)));
    }
    return files;
}

} // namespace partialmodel::edit
