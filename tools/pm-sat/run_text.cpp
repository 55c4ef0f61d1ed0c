#include "run_text.hpp"

#include "result_text.hpp"
#include "terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pmsat {
namespace {

using namespace partialmodel;

constexpr std::size_t mostSteps = 60;
constexpr std::size_t mostInStep = 12;

/// A line for each statement of a step: its process, its line, its text and what it changed.
std::string statementsOf(const std::vector<ExecutedStatement>& statements) {
    std::vector<std::string> lines;
    for (const ExecutedStatement& statement : std::span(statements).first(std::min(statements.size(), mostInStep))) {
        std::vector<std::string> changes;
        for (const auto& [name, value] : statement.changes) {
            changes.push_back(fmt::format("{} = {}", name, value));
        }
        if (changes.size() > mostInStep) {
            changes.resize(mostInStep);
            changes.emplace_back("...");
        }
        lines.push_back(fmt::format(
            "{:12} {}:{:<4} {}", statement.process, std::filesystem::path(statement.position.file).filename().string(),
            statement.position.line,
            withoutControls(changes.empty() ? statement.text
                                            : fmt::format("{:28} [{}]", statement.text, fmt::join(changes, ", ")))));
    }
    if (statements.size() > lines.size()) {
        lines.push_back(fmt::format("... and {} more in this step", statements.size() - lines.size()));
    }
    return fmt::to_string(fmt::join(lines, "\n         "));
}

std::string numbered(const std::vector<std::string>& actions, std::size_t first, const Counterexample& run) {
    std::string text;
    for (std::size_t index = 0; index < actions.size(); ++index) {
        if (actions.size() > mostSteps && index == mostSteps / 3) {
            const std::size_t skipped = actions.size() - 2 * index;
            text += fmt::format("         ... {} more steps, which --json lists\n", skipped);
            index += skipped;
        }
        const std::size_t step = first + index - 1;
        if (step < run.statements.size()) {
            text += fmt::format("    {:>3}. {}\n", step + 1, statementsOf(run.statements[step]));
            continue;
        }
        const bool isHidden = std::ranges::binary_search(run.hidden, step);
        text += fmt::format("    {:>3}. {}{}\n", first + index, actions[index], isHidden ? " (hidden)" : "");
    }
    return text;
}

} // namespace

std::string place(const Position& position) {
    return position.line == 0 ? "" : fmt::format("  ({}:{})", position.file, position.line);
}

std::string stepsOf(const Counterexample& run) {
    return numbered(run.trace, 1, run) +
           (run.loop ? "    and again for ever:\n" + numbered(*run.loop, run.trace.size() + 1, run) : "");
}

std::string describe(const StuckProcess& process, bool isArchface) {
    std::vector<std::string> waits;
    waits.reserve(process.waitsFor.size());
    for (const StuckProcess::Wait& wait : process.waitsFor) {
        waits.push_back(wait.action);
    }
    waits.resize(std::min<std::size_t>(waits.size(), 4));
    std::string text = process.name + (isArchface || process.state.empty() ? "" : ", at " + process.state + ',');
    if (!process.holds.empty()) {
        text += " holds " + listed(process.holds) + " and";
    }
    if (waits.empty()) {
        text += process.finished ? " has finished" : " has stopped";
    } else {
        text += fmt::format(" waits for {}{}", fmt::join(waits, " or "),
                            process.waitsFor.size() > waits.size() ? " or more" : "");
    }
    if (const StuckProcess::Wait* only =
            waits.size() == 1 && !process.waitsFor[0].refusedBy.empty() ? process.waitsFor.data() : nullptr) {
        text +=
            only->since.empty() ? fmt::format(", which {} refuses", only->refusedBy) : ", blocked since " + only->since;
    }
    return text + place(process.position);
}

} // namespace pmsat
