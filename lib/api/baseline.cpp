#include "model/source.hpp"
#include "support/disk.hpp"
#include "support/distinct_names.hpp"

#include <partialmodel/baseline.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace partialmodel {
namespace {

constexpr std::size_t maxBaselineBytes = std::size_t{1} << 30U;

/// Higher is worse.
int rank(const Result& result) {
    if (result.proved) {
        return result.verdict == Verdict::True ? 0 : result.verdict == Verdict::Maybe ? 2 : 5;
    }
    return result.verdict == Verdict::True ? 1 : result.verdict == Verdict::Maybe ? 3 : 4;
}

std::string describe(const Result& result) {
    return toString(result.verdict) + (result.proved || result.verdict == Verdict::Unknown ? "" : " (not proved)");
}

} // namespace

Baseline Baseline::load(const std::filesystem::path& file) {
    model::Sources sources;
    const model::FileId text = sources.add(file.string(), readFile(file, maxBaselineBytes));
    const std::string expected = "a baseline must be what `pm-sat check --json` printed";
    Baseline baseline;
    baseline.file_ = file.string();
    try {
        const nlohmann::json document = nlohmann::json::parse(sources.text(text));
        if (document.at("schema").get<int>() != 1) {
            sources.fail({text, 0}, "this baseline has a schema other than 1");
        }
        DistinctNames distinct;
        for (const nlohmann::json& entry : document.at("results").get_ref<const nlohmann::json::array_t&>()) {
            Result& result = baseline.earlier_[distinct(entry.at("property").get<std::string>())];
            result.proved = entry.at("proved").get<bool>();
            constexpr std::array verdicts{Verdict::True, Verdict::Maybe, Verdict::False, Verdict::Unknown,
                                          Verdict::Inconsistent};
            const auto name = entry.at("verdict").get<std::string>();
            const auto* known = std::ranges::find(verdicts, name, [](Verdict verdict) { return toString(verdict); });
            if (known == verdicts.end() || *known == Verdict::Inconsistent) {
                sources.fail({text, 0}, "'" + name + "' is no verdict that a baseline can have");
            }
            result.verdict = *known;
        }
    } catch (const nlohmann::json::parse_error& error) {
        const auto offset =
            static_cast<std::uint32_t>(std::min(std::max<std::size_t>(error.byte, 1) - 1, sources.text(text).size()));
        sources.fail({text, offset}, expected + ", and this is not JSON in UTF-8");
    } catch (const nlohmann::json::exception&) {
        sources.fail({text, 0}, expected + ", with `schema` and a list of `results`");
    }
    return baseline;
}

std::vector<Regression> Baseline::regressions(const Results& results) const {
    const Result ifAbsent{.verdict = Verdict::Maybe, .proved = true};
    std::vector<Regression> found;
    DistinctNames distinct;
    for (const Result& result : results.results) {
        const auto earlier = earlier_.find(distinct(result.property));
        const bool isNew = earlier == earlier_.end();
        if (rank(result) > rank(isNew ? ifAbsent : earlier->second)) {
            found.push_back({result.property, isNew ? "absent" : describe(earlier->second), describe(result)});
        }
    }
    return found;
}

std::vector<Diagnostic> Baseline::unchecked(const Results& results) const {
    std::set<std::string> checked;
    DistinctNames distinct;
    for (const Result& result : results.results) {
        checked.insert(distinct(result.property));
    }
    std::vector<Diagnostic> warnings;
    for (const auto& [property, result] : earlier_) {
        if (!checked.contains(property)) {
            warnings.push_back(
                {Severity::Warning, {file_}, "the baseline has " + property + ", which was not checked this time"});
        }
    }
    return warnings;
}

} // namespace partialmodel
