#include "workspace/lsp/annotations.hpp"

#include "workspace/lsp/places.hpp"
#include "workspace/lsp/promela_edit.hpp"
#include "workspace/lsp/wording.hpp"

#include <partialmodel/text.hpp>

#include <fmt/format.h>

namespace partialmodel::lsp {
namespace {

constexpr std::size_t mostShownTogether = 8;
constexpr std::size_t longestQuotedLine = 200;

std::string withoutIndices(std::string_view name) {
    std::string bare;
    int depth = 0;
    for (const char letter : name) {
        depth += letter == '[' ? 1 : 0;
        bare.append(depth == 0 && letter != '"' ? 1 : 0, letter);
        depth -= letter == ']' ? 1 : 0;
    }
    return bare;
}

bool isDeclaredAs(const Place& place, const Names& names) {
    return std::any_of(names.declarations.begin(), names.declarations.end(), [&](const symbols::Declaration& found) {
        const symbols::Symbol& symbol = *found.symbol;
        const bool isValue =
            symbol.kind == symbols::Value && symbol.parent != symbols::none && found.file->language == Language::Fsp;
        const Span span = isValue ? found.file->symbols[symbol.parent].at
                          : names.declarations[0].symbol->kind == symbols::Definition ? symbol.extent
                                                                                      : symbol.at;
        return place.file && place.file->path == names.fileOf(found.file).path && span.touches(place.span.begin);
    });
}

struct Annotation {
    Span span;
    std::string text;
};

/// A line for each property that is declared on these lines. Where there are many, those that are True give way.
std::vector<Annotation> verdictsOn(const Project* project, Files& files, const TextFile& file, Span lines) {
    std::vector<Annotation> found;
    if (project == nullptr || !project->loaded) {
        return found;
    }
    const Places places(*project, files);
    std::map<std::uint32_t, std::vector<std::size_t>> byOffset;
    for (std::size_t index = 0; index < project->loaded->properties.size(); ++index) {
        if (const Place place = places.ofProperty(index); place.isOnLines(file, lines)) {
            byOffset[place.span.begin].push_back(index);
        }
    }
    for (auto& [offset, indices] : byOffset) {
        const std::size_t count = indices.size();
        if (count > mostShownTogether) {
            std::erase_if(indices, [&](std::size_t index) {
                const std::shared_ptr<const Finding>& finding = project->findings.properties[index];
                return finding && finding->result.verdict == Verdict::True;
            });
        }
        const bool showsAllOthers = indices.size() <= mostShownTogether;
        indices.resize(std::min(indices.size(), mostShownTogether));
        for (const std::size_t index : indices) {
            found.push_back({file.wordFrom(offset), verdictLine(*project, index)});
        }
        if (count > indices.size()) {
            found.push_back({file.wordFrom(offset),
                             fmt::format("{} {}{}", count - indices.size(), indices.empty() ? "properties" : "more",
                                         showsAllOthers ? ": True" : "")});
        }
    }
    return found;
}

} // namespace

std::vector<std::size_t> decisionsAt(const Project& project, Files& files, const Names& names) {
    const std::vector<Decision>& decisions = project.loaded->decisions;
    const symbols::Tokens& tokens = names.file->index().tokens;
    const std::size_t cursor = tokens.from(names.use != nullptr ? names.use->at.begin : names.offset);
    const auto [first, end] = tokens.pathAround(cursor);
    const std::string path =
        tokens[cursor].span.begin <= names.offset ? tokens.textOf(isFeatureField(names) ? cursor : first, end) : "";
    const std::string barePath = withoutIndices(path);
    const Places places(project, files);
    std::vector<Place> declared;
    for (const Decision& decision : decisions) {
        declared.push_back(places.of(decision.position));
    }
    const auto isHere = [&](std::size_t index) {
        return declared[index].file && declared[index].file->path == names.file->path;
    };
    // Of the brackets around the cursor, the innermost starts last.
    std::optional<std::uint32_t> bracket;
    for (std::size_t index = 0; index < decisions.size(); ++index) {
        const std::uint32_t start = declared[index].span.begin;
        if (isHere(index) && start <= names.offset && names.file->language == Language::Archface) {
            const std::size_t open = tokens.bracketAt(start);
            bracket = open < tokens.size() && names.offset < tokens[tokens[open].partner].span.end
                          ? std::max(bracket.value_or(0), start)
                          : bracket;
        }
    }
    // In Promela a variable may have the name of a feature.
    const bool goesByName = names.file->language != Language::Promela || isFeatureField(names);
    const std::array<std::function<bool(std::size_t)>, 5> tests{
        [&](std::size_t index) { return goesByName && decisions[index].name == path; },
        [&](std::size_t index) { return goesByName && withoutIndices(decisions[index].name) == barePath; },
        [&](std::size_t index) { return isDeclaredAs(declared[index], names); },
        [&](std::size_t index) {
            return isHere(index) && declared[index].span.begin == bracket.value_or(tokens[cursor].span.begin);
        },
        [&](std::size_t index) {
            const auto at = static_cast<std::uint32_t>(names.offset);
            return names.use == nullptr && isHere(index) && declared[index].isOnLines(*names.file, {at, at});
        }};
    std::vector<std::size_t> found;
    for (std::size_t test = 0; test < tests.size() && found.empty(); ++test) {
        for (std::size_t index = 0; index < decisions.size(); ++index) {
            if (tests.at(test)(index)) {
                found.push_back(index);
            }
        }
    }
    return found;
}

Json hover(const Project* project, Files& files, const Names& names) {
    std::string text;
    const auto addParagraph = [&](const std::string& paragraph) {
        text += (text.empty() ? "" : "\n\n---\n\n") + paragraph;
    };
    if (project != nullptr && project->loaded) {
        const std::vector<std::size_t> decisions = decisionsAt(*project, files, names);
        for (std::size_t at = 0; at < std::min(decisions.size(), mostShownTogether + 1); ++at) {
            addParagraph(at < mostShownTogether ? decisionText(*project, project->loaded->decisions[decisions[at]])
                                                : fmt::format("And {} more decisions.", decisions.size() - at));
        }
    }
    if (text.empty() && !names.declarations.empty()) {
        const TextFile& home = names.fileOf(names.declarations[0].file);
        const Span at = names.declarations[0].symbol->at;
        std::string_view line = home.textOf(home.lineAround(at.begin));
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        addParagraph(asMarkdownCode(std::string(line.substr(0, longestQuotedLine))));
        for (const Annotation& verdict : verdictsOn(project, files, home, at)) {
            if (verdict.span.begin == at.begin) {
                text += "\n\n" + asMarkdownCode(verdict.text);
            }
        }
    }
    if (text.empty()) {
        return nullptr;
    }
    Json answer = object({{"contents", object({{"kind", "markdown"}, {"value", text}})}});
    if (names.use != nullptr) {
        answer["range"] = rangeOf(*names.file, names.use->at);
    }
    return answer;
}

Json codeLenses(const Project* project, Files& files, const TextFile& file) {
    Json lenses = Json::array();
    for (const Annotation& verdict :
         verdictsOn(project, files, file, {0, static_cast<std::uint32_t>(file.text.size())})) {
        lenses.push_back(object(
            {{"range", rangeOf(file, verdict.span)}, {"command", object({{"title", verdict.text}, {"command", ""}})}}));
    }
    return lenses;
}

Json inlayHints(const Project* project, Files& files, const TextFile& file, Span lines) {
    Json hints = Json::array();
    for (const Annotation& verdict : verdictsOn(project, files, file, lines)) {
        const Point end = file.pointAt(file.lineAround(verdict.span.begin).end);
        hints.push_back(object({{"position", toJson(end)}, {"label", verdict.text}, {"paddingLeft", true}}));
    }
    return hints;
}

} // namespace partialmodel::lsp
