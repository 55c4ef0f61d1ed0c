#include "result_text.hpp"

#include "run_text.hpp"
#include "terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace pmsat {
namespace {

using namespace partialmodel;

constexpr std::size_t mostDigits = 24;
constexpr std::size_t mostLines = 12;
constexpr std::size_t mostSettings = 24;
constexpr std::size_t largestTable = 16;
constexpr std::size_t widestTable = 5;

/// Indented lines, of which a long list keeps the first few.
std::string block(const std::vector<std::string>& lines, bool complete = true) {
    std::string text;
    for (std::size_t index = 0; index < std::min(lines.size(), mostLines); ++index) {
        text += "    " + lines[index] + '\n';
    }
    if (lines.size() > mostLines) {
        text += fmt::format("    ... and {}{} more\n", complete ? "" : "over ", lines.size() - mostLines);
    }
    return text;
}

} // namespace

std::string listed(const std::vector<std::string>& items, std::size_t most, std::string_view conjunction) {
    if (items.size() <= 1) {
        return items.empty() ? "none" : items[0];
    }
    const bool cut = items.size() > most;
    const auto last = items.begin() + static_cast<std::ptrdiff_t>(cut ? most / 2 : items.size() - 1);
    return fmt::format("{} {} {}", fmt::join(items.begin(), last, ", "), conjunction,
                       cut ? fmt::format("{} more", items.end() - last) : *last);
}

