#include "features/append.hpp"

#include "features/feature_table.hpp"
#include "features/uvl_parser.hpp"
#include "features/uvl_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace partialmodel::features {
namespace {

std::string withLines(std::string text, const std::vector<std::string>& lines) {
    const std::size_t first = text.find_first_of("\r\n");
    const std::string ending =
        first == std::string::npos ? "\n" : text.substr(first, text.compare(first, 2, "\r\n") == 0 ? 2 : 1);
    text += text.ends_with('\n') || text.ends_with('\r') ? "" : ending;
    return fmt::format("{}{}{}", text, fmt::join(lines, ending), ending);
}

std::string indentOf(const std::string& text, model::Location where) {
    const std::size_t start = text.find_last_of("\r\n", where.offset) + 1;
    return text.substr(start, text.find_first_not_of(" \t", start) - start);
}

/// The names of imports come before a feature's own, each with a dot.
std::string referenceTo(std::string name) {
    std::string reference;
    for (std::size_t dot = 0; (dot = name.find('.', 1)) < name.size() - 1; name.erase(0, dot + 1)) {
        reference += spellInUvl(name.substr(0, dot)) + '.';
    }
    return reference + spellInUvl(name);
}

std::string appendToUvl(const model::PartialModel& model, const std::vector<std::vector<int>>& clauses,
                        const Budget& budget) {
    const std::string& text = model.sources.text(0);
    const UvlFile file = parseUvl(model.sources, 0, budget);
    const bool hasLines = file.hasConstraintSection && !file.constraints.empty();
    const std::string indent = indentOf(text, hasLines ? file.constraints.back().where : file.features[0].where);
    std::vector<std::string> lines(file.hasConstraintSection ? 0 : 1, "constraints");
    for (const std::vector<int>& clause : clauses) {
        std::vector<std::string> ways;
        for (const int literal : clause) {
            const std::string& name = model.decisions[std::abs(literal) - 1].name;
            ways.push_back((literal < 0 ? "!" : "") + (file.imports.empty() ? spellInUvl(name) : referenceTo(name)));
        }
        lines.push_back(fmt::format("{}{}", indent, fmt::join(ways, " | ")));
    }
    return withLines(text, lines);
}

std::string appendToDimacs(const model::PartialModel& model, const std::vector<std::vector<int>>& clauses,
                           const Budget& budget) {
    model::PartialModel copy{.sources = model.sources};
    FeatureTable table(copy, budget);
    const DimacsLayout layout = readDimacs(0, table);
    const std::string& whole = model.sources.text(0);
    std::string text = whole.substr(0, layout.end);
    text.replace(layout.clauseCount.data() - whole.data(), layout.clauseCount.size(),
                 std::to_string(copy.constraints.size() + clauses.size()));
    std::vector<std::string> lines;
    lines.reserve(clauses.size());
    for (const std::vector<int>& clause : clauses) {
        lines.push_back(fmt::format("{} 0", fmt::join(clause, " ")));
    }
    return withLines(std::move(text), lines) + whole.substr(layout.end);
}

} // namespace

std::string withClauses(const model::PartialModel& model, const std::vector<std::vector<int>>& clauses,
                        const Budget& budget) {
    return (formatOf(model.sources.name(0)) == Format::Uvl ? appendToUvl : appendToDimacs)(model, clauses, budget);
}

} // namespace partialmodel::features
