#include "features/uvl_text.hpp"

#include "features/files.hpp"

#include <algorithm>
#include <cctype>

namespace partialmodel::features {
namespace {

using logic::Formula;

constexpr std::size_t longestRepeated = 400;
constexpr std::size_t deepestBrackets = 64;

constexpr auto otherKeywords = std::to_array<std::string_view>(
    {"Arithmetic", "Boolean",     "Integer", "Real",       "String",      "Type",  "as",
     "avg",        "cardinality", "ceil",    "constraint", "constraints", "false", "features",
     "floor",      "imports",     "include", "len",        "namespace",   "sum",   "true"});

struct Written {
    /// The node, and its negation.
    std::array<std::string, 2> texts;
    /// Zero if it needs no brackets as an operand.
    std::size_t depth = 0;
    std::size_t uses = 0;

    void name(const std::string& text) {
        texts = {text, '!' + text};
        depth = 0;
    }
};

} // namespace

std::string spellInUvl(const std::string& name) {
    const bool isWord = std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
                        std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
    const bool isKeyword = std::ranges::count(groupKeywords, name) + std::ranges::count(otherKeywords, name) > 0;
    return isWord && !isKeyword ? name : '"' + name + '"';
}

std::vector<std::string> writeInUvl(const logic::Formulas& formulas, std::span<const Formula> roots,
                                    const std::function<std::string(const logic::Atom&)>& atom,
                                    const std::function<std::string()>& newPart, const Budget& budget) {
    const std::vector<Formula> nodes = formulas.cone(roots);
    std::vector<Written> written(formulas.size());
    for (const Formula node : nodes) {
        for (const Formula operand : formulas.operands(node)) {
            ++written[operand.node()].uses;
        }
    }
    const auto textOf = [&](Formula formula) { return written[formula.node()].texts[formula.negated() ? 1 : 0]; };
    std::vector<std::string> lines;
    for (const Formula node : nodes) {
        Written& own = written[node.node()];
        if (formulas.isAtom(node)) {
            own.name(atom(formulas.atom(node)));
            continue;
        }
        for (const Formula operand : formulas.operands(node)) {
            const std::size_t depth = written[operand.node()].depth;
            const auto part = [&](Formula side) { return depth == 0 ? textOf(side) : '(' + textOf(side) + ')'; };
            own.texts[0].append(own.depth == 0 ? "" : " & ").append(part(operand));
            own.texts[1].append(own.depth == 0 ? "" : " | ").append(part(!operand));
            own.depth = std::max(own.depth, depth + 1);
        }
        budget.tick(20 + own.texts[0].size() / 4);
        if (own.depth > deepestBrackets || (own.uses > 1 && own.texts[0].size() > longestRepeated)) {
            const std::string name = newPart();
            lines.push_back(name + " <=> " + own.texts[0]);
            own.name(name);
        }
    }
    std::ranges::transform(roots, std::back_inserter(lines), textOf);
    return lines;
}

} // namespace partialmodel::features
