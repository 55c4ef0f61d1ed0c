#include "support/distinct_names.hpp"
#include "workspace/changes/inference.hpp"
#include "workspace/changes/lost.hpp"

#include <fmt/format.h>

namespace partialmodel {
namespace {

using changes::Version;
using Change = DecisionChange::Kind;

void compareValues(const Version& before, logic::VariableId id, const Version& now, const changes::Successor& next,
                   std::vector<DecisionChange>& found) {
    DecisionChange change{
        .name = now.inner().decisions[next.id].name, .before = before.possible[id], .now = now.possible[next.id]};
    const auto kept = std::count_if(change.before.begin(), change.before.end(), [&](int earlier) {
        const std::optional<int> value = next.valueFor(earlier);
        return value && std::binary_search(change.now.begin(), change.now.end(), *value);
    });
    if (kept < std::ssize(change.before)) {
        change.value = now.forcedValue(next.id);
        change.meaning = now.meaningOf(next.id, change.value);
        found.emplace_back(change).kind = change.value ? Change::Resolved : Change::Narrowed;
    }
    if (kept < std::ssize(change.now) && !change.value) {
        found.emplace_back(change).kind = Change::Widened;
    }
}

std::vector<DecisionChange> compareDecisions(const std::optional<Version>& before, const Version& now,
                                             const changes::Matching& matching,
                                             const std::vector<std::optional<int>>& values) {
    std::vector<DecisionChange> found;
    std::vector<bool> isOld(now.possible.size());
    for (logic::VariableId id = 0; id < matching.size(); ++id) {
        if (matching[id]) {
            isOld[matching[id]->id] = true;
            compareValues(*before, id, now, *matching[id], found);
        } else {
            found.push_back({values[id] ? Change::Resolved : Change::Removed,
                             before->inner().decisions[id].name,
                             before->possible[id],
                             {},
                             values[id],
                             before->meaningOf(id, values[id])});
        }
    }
    for (logic::VariableId id = 0; id < isOld.size(); ++id) {
        if (!isOld[id]) {
            found.push_back({Change::Added, now.inner().decisions[id].name, {}, now.possible[id]});
        }
    }
    return found;
}

/// Higher is worse. The order is that of `Verdict`.
int badness(Verdict verdict) {
    return std::array{0, 1, 3, 2, 4}.at(static_cast<std::size_t>(verdict));
}

/// Exactly the designs that fail, if that is proved.
std::optional<logic::DesignSet> failingIn(const verdict::Survey& survey, std::size_t index) {
    const Result& result = survey.results.results[index];
    if (!result.proved || !survey.checker) {
        return std::nullopt;
    }
    return result.verdict == Verdict::True    ? logic::noDesigns
           : result.verdict == Verdict::False ? logic::allDesigns
           : result.explanation               ? std::optional(survey.failing[index])
                                              : std::nullopt;
}

std::map<std::string, std::size_t> resultsByName(const verdict::Survey& survey) {
    std::map<std::string, std::size_t> places;
    DistinctNames distinct;
    for (const Result& result : survey.results.results) {
        places.emplace(distinct(result.property), places.size());
    }
    return places;
}

} // namespace

Difference diff(const Versions& versions, const CheckOptions& options, const Control& control) {
    const Budget budget(control);
    const Version now(versions.now, budget);
    if (!now.clash.empty()) {
        throw InputError(now.clash);
    }
    verdict::selectProperties(now.inner(), options);
    std::optional<Version> before;
    changes::Matching matching;
    std::vector<std::optional<int>> values;
    if (versions.before) {
        matching = changes::matchDecisions(before.emplace(*versions.before, budget).inner(), now.inner());
        values = changes::inferValues(*before, now, matching, budget);
    }
    const verdict::Survey earlier =
        before ? before->survey(options, control, verdict::Depth::Exact) : verdict::Survey{{"0"}};
    const verdict::Survey later = now.survey(options, control, verdict::Depth::Exact);
    Difference found{earlier.results.designs, later.results.designs, compareDecisions(before, now, matching, values)};

    std::map<std::string, std::size_t> unmatched = resultsByName(earlier);
    std::optional<changes::LossFinder> finder;
    DistinctNames distinct;
    for (std::size_t index = 0; index < later.results.results.size(); ++index) {
        const Result& result = later.results.results[index];
        const auto place = unmatched.extract(distinct(result.property));
        const Result* old = place ? &earlier.results.results[place.mapped()] : nullptr;
        if (old == nullptr || old->verdict != result.verdict) {
            found.verdicts.push_back(
                {result.property, old != nullptr ? std::optional(old->verdict) : std::nullopt, result.verdict,
                 result.verdict != Verdict::Unknown && (old == nullptr || old->verdict != Verdict::Unknown) &&
                     badness(result.verdict) > badness(old != nullptr ? old->verdict : Verdict::Maybe)});
        }
        const std::optional<logic::DesignSet> fails = failingIn(later, index);
        const std::optional<logic::DesignSet> failed =
            old != nullptr && before->clash.empty() ? failingIn(earlier, place.mapped()) : logic::allDesigns;
        try {
            if (!fails || !failed) {
                throw Interrupted(fmt::format("it is not proved in which designs it {}: {}", fails ? "held" : "holds",
                                              fails ? old->reason : result.reason));
            }
            if (fails == logic::noDesigns || failed == logic::allDesigns) {
                continue;
            }
            if (!finder) {
                finder.emplace(*before, earlier.checker->designs(), now, later.checker->designs(), matching, values,
                               budget);
            }
            if (auto lost = finder->find(*failed, *fails, options.countAllowance.value_or(usualCountAllowance))) {
                found.lost.emplace_back(std::move(*lost)).property = result.property;
            }
        } catch (const Interrupted& interruption) {
            found.leftOpen.push_back(result.property + ": " + interruption.what());
        }
    }
    for (const auto& entry : unmatched) {
        const Result& gone = earlier.results.results[entry.second];
        found.verdicts.push_back({gone.property, gone.verdict, std::nullopt});
    }
    return found;
}

} // namespace partialmodel
