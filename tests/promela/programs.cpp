#include "promela/programs.hpp"

#include <partialmodel/check.hpp>

#include <fmt/format.h>

namespace partialmodel::testing {

Model parsePromela(const std::string& text, const LoadOptions& options) {
    return Model::parse({{"model.pml", text}}, options);
}

std::string verdictsOf(const Model& model, std::vector<std::string> properties) {
    std::string text;
    for (const Result& result : check(model, {.properties = std::move(properties), .threads = 1}).results) {
        text += (text.empty() ? "" : ", ") + result.property + ' ' + toString(result.verdict);
    }
    return text;
}

std::string listed(const std::vector<Diagnostic>& diagnostics) {
    std::string text;
    for (const Diagnostic& next : diagnostics) {
        text += fmt::format("{}:{}:{}: {}\n", std::filesystem::path(next.position.file).filename().string(),
                            next.position.line, next.position.column, next.message);
    }
    return text;
}

std::string errorsIn(const std::string& text, const LoadOptions& options) {
    try {
        parsePromela(text, options);
    } catch (const InputError& error) {
        return listed(error.diagnostics());
    }
    return "";
}

} // namespace partialmodel::testing
