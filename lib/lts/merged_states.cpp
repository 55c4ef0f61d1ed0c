#include "lts/bisimilar_states.hpp"
#include "lts/reduce.hpp"
#include "model/simulator.hpp"

#include <fmt/format.h>

#include <map>

namespace partialmodel::lts {

MergedStates::MergedStates(const model::Network& original, const Budget& budget, logic::Scope* scope)
    : original_(&original), classOf_(original.processes.size()) {
    for (model::ProcessId id = 0; id < original.processes.size(); ++id) {
        const model::Process& process = original.processes[id];
        const std::optional<model::Process> simple = scope != nullptr ? simplified(process, *scope) : std::nullopt;
        Classes classes = bisimilarStates(simple ? *simple : process, budget);
        if (classes.count < process.states.size()) {
            if (!smaller_) {
                smaller_ = {original.formulas, original.actions, std::vector<model::Process>(classOf_.size()),
                            original.canFinish};
            }
            smaller_->processes[id] = merged(process, classes, smaller_->formulas);
            classOf_[id] = std::move(classes.of);
        }
    }
    for (model::ProcessId id = 0; smaller_ && id < original.processes.size(); ++id) {
        if (classOf_[id].empty()) {
            budget.reserveIfLarge(original.processes[id].transitions.size() * sizeof(model::Transition));
            smaller_->processes[id] = original.processes[id];
        }
    }
}

/// Walks through the original beside a run of the smaller network.
class MergedStates::Follower {
public:
    Follower(const MergedStates& merged, const logic::Valuation& design, const Budget& budget)
        : merged_(merged), budget_(budget), space_(merged.original_->formulas, {}, budget),
          simulator_(*merged.original_, space_) {
        simulator_.start(design);
    }

    const model::GlobalState& state() const { return simulator_.state(); }

    const std::vector<model::Word>& packed() const { return simulator_.packed(); }

    void follow(const model::Run& run, std::size_t from, std::size_t to, model::Run& lifted) {
        for (std::size_t at = from; at < to; ++at) {
            const model::Run::Step step = run[at];
            moves_.assign(step.moves.begin(), step.moves.end());
            std::ranges::sort(moves_, {}, &model::Move::process);
            const std::size_t given = moves_.size();
            for (const model::ProcessId process : simulator_.participants(step.action)) {
                budget_.tick(8);
                if (!merged_.classOf_[process].empty()) {
                    const auto found =
                        std::ranges::equal_range(std::span(moves_).first(given), process, {}, &model::Move::process);
                    model::Move& move = found.empty() ? moves_.emplace_back(stay(process)) : found.front();
                    move.to = targetIn(process, step.action, move.to);
                }
            }
            if (!simulator_.take({step.action, moves_})) {
                throw std::logic_error("a run of the reduced network is none of the original");
            }
            lifted.append(step.action, moves_);
        }
    }

private:
    model::Move stay(model::ProcessId process) const { return {process, merged_.classOf_[process][state()[process]]}; }

    model::StateId targetIn(model::ProcessId process, model::ActionId action, State wanted) const {
        for (const model::Transition& t : merged_.original_->processes[process].leaving(state()[process], action)) {
            if ((t.to == model::errorState ? t.to : merged_.classOf_[process][t.to]) == wanted &&
                simulator_.holds(t.guard)) {
                return t.to;
            }
        }
        throw std::logic_error("a step of the reduced network is none of the original");
    }

    const MergedStates& merged_;
    const Budget& budget_;
    logic::DesignSpace space_;
    model::Simulator simulator_;
    std::vector<model::Move> moves_;
};

model::Run MergedStates::lift(const model::Run& run, const logic::Valuation& design, const Budget& budget) const {
    if (!smaller_) {
        return run;
    }
    model::Run lifted;
    Follower(*this, design, budget).follow(run, 0, run.size(), lifted);
    return lifted;
}

Lasso MergedStates::lift(const Lasso& lasso, const logic::Valuation& design, const Budget& budget) const {
    if (!smaller_) {
        return lasso;
    }
    Follower follower(*this, design, budget);
    Lasso lifted;
    follower.follow(lasso.run, 0, lasso.loopStart, lifted.run);
    // Each round's start decides the next one's, so the starts come round in the end.
    std::map<std::vector<model::Word>, std::size_t> starts;
    while (starts.emplace(follower.packed(), lifted.run.size()).second) {
        if (lifted.run.size() > maxUnrolledSteps) {
            throw TooLarge(fmt::format("a counterexample's loop does not close within the limit of {} steps; "
                                       "try without reduction",
                                       maxUnrolledSteps));
        }
        follower.follow(lasso.run, lasso.loopStart, lasso.run.size(), lifted.run);
    }
    lifted.loopStart = starts.at(follower.packed());
    return lifted;
}

} // namespace partialmodel::lts