std::string counted(std::size_t count, const char* noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string rounded(const std::string& digits) {
    return digits.size() <= mostDigits
               ? digits
               : fmt::format("about {}.{}e{}", digits[0], digits.substr(1, 2), digits.size() - 1);
}

std::string describeConflict(const std::vector<std::string>& properties) {
    return fmt::format("No design meets {}{}.", listed(properties, mostSettings),
                       properties.size() > 1 ? " together" : "");
}

std::string countOfDesigns(const std::string& digits) {
    return digits.empty() ? "designs not counted" : rounded(digits) + (digits == "1" ? " design" : " designs");
}

std::string lateCounts(const Results& results) {
    if (results.designs.empty()) {
        return "";
    }
    std::string text = fmt::format("\nThe model has {}.\n", countOfDesigns(results.designs));
    for (const Result& result : results.results) {
        if (result.verdict == Verdict::Maybe && result.explanation && !result.explanation->holdsIn.empty()) {
            text += fmt::format("  {} holds in {}.\n", result.property, rounded(result.explanation->holdsIn));
        }
    }
    return text;
}

Diagnostic uncountedNote(const std::string& reason) {
    return {Severity::Note,
            {},
            fmt::format("the designs were not counted, since {}; --count-seconds sets the time", reason)};
}

std::string heading(const Model& model, const std::string& designs) {
    const std::string size =
        designs.empty() ? counted(listDecisions(model).size(), "decision") : countOfDesigns(designs);
    const std::string parts =
        model.notation() == Notation::Archface
            ? fmt::format("Threads: {}. Protocols: {}.", listed(model.threads()), listed(model.protocols()))
            : fmt::format("Processes: {}.", listed(model.threads(), 8));
    return fmt::format("System {}: {}.\n{}\n", model.system(), size, parts);
}

std::string describeValue(const Decision& decision, int value) {
    const auto meaning = decision.meanings.find(value);
    return meaning == decision.meanings.end() ? std::to_string(value) : fmt::format("{} ({})", value, meaning->second);
}

ResultWriter::ResultWriter(const Model& model, bool explains)
    : explains_(explains), isArchface_(model.notation() == Notation::Archface),
      isPromela_(model.notation() == Notation::Promela), decisions_(listDecisions(model)) {
    for (const Decision& decision : decisions_) {
        numbers_.emplace(decision.name, numbers_.size());
    }
}

std::string ResultWriter::write(const Result& result, const std::string& designs) {
    std::string text = '\n' + verdictLine(result, designs);
    if (!result.reason.empty()) {
        text += fmt::format("  {}: {}.\n", result.proved ? "Not explained" : "Not proved", result.reason);
    }
    if (result.verdict == Verdict::Maybe && result.explanation) {
        text += explanation(*result.explanation);
    }
    if (result.counterexample) {
        text += counterexample(result, *result.counterexample);
    }
    for (const Counterexample& run : result.otherCounterexamples) {
        text += counterexample(result, run);
    }
    return text + example(result) + advice(result);
}

std::string ResultWriter::verdictLine(const Result& result, const std::string& designs) const {
    const std::string every =
        designs == "1" ? "the only design" : "all " + (designs.empty() ? "designs" : countOfDesigns(designs));
    std::string meaning;
    Colour colour = Colour::Magenta;
    if (result.verdict == Verdict::True) {
        meaning = (result.proved ? "It holds in " : "Within the bound, it holds in ") + every;
        colour = result.proved ? Colour::Green : colour;
    } else if (result.verdict == Verdict::False) {
        meaning = "It fails in " + every;
        colour = Colour::Red;
    } else if (result.verdict == Verdict::Maybe) {
        meaning =
            result.explanation && !result.explanation->holdsIn.empty()
                ? fmt::format("It holds in {} of {}", rounded(result.explanation->holdsIn), countOfDesigns(designs))
                : "It holds in some designs and fails in others";
        colour = Colour::Yellow;
    } else if (result.verdict == Verdict::Inconsistent) {
        meaning = "No design satisfies the constraints";
    } else {
        meaning =
            result.fails == Satisfiable::Sat ? "It fails in some design, and may fail in all" : "It was not settled";
    }
    return fmt::format("{}: {}. {}{}.\n", result.property, painted(toString(result.verdict), colour), meaning,
                       !result.assumesFairness || result.holds != Satisfiable::Sat ? ""
                       : result.fairness == Fairness::Weak                         ? ", given weak fairness"
                       : result.fairness == Fairness::Strong                       ? ", given strong fairness"
                                                                                   : ", given fair choice");
}

std::string ResultWriter::explanation(const Explanation& why) const {
    const std::string text = fmt::format("  It depends on {}", listed(why.dependsOn));
    if (!why.combinations.empty() && why.combinations.size() <= largestTable && why.dependsOn.size() <= widestTable) {
        return text + ":\n" + table(why);
    }
    std::vector<std::string> lines;
    for (const DesignPattern& pattern : why.failsWhen) {
        std::vector<std::string> tests;
        for (const std::string& name : why.dependsOn) {
            if (const auto values = pattern.find(name); values != pattern.end()) {
                const std::vector<int>& list = values->second;
                std::vector<std::string> spelt;
                std::ranges::transform(list, std::back_inserter(spelt),
                                       [&](int value) { return valueOf(name, value); });
                const bool isRange = list.size() > 2 && (isArchface_ || decision(name).meanings.empty()) &&
                                     std::size_t(list.back() - list.front()) + 1 == list.size();
                tests.push_back(isRange ? fmt::format("{} = {}..{}", name, list.front(), list.back())
                                        : fmt::format("{} = {}", name, fmt::join(spelt, " or ")));
            }
        }
        lines.push_back(listed(tests));
    }
    return text + ".\n  It fails in these cases:\n" + block(lines, why.failsWhenComplete);
}

std::string ResultWriter::table(const Explanation& why) const {
    std::vector<std::string> lines(why.combinations.size() + 1);
    for (const std::string& name : why.dependsOn) {
        std::vector<std::string> cells{name};
        for (const Explanation::Combination& combination : why.combinations) {
            cells.push_back(describeValue(decision(name), combination.values.at(name)));
        }
        const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size() + 3;
        for (std::size_t row = 0; row < lines.size(); ++row) {
            lines[row] += fmt::format("{:{}}", cells[row], width);
        }
    }
    std::string text = "    " + lines[0] + "outcome\n";
    for (std::size_t row = 1; row < lines.size(); ++row) {
        const bool holds = why.combinations[row - 1].holds;
        text += "    " + lines[row] + (holds ? painted("holds", Colour::Green) : painted("fails", Colour::Red)) + '\n';
    }
    return text;
}

std::string ResultWriter::settings(const Design& design, const Result& result) const {
    const bool onlyDeciding = result.explanation && result.verdict == Verdict::Maybe;
    std::vector<std::string> values;
    const auto add = [&](const std::string& name) {
        values.push_back(fmt::format("{} = {}", name, valueOf(name, design.at(name))));
    };
    if (onlyDeciding) {
        std::ranges::for_each(result.explanation->dependsOn, add);
    } else if (result.witness && result.counterexample) {
        // Where the two designs differ lies the reason why one holds and the other fails.
        const Design& other = design == *result.witness ? result.counterexample->design : *result.witness;
        for (const Decision& decision : decisions_) {
            if (decision.mentioned && design.at(decision.name) != other.at(decision.name)) {
                add(decision.name);
            }
        }
        return listed(values, mostSettings) +
               (values.size() < decisions_.size() ? " (where the two examples differ)" : "");
    } else {
        // Of many decisions, those that the behaviour does not mention would crowd out the ones that tell something.
        const bool selects = decisions_.size() > mostLines && std::ranges::any_of(decisions_, &Decision::mentioned);
        for (const Decision& decision : decisions_) {
            if (decision.mentioned || !selects) {
                add(decision.name);
            }
        }
    }
    return listed(values, mostSettings);
}

std::string ResultWriter::counterexample(const Result& result, const Counterexample& run) {
    const std::string design = run.design.empty() ? "" : ", with " + settings(run.design, result);
    const std::string steps = stepsOf(run);
    std::vector<std::string> stuck;
    for (const StuckProcess& process : run.stuck) {
        if (!process.isProtocol) {
            stuck.push_back(describe(process, isArchface_));
        }
    }
    const std::string problem = run.problem + (stuck.empty() ? place(run.position) : ":") + '\n';
    if (steps.empty()) {
        return fmt::format("  For example{}, {}{}", design, problem, block(stuck));
    }
    const auto [earlier, isNew] = shownRuns_.emplace(design + steps, result.property);
    if (!isNew) {
        return fmt::format("  After the run shown for {}, {}.\n", earlier->second, run.problem);
    }
    return fmt::format("  {}{}:\n{}  Then {}{}",
                       &run == &*result.counterexample ? "A run that fails" : "A run that fails for another reason",
                       design, steps, problem, block(stuck));
}

std::string ResultWriter::valueOf(const std::string& name, int value) const {
    const std::map<int, std::string>& names = decision(name).meanings;
    return !isArchface_ && names.contains(value) ? names.at(value) : std::to_string(value);
}

std::string ResultWriter::example(const Result& result) const {
    if (!result.example) {
        return "";
    }
    const Counterexample& run = *result.example;
    const std::string design = run.design.empty() ? "" : ", with " + settings(run.design, result);
    return run.trace.empty() ? fmt::format("  It is so from the start{}.\n", design)
                             : fmt::format("  A run in which it happens{}:\n{}", design, stepsOf(run));
}

std::string ResultWriter::advice(const Result& result) const {
    if (result.verdict != Verdict::Maybe) {
        return "";
    }
    if (!result.explanation) {
        return fmt::format("  It holds with {}.\n{}", settings(*result.witness, result),
                           explains_ ? "" : "  `pm-sat explain` tells which decisions matter, and how to mend it.\n");
    }
    return whatToDecide(*result.explanation, nullptr);
}

std::string ResultWriter::writeTogether(const Results& results) const {
    const Result& joint = results.overall->result;
    Result line{.property = fmt::format("All {} properties together", results.results.size()),
                .verdict = joint.verdict,
                .proved = joint.proved,
                .assumesFairness = joint.assumesFairness,
                .fails = joint.fails,
                .explanation = joint.explanation};
    line.holds = joint.holds;
    line.fairness = joint.fairness;
    std::string text = '\n' + verdictLine(line, results.designs);
    if (!results.overall->conflict.empty()) {
        text += fmt::format("  {}\n", describeConflict(results.overall->conflict));
    }
    if (!joint.reason.empty()) {
        text += fmt::format("  {}: {}.\n", joint.proved ? "Left open" : "Not proved", joint.reason);
    }
    if (joint.verdict != Verdict::Maybe) {
        return text;
    }
    if (joint.explanation) {
        text += fmt::format("  It depends on {}.\n{}", listed(joint.explanation->dependsOn, mostSettings),
                            whatToDecide(*joint.explanation, &*results.overall));
    } else {
        text += fmt::format("  All hold with {}.\n", settings(*joint.witness, Result()));
    }
    return text + "  `pm-sat choose` finds the cheapest design that meets them all.\n";
}

std::string ResultWriter::whatToDecide(const Explanation& why, const Overall* together) const {
    const std::set deciding(why.dependsOn.begin(), why.dependsOn.end());
    std::vector<std::string> waiting;
    for (const Decision& decision : decisions_) {
        if (!deciding.contains(decision.name)) {
            waiting.push_back(decision.name);
        }
    }
    std::string text;
    if (together != nullptr && together->canWait && *together->canWait != waiting) {
        const std::set free(together->canWait->begin(), together->canWait->end());
        std::erase_if(waiting, [&](const std::string& name) { return free.contains(name); });
        text = fmt::format("  Through the constraints, it also restricts {}.\n", listed(waiting, mostSettings));
        waiting = *together->canWait;
    }
    text += together != nullptr ? fmt::format("  Decisions that can wait for all: {}.\n", listed(waiting, mostSettings))
                                : fmt::format("  Decisions that can wait: {}.\n", listed(waiting));
    if (const std::optional<std::string>& fix = why.fix) {
        text += isPromela_ ? fmt::format("  To make it True, add:\n    --assume '{}'\n", *fix)
                           : fmt::format("  To make it True, add:\n    require ({}){}\n", *fix, isArchface_ ? ";" : "");
    }
    return text;
}

} // namespace pmsat
