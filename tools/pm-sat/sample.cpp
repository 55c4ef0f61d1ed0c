#include "checking.hpp"
#include "result_text.hpp"
#include "watchdog.hpp"

#include <partialmodel/sample.hpp>
#include <partialmodel/text.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

/// With more decisions, a design's line names only those above their lowest value.
constexpr std::size_t mostSampleSettings = 24;

/// A sample can have millions of values, so each design is written as one line of text.
std::string sampleDocument(const Model& model, const Sample& found, unsigned strength) {
    const auto quoted = [](const std::string& text) {
        return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
    };
    std::vector<std::string> keys;
    for (const std::string& name : found.decisions) {
        keys.push_back((keys.empty() ? "" : ", ") + quoted(name) + ": ");
    }
    std::string text = fmt::format("{{\n \"schema\": 1,\n \"system\": {},\n \"strength\": {},\n \"samples\": [",
                                   quoted(model.system()), strength);
    for (const std::vector<int>& values : found.values) {
        text += &values == found.values.data() ? "\n  {" : ",\n  {";
        for (std::size_t decision = 0; decision < keys.size(); ++decision) {
            text.append(keys[decision]).append(std::to_string(values[decision]));
        }
        text += '}';
    }
    return text + "\n ]\n}";
}

std::string describeSample(const Model& model, const Sample& found, const SampleOptions& options) {
    if (found.values.empty()) {
        return fmt::format("No design of {} holds, so there is none to test.\n", model.system());
    }
    const std::vector<Decision> decisions = listDecisions(model);
    const bool isBrief = decisions.size() > mostSampleSettings;
    const std::string what = options.strength == 1   ? "value"
                             : options.strength == 2 ? "pair of values"
                                                     : fmt::format("combination of {} values", options.strength);
    std::string text =
        fmt::format("{} of {} cover{} every {} that some design{} has.\n{}\n", counted(found.values.size(), "design"),
                    model.system(), found.values.size() == 1 ? "s" : "", what, options.holding ? " that holds" : "",
                    isBrief ? "A decision that is not named has its lowest value.\n" : "");
    for (std::size_t index = 0; index < found.values.size(); ++index) {
        std::string settings;
        for (std::size_t decision = 0; decision < decisions.size(); ++decision) {
            if (const int value = found.values[index][decision]; !isBrief || value != decisions[decision].lowest) {
                settings.append(settings.empty() ? "" : ", ").append(decisions[decision].name).append(" = ");
                settings += describeValue(decisions[decision], value);
            }
        }
        text += fmt::format("{:>4}. {}\n", index + 1,
                            !settings.empty() ? withoutControls(settings)
                            : isBrief         ? "(all at their lowest)"
                                              : "(the model has no decisions)");
    }
    return text;
}

ExitCode runSample(const Invocation& invocation) {
    SampleOptions options{.strength = invocation.count("--strength").value_or(2),
                          .seed = invocation.count("--seed").value_or(0)};
    if (const CheckOptions checking = checkOptions(invocation);
        invocation.has("--holding") || !checking.properties.empty()) {
        options.holding = checking;
    }
    const Model model = loadForChecking(invocation);
    const Sample found = sampleDesigns(model, options, invocation.control());
    Watchdog::disarm();
    if (invocation.wantsJson()) {
        printJson(sampleDocument(model, found, options.strength), Json::object());
    } else {
        printText(describeSample(model, found, options));
    }
    return found.values.empty() ? ExitCode::Refuted : ExitCode::Success;
}

std::vector<Flag> sampleFlags() {
    std::vector<Flag> flags{
        {"--strength", Flag::Kind::Count, "T", "cover every combination of the values of T decisions; by default 2"},
        {"--holding", Flag::Kind::Switch, "", "only among the designs that hold; --property and --ltl imply it"},
        {"--seed", Flag::Kind::Count, "N", "for another sample"}};
    std::ranges::copy(checkingFlags(), std::back_inserter(flags));
    return flags;
}

const Registration sampleCommand({
    .name = "sample",
    .summary = "Pick a few designs to test, which cover every possible pair of decision values",
    .examples = {"pm-sat sample copier.arch", "pm-sat sample shop.fsp shop.uvl --strength 3 --holding --json"},
    .flags = sampleFlags(),
    .run = runSample,
});

} // namespace
} // namespace pmsat
