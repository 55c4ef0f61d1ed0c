#include "fsp/modal.hpp"

#include "syntax/input.hpp"

#include <algorithm>
#include <sstream>

namespace partialmodel::fsp {
namespace {

/// Extends a name by a label, so that an expression can spell the whole.
std::string withLabel(std::string name, const std::string& label) {
    std::istringstream parts(label);
    for (std::string part; std::getline(parts, part, '.');) {
        if (std::holds_alternative<int>(syntax::valueOfLabel(part))) {
            name += (name.empty() ? "_[" : "[") + part + ']';
            continue;
        }
        if (!syntax::isWord(part)) {
            std::ranges::replace_if(
                part, [](unsigned char next) { return std::isalnum(next) == 0; }, '_');
            part.insert(0, "_");
        }
        name = syntax::dotted(name, part);
    }
    return name;
}

} // namespace

std::string nameOfCopy(const std::string& prefix, const std::string& process, const syntax::Scope& parameters) {
    std::string name = syntax::dotted(withLabel("", prefix), process);
    for (const syntax::Binding& parameter : parameters) {
        name += '[' + syntax::toSource(parameter.value) + ']';
    }
    return name;
}

std::string nameOfMaybe(const std::string& copy, const std::string& process, const std::string& state,
                        const std::string& action) {
    constexpr std::string_view separator = " after ";
    const std::size_t end = state.find(separator);
    const std::string local = state.substr(0, end);
    const std::string before = end == std::string::npos ? "" : state.substr(end + separator.size());
    return withLabel(syntax::dotted(copy, local == process ? "" : local), syntax::dotted(before, action));
}

} // namespace partialmodel::fsp
