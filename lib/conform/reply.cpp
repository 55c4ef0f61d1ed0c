#include "conform/reply.hpp"

#include "conform/helper.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace partialmodel::java {
namespace {

/// In milliseconds since 1970. The helper stops a little early, so that what it has settled is not lost.
std::int64_t helperDeadline(const Control& control) {
    using namespace std::chrono;
    if (!control.deadline) {
        return std::numeric_limits<std::int64_t>::max();
    }
    const auto left = *control.deadline - steady_clock::now();
    return duration_cast<milliseconds>(system_clock::now().time_since_epoch() + left * 9 / 10 - 300ms).count();
}

} // namespace

void from_json(const nlohmann::json& array, Place& place) {
    place = {array.at(0), array.at(1), array.at(2)};
}

void throwErrors(const nlohmann::json& answer, const Sources& sources) {
    std::vector<Diagnostic> errors;
    for (const nlohmann::json& error : answer.value("errors", nlohmann::json::array())) {
        errors.push_back({Severity::Error, sources.position(error.value("at", Place())), error.at("message")});
    }
    if (!errors.empty()) {
        throw InputError(errors);
    }
}

CodeRemark remarkOf(const nlohmann::json& object, const Sources& sources) {
    return {sources.position(object.at("at")), object.at("text")};
}

nlohmann::json interpret(const Sources& sources, const std::string& goal, const ThreadOptions& options,
                         const Control& control, const std::filesystem::path& helper,
                         std::vector<Diagnostic>& warnings) {
    std::vector<std::string> arguments{"goal=" + goal,
                                       "main=" + options.main,
                                       fmt::format("library={}", options.asLibrary),
                                       fmt::format("hasArguments={}", options.arguments.has_value()),
                                       fmt::format("effort={}", std::clamp(options.effort, 1U, 10'000U)),
                                       fmt::format("deadline={}", helperDeadline(control))};
    for (const std::string& flag : options.flags) {
        arguments.push_back("flag=" + flag);
    }
    for (const std::string& argument : options.arguments.value_or(std::vector<std::string>())) {
        arguments.push_back("argument=" + argument);
    }
    nlohmann::json answer =
        nlohmann::json::parse(runHelper(helper, sources.request("threads", arguments), Budget(control)));
    throwErrors(answer, sources);
    warnings.insert(warnings.end(), sources.warnings().begin(), sources.warnings().end());
    const nlohmann::json& leftOut = answer.at("leftOut");
    if (!leftOut.empty()) {
        const CodeRemark first = remarkOf(leftOut.front(), sources);
        warnings.push_back(
            {Severity::Warning, first.position,
             fmt::format("{}; this file{} left out, until --classpath has the missing libraries", first.text,
                         leftOut.size() == 1 ? " is" : fmt::format(" and {} more are", leftOut.size() - 1))});
    }
    return answer;
}

} // namespace partialmodel::java
