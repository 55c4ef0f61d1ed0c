#pragma once

#include <partialmodel/java_threads.hpp>

#include <nlohmann/json.hpp>

namespace partialmodel::java {

/// A SARIF 2.1.0 log of one run, with all that GitHub's code scanning asks for.
class SarifLog {
public:
    using Json = nlohmann::ordered_json;

    struct Rule {
        std::string_view id;
        std::string_view level;
        std::string_view summary;
        std::string_view description;
        std::string_view help;
    };

    /// A result that has no line of its own is put at the start of `home`.
    SarifLog(std::vector<Rule> rules, std::string home);

    /// The reference is valid until the next call.
    Json& add(std::size_t rule, const CodeRemark& remark);
    /// It has a message, and a place if the remark has a line.
    Json location(const CodeRemark& remark);
    std::string text(const Json& properties) const;

private:
    const std::string& lineAt(const Position& position);
    Json physicalLocation(const Position& position);

    std::vector<Rule> rules_;
    std::string home_;
    Json results_ = Json::array();
    std::map<std::string, std::vector<std::string>> linesByFile_;
    std::map<std::uint64_t, unsigned> repeats_;
};

} // namespace partialmodel::java
