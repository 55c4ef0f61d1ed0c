#include "workspace/lsp/promela_edit.hpp"

namespace partialmodel::lsp {
namespace {

/// Deletes the tokens up to `end` with the `;` after them, and their line if nothing else is on it.
Json deletionOf(const TextFile& file, std::size_t first, std::size_t end) {
    const symbols::Tokens& tokens = file.index().tokens;
    Span span = tokens.spanOf(first, tokens[end].is(";") ? end + 1 : end);
    const Span before{file.lineAround(span.begin).begin, span.begin};
    const Span after{span.end, file.lineAround(span.end).end};
    if (file.textOf(before).find_first_not_of(" \t") == std::string_view::npos &&
        file.textOf(after).find_first_not_of(" \t") == std::string_view::npos) {
        span = {before.begin, static_cast<std::uint32_t>(file.offsetOf(Point{file.pointAt(span.end).line + 1}))};
    }
    return editOf(file, span, "");
}

/// As in `bool A;` or `bool A, B;`.
Json declaratorDeletion(const TextFile& file, const symbols::Symbol& symbol) {
    const symbols::Tokens& tokens = file.index().tokens;
    const std::size_t at = tokens.from(symbol.at.begin);
    return tokens[at - 1].is(",")   ? editOf(file, tokens.spanOf(at - 1, at + 1), "")
           : tokens[at + 1].is(",") ? editOf(file, {symbol.at.begin, tokens[at + 2].span.begin}, "")
                                    : deletionOf(file, at - 1, at + 1);
}

} // namespace

bool isFeatureField(const Names& names) {
    return !names.declarations.empty() && names.declarations[0].symbol->kind == symbols::Field &&
           names.declarations[0].file->symbols[names.declarations[0].symbol->parent].name == "features";
}

Json featureEdit(const Names& names, int value) {
    if (!isFeatureField(names)) {
        return nullptr;
    }
    const symbols::Symbol& field = *names.declarations[0].symbol;
    const std::string constant = field.type != "bool" ? std::to_string(value) : value != 0 ? "true" : "false";
    Json changes;
    bool isPlain = true;
    names.forEachUse([&](const TextFile& file, const symbols::Use& use) {
        const symbols::Tokens& tokens = file.index().tokens;
        const std::size_t at = tokens.from(use.at.begin);
        isPlain = isPlain && !tokens[at + 1].isIn(" [ . = ") &&
                  (use.declares == symbols::none ? tokens[at - 1].is(".") : !tokens[at + 1].is(":"));
        if (use.declares == symbols::none) {
            changes[file.uri].push_back(editOf(file, tokens.spanOf(tokens.pathAround(at).first, at + 1), constant));
        }
    });
    const TextFile& home = names.fileOf(names.declarations[0].file);
    if (names.resolver.siblingsOf(names.declarations[0]).size() > 1) {
        changes[home.uri].push_back(declaratorDeletion(home, field));
    } else {
        // A type cannot be empty, so it goes with its last field, and so do its variables.
        const Span type = home.index().symbols[field.parent].extent;
        changes[home.uri].push_back(
            deletionOf(home, home.index().tokens.from(type.begin), home.index().tokens.from(type.end)));
        for (const FilePointer& file : names.relatives) {
            for (const symbols::Symbol& variable : file->index().symbols) {
                if (variable.type == "features") {
                    isPlain =
                        isPlain && !file->index().tokens[file->index().tokens.from(variable.at.end)].isIn(" , [ ");
                    changes[file->uri].push_back(declaratorDeletion(*file, variable));
                }
            }
        }
    }
    return isPlain ? object({{"changes", changes}}) : Json();
}

} // namespace partialmodel::lsp
