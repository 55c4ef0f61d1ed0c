#include "shard/report.hpp"

#include "certify/digest.hpp"
#include "support/disk.hpp"
#include "support/text.hpp"

#include <charconv>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace partialmodel::shard {
namespace {

using Json = nlohmann::json;
using Numbers = std::vector<int>;
using Rows = std::vector<Numbers>;

constexpr std::size_t maxShardBytes = std::size_t{1} << 30U;
constexpr int deepestNesting = 32;
constexpr std::array stopNames{"nothing", "time", "memory", "cancellation"};

std::string textOf(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// It covers all that `combine` relies on, however the JSON is laid out. Times are left out, since tools that pass JSON
/// on may write their numbers in another way.
std::string sealOf(const Json& results, const Json& shard) {
    std::string text;
    const auto add = [&](const Json& object) {
        for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
            text += key == "stats" || key == "seconds" || key == "digest" ? "" : key + textOf(value);
        }
        text += '\n';
    };
    std::ranges::for_each(results.get_ref<const Json::array_t&>(), add);
    add(shard);
    return proof::digest(text);
}

/// For each step: its action, the number of its moves, and three numbers for each. A run can have millions of steps,
/// and one text takes far less time and memory than a list.
std::string textOf(const model::Run& run) {
    std::string text;
    for (std::size_t index = 0; index < run.size(); ++index) {
        const auto add = [&](std::uint32_t number) {
            const fmt::format_int digits(number);
            text.append(digits.data(), digits.size()).push_back(' ');
        };
        add(run[index].action);
        add(run[index].moves.size());
        for (const model::Move& move : run[index].moves) {
            add(move.process);
            add(move.to);
            add(move.effect);
        }
    }
    return text;
}

Json jsonOf(const Finding& finding) {
    Json json{{"failing", finding.failing}, {"exact", finding.isExact}, {"warnings", Json::array()}};
    if (finding.witness) {
        json["witness"] = *finding.witness;
    }
    if (finding.failingDesign) {
        json["failing_design"] = *finding.failingDesign;
    }
    if (finding.run) {
        json["steps"] = textOf(finding.run->run);
        json["loop_start"] = finding.run->loopStart ? static_cast<int>(*finding.run->loopStart) : -1;
    }
    for (const auto& [source, warning] : finding.warnings) {
        const Numbers place{static_cast<int>(source), static_cast<int>(warning.position.line),
                            static_cast<int>(warning.position.column), static_cast<int>(warning.excerptColumn)};
        json["warnings"].push_back({{"place", place}, {"message", warning.message}, {"excerpt", warning.excerpt}});
    }
    return json;
}

std::string textOrEmpty(const Json& json) {
    return json.is_null() ? "" : withoutControls(json.get<std::string>());
}

template <class Enumeration, class Name>
Enumeration enumerated(const Json& json, int count, Name nameOf) {
    for (int number = 0; number < count; ++number) {
        if (json.get<std::string>() == nameOf(static_cast<Enumeration>(number))) {
            return static_cast<Enumeration>(number);
        }
    }
    throw std::out_of_range("no such name");
}

Result resultOf(const Json& json) {
    const auto name = [](auto value) { return toString(value); };
    const Json& statistics = json.at("stats");
    const auto size = [&](const char* key) { return statistics.at(key).get<std::uint64_t>(); };
    Result result{.verdict = enumerated<Verdict>(json.at("verdict"), 5, name),
                  .proved = json.at("proved").get<bool>(),
                  .reason = textOrEmpty(json.at("reason")),
                  .engine = textOrEmpty(json.at("engine")),
                  .holds = enumerated<Satisfiable>(json.at("table").at("holds"), 3, name),
                  .fails = enumerated<Satisfiable>(json.at("table").at("fails"), 3, name),
                  .statistics = {size("variables"), size("clauses"), size("depth"), size("states"), size("rounds"),
                                 statistics.at("seconds").get<double>(),
                                 statistics.at("reduction_seconds").get<double>()}};
    if (const Json& shown = json.at(json.contains("possibility") ? "witness" : "counterexample"); !shown.is_null()) {
        Counterexample& run = result.counterexample.emplace();
        shown.at("trace").get_to(run.trace);
        if (!shown.at("loop").is_null()) {
            shown["loop"].get_to(run.loop.emplace());
        }
    }
    return result;
}

engine::Trace traceOf(std::string_view steps, int loopStart) {
    engine::Trace trace{.loopStart = loopStart < 0 ? std::nullopt : std::optional<std::size_t>(loopStart)};
    std::vector<model::Move> moves;
    const auto next = [&] {
        std::uint32_t number = 0;
        const auto [end, error] = std::from_chars(steps.begin(), steps.end(), number);
        if (error != std::errc() || end == steps.end()) {
            throw Unusable("a run in it cannot be read");
        }
        steps.remove_prefix(end - steps.begin() + 1);
        return number;
    };
    while (!steps.empty()) {
        const model::ActionId action = next();
        moves.clear();
        for (std::uint32_t count = next(); count > 0; --count) {
            moves.push_back({next(), next(), next()});
        }
        trace.run.append(action, moves);
    }
    return trace;
}

Finding findingOf(const Json& json, const Json& result) {
    Finding finding{resultOf(result), json.at("failing").get<int>(), json.at("exact").get<bool>()};
    if (json.contains("witness")) {
        json["witness"].get_to(finding.witness.emplace());
    }
    if (json.contains("failing_design")) {
        json["failing_design"].get_to(finding.failingDesign.emplace());
    }
    if (json.contains("steps")) {
        finding.run = traceOf(json["steps"].get_ref<const std::string&>(), json.at("loop_start").get<int>());
    }
    for (const Json& warning : json.at("warnings")) {
        const auto place = warning.at("place").get<Numbers>();
        const auto number = [&](std::size_t index) { return static_cast<unsigned>(place.at(index)); };
        const auto excerpt = warning.at("excerpt").get<std::string>();
        finding.warnings.emplace_back(number(0), Diagnostic{Severity::Warning,
                                                            {"", number(1), number(2)},
                                                            textOrEmpty(warning.at("message")),
                                                            excerpt,
                                                            std::min<unsigned>(number(3), excerpt.size() + 1)});
    }
    return finding;
}

Report reportOf(const Json& document, const std::filesystem::path& file, const Identity* expected) {
    const Json& json = document.at("shard");
    Report report;
    json.at("version").get_to(report.identity.version);
    json.at("fingerprint").get_to(report.identity.fingerprint);
    json.at("options").get_to(report.identity.flags);
    if (expected != nullptr &&
        (expected->fingerprint != report.identity.fingerprint || expected->version != report.identity.version)) {
        failOnFile(file, "this shard is refused, since " + expected->difference(report.identity));
    }
    if (json.at("digest").get<std::string>() != sealOf(document.at("results"), json)) {
        throw Unusable("it has been changed since it was written");
    }
    report.shard = {json.at("index").get<unsigned>(), json.at("count").get<unsigned>()};
    json.at("divisible").get_to(report.part.isDivisible);
    json.at("seconds").get_to(report.seconds);
    json.at("nodes").get_to(report.nodes);
    report.stop = enumerated<Stop>(json.at("stopped_by"), stopNames.size(),
                                   [](Stop stop) { return stopNames.at(static_cast<std::size_t>(stop)); });
    for (const int property : json.at("properties").get<Numbers>()) {
        report.part.properties.push_back(property);
    }
    for (const Numbers& row : json.at("boxes").get<Rows>()) {
        Box& box = report.part.region.emplace_back();
        for (std::size_t at = 0; at < row.size(); at += 3) {
            box[row[at]] = {row.at(at + 1), row.at(at + 2)};
        }
    }
    for (const Json& finding : json.at("findings")) {
        report.findings.push_back(findingOf(finding, document["results"].at(report.findings.size())));
    }
    return report;
}

} // namespace

