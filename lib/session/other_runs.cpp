#include "session/other_runs.hpp"

#include "engine/replay.hpp"
#include "session/knowledge.hpp"
#include "verdict/narrative.hpp"

#include <algorithm>
#include <cctype>
#include <set>

namespace partialmodel::session {
namespace {

/// The transitions that one piece of source gives, in all copies and with all indices. The number is that of the
/// action's name without its digits.
using Site = std::pair<model::Location, std::size_t>;
using Sites = std::set<Site>;

class RunSearch {
public:
    RunSearch(const model::PartialModel& model, const model::Property& property, CheckOptions options, Control control)
        : model_(model), network_(model.network), options_(std::move(options)), control_(std::move(control)),
          budget_(control_), task_(network_, property, options_),
          space_(network_.formulas, model::decisionOrder(network_), budget_), simulator_(task_.network(), space_) {
        options_.keepEvidence = false;
        std::map<std::string, std::size_t> numbers;
        for (const model::Action& action : network_.actions) {
            std::string stem = action.name;
            std::erase_if(stem, [](unsigned char next) { return std::isdigit(next) != 0; });
            stems_.push_back(numbers.try_emplace(stem, numbers.size()).first->second);
        }
        for (const model::Process& process : network_.processes) {
            for (const model::Transition& transition : process.transitions) {
                ++sizes_[siteOf(process, transition)];
            }
        }
    }

    void run(const engine::Trace& first, std::vector<Counterexample>& found) {
        consider(first, {});
        std::size_t attempts = usualTuning.whole.attemptsPerRun * options_.counterexamples;
        for (; !pending_.empty() && attempts > 0 && found.size() + 1 < options_.counterexamples; --attempts) {
            const Sites banned = std::move(pending_.back());
            pending_.pop_back();
            if (const std::optional<engine::Trace> trace = violationWithout(banned);
                trace && consider(*trace, banned)) {
                found.push_back(verdict::narrate(model_, task_, *trace, space_));
            }
        }
    }

private:
    Site siteOf(const model::Process& process, const model::Transition& transition) const {
        return {transition.where.file == model::Location::noFile ? process.where : transition.where,
                stems_[transition.action]};
    }

    /// Whether it is a violation of the model itself, for a new reason. Queues the bans that lead on from it.
    bool consider(const engine::Trace& trace, const Sites& banned) {
        const std::optional<engine::Violation> violation = engine::replay(task_, trace, simulator_);
        if (!violation) {
            return false;
        }
        std::vector<std::optional<Site>> lastOf(network_.processes.size());
        const std::vector<Site> steps = follow(trace, lastOf);
        Sites reason(steps.begin() +
                         static_cast<std::ptrdiff_t>(trace.loopStart.value_or(steps.size() - (steps.empty() ? 0 : 1))),
                     steps.end());
        if (std::ranges::count(violation->frozen, true) > 0) {
            reason = stuckAt(violation->frozen, lastOf);
        }
        std::vector<Sites> next;
        for (auto step = steps.rbegin(); step != steps.rend() && next.size() < usualTuning.whole.attemptsPerRun;
             ++step) {
            Sites more = banned;
            more.insert(*step);
            if (queued_.insert(more).second) {
                next.push_back(std::move(more));
            }
        }
        pending_.insert(pending_.end(), next.rbegin(), next.rend());
        return reasons_.insert(std::move(reason)).second;
    }

    /// For each step, the site in the process that fails or, if none does, the most specific one.
    std::vector<Site> follow(const engine::Trace& trace, std::vector<std::optional<Site>>& lastOf) {
        std::vector<Site> steps;
        simulator_.restart();
        for (std::size_t index = 0; index < trace.run.size(); ++index) {
            budget_.tick(30);
            const model::Run::Step step = trace.run[index];
            std::optional<std::pair<std::size_t, Site>> best;
            for (const model::ProcessId id : simulator_.participants(step.action)) {
                if (id >= network_.processes.size()) {
                    continue;
                }
                const model::StateId from = simulator_.state()[id];
                const auto move = std::ranges::find(step.moves, id, &model::Move::process);
                for (const model::Transition& t : network_.processes[id].leaving(from, step.action)) {
                    if (t.to == (move == step.moves.end() ? from : move->to) && simulator_.allows(id, t)) {
                        const Site site = lastOf[id].emplace(siteOf(network_.processes[id], t));
                        const std::pair rated(t.to == model::errorState ? 0 : sizes_.at(site), site);
                        best = best ? std::min(*best, rated) : rated;
                    }
                }
            }
            steps.push_back(best.value().second);
            simulator_.take(step);
        }
        return steps;
    }

