#include "conform/program.hpp"

#include "conform/helper.hpp"

#include <fmt/format.h>

namespace partialmodel::java {

Program::Program(const JavaCode& code, std::vector<std::string> wanted, const std::filesystem::path& helper,
                 const Budget& budget)
    : budget_(budget), sources_(code, budget) {
    for (const auto& [name, value] : code.bindings) {
        wanted.push_back(value);
    }
    warnings = sources_.warnings();
    answer_ = runHelper(helper, sources_.request("calls", wanted), budget);
    readAnswer();
}

std::string Program::nameOf(MethodId id) const {
    const Method& method = methods[id];
    const std::string& owner = types[method.owner].name;
    if (method.isLambda() || owner.empty()) {
        return fmt::format("the {} at {}:{}", method.isLambda() ? "lambda" : "anonymous class's " + method.name,
                           std::filesystem::path(position(method.at).file).filename().string(), method.at.line);
    }
    if (method.isInitialiser()) {
        return "the static initialiser of " + owner;
    }
    return method.name == constructorName ? "new " + owner : owner + '.' + method.name;
}

} // namespace partialmodel::java
