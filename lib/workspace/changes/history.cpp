#include "support/disk.hpp"
#include "support/distinct_names.hpp"
#include "workspace/changes/inference.hpp"
#include "workspace/changes/lineage.hpp"
#include "workspace/changes/snapshot.hpp"

#include <fmt/format.h>

#include <set>

namespace partialmodel {
namespace {

/// Compares each commit with its parents, so that a change is put down to the commit that made it, and not to the
/// merge that brought it in.
class Chronicler {
public:
    Chronicler(const changes::Repository& repository, const HistoryOptions& options, const Control& control)
        : repository_(repository), options_(options), control_(control), budget_(control) {
        options_.checking.countAllowance = std::chrono::milliseconds();
    }

    History run(const std::vector<changes::Step>& steps) {
        std::map<std::string, std::size_t> childrenLeft;
        for (const changes::Step& step : steps) {
            for (const std::string& parent : step.parents) {
                ++childrenLeft[parent];
            }
        }
        std::map<std::string, States> statesOf;
        try {
            for (const changes::Step& step : steps) {
                States parents;
                for (const std::string& parent : step.parents) {
                    parents.insert(parents.end(), statesOf[parent].begin(), statesOf[parent].end());
                    if (--childrenLeft[parent] == 0) {
                        statesOf.erase(parent);
                    }
                }
                const std::shared_ptr<const State> state = examine(step, parents);
                statesOf[step.commit.id] = state ? States{state} : parents;
            }
        } catch (const Interrupted& interruption) {
            history_.stoppedBecause = interruption.what();
        }
        return std::move(history_);
    }

private:
    struct State {
        changes::Version version;
        std::map<std::string, Verdict> verdicts;
        /// For each decision, its place in the history.
        std::vector<std::size_t> lives;
    };
    using States = std::vector<std::shared_ptr<const State>>;

    /// Null for a commit that is passed over.
    std::shared_ptr<const State> examine(const changes::Step& step, const States& parents) {
        try {
            const changes::Snapshot snapshot(repository_, step.commit.id, step.paths);
            if (snapshot.files.empty() && parents.empty()) {
                return nullptr;
            }
            if (snapshot.files.empty()) {
                failOnFile(step.paths[0], "the commit lacks the file");
            }
            const std::string label = step.commit.id.substr(0, 7);
            const auto state =
                std::make_shared<State>(State{{snapshot.load(label, options_.loading, control_), budget_}});
            if (!state->version.clash.empty()) {
                throw InputError(state->version.clash);
            }
            const Results results = state->version.survey(options_.checking, control_, verdict::Depth::Table).results;
            budget_.check();
            noteDecisions(step.commit, *state, parents);
            noteVerdicts(step.commit, results, *state, parents);
            return state;
        } catch (const InputError& error) {
            history_.skipped.push_back({step.commit, error.diagnostics().front()});
            return nullptr;
        }
    }

    void noteVerdicts(const Commit& commit, const Results& results, State& state, const States& parents) {
        DistinctNames distinct;
        for (const Result& result : results.results) {
            const std::string name = distinct(result.property);
            state.verdicts[name] = result.verdict;
            const auto agreeing = std::count_if(parents.begin(), parents.end(), [&](const auto& parent) {
                return parent->verdicts.contains(name) && parent->verdicts.at(name) == result.verdict;
            });
            // Where branches disagree, the last entry must tell which of them the merge followed.
            if (agreeing == 0 || (agreeing < std::ssize(parents) && lastListed_[name] != result.verdict)) {
                history_.verdicts.push_back({result.property, commit, result.verdict, result.proved});
                lastListed_[name] = result.verdict;
            }
        }
    }

    void resolve(std::size_t life, const Commit& commit, std::optional<int> value, std::string meaning) {
        if (History::Life& entry = history_.decisions[life]; !entry.resolved) {
            entry = {entry.name, entry.opened, commit, value, std::move(meaning)};
        }
    }

    void noteDecisions(const Commit& commit, State& state, const States& parents) {
        const changes::Version& now = state.version;
        std::vector<std::optional<std::size_t>> lives(now.possible.size());
        std::vector<std::size_t> openInParents(lives.size());
        for (const std::shared_ptr<const State>& parent : parents) {
            const changes::Version& before = parent->version;
            const changes::Matching matching = changes::matchDecisions(before.inner(), now.inner());
            const std::vector<std::optional<int>> values = changes::inferValues(before, now, matching, budget_);
            for (logic::VariableId id = 0; id < matching.size(); ++id) {
                const std::optional<int> forced = before.forcedValue(id);
                if (const std::optional<changes::Successor>& next = matching[id]; !next) {
                    resolve(parent->lives[id], commit, values[id], before.meaningOf(id, values[id]));
                } else if (!forced ||
                           (now.forcedValue(next->id) && next->valueFor(*forced) == now.forcedValue(next->id))) {

                    openInParents[next->id] += forced ? 0 : 1;
                    // One branch of a merge may have opened it anew, and the later life counts.
                    lives[next->id] = std::max(lives[next->id].value_or(0), parent->lives[id]);
                }
            }
        }
        const std::set<std::optional<std::size_t>> inherited(lives.begin(), lives.end());
        for (logic::VariableId id = 0; id < lives.size(); ++id) {
            const std::string& name = now.inner().decisions[id].name;
            const auto latest = latestLife_.find(name);
            if (!lives[id] && latest != latestLife_.end() && !history_.decisions[latest->second].resolved &&
                !inherited.contains(latest->second)) {
                lives[id] = latest->second;
            } else if (!lives[id]) {
                lives[id] = latestLife_[name] = history_.decisions.size();
                history_.decisions.push_back({name, commit});
            }
            state.lives.push_back(*lives[id]);
            if (const std::optional<int> value = now.forcedValue(id)) {
                resolve(*lives[id], commit, value, now.meaningOf(id, value));
            } else if (openInParents[id] < parents.size()) {
                // A merge has dropped what one branch had resolved.
                History::Life& entry = history_.decisions[*lives[id]];
                entry = {entry.name, entry.opened};
            }
        }
    }

    const changes::Repository& repository_;
    HistoryOptions options_;
    const Control& control_;
    Budget budget_;
    History history_;
    std::map<std::string, Verdict> lastListed_;
    std::map<std::string, std::size_t> latestLife_;
};

} // namespace

History history(const std::vector<std::filesystem::path>& files, const HistoryOptions& options,
                const Control& control) {
    if (files.empty()) {
        throw InputError("a model needs at least one file");
    }
    const Budget budget(control);
    const changes::Repository repository(files[0], budget);
    const std::string last = repository.commitOf(options.revision);
    changes::Paths paths;
    for (const std::filesystem::path& file : files) {
        if (std::error_code ignored; std::filesystem::is_directory(file, ignored)) {
            failOnFile(file, "this is a folder; name the model's files");
        }
        if (repository.log(last, {paths.emplace_back(repository.pathOf(file))}).empty()) {
            failOnFile(file, fmt::format("no commit up to {} has this file", options.revision));
        }
    }
    History found = Chronicler(repository, options, control).run(changes::lineageOf(repository, last, paths));
    found.isShallow = repository.isShallow();
    return found;
}

} // namespace partialmodel
