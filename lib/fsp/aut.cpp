#include "fsp/aut.hpp"

#include "support/disk.hpp"

#include <fmt/format.h>

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace partialmodel::fsp {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// Each of these moves past what it reads, and past the blanks after it.
bool readSymbol(std::string_view& rest, std::string_view symbol) {
    if (!rest.starts_with(symbol)) {
        return false;
    }
    rest.remove_prefix(std::min(rest.find_first_not_of(blanks, symbol.size()), rest.size()));
    return true;
}

bool readNumber(std::string_view& rest, int& number) {
    const auto [end, error] = std::from_chars(rest.begin() + (rest.starts_with('+') ? 1 : 0), rest.end(), number);
    return error == std::errc() && readSymbol(rest, {rest.begin(), end});
}

/// Reads `LABEL, TO)`. A label may hold commas, brackets and quotation marks, so it ends at the first comma after
/// which the transition ends and the next one can begin.
bool readLabelAndTarget(std::string_view& rest, std::string_view& label, int& to) {
    const bool isQuoted = rest.starts_with('"');
    for (std::size_t comma = rest.find(',', 1); comma != std::string_view::npos; comma = rest.find(',', comma + 1)) {
        label = rest.substr(0, rest.find_last_not_of(blanks, comma - 1) + 1);
        std::string_view after = rest.substr(comma);
        if ((!isQuoted || (label.size() > 2 && label.ends_with('"'))) && readSymbol(after, ",") &&
            readNumber(after, to) && readSymbol(after, ")") && (after.empty() || after.starts_with('('))) {
            label = isQuoted ? label.substr(1, label.size() - 2) : label;
            rest = after;
            // Otherwise a broken line would become part of the next one's label.
            return label.find('\n') == std::string_view::npos ||
                   (isQuoted && label.find('"') == std::string_view::npos);
        }
    }
    return false;
}

model::Sources sourceOf(const Import& import, const syntax::Evaluator& evaluator) {
    const std::filesystem::path path = pathOf(import, evaluator.model().sources);
    model::Sources source;
    try {
        source.add(path.string(), readFile(path, maxAutBytes));
    } catch (const InputError& error) {
        evaluator.fail(import.file.span, fmt::format("{}: {}", path.string(), error.diagnostics().front().message));
    }
    return source;
}

} // namespace

std::filesystem::path pathOf(const Import& import, const model::Sources& sources) {
    return std::filesystem::path(sources.name(import.file.span.begin.file)).parent_path() / import.file.text;
}

std::optional<Import> wholeFileImport(const model::Sources& sources, model::FileId file) {
    const std::filesystem::path path = sources.name(file);
    if (strcasecmp(path.extension().c_str(), ".aut") != 0) {
        return std::nullopt;
    }
    std::string name = path.stem();
    std::ranges::transform(name, name.begin(),
                           [](unsigned char c) { return std::isalnum(c) != 0 ? std::toupper(c) : '_'; });
    const Span where = spanAt({file, 0});
    return Import{{syntax::startsWithCapital(name) ? name : "P" + name, where}, {path.filename(), where}, true};
}

Process importAut(const Import& import, Context& context) {
    const model::Sources source =
        import.isWholeFile ? context.evaluator.model().sources : sourceOf(import, context.evaluator);
    const model::FileId file = import.isWholeFile ? import.name.span.begin.file : 0;
    const std::string_view text = source.text(file);
    std::string_view rest = text;
    readSymbol(rest, text.starts_with("\xEF\xBB\xBF") ? text.substr(0, 3) : "");
    const auto failAt = [&](const char* place, std::string message) {
        source.fail({file, static_cast<std::uint32_t>(place - text.begin())}, std::move(message));
    };

    int start = 0;
    int transitions = 0;
    int states = 0;
    if (!(readSymbol(rest, "des") && readSymbol(rest, "(") && readNumber(rest, start) && readSymbol(rest, ",") &&
          readNumber(rest, transitions) && readSymbol(rest, ",") && readNumber(rest, states) &&
          readSymbol(rest, ")")) ||
        start < 0 || start >= states) {
        failAt(text.begin(), "expected the header 'des (START, TRANSITIONS, STATES)'");
    }
    if (std::cmp_greater(states, maxProcessStates)) {
        failAt(text.begin(), fmt::format("this process has more than the limit of {} states", maxProcessStates));
    }
    const model::Location where = import.name.span.begin;
    Process process{.starts = {{static_cast<StateId>(start)}}, .where = where};
    process.states.resize(states, {.where = where});
    const ActionId tau = context.internalAction("tau");
    while (!rest.empty()) {
        const char* line = rest.begin();
        int from = 0;
        int to = 0;
        std::string_view label;
        if (!(readSymbol(rest, "(") && readNumber(rest, from) && readSymbol(rest, ",") &&
              readLabelAndTarget(rest, label, to))) {
            failAt(line, "expected a transition '(FROM, \"LABEL\", TO)'");
        }
        if (from < 0 || from >= states || to < -1 || to >= states) {
            failAt(line, fmt::format("the header allows only the states 0 to {}", states - 1));
        }
        const std::string name(label.begin(), label.end());
        context.grow(1, import.name.span);
        process.transitions.push_back({static_cast<StateId>(from),
                                       name == "tau" || name == "i" ? tau : context.action(name, import.name.span),
                                       to < 0 ? model::errorState : static_cast<StateId>(to), logic::always, where});
    }
    if (std::cmp_not_equal(process.transitions.size(), transitions)) {
        failAt(text.begin(), fmt::format("the header promises {} transitions, but there are {}", transitions,
                                         process.transitions.size()));
    }
    normalise(process, context.formulas);
    return process;
}

} // namespace partialmodel::fsp
