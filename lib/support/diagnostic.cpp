#include <partialmodel/diagnostic.hpp>

#include <fmt/format.h>

#include <array>

namespace partialmodel {
namespace {

std::string headline(const Diagnostic& diagnostic) {
    constexpr std::array severities{"note", "warning", "error"};
    const Position& at = diagnostic.position;
    std::string place = at.file;
    if (at.line != 0) {
        place += fmt::format(":{}:{}", at.line, at.column);
    }
    return fmt::format("{}{}{}: {}", place, place.empty() ? "" : ": ",
                       severities.at(static_cast<std::size_t>(diagnostic.severity)), diagnostic.message);
}

} // namespace

std::string toString(const Diagnostic& diagnostic) {
    std::string text = headline(diagnostic) + '\n';
    if (diagnostic.excerptColumn != 0) {
        text += fmt::format("    {}\n    {:>{}}\n", diagnostic.excerpt, '^', diagnostic.excerptColumn);
    }
    return text;
}

void refuseWarnings(std::vector<Diagnostic> diagnostics) {
    std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return diagnostic.severity != Severity::Warning; });
    for (Diagnostic& diagnostic : diagnostics) {
        diagnostic.severity = Severity::Error;
    }
    if (!diagnostics.empty()) {
        throw InputError(std::move(diagnostics));
    }
}

InputError::InputError(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(headline(diagnostics.at(0))), diagnostics_(std::move(diagnostics)) {}

InputError::InputError(const std::string& message) : InputError(std::vector{Diagnostic{.message = message}}) {}

} // namespace partialmodel
