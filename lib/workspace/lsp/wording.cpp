#include "workspace/lsp/wording.hpp"

#include <partialmodel/text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace partialmodel::lsp {
namespace {

constexpr std::size_t mostListed = 12;
constexpr std::size_t mostDigitsShown = 15;

std::string listOf(std::vector<std::string> items) {
    if (const std::size_t count = items.size(); count > mostListed) {
        items.resize(mostListed);
        items.back() = fmt::format("and {} more", count - mostListed + 1);
    }
    return fmt::to_string(fmt::join(items, ", "));
}

std::string shortCount(const std::string& digits) {
    return digits.size() <= mostDigitsShown
               ? digits
               : fmt::format("{}.{}e{}", digits[0], digits.substr(1, 2), digits.size() - 1);
}

/// Of a Maybe, so it is never rounded to all or to none.
std::string shareOf(const std::string& part, const std::string& whole) {
    const auto leading = [](const std::string& digits) { return std::stod("0." + digits.substr(0, mostDigitsShown)); };
    const double percent = 100 * leading(part) / leading(whole) * std::pow(10.0, std::ssize(part) - std::ssize(whole));
    return percent < 1 ? "under 1%" : percent > 99 ? "over 99%" : fmt::format("{:.0f}%", percent);
}

std::string outcomeOf(const Result& result, const std::string& designs) {
    if (!result.proved) {
        return ", since " + result.reason;
    }
    const std::string holdsIn = result.verdict == Verdict::True    ? designs
                                : result.verdict == Verdict::False ? "0"
                                : result.explanation               ? result.explanation->holdsIn
                                                                   : "";
    if (designs.empty() || holdsIn.empty()) {
        return result.verdict == Verdict::True    ? ", holds in all designs"
               : result.verdict == Verdict::False ? ", holds in no design"
                                                  : ", holds in some designs";
    }
    return fmt::format(", holds in {} of {} design{} ({})", shortCount(holdsIn), shortCount(designs),
                       designs == "1" ? "" : "s",
                       holdsIn == designs ? "100%"
                       : holdsIn == "0"   ? "0%"
                                          : shareOf(holdsIn, designs));
}

/// Whether a decision can wait is known once every verdict is proved, and every Maybe explained.
std::string effectOf(const Findings& findings, const std::string& name) {
    std::vector<std::string> decided;
    bool isKnown = true;
    for (const std::shared_ptr<const Finding>& finding : findings.properties) {
        const Result* result = finding ? &finding->result : nullptr;
        isKnown = isKnown && result != nullptr && result->proved &&
                  (result->verdict != Verdict::Maybe || result->explanation);
        if (result != nullptr && result->explanation &&
            std::count(result->explanation->dependsOn.begin(), result->explanation->dependsOn.end(), name) > 0) {
            decided.push_back(asMarkdownCode(result->property));
        }
    }
    const char* const open =
        findings.hasAllVerdicts ? "Some properties are not settled." : "The check is still running.";
    if (!decided.empty()) {
        return fmt::format("It decides {}. {}", listOf(decided), isKnown ? "" : open);
    }
    if (!isKnown) {
        return open;
    }
    const bool isTied = findings.canWait && std::count(findings.canWait->begin(), findings.canWait->end(), name) == 0;
    return isTied ? "The constraints tie it to decisions that matter." : "It can wait: no property depends on it.";
}

} // namespace

std::string verdictLine(const Project& project, std::size_t property) {
    const std::string& name = project.loaded->properties[property].name;
    const std::shared_ptr<const Finding>& finding = project.findings.properties[property];
    if (!finding) {
        return name + (project.findings.hasAllVerdicts ? ": not checked" : ": checking...");
    }
    return fmt::format("{}: {}{}", name, toString(finding->result.verdict),
                       outcomeOf(finding->result, project.findings.designs));
}

std::string verdictInFull(const Project& project, std::size_t property) {
    std::string text = verdictLine(project, property);
    const std::shared_ptr<const Finding>& finding = project.findings.properties[property];
    if (!finding || !finding->result.counterexample) {
        return text;
    }
    const Result& result = finding->result;
    std::vector<std::string> settings;
    for (const std::string& name : result.explanation ? result.explanation->dependsOn : std::vector<std::string>()) {
        settings.push_back(fmt::format("{} = {}", name, result.counterexample->design.at(name)));
    }
    text += fmt::format(".\nIt fails{}{}: {}.", settings.empty() ? "" : " with ", listOf(settings),
                        result.counterexample->problem);
    if (result.explanation && result.explanation->fix) {
        text += hasRequire(project) ? "\nTo make it True, add: " + requireLine(*result.explanation->fix)
                                    : "\nIt holds where " + *result.explanation->fix;
    }
    return text;
}

std::string valueText(const Decision& decision, int value) {
    return std::to_string(value) + (decision.meanings.contains(value) ? " (" + decision.meanings.at(value) + ')' : "");
}

std::vector<int> valuesOf(const Project& project, const Decision& decision) {
    if (project.findings.possibleValues) {
        return project.findings.possibleValues->at(decision.name);
    }
    std::vector<int> values;
    for (std::int64_t value = decision.lowest; value <= decision.highest; ++value) {
        values.push_back(static_cast<int>(value));
    }
    return values;
}

std::string decisionText(const Project& project, const Decision& decision) {
    const Findings& findings = project.findings;
    const auto code = [&](int value) { return asMarkdownCode(valueText(decision, value)); };
    std::vector<std::string> declared;
    for (std::int64_t value = decision.lowest; value <= decision.highest && declared.size() <= mostListed; ++value) {
        declared.push_back(code(static_cast<int>(value)));
    }
    std::string text =
        fmt::format("Decision {}, with the values {}.\n\n", asMarkdownCode(decision.name),
                    declared.size() > mostListed ? declared[0] + " to " + code(decision.highest) : listOf(declared));
    const std::vector<int> possible = valuesOf(project, decision);
    if (possible.size() == 1) {
        return text + fmt::format("It is forced to {}.", code(possible[0]));
    }
    if (std::ssize(possible) <= std::int64_t{decision.highest} - decision.lowest) {
        std::vector<std::string> left;
        for (const int value : possible) {
            left.push_back(code(value));
        }
        text += fmt::format("The constraints leave {}. ", listOf(left));
    }
    text += (findings.possibleValues ? "It is open. " : "") + effectOf(findings, decision.name) + '\n';
    if (findings.whatIf.contains(decision.name)) {
        for (const auto& [value, outcome] : findings.whatIf.at(decision.name)) {
            text += fmt::format("\n- With {}: {}", code(value), asMarkdownCode(outcome));
        }
    }
    return text;
}

std::string requireLine(const std::string& condition) {
    const symbols::Tokens tokens(condition, Language::Fsp);
    return tokens[0].is("(") && tokens.after(0) == tokens.size() ? "require " + condition
                                                                 : "require (" + condition + ')';
}

bool hasRequire(const Project& project) {
    return std::any_of(project.texts.begin(), project.texts.end(), [](const FilePointer& text) {
        return text->language == Language::Fsp || text->language == Language::Archface;
    });
}

} // namespace partialmodel::lsp
