#include "checking.hpp"
#include "result_text.hpp"
#include "terminal.hpp"

#include <partialmodel/choose.hpp>
#include <partialmodel/json.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace pmsat {
namespace {

using namespace partialmodel;

/// A feature model has thousands of decisions, so past this many only those above their lowest value are shown.
constexpr std::size_t mostChoiceLines = 40;

std::string describeChoices(const Model& model, const Choices& found, bool countsChanges) {
    const std::vector<Decision> decisions = listDecisions(model);
    const Design& best = found.choices.front().design;
    std::string text;
    for (const Choice& choice : found.choices) {
        const bool isFirst = &choice == found.choices.data();
        std::vector<std::string> settings;
        for (const Decision& decision : decisions) {
            const int value = choice.design.at(decision.name);
            if (isFirst ? decisions.size() <= mostChoiceLines || value != decision.lowest
                        : value != best.at(decision.name)) {
                settings.push_back(fmt::format("{} = {}", decision.name, describeValue(decision, value)));
            }
        }
        const std::string changes =
            counted(choice.changed.size(), "change") + (choice.changed.empty() ? "" : ", of " + listed(choice.changed));
        const std::string cost = countsChanges ? changes : fmt::format("Cost {}", choice.cost);
        text += fmt::format(
            "\n{}{}", found.choices.size() == 1 ? "" : fmt::format("{}. ", &choice - found.choices.data() + 1), cost);
        if (!isFirst) {
            text += fmt::format(". As the first, but with {}.\n", listed(settings, mostChoiceLines));
            continue;
        }
        text += decisions.empty() ? ". The model has no decisions.\n" : ":\n";
        for (std::size_t at = 0; at < std::min(settings.size(), mostChoiceLines); ++at) {
            text += fmt::format("    {}\n", settings[at]);
        }
        if (settings.size() > mostChoiceLines) {
            text += fmt::format("    ... and {} more, which --json lists\n", settings.size() - mostChoiceLines);
        }
        if (settings.size() < decisions.size()) {
            text += fmt::format("  The other {} have their lowest values.\n", decisions.size() - settings.size());
        }
    }
    return text;
}

std::string describeOutcome(const Model& model, const Choices& found, const ChooseOptions& wanted) {
    const std::string caveat = found.reason.empty() ? "" : fmt::format("\nNot settled: {}.\n", found.reason);
    if (found.choices.empty()) {
        return (found.conflict.empty() ? "No design was found.\n" : describeConflict(found.conflict) + '\n') + caveat;
    }
    const bool isOne = found.choices.size() == 1;
    const char* rank = !found.optimal ? "best that was found" : wanted.near ? "nearest" : "cheapest";
    const std::string fewer = found.optimal && found.choices.size() < wanted.top ? " No other does." : "";
    return fmt::format("Of the designs of {} that meet {}, {} the {}.{}\n", model.system(), listed(found.properties),
                       isOne ? "this is" : "these are", rank, fewer) +
           describeChoices(model, found, wanted.near.has_value()) + caveat;
}

ExitCode runChoose(const Invocation& invocation) {
    const auto given = [&](const char* flag) {
        return invocation.has(flag) ? std::optional(invocation.text(flag)) : std::nullopt;
    };
    const ChooseOptions wanted{given("--cost"), given("--near"), invocation.count("--top").value_or(1)};
    const CheckOptions options = checkOptions(invocation);
    const Model model = loadForChecking(invocation);
    const Choices found = choose(model, wanted, options, invocation.control());
    invocation.warn(found.diagnostics);
    if (invocation.wantsJson()) {
        printJson(toJson(model, found), Json::object());
    } else {
        printText(describeOutcome(model, found, wanted));
    }
    return !found.conflict.empty() ? ExitCode::Refuted : found.optimal ? ExitCode::Success : ExitCode::Unknown;
}

std::vector<Flag> chooseFlags() {
    std::vector<Flag> flags{
        {"--cost", Flag::Kind::Text, "EXPR",
         "what a design costs; by default the model's `cost`, or its features' attribute cost or price"},
        {"--near", Flag::Kind::Text, "A=1,B=0", "ask instead for the fewest changes from these values"},
        {"--top", Flag::Kind::Count, "K", "give the K best designs"}};
    std::ranges::copy(checkingFlags(), std::back_inserter(flags));
    return flags;
}

const Registration chooseCommand({
    .name = "choose",
    .summary = "Find the design that meets all the properties at the least cost",
    .examples = {"pm-sat choose orders.fsp --cost '3 * AUDIT + 5 * WORKERS' --top 3",
                 "pm-sat choose orders.fsp --near 'WORKERS=2,POOL=1,AUDIT=1'",
                 "pm-sat choose shop.fsp shop.uvl --cost 'sum(Price)'"},
    .flags = chooseFlags(),
    .run = runChoose,
});

} // namespace
} // namespace pmsat
