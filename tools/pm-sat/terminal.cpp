#include "terminal.hpp"

#include "watchdog.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <atomic>
#include <iostream>

namespace pmsat {
namespace {

constexpr std::string_view eraseLine = "\r\x1b[K";
constexpr std::size_t longestProgress = 70;

std::atomic<bool> showingProgress = false;

} // namespace

std::string painted(const std::string& text, Colour colour) {
    if (isatty(STDOUT_FILENO) == 0 || std::getenv("NO_COLOR") != nullptr) {
        return text;
    }
    return fmt::format("\x1b[1;{}m{}\x1b[0m", static_cast<int>(colour), text);
}

void showProgress(std::string_view line) {
    if (isatty(STDERR_FILENO) != 0) {
        showingProgress = true;
        std::cerr << fmt::format("{}{} ...", eraseLine, line.substr(0, longestProgress));
    }
}

void clearProgress() {
    if (showingProgress.exchange(false)) {
        std::cerr << eraseLine;
    }
}

void printDiagnostics(const std::vector<partialmodel::Diagnostic>& diagnostics) {
    clearProgress();
    for (const partialmodel::Diagnostic& diagnostic : diagnostics) {
        std::cerr << toString(diagnostic);
    }
}

void printText(const std::string& text) {
    Watchdog::disarm();
    clearProgress();
    std::cout << text << std::flush;
}

void printJson(const Json& fields) {
    printJson("{\n \"schema\": 1\n}", fields);
}

void printJson(std::string_view document, const Json& fields) {
    Watchdog::disarm();
    // A trace can have millions of steps, so the two objects are joined as text.
    const std::string more = fields.dump(1, ' ', false, Json::error_handler_t::replace);
    clearProgress();
    std::cout << document.substr(0, document.rfind('\n')) << (fields.empty() ? "\n" : ",")
              << std::string_view(more).substr(1) << std::endl;
}

} // namespace pmsat
