#include "workspace/lsp/actions.hpp"

#include "workspace/lsp/annotations.hpp"
#include "workspace/lsp/places.hpp"
#include "workspace/lsp/problems.hpp"
#include "workspace/lsp/promela_edit.hpp"
#include "workspace/lsp/wording.hpp"

#include <partialmodel/edit.hpp>

#include <fmt/format.h>

namespace partialmodel::lsp {
namespace {

constexpr std::size_t mostActions = 24;
constexpr std::size_t longestTitle = 100;

/// Adds a line after the token that ends at `offset`, and after any comment that follows it.
Json lineAfter(const TextFile& file, std::uint32_t offset, const std::string& line) {
    const std::size_t first = file.text.find_first_of("\r\n");
    const std::string lineEnd =
        first == std::string::npos ? "\n" : file.text.substr(first, file.text.compare(first, 2, "\r\n") == 0 ? 2 : 1);
    const std::uint32_t end = file.lineAround(offset).end;
    std::string_view rest = file.textOf({offset, end});
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    const bool endsLine = rest.empty() || rest.starts_with("//");
    Json changes;
    changes[file.uri].push_back(
        editOf(file, endsLine ? Span{end, end} : Span{offset, offset}, lineEnd + line + (endsLine ? "" : lineEnd)));
    return object({{"changes", changes}});
}

/// In Archface-U it goes at the end of the system's connector, and in FSP after the file's last decision.
Json requireEdit(const Places& places, const TextFile& file, const std::string& line) {
    const auto [home, connector] = places.system();
    if (file.language == Language::Archface && connector != nullptr) {
        const symbols::Tokens& tokens = home->index().tokens;
        const std::size_t close = tokens.from(connector->extent.end - 1);
        const symbols::Token& first = tokens[tokens[close].partner + 1];
        const std::string_view before = home->textOf({home->lineAround(first.span.begin).begin, first.span.begin});
        const bool isIndent = !before.empty() && before.find_first_not_of(" \t") == std::string_view::npos;
        return lineAfter(*home, tokens[close - 1].span.end, std::string(isIndent ? before : "  ") + line + ';');
    }
    const symbols::Index& index = file.index();
    std::uint32_t offset = index.tokens[index.tokens.size() - 1].span.end;
    for (const symbols::Symbol& symbol : index.symbols) {
        offset = file.language == Language::Fsp && symbol.kind == symbols::Decision ? symbol.extent.end : offset;
    }
    return lineAfter(file, offset, file.language == Language::Archface ? line + ';' : line);
}

/// One edit, from the first line that differs to the last.
Json editInto(const TextFile& file, std::string_view wanted) {
    const std::string_view text = file.text;
    const std::size_t start =
        file.lineAround(std::mismatch(text.begin(), text.end(), wanted.begin(), wanted.end()).first - text.begin())
            .begin;
    std::size_t common = 0;
    while (common < std::min(text.size(), wanted.size()) - start &&
           text[text.size() - 1 - common] == wanted[wanted.size() - 1 - common]) {
        ++common;
    }
    const std::size_t end = std::min(text.find('\n', text.size() - common), text.size() - 1) + 1;
    Json edit = editOf(file, {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end)},
                       wanted.substr(start, wanted.size() - (text.size() - end) - start));
    if (serialise(edit) != edit.dump(-1, ' ', false, Json::error_handler_t::ignore)) {
        throw InputError(file.path + " is not UTF-8, so open it first");
    }
    return edit;
}

} // namespace

Json requireActions(const Project& project, Files& files, const TextFile& file, Span lines) {
    Json actions = Json::array();
    const Places places(project, files);
    const bool canRequire = file.language == Language::Fsp || file.language == Language::Archface;
    for (std::size_t index = 0;
         canRequire && index < project.findings.properties.size() && actions.size() < mostActions; ++index) {
        const std::shared_ptr<const Finding>& finding = project.findings.properties[index];
        if (!finding || !finding->result.explanation || !finding->result.explanation->fix ||
            !places.ofProperty(index).isOnLines(file, lines)) {
            continue;
        }
        const std::string line = requireLine(*finding->result.explanation->fix);
        Json& action =
            actions.emplace_back(object({{"title", fmt::format("Make {} True: add {}", finding->result.property,
                                                               line.size() <= longestTitle ? line : "a require")},
                                         {"kind", "quickfix"},
                                         {"edit", requireEdit(places, file, line)}}));
        action["diagnostics"].push_back(verdictDiagnostic(project, files, index));
    }
    return actions;
}

Json resolveActions(const Project& project, Files& files, const FilePointer& file, Span range) {
    Json actions = Json::array();
    // A feature model would keep a feature that Promela's text has lost, and leave it open.
    const bool isPromela = file->language == Language::Promela;
    if (isPromela ? project.texts.size() > 1 : !hasRequire(project)) {
        return actions;
    }
    std::vector<std::size_t> chosen = decisionsAt(project, files, Names(files, &project, file, range.begin));
    const Places places(project, files);
    for (std::size_t index = 0; index < project.loaded->decisions.size() && chosen.size() < mostActions; ++index) {
        const Place place = places.of(project.loaded->decisions[index].position);
        if (place.file == file && range.touches(place.span.begin) &&
            std::count(chosen.begin(), chosen.end(), index) == 0) {
            chosen.push_back(index);
        }
    }
    for (const std::size_t index : chosen) {
        const Decision& decision = project.loaded->decisions[index];
        for (const int value : valuesOf(project, decision)) {
            if (actions.size() == mostActions) {
                return actions;
            }
            Json action = object({{"title", fmt::format("Resolve {} to {}", decision.name, valueText(decision, value))},
                                  {"kind", "refactor.rewrite"}});
            if (!isPromela) {
                action["data"] = object({{"uri", file->uri},
                                         {"version", file->version.value_or(0)},
                                         {"condition", conditionFor(*project.loaded->model, index, value)}});
            } else if (const Place field = places.of(decision.position); field.file) {
                action["edit"] = featureEdit(Names(files, &project, field.file, field.span.begin), value);
            }
            if (isPromela && !member(action, {"edit"}).is_object()) {
                break;
            }
            actions.push_back(std::move(action));
        }
    }
    return actions;
}

Json resolvingEdit(const std::vector<FilePointer>& texts, LoadOptions options, const std::string& condition,
                   const Control& control) {
    // The assumptions of the settings are not the user's to find in the source afterwards.
    options.assumptions = {condition};
    Json changes = Json::object();
    for (const SourceText& changed : resolve(Model::parse(sourcesOf(texts), options, control), {}, control).changed) {
        for (const FilePointer& text : texts) {
            if (text->path == changed.name) {
                changes[text->uri].push_back(editInto(*text, changed.text));
            }
        }
    }
    return object({{"changes", changes}});
}

} // namespace partialmodel::lsp
