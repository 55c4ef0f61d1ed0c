#include "export/fsp_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace partialmodel::exporting {
namespace {

constexpr auto reservedWords = std::to_array<std::string_view>(
    {"actions",       "animation",    "assert", "compose", "const",    "constraint", "controls",
     "deterministic", "else",         "exists", "fluent",  "forall",   "if",         "import",
     "initially",     "ltl_property", "menu",   "minimal", "progress", "property",   "range",
     "rigid",         "safe",         "set",    "target",  "tau",      "then",       "when"});

/// Each run of other characters becomes one `_`.
std::string identifier(std::string_view text, char initial) {
    std::string name;
    bool gap = false;
    for (const char c : text) {
        const bool usable = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
        if (usable) {
            name.append(gap && !name.empty() ? "_" : "").push_back(c);
        }
        gap = !usable;
    }
    return name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 ? initial + name : name;
}

} // namespace

bool isReserved(std::string_view word) {
    return std::ranges::count(reservedWords, word) > 0;
}

std::string upperName(std::string_view text) {
    std::string name = identifier(text, 'N');
    name[0] = static_cast<char>(std::toupper(name[0]));
    return name;
}

std::string lowerName(std::string_view text) {
    std::string name = identifier(text, 'n');
    const bool shouts = std::ranges::none_of(name, [](char c) { return std::islower(c) != 0; });
    std::transform(name.begin(), shouts ? name.end() : name.begin() + 1, name.begin(),
                   [](char c) { return static_cast<char>(std::tolower(c)); });
    return name;
}

NameTable NameTable::ofProcesses() {
    NameTable names;
    names.taken_ = {{"END", 1}, {"ERROR", 1}, {"STOP", 1}};
    return names;
}

NameTable NameTable::ofProperties() {
    NameTable names;
    names.taken_ = {{"U", 1}, {"W", 1}, {"X", 1}};
    return names;
}

std::string NameTable::claim(const std::string& wanted) {
    const std::string stem = isReserved(wanted) ? wanted + '_' : wanted;
    std::string name = stem;
    while (!taken_.try_emplace(name, 1).second) {
        name = fmt::format("{}_{}", stem, ++taken_[stem]);
    }
    return name;
}

} // namespace partialmodel::exporting
