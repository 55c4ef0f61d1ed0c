// Completion and the outline.

#include "workspace/lsp/names.hpp"

#include <bit>

namespace partialmodel::lsp {
namespace {

struct Look {
    const char* noun;
    /// The protocol's `SymbolKind` and `CompletionItemKind`.
    int inOutline;
    int inCompletion;
};

const Look& lookOf(symbols::Kind kind) {
    // In the order of `symbols::Kind`.
    static constexpr std::array<Look, 19> looks{{{"process", 5, 7},
                                                 {"state", 12, 3},
                                                 {"constant", 14, 21},
                                                 {"range or set", 18, 21},
                                                 {"decision", 10, 13},
                                                 {"value", 22, 20},
                                                 {"fluent", 17, 6},
                                                 {"property", 7, 10},
                                                 {"variable", 13, 6},
                                                 {"action", 24, 23},
                                                 {"component", 11, 8},
                                                 {"connector", 2, 9},
                                                 {"method", 6, 2},
                                                 {"instance", 19, 6},
                                                 {"definition", 12, 3},
                                                 {"macro", 12, 3},
                                                 {"type", 23, 22},
                                                 {"field", 8, 5},
                                                 {"channel", 13, 6}}};
    return looks.at(std::countr_zero(symbols::Kinds{kind}));
}

constexpr int keywordItem = 14;

} // namespace

Json completions(const Names& names, const std::vector<std::string>& decisions) {
    const symbols::Index& index = names.file->index();
    const symbols::Tokens& tokens = index.tokens;
    std::size_t typed = tokens.from(names.offset);
    typed -= tokens[typed - 1].isWord() && tokens[typed - 1].span.end == names.offset ? 1 : 0;
    const std::size_t start = std::min<std::size_t>(tokens[typed].span.begin, names.offset);
    const bool isQualified = tokens[typed - 1].isIn(" . @ ") && tokens[typed - 1].span.end == start;

    Json items = Json::array();
    std::set<std::string_view> seen;
    const auto offer = [&](std::string_view label, int kind, const char* detail) {
        if (!label.empty() && seen.insert(label).second) {
            items.push_back(object({{"label", std::string(label)}, {"kind", kind}, {"detail", detail}}));
            if (symbols::wordLength(label) == 0 || label.find(' ') != std::string_view::npos) {
                items.back()["insertText"] = '"' + std::string(label) + '"';
            }
        }
    };
    const auto offerAll = [&](const symbols::Declarations& found, symbols::Kinds kinds) {
        for (const auto& [file, symbol] : found) {
            if ((symbol->kind & kinds) != 0 && (file != &index || !symbol->at.touches(names.offset))) {
                offer(symbol->name, lookOf(symbol->kind).inCompletion, lookOf(symbol->kind).noun);
            }
        }
    };
    std::size_t first = typed;
    if (isQualified) {
        const std::size_t qualifier = tokens.nameBefore(typed - 1);
        if (const symbols::Use* use = index.useAt(tokens[qualifier].span.begin)) {
            offerAll(names.resolver.membersOf(index, *use),
                     tokens[typed - 1].is("@") ? symbols::State : symbols::Method | symbols::Field);
        }
        first = tokens.pathAround(qualifier).first;
    }
    // Archface-U names most decisions by a path, which no text declares.
    const std::string prefix = tokens.textOf(first, typed);
    for (const std::string& name :
         index.language == Language::Archface ? std::span(decisions) : std::span<const std::string>()) {
        if (name.starts_with(prefix)) {
            offer(std::string_view(name).substr(prefix.size()), lookOf(symbols::Decision).inCompletion, "decision");
        }
    }
    if (!isQualified || (items.empty() && index.language == Language::Fsp)) {
        offerAll(names.resolver.visibleAt(index, names.offset), isQualified ? symbols::Action : ~symbols::Field);
    }
    for (std::string_view rest = isQualified ? " " : symbols::keywordsOf(index.language); rest.size() > 1;) {
        const std::size_t end = rest.find(' ', 1);
        offer(rest.substr(1, end - 1), keywordItem, "keyword");
        rest.remove_prefix(end);
    }
    return items;
}

Json outlineOf(const TextFile& file, bool asTree) {
    const std::vector<symbols::Symbol>& all = file.index().symbols;
    // Each list is gathered backwards, since a symbol comes before those within it. The first is for the top level.
    std::vector<Json::array_t> children(all.size() + 1);
    for (std::size_t number = all.size(); number-- > 0;) {
        const symbols::Symbol& symbol = all[number];
        if (symbol.kind == symbols::Action || symbol.name.empty() ||
            (symbol.kind == symbols::Variable && symbol.type.empty())) {
            continue;
        }
        Json entry = object({{"name", std::string(symbol.title.empty() ? symbol.name : symbol.title)},
                             {"kind", lookOf(symbol.kind).inOutline}});
        if (asTree) {
            entry["detail"] = symbol.type.empty() ? lookOf(symbol.kind).noun : std::string(symbol.type);
            entry["range"] = rangeOf(
                file, {std::min(symbol.extent.begin, symbol.at.begin), std::max(symbol.extent.end, symbol.at.end)});
            entry["selectionRange"] = rangeOf(file, symbol.at);
            std::reverse(children[number + 1].begin(), children[number + 1].end());
            entry["children"] = std::move(children[number + 1]);
        } else {
            entry["location"] = locationOf(file, symbol.extent);
            entry["containerName"] = std::string(symbol.parent == symbols::none ? "" : all[symbol.parent].name);
        }
        children[asTree ? symbol.parent + 1 : 0].push_back(std::move(entry));
    }
    std::reverse(children[0].begin(), children[0].end());
    return std::move(children[0]);
}

} // namespace partialmodel::lsp
