#include "conform/sarif_log.hpp"

#include "support/hash.hpp"

#include <fmt/format.h>

#include <fstream>

namespace partialmodel::java {
namespace {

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

std::size_t utf16Length(std::string_view text) {
    std::size_t length = 0;
    for (const unsigned char byte : text) {
        length += (byte & 0xC0U) == 0x80U ? 0 : byte >= 0xF0U ? 2 : 1;
    }
    return length;
}

/// Without their ends, and without blanks before those. A pipe cannot be read again, and has none.
std::vector<std::string> linesOf(const std::string& file) {
    std::vector<std::string> lines;
    std::error_code ignored;
    std::ifstream in(std::filesystem::is_regular_file(file, ignored) ? file : "", std::ios::binary);
    for (std::string line; std::getline(in, line);) {
        line.erase(0, lines.empty() && line.starts_with("\xEF\xBB\xBF") ? 3 : 0);
        lines.push_back(line.substr(0, line.find_last_not_of(" \t\r") + 1));
    }
    return lines;
}

/// Braces would be read as placeholders, and square brackets as a link.
SarifLog::Json messageOf(std::string_view text) {
    std::string escaped;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '{' || text[at] == '}') {
            escaped += text[at];
        }
        escaped += text.substr(at).starts_with("](") ? "] " : text.substr(at, 1);
    }
    return {{"text", escaped}};
}

} // namespace

SarifLog::SarifLog(std::vector<Rule> rules, std::string home) : rules_(std::move(rules)), home_(std::move(home)) {}

SarifLog::Json& SarifLog::add(std::size_t rule, const CodeRemark& remark) {
    const Position position = remark.position.line != 0 ? remark.position : Position{home_, 1, 0};
    // It goes by the line's text, and so survives edits elsewhere in the file.
    std::uint64_t hash = rule;
    for (const unsigned char letter : std::filesystem::path(position.file).filename().string() + lineAt(position)) {
        hash = letter == ' ' || letter == '\t' ? hash : mix(hash, letter);
    }
    return results_.emplace_back(Json{
        {"ruleId", rules_.at(rule).id},
        {"ruleIndex", rule},
        {"level", rules_[rule].level},
        {"message", messageOf(remark.text)},
        {"locations", Json::array({{{"physicalLocation", physicalLocation(position)}}})},
        {"partialFingerprints", {{"primaryLocationLineHash", fmt::format("{:016x}:{}", hash, ++repeats_[hash])}}}});
}

SarifLog::Json SarifLog::location(const CodeRemark& remark) {
    Json location{{"message", messageOf(remark.text)}};
    if (remark.position.line != 0) {
        location["physicalLocation"] = physicalLocation(remark.position);
    }
    return location;
}

const std::string& SarifLog::lineAt(const Position& position) {
    static const std::string absent;
    const auto [entry, isNew] = linesByFile_.try_emplace(position.file);
    if (isNew) {
        entry->second = linesOf(position.file);
    }
    return position.line <= entry->second.size() ? entry->second[position.line - 1] : absent;
}

/// From the column, or else from the line's first word, to the end of the line.
SarifLog::Json SarifLog::physicalLocation(const Position& position) {
    const std::string& line = lineAt(position);
    const std::size_t start = position.column != 0 ? position.column
                              : line.empty()       ? 1
                                                   : line.find_first_not_of(" \t") + 1;
    return {{"artifactLocation", {{"uri", uriOf(position.file)}}},
            {"region",
             {{"startLine", position.line},
              {"startColumn", start},
              {"endLine", position.line},
              {"endColumn", std::max(start, utf16Length(line)) + 1}}}};
}

std::string SarifLog::text(const Json& properties) const {
    Json driver{{"name", "pm-sat"}, {"version", PROJECT_VERSION}};
    for (const Rule& rule : rules_) {
        driver["rules"].push_back({{"id", rule.id},
                                   {"shortDescription", {{"text", rule.summary}}},
                                   {"fullDescription", {{"text", rule.description}}},
                                   {"help", {{"text", rule.help}}},
                                   {"defaultConfiguration", {{"level", rule.level}}}});
    }
    const Json run{{"tool", {{"driver", driver}}},
                   {"columnKind", "utf16CodeUnits"},
                   {"results", results_},
                   {"properties", properties}};
    const Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({run})}};
    return log.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace partialmodel::java
