#include "result_text.hpp"
#include "threads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace pmsat {
namespace {

using namespace partialmodel;

constexpr std::size_t mostDeadlocks = 5;
constexpr std::size_t mostJavaSteps = 30;
constexpr std::size_t mostRemarks = 10;

std::string lineOf(const Position& position) {
    return position.line == 0 ? "" : fmt::format(" ({}:{})", position.file, position.line);
}

std::string stackText(const JavaDeadlock::Thread& thread) {
    std::string text = fmt::format("    \"{}\" waits for {}{}\n", thread.name, thread.waitsFor,
                                   thread.heldBy.empty() ? "" : ", which depends on " + listed(thread.heldBy));
    for (const CodeRemark& frame : thread.stack) {
        text += fmt::format("        at {}{}\n", frame.text, lineOf(frame.position));
    }
    for (const CodeRemark& hold : thread.holds) {
        text += fmt::format("        holds {}{}\n", hold.text, lineOf(hold.position));
    }
    return text;
}

std::string runText(const JavaDeadlock& deadlock) {
    const std::size_t skipped = deadlock.trace.size() - std::min(deadlock.trace.size(), mostJavaSteps);
    std::string text = skipped == 0 ? "  A run that leads there:\n" : "  The end of a run that leads there:\n";
    for (std::size_t index = skipped; index < deadlock.trace.size(); ++index) {
        const JavaDeadlock::Step& step = deadlock.trace[index];
        text += fmt::format("    {:>3}. {} {}{}\n", deadlock.earlierSteps + index + 1, step.thread, step.text,
                            lineOf(step.position));
    }
    return deadlock.trace.empty() ? "" : text;
}

std::string deadlockText(const JavaDeadlock& deadlock, const ThreadReport& report) {
    std::vector<std::string> settings;
    for (const Decision& decision : listDecisions(report.model)) {
        if (const auto value = deadlock.settings.find(decision.name); value != deadlock.settings.end()) {
            settings.push_back(fmt::format("{} = {}", decision.name, describeValue(decision, value->second)));
        }
    }
    std::string text = fmt::format("\n  A {}deadlock{}{}:\n", deadlock.guesses.empty() ? "" : "possible ",
                                   report.programs.size() > 1 ? " of " + deadlock.program : "",
                                   settings.empty() ? "" : ", with " + listed(settings));
    for (const JavaDeadlock::Thread& thread : deadlock.threads) {
        text += stackText(thread);
    }
    return text + runText(deadlock);
}

/// Deadlocks at the same lines are shown once.
std::string deadlocksText(const ThreadReport& report) {
    std::string text;
    std::set<std::set<std::string>> shown;
    for (const JavaDeadlock& deadlock : report.deadlocks) {
        std::set<std::string> lines;
        for (const JavaDeadlock::Thread& thread : deadlock.threads) {
            lines.insert(lineOf(thread.position));
        }
        if (shown.insert(lines).second && shown.size() <= mostDeadlocks) {
            text += deadlockText(deadlock, report);
        }
    }
    return shown.size() > mostDeadlocks
               ? text + fmt::format("\n  --json lists {} more.\n", shown.size() - mostDeadlocks)
               : text;
}

std::string section(std::string_view title, const std::vector<std::string>& items) {
    std::string text = items.empty() ? "" : fmt::format("\n{}:\n", title);
    for (std::size_t index = 0; index < std::min(items.size(), mostRemarks); ++index) {
        text += fmt::format("  - {}\n", items[index]);
    }
    return items.size() > mostRemarks
               ? text + fmt::format("  - {} more, which --json lists\n", items.size() - mostRemarks)
               : text;
}

/// The deadlocks are shown as Java, and a constraint cannot be added to code.
std::string verdictText(const ThreadReport& report) {
    Result result = report.results.results.at(0);
    result.counterexample.reset();
    std::optional<std::string> fix;
    if (result.explanation) {
        fix.swap(result.explanation->fix);
    }
    return ResultWriter(report.model, true).write(result, report.results.designs) +
           (fix ? fmt::format("  It cannot deadlock where {}.\n", *fix) : "");
}

} // namespace

std::string toText(const ThreadReport& report) {
    std::vector<std::string> gaps;
    for (const CodeRemark& gap : report.gaps) {
        gaps.push_back(gap.text + lineOf(gap.position));
    }
    std::vector<std::string> abstracted;
    for (const Position& position : report.abstracted) {
        abstracted.push_back("a result may be any value" + lineOf(position));
    }
    const std::string subject =
        report.results.designs.empty() ? "Java code"
        : report.programs.empty()      ? "A library, called by made-up threads"
                                  : (report.programs.size() == 1 ? "Program " : "Programs ") + listed(report.programs);
    return fmt::format("{}: {}.\n", subject, countOfDesigns(report.results.designs)) + verdictText(report) +
           deadlocksText(report) + section("Not followed", gaps) + section("Abstracted", abstracted) +
           section("Assumptions", report.assumptions);
}

} // namespace pmsat
