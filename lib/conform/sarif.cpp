#include <partialmodel/conform.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>

namespace partialmodel {
namespace {

using Json = nlohmann::ordered_json;

/// In the order of `CodeProblem::Kind`.
constexpr std::array rules{"A class or a method that the model declares is missing.",
                           "A path through the code departs from the design.",
                           "A call that could matter to the model cannot be resolved.",
                           "A file is left out of the check.", "A monitor is not part of the model."};

/// Review tools find a file by its path from the repository's root, so a relative path stays relative.
std::string uriOf(const std::filesystem::path& file) {
    constexpr std::string_view plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    std::string uri = file.is_absolute() ? "file://" : "";
    for (const char letter : file.lexically_normal().generic_string()) {
        uri += plain.find(letter) != std::string_view::npos
                   ? std::string(1, letter)
                   : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
    return uri;
}

Json locationOf(const Position& position) {
    Json location = Json::object();
    if (position.line != 0) {
        location["physicalLocation"] = {{"artifactLocation", {{"uri", uriOf(position.file)}}},
                                        {"region", {{"startLine", position.line}, {"startColumn", position.column}}}};
    }
    return location;
}

Json resultOf(const CodeProblem& problem) {
    Json result{{"ruleId", toString(problem.kind)},
                {"ruleIndex", static_cast<int>(problem.kind)},
                {"level", toDiagnostic(problem).severity == Severity::Error ? "error" : "warning"},
                {"message", {{"text", problem.message}}},
                {"locations", Json::array({locationOf(problem.position)})}};
    for (const CodeProblem::Call& call : problem.path) {
        Json location = locationOf(call.position);
        location["message"]["text"] = call.name;
        result["codeFlows"][0]["threadFlows"][0]["locations"].push_back({{"location", location}});
    }
    return result;
}

} // namespace

std::string toSarif(const Conformance& conformance) {
    Json run{{"tool", {{"driver", {{"name", "pm-sat"}, {"version", PROJECT_VERSION}}}}},
             {"columnKind", "utf16CodeUnits"},
             {"results", Json::array()},
             {"properties", {{"status", toString(conformance.status)}}}};
    for (std::size_t rule = 0; rule < rules.size(); ++rule) {
        run["tool"]["driver"]["rules"].push_back(
            {{"id", toString(static_cast<CodeProblem::Kind>(rule))}, {"shortDescription", {{"text", rules.at(rule)}}}});
    }
    for (const CodeProblem& problem : conformance.problems) {
        run["results"].push_back(resultOf(problem));
    }
    const Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({run})}};
    return log.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace partialmodel
