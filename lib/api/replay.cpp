#include "api/model_data.hpp"
#include "api/saved_json.hpp"
#include "session/follower.hpp"
#include "session/set_queries.hpp"
#include "support/suggest.hpp"

#include <partialmodel/replay.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace partialmodel {
namespace {

/// The first release wrote `tau` for a hidden step, and gave no ending.
SavedRun readSavedRun(const nlohmann::json& json, const std::string& property) {
    using Ending = Counterexample::Ending;
    SavedRun saved{property};
    Counterexample& run = saved.run;
    (json.is_array() ? json : json.at("trace")).get_to(run.trace);
    std::set<std::size_t> hidden;
    if (json.is_object()) {
        if (json.contains("loop") && !json["loop"].is_null()) {
            json["loop"].get_to(run.loop.emplace());
        }
        hidden = json.value("hidden", hidden);
        const std::string ending = !json.contains("ending")   ? (property == "safety" ? "error" : property)
                                   : json["ending"].is_null() ? ""
                                                              : json["ending"].get<std::string>();
        run.ending = ending == "deadlock" ? Ending::Deadlock : ending == "error" ? Ending::Error : Ending::Open;
    }
    for (std::size_t step = 0; step < run.trace.size() + (run.loop ? run.loop->size() : 0); ++step) {
        if (hidden.contains(step) ||
            (step < run.trace.size() ? run.trace[step] : (*run.loop)[step - run.trace.size()]) == "tau") {
            run.hidden.push_back(step);
        }
    }
    return saved;
}

std::vector<Diagnostic> warnOfLostActions(const model::Network& network, const Counterexample& run) {
    std::set<std::string> known;
    for (const model::Action& action : network.actions) {
        if (action.visibility != model::Visibility::Internal) {
            known.insert(action.name);
        }
    }
    std::vector<Diagnostic> warnings;
    for (std::size_t step = 0; step < run.trace.size() + (run.loop ? run.loop->size() : 0) && warnings.empty();
         ++step) {
        const std::string& name = step < run.trace.size() ? run.trace[step] : (*run.loop)[step - run.trace.size()];
        if (!known.contains(name) && !std::ranges::binary_search(run.hidden, step)) {
            warnings.push_back({Severity::Warning,
                                {},
                                fmt::format("the run has the action '{}', which the model lacks{}",
                                            withoutControls(name), didYouMean(name, {known.begin(), known.end()}))});
        }
    }
    return warnings;
}

} // namespace

std::vector<SavedRun> loadRuns(const std::filesystem::path& file) {
    std::vector<SavedRun> runs;
    const auto read = [&](const nlohmann::json& document, const std::function<void(std::string)>& refuse) {
        if (!document.contains("results")) {
            runs.push_back(readSavedRun(document, ""));
            return;
        }
        for (const nlohmann::json& result : document["results"].get_ref<const nlohmann::json::array_t&>()) {
            const auto add = [&](const nlohmann::json& run) {
                SavedRun saved =
                    run.is_null() ? SavedRun() : readSavedRun(run, result.at("property").get<std::string>());
                // A failure of `consistency` has no run.
                if (!saved.run.trace.empty() || saved.run.loop || saved.run.ending != Counterexample::Ending::Open) {
                    runs.push_back(std::move(saved));
                }
            };
            if (result.contains("counterexamples") && !result.contains("possibility")) {
                std::ranges::for_each(result["counterexamples"], add);
            } else {
                add(result.at(result.contains("possibility") ? "witness" : "counterexample"));
            }
        }
        if (runs.empty()) {
            refuse("none of these results has a run");
        }
    };
    api::readSavedJson(file, "a saved run must be what `pm-sat check --json` printed",
                       "or one of its counterexamples, or a list of actions", read);
    return runs;
}

Replay replayRun(const Model& model, const Counterexample& run, const Control& control) {
    const model::PartialModel& inner = model.data().model;
    const Budget budget(control);
    model::Designs designs(inner, budget, model::Holder::Either);
    model::requireConsistent(inner, designs);
    const session::Follower::Outcome outcome =
        session::Follower(inner.network, designs, session::Follower::Hidden::Free).follow(run);

    Replay replay{.blockedAt = outcome.blockedAt, .diagnostics = warnOfLostActions(inner.network, run)};
    session::SetQueries queries(inner, designs);
    replay.verdict = !designs.meets(outcome.whole)                            ? Verdict::False
                     : designs.meets(designs.space.complement(outcome.whole)) ? Verdict::Maybe
                                                                              : Verdict::True;
    if (replay.verdict != Verdict::False) {
        replay.design = model::named(inner, *designs.first(outcome.whole));
        Explanation explanation = queries.explain(logic::allDesigns, outcome.whole);
        replay.happensWhen = std::move(explanation.failsWhen);
        replay.happensWhenComplete = explanation.failsWhenComplete;
        replay.when = replay.verdict == Verdict::Maybe ? queries.describe(outcome.whole) : std::nullopt;
    }
    replay.designs = queries.count(logic::allDesigns, usualCountAllowance);
    const auto allowance = replay.designs.empty() ? std::chrono::milliseconds() : usualCountAllowance;
    replay.happensIn = queries.count(outcome.whole, allowance);
    replay.stepsIn = queries.count(outcome.steps, allowance);
    return replay;
}

} // namespace partialmodel