std::string withReport(const std::string& document, const Report& report) {
    Rows boxes;
    for (const Box& box : report.part.region) {
        Numbers& row = boxes.emplace_back();
        for (const auto& [decision, values] : box) {
            row.insert(row.end(), {static_cast<int>(decision), values.low, values.high});
        }
    }
    Json json{{"index", report.shard.index},
              {"count", report.shard.count},
              {"version", report.identity.version},
              {"fingerprint", report.identity.fingerprint},
              {"options", report.identity.flags},
              {"properties", Numbers(report.part.properties.begin(), report.part.properties.end())},
              {"designs", report.designs},
              {"boxes", boxes},
              {"divisible", report.part.isDivisible},
              {"stopped_by", stopNames.at(static_cast<std::size_t>(report.stop))},
              {"seconds", report.seconds},
              {"nodes", report.nodes},
              {"findings", Json::array()}};
    for (const Finding& finding : report.findings) {
        json["findings"].push_back(jsonOf(finding));
    }
    json["digest"] = sealOf(Json::parse(document)["results"], json);
    return document.substr(0, document.rfind('\n')) + ",\n \"shard\": " + textOf(json) + "\n}";
}

Report readReport(const std::filesystem::path& file, const Identity* expected) {
    std::string text;
    try {
        text = readFile(file, maxShardBytes);
    } catch (const InputError& error) {
        throw Unusable(error.diagnostics().at(0).message);
    }
    const auto limitNesting = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
        return depth <= deepestNesting ? true : throw Unusable("it is nested more deeply than any shard");
    };
    const Json document = Json::parse(text, limitNesting, false);
    if (document.is_discarded()) {
        throw Unusable("it is cut short, or is not JSON");
    }
    try {
        if (document.contains("errors")) {
            throw Unusable("it ended with an error: " + textOrEmpty(document["errors"].at(0).at("message")));
        }
        if (!document.contains("shard")) {
            failOnFile(file, "this is not a shard; `pm-sat check --shard I/N --json` prints one");
        }
        return reportOf(document, file, expected);
    } catch (const Json::exception&) {
        throw Unusable("a part of it is missing");
    } catch (const std::out_of_range&) {
        throw Unusable("a part of it is missing");
    }
}

} // namespace partialmodel::shard