    /// What each stuck process waits for or, if it waits for nothing, the step that brought it there.
    Sites stuckAt(const std::vector<bool>& frozen, const std::vector<std::optional<Site>>& lastOf) const {
        Sites sites;
        for (model::ProcessId id = 0; id < network_.processes.size(); ++id) {
            const model::Process& process = network_.processes[id];
            if (!frozen[id] || process.role != model::Role::Thread) {
                continue;
            }
            bool waits = false;
            for (const model::Transition& t : process.leaving(simulator_.state()[id])) {
                if (simulator_.allows(id, t)) {
                    sites.insert(siteOf(process, t));
                    waits = true;
                }
            }
            if (!waits && lastOf[id]) {
                sites.insert(*lastOf[id]);
            }
        }
        return sites;
    }

    std::optional<engine::Trace> violationWithout(const Sites& banned) {
        model::PartialModel changed = model_;
        changed.properties = {task_.property()};
        model::Property& property = changed.properties.front();
        if (task_.violation() != nullptr && task_.violation()->needsLoops()) {
            excuseInFormula(std::get<model::Temporal>(property.claim), banned);
        } else if (task_.isDeadlock() || task_.progress() != nullptr) {
            divert(changed.network, property, banned);
        } else {
            for (model::Process& process : changed.network.processes) {
                std::erase_if(process.transitions,
                              [&](const model::Transition& t) { return banned.contains(siteOf(process, t)); });
            }
        }
        verdict::Checker checker(changed, options_, control_);
        Knowledge knowledge(changed, checker, property);
        return knowledge.someFails(logic::allDesigns) ? knowledge.violationIn(logic::allDesigns).trace : std::nullopt;
    }

    /// Without the banned steps a run could stop, and so violate a formula that needs loops. It is excused instead.
    void excuseInFormula(model::Temporal& formula, const Sites& banned) const {
        using Op = model::Temporal::Op;
        model::Temporal::Node taken{.op = Op::Actions};
        for (model::ActionId action = 0; action < stems_.size(); ++action) {
            if (std::ranges::count(banned, stems_[action], &Site::second) > 0) {
                taken.actions.push_back(action);
            }
        }
        const auto whole = static_cast<std::uint32_t>(formula.nodes.size() - 1);
        formula.nodes.insert(formula.nodes.end(),
                             {std::move(taken), {Op::Eventually, {whole + 1}}, {Op::Or, {whole, whole + 2}}});
    }

    /// Leads the banned steps to a state in which their process can always move, and which meets every goal.
    void divert(model::Network& network, model::Property& property, const Sites& banned) const {
        for (model::Process& process : network.processes) {
            const auto sink = static_cast<model::StateId>(process.states.size());
            for (model::Transition& transition : process.transitions) {
                transition.to = banned.contains(siteOf(process, transition)) ? sink : transition.to;
            }
            if (std::ranges::count(process.transitions, sink, &model::Transition::to) == 0) {
                continue;
            }
            const auto idle = static_cast<model::ActionId>(network.actions.size());
            network.actions.push_back({"tau", model::Visibility::Internal, network_.hasPriority()});
            process.states.emplace_back();
            process.transitions.push_back({sink, idle, sink});
            normalise(process, network.formulas);
            if (auto* progress = std::get_if<model::Progress>(&property.claim)) {
                std::ranges::for_each(progress->goals,
                                      [&](model::Progress::Goal& goal) { goal.actions.push_back(idle); });
            }
        }
    }

    const model::PartialModel& model_;
    const model::Network& network_;
    CheckOptions options_;
    Control control_;
    Budget budget_;
    engine::Task task_;
    logic::DesignSpace space_;
    model::Simulator simulator_;
    std::vector<std::size_t> stems_;
    std::map<Site, std::size_t> sizes_;
    std::vector<Sites> pending_;
    std::set<Sites> queued_;
    std::set<Sites> reasons_;
};

} // namespace

std::vector<Counterexample> findOtherRuns(const model::PartialModel& model, const Proof& proof,
                                          const CheckOptions& options, const Control& control,
                                          Budget::Clock::duration allowance) {
    if (model.network.program) {
        return {};
    }
    Control limited = control;
    limited.deadline =
        std::min(control.deadline.value_or(Budget::Clock::time_point::max()), Budget::Clock::now() + allowance);
    std::vector<Counterexample> found;
    try {
        RunSearch(model, *proof.property, options, limited).run(*proof.counterexample, found);
    } catch (const Interrupted&) {
        return found;
    }
    return found;
}

} // namespace partialmodel::session
