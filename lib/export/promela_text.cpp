#include "export/promela_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace partialmodel::exporting::promela {
namespace {

/// SPIN refuses a `d_step` of about 2,000 statements, and a token of about 2,000 characters.
constexpr std::size_t longestStep = 1000;
constexpr std::size_t longestName = 200;
/// SPIN merges the assignments of an `atomic` into one step, and refuses more than 256.
constexpr std::size_t longestMerge = 100;
/// SPIN's parser runs out of stack at 20,000 options in one selection.
constexpr std::size_t mostOptions = 1000;

Text connect(const Texts& operands, std::string_view connective, const Text& neutral) {
    const Text decisive = negation(neutral);
    std::vector<std::string_view> open;
    for (const Text& operand : operands) {
        if (operand == decisive) {
            return operand;
        }
        if (operand != neutral) {
            open.emplace_back(operand);
        }
    }
    if (open.size() <= 1) {
        return open.empty() ? neutral : Text(open[0]);
    }
    return fmt::format("({})", fmt::join(open, connective));
}

} // namespace

Text restricted(const std::string& name, std::string_view others) {
    Text text = name.substr(0, longestName);
    const auto isForeign = [&](char c) {
        const bool isPlain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        return !isPlain && others.find(c) == std::string_view::npos;
    };
    std::ranges::replace_if(text, isForeign, '_');
    return text;
}

Text all(const Texts& operands) {
    return connect(operands, " && ", "true");
}

Text any(const Texts& operands) {
    return connect(operands, " || ", "false");
}

Text negation(const Text& operand) {
    if (operand == "true" || operand == "false") {
        return operand == "true" ? "false" : "true";
    }
    return operand.starts_with('!') ? operand.substr(1) : '!' + operand;
}

Text conditional(const Text& condition, const Text& then, const Text& otherwise) {
    if (condition == "true" || condition == "false") {
        return condition == "true" ? then : otherwise;
    }
    return fmt::format("({} -> {} : {})", condition, then, otherwise);
}

Text indented(const Text& lines) {
    Text text;
    std::size_t done = 0;
    for (std::size_t end = 0; (end = lines.find('\n', done)) != Text::npos; done = end + 1) {
        text.append(lines, done, end - done).append("\n   ");
    }
    text.append(lines, done);
    return text;
}

Text sequence(const Texts& statements) {
    Text text;
    for (const Text& statement : statements) {
        text += text.empty() || statement.empty() ? "" : ";\n";
        text += statement;
    }
    return text;
}

Text deterministic(const Texts& statements) {
    std::vector<std::string_view> kept;
    std::ranges::copy_if(statements, std::back_inserter(kept), [](const Text& text) { return !text.empty(); });
    Texts steps;
    for (std::size_t first = 0; first < kept.size(); first += longestStep) {
        const auto part = std::span(kept).subspan(first, std::min(longestStep, kept.size() - first));
        steps.push_back(fmt::format("d_step {{ {} }}", fmt::join(part, "; ")));
    }
    return sequence(steps);
}

Text withinAtomic(const Texts& statements) {
    if (statements.size() > longestMerge) {
        return deterministic(statements);
    }
    return sequence(statements);
}

Text selection(const Texts& options, bool repeats) {
    if (options.size() > mostOptions + 1) {
        Texts groups;
        for (auto first = options.begin(); first + 1 != options.end();) {
            const auto last = first + std::min<std::ptrdiff_t>(mostOptions, options.end() - 1 - first);
            groups.push_back(selection({first, last}));
            first = last;
        }
        groups.push_back(options.back());
        return selection(groups, repeats);
    }
    Text text = repeats ? "do\n" : "if\n";
    for (const Text& option : options) {
        text += ":: " + indented(option) + '\n';
    }
    return text + (repeats ? "od" : "fi");
}

Text assume(const Text& condition) {
    return condition == "true" ? "" : fmt::format("if :: {} :: else -> goto {} fi", condition, endLabel);
}

Text print(const std::string& name, const Text& suffix, const Text& value) {
    return fmt::format(R"(printf("{}{}\n"{}{}))", restricted(name, " .,-#[]()"), suffix, value.empty() ? "" : ", ",
                       value);
}

} // namespace partialmodel::exporting::promela
