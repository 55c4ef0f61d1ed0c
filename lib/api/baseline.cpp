#include "api/model_data.hpp"
#include "api/saved_json.hpp"
#include "session/stored_sets.hpp"
#include "support/distinct_names.hpp"

#include <partialmodel/baseline.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace partialmodel {
namespace {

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

/// Whether each node tests a decision, covers its values in order, and leads to earlier nodes.
bool isWellFormed(const StoredSets& sets) {
    for (std::size_t node = 2; node < sets.nodes.size(); ++node) {
        const std::vector<int>& row = sets.nodes[node];
        if (row.size() % 2 == 0 || row[0] < 0 || std::cmp_greater_equal(row[0], sets.decisions.size())) {
            return false;
        }
        std::int64_t below = std::int64_t{sets.decisions[row[0]].values.low} - 1;
        for (std::size_t at = 1; at < row.size(); below = row[at], at += 2) {
            if (row[at] <= below || row[at + 1] < 0 || std::cmp_greater_equal(row[at + 1], node)) {
                return false;
            }
        }
        if (below != sets.decisions[row[0]].values.high) {
            return false;
        }
    }
    return std::ranges::all_of(sets.holding, [&](std::optional<int> root) {
        return !root || (*root >= 0 && std::cmp_less(*root, sets.nodes.size()));
    });
}

std::shared_ptr<const StoredSets> readSets(const nlohmann::json& json) {
    const auto sets = std::make_shared<StoredSets>();
    for (const nlohmann::json& decision : json.at("decisions")) {
        sets->decisions.push_back(
            {decision.at(0).get<std::string>(), {decision.at(1).get<int>(), decision.at(2).get<int>()}});
    }
    json.at("nodes").get_to(sets->nodes);
    for (const nlohmann::json& root : json.at("holding")) {
        sets->holding.push_back(root.is_null() ? std::nullopt : std::optional(root.get<int>()));
    }
    return sets;
}

/// The decisions of a design that either result depends on or, if those are none, all.
std::vector<std::string> decidingEither(const Design& design, const Result& before, const Result& now) {
    std::set<std::string> names;
    for (const Result* result : {&before, &now}) {
        if (result->explanation) {
            names.insert(result->explanation->dependsOn.begin(), result->explanation->dependsOn.end());
        }
    }
    std::vector<std::string> deciding;
    for (const auto& entry : design) {
        if (names.empty() || names.contains(entry.first)) {
            deciding.push_back(entry.first);
        }
    }
    return deciding;
}

} // namespace

Baseline Baseline::load(const std::filesystem::path& file) {
    Baseline baseline;
    baseline.file_ = file.string();
    const auto read = [&](const nlohmann::json& document, const std::function<void(std::string)>& refuse) {
        if (document.at("schema").get<int>() != 1) {
            refuse("this baseline has a schema other than 1");
        }
        if (document.contains("shard")) {
            refuse("this is one shard of a check; a baseline must be what `pm-sat combine --json` printed");
        }
        DistinctNames distinct;
        const auto& entries = document.at("results").get_ref<const nlohmann::json::array_t&>();
        for (const nlohmann::json& entry : entries) {
            auto& [result, index] = baseline.earlier_[distinct(entry.at("property").get<std::string>())];
            index = &entry - entries.data();
            result.proved = entry.at("proved").get<bool>();
            constexpr std::array verdicts{Verdict::True, Verdict::Maybe, Verdict::False, Verdict::Unknown,
                                          Verdict::Inconsistent};
            const auto name = entry.at("verdict").get<std::string>();
            const auto* known = std::ranges::find(verdicts, name, [](Verdict verdict) { return toString(verdict); });
            if (known == verdicts.end() || *known == Verdict::Inconsistent) {
                refuse("'" + name + "' is no verdict that a baseline can have");
            }
            result.verdict = *known;
            baseline.isExplained_ =
                baseline.isExplained_ && (result.verdict != Verdict::Maybe || entry.contains("fails_when"));
            if (entry.contains("fails_when") && !entry["fails_when"].is_null()) {
                result.explanation = {.dependsOn = entry.at("depends_on").get<std::vector<std::string>>(),
                                      .failsWhen = entry["fails_when"].get<std::vector<DesignPattern>>(),
                                      .failsWhenComplete = entry.at("fails_when_complete").get<bool>()};
            }
        }
        if (document.contains("sets")) {
            baseline.sets_ = readSets(document["sets"]);
            if (!isWellFormed(*baseline.sets_) || baseline.sets_->holding.size() != entries.size()) {
                refuse("the `sets` of this baseline are damaged");
            }
        }
    };
    api::readSavedJson(file, "a baseline must be what `pm-sat check --json` printed",
                       "with `schema` and a list of `results`", read);
    return baseline;
}

