#include "command.hpp"

#include "terminal.hpp"
#include "watchdog.hpp"

#include <partialmodel/files.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <charconv>

namespace pmsat {
namespace {

using namespace partialmodel;

template <class Number>
Number parseNumber(const std::string& flag, std::string_view text, const char* expected) {
    Number value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end()) {
        throw InputError(fmt::format("{} needs {}, not '{}'", flag, expected, text));
    }
    return value;
}

} // namespace

Invocation::Invocation(Values values, Control control) : values_(std::move(values)), control_(std::move(control)) {
    if (has("--timeout")) {
        constexpr double longest = 1e9;
        const auto seconds = parseNumber<double>("--timeout", text("--timeout"), "a number of seconds");
        if (!(seconds >= 0)) {
            throw InputError("--timeout must not be negative");
        }
        control_.deadline = std::chrono::steady_clock::now() +
                            std::chrono::microseconds(static_cast<std::int64_t>(std::min(seconds, longest) * 1e6));
    }
    if (const std::optional<unsigned> megabytes = count("--memory")) {
        control_.memoryLimit = std::size_t{*megabytes} << 20U;
        control_.memoryAtStart = residentBytes();
    }
    protect({this->values("FILE").begin(), this->values("FILE").end()});
}

void Invocation::protect(const std::vector<std::filesystem::path>& inputs) const {
    for (const char* flag : {"--output", "--sarif"}) {
        if (has(flag) && text(flag) != "-") {
            refuseToReplace(text(flag), inputs);
        }
    }
}

const std::vector<std::string>& Invocation::values(const std::string& flag) const {
    static const std::vector<std::string> none;
    const auto found = values_.find(flag);
    return found == values_.end() ? none : found->second;
}

std::string Invocation::text(const std::string& flag, const std::string& otherwise) const {
    return has(flag) ? values(flag).back() : otherwise;
}

std::optional<unsigned> Invocation::count(const std::string& flag) const {
    return has(flag) ? std::optional(parseNumber<unsigned>(flag, text(flag), "a whole number, 0 or more"))
                     : std::nullopt;
}

Invocation Invocation::withDefaults(const Values& defaults) const {
    Invocation copy = *this;
    for (const auto& [flag, values] : defaults) {
        if (!has(flag)) {
            copy.values_[flag] = values;
        }
    }
    return copy;
}

bool Invocation::hasPromela() const {
    return std::ranges::any_of(values("FILE"), isPromelaFile) || isPromelaFile(text("OLD")) ||
           isPromelaFile(text("NEW"));
}

LoadOptions Invocation::loadOptions() const {
    LoadOptions options{text("--system"),    {}, values("--assume"), values("--ltl"), has("--strict"),
                        values("--possible")};
    for (const std::string& definition : values("-D")) {
        const std::size_t equals = definition.find('=');
        if (hasPromela()) {
            options.macros[definition.substr(0, equals)] =
                equals == std::string::npos ? "1" : definition.substr(equals + 1);
            continue;
        }
        if (equals == 0 || equals == std::string::npos) {
            throw InputError(fmt::format("-D needs NAME=VALUE, not '{}'", definition));
        }
        const std::string name = definition.substr(0, equals);
        options.constants[name] = parseNumber<int>("-D " + name, definition.substr(equals + 1), "a 32-bit integer");
    }
    options.decisions = values("--decide");
    options.processes = count("--processes").value_or(0);
    return options;
}

Model Invocation::load(const LoadOptions& options) const {
    Model model = Model::load({values("FILE").begin(), values("FILE").end()}, options, control_);
    // Freeing a large model would take seconds, and the end of the process takes none.
    static auto* const kept = new std::vector<Model>();
    kept->push_back(model);
    protect(model.files());
    warn(model.diagnostics());
    return model;
}

void Invocation::warn(const std::vector<Diagnostic>& diagnostics) const {
    if (has("--strict")) {
        refuseWarnings(diagnostics);
    }
    printDiagnostics(diagnostics);
}

void Invocation::deliver(const std::string& text) const {
    const std::string file = this->text("--output", "-");
    if (file != "-") {
        writeFile(file, text);
    }
    if (wantsJson()) {
        printJson(file == "-" ? Json{{"text", text}} : Json{{"output", file}});
    } else if (file == "-") {
        printText(text);
    }
}

void writeFile(const std::string& file, const std::string& text) {
    Watchdog::disarm();
    replaceFile(file, text);
}

Registration::Registration(Command command) {
    all().push_back(std::move(command));
}

std::vector<Command>& Registration::all() {
    static std::vector<Command> commands;
    return commands;
}

} // namespace pmsat