void Baseline::requireExplained() const {
    if (!isExplained_) {
        throw InputError(std::vector{
            Diagnostic{Severity::Error,
                       {file_, 1, 1},
                       "to compare design by design, the baseline must be what `pm-sat explain --json` printed"}});
    }
}

std::vector<Regression> Baseline::regressions(const Results& results) const {
    const Result ifAbsent{.verdict = Verdict::Maybe, .proved = true};
    std::vector<Regression> found;
    DistinctNames distinct;
    for (const Result& result : results.results) {
        const auto earlier = earlier_.find(distinct(result.property));
        const bool isNew = earlier == earlier_.end();
        if (rank(result) > rank(isNew ? ifAbsent : earlier->second.first)) {
            found.push_back({result.property, isNew ? "absent" : describe(earlier->second.first), describe(result)});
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

BaselineComparison Baseline::compare(const Results& results) const {
    return {regressions(results), unchecked(results)};
}

BaselineComparison Baseline::comparePerDesign(const Model& model, const Results& results,
                                              const Control& control) const {
    requireExplained();
    BaselineComparison comparison = compare(results);
    const auto leaveOpen = [&](const std::string& reason) {
        comparison.complete = false;
        comparison.diagnostics.push_back(
            {Severity::Note, {}, "not all designs were compared with the baseline: " + reason});
    };
    try {
        const model::PartialModel& inner = model.data().model;
        const Budget budget(control);
        model::Designs designs(inner, budget, model::Holder::Either);
        session::SetTranslator translator(inner, designs.space);
        DistinctNames distinct;
        for (std::size_t index = 0; index < results.results.size(); ++index) {
            const Result& now = results.results[index];
            const auto earlier = earlier_.find(distinct(now.property));
            if (earlier == earlier_.end() || !earlier->second.first.proved ||
                earlier->second.first.verdict == Verdict::False || (now.verdict == Verdict::True && now.proved)) {
                continue;
            }
            const Result& before = earlier->second.first;
            const std::optional<logic::DesignSet> held =
                translator.holding(before, sets_.get(), earlier->second.second);
            const std::optional<logic::DesignSet> holds = translator.holding(now, results.sets.get(), index);
            const logic::DesignSet fails = holds             ? designs.space.complement(*holds)
                                           : now.explanation ? translator.listed(*now.explanation)
                                                             : logic::noDesigns;
            const logic::DesignSet lost = designs.space.both(held.value_or(logic::noDesigns), fails);
            if (!designs.meets(lost)) {
                if (!held || !holds) {
                    leaveOpen(fmt::format("it is not known in just which designs {} {}", now.property,
                                          held ? "holds" : "held"));
                }
                continue;
            }
            auto regression = std::ranges::find(comparison.regressions, now.property, &Regression::property);
            if (regression == comparison.regressions.end() || regression->design) {
                regression = comparison.regressions.insert(comparison.regressions.end(),
                                                           {now.property, describe(before), describe(now)});
            }
            regression->design = model::named(inner, *designs.first(lost));
            regression->deciding = decidingEither(*regression->design, before, now);
            regression->lost = holds && designs.solver() == nullptr ? designs.count(lost) : "";
        }
    } catch (const Interrupted& interruption) {
        leaveOpen(interruption.what());
    }
    return comparison;
}

} // namespace partialmodel
