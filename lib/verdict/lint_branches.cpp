#include "model/simulator.hpp"
#include "verdict/investigation.hpp"
#include "verdict/lint.hpp"

#include <set>
#include <utility>

namespace partialmodel::verdict {
namespace {

using model::errorState;
using model::Network;
using model::Process;
using model::ProcessId;
using model::StateId;
using model::Transition;

/// Walking ends after this many designs in a row show nothing new.
constexpr int fruitlessWalks = 6;
/// One walk ends after this many steps without news, and a few more for each process.
constexpr std::size_t fruitlessSteps = 200;

std::size_t indexOf(const Process& process, const Transition& transition) {
    return static_cast<std::size_t>(&transition - process.transitions.data());
}

/// A property process only watches, and a way into ERROR is meant to stay untaken.
bool isBranch(const Process& process, const Transition& transition) {
    return process.role != model::Role::Property && transition.to != errorState &&
           transition.where != model::Location{};
}

/// Random walks clear most places and decisions of suspicion. The engines settle the rest.
class Coverage {
public:
    Coverage(const Network& network, model::Designs& designs, TransitionFlags& dead)
        : network_(network), designs_(designs), dead_(dead), participants_(network.participants()),
          exercised_(network.formulas.variableCount()) {
        designs.settleGuards();
        logic::Scope scope(designs.space, designs.all);
        for (ProcessId id = 0; id < network.processes.size(); ++id) {
            const Process& process = network.processes[id];
            taken_.emplace_back(process.transitions.size());
            for (const Transition& transition : process.transitions) {
                designs.space.budget().tick(5);
                dead_[id][indexOf(process, transition)] = scope.simplify(transition.guard) == logic::never;
            }
        }
    }

    void run() {
        for (int idle = 0; idle < fruitlessWalks && !suspects().empty();) {
            const std::size_t before = news_;
            const logic::Valuation sample = logic::sample(designs_.space, designs_.all, random_);
            walk(*designs_.nearest(logic::allDesigns, sample));
            idle = news_ == before ? idle + 1 : 0;
        }
        for (Suspects left = suspects(); !left.empty() && !prove(left);) {
            left = suspects();
        }
    }

private:
    using Suspects = std::vector<std::pair<ProcessId, std::size_t>>;

    Suspects suspects() const {
        Suspects found;
        for (ProcessId id = 0; id < network_.processes.size(); ++id) {
            const Process& process = network_.processes[id];
            designs_.space.budget().tick(5 * process.transitions.size());
            for (std::size_t at = 0; at < process.transitions.size(); ++at) {
                const Transition& transition = process.transitions[at];
                if (!dead_[id][at] && !taken_[id][at] &&
                    ((isBranch(process, transition) && !visited_.contains(transition.where)) ||
                     !std::ranges::all_of(network_.formulas.support(transition.guard),
                                          [&](logic::VariableId decision) { return exercised_[decision]; }))) {
                    found.emplace_back(id, at);
                }
            }
        }
        return found;
    }

    /// Marks a process's transitions for one step of a design. If the target is not known, it marks all.
    void mark(ProcessId id, StateId from, model::ActionId action, std::optional<StateId> to, const auto& holds) {
        const Process& process = network_.processes[id];
        for (const Transition& transition : process.leaving(from, action)) {
            if (!taken_[id][indexOf(process, transition)] && transition.to == to.value_or(transition.to) &&
                holds(transition.guard)) {
                taken_[id][indexOf(process, transition)] = true;
                news_ += visited_.insert(transition.where).second ? 1 : 0;
                for (const logic::VariableId decision : network_.formulas.support(transition.guard)) {
                    news_ += exercised_[decision] ? 0 : 1;
                    exercised_[decision] = true;
                }
            }
        }
    }

    void walk(const logic::Valuation& design) {
        logic::Scope scope(designs_.space, designs_.space.only(design));
        const logic::Evaluation truth(network_.formulas, design);
        model::Interpreter interpreter(network_, scope);
        std::vector<model::Word> state;
        interpreter.forEachStart(logic::allDesigns, [&](const model::Word* start, logic::DesignSet) {
            state.assign(start, start + interpreter.words());
        });
        for (std::size_t idle = 0; idle < fruitlessSteps + 4 * network_.processes.size();) {
            const std::size_t before = news_;
            const auto successors = interpreter.expand(state.data(), logic::allDesigns);
            std::vector<std::size_t> onward;
            for (std::size_t at = 0; at < successors.size(); ++at) {
                const bool fails = successors[at].failing.has_value();
                for (const ProcessId id : participants_[successors[at].action]) {
                    mark(id, interpreter.local(state.data(), id), successors[at].action,
                         fails ? std::nullopt : std::optional(interpreter.local(interpreter.target(at), id)), truth);
                }
                if (!fails) {
                    onward.push_back(at);
                }
            }
            if (onward.empty()) {
                return;
            }
            std::copy_n(interpreter.target(onward[random_() % onward.size()]), interpreter.words(), state.begin());
            idle = news_ == before ? idle + 1 : 0;
        }
    }

    /// A copy in which just the suspects lead to ERROR. The ways that did so before lead to a dead end instead, so the
    /// copy has every run of the original up to its first suspect.
    Network trapped(const Suspects& suspects) const {
        Network copy = network_;
        for (Process& process : copy.processes) {
            if (std::ranges::count(process.transitions, errorState, &Transition::to) > 0) {
                for (Transition& transition : process.transitions) {
                    transition.to = std::min(transition.to, static_cast<StateId>(process.states.size()));
                }
                process.states.emplace_back();
            }
        }
        for (const auto& [id, at] : suspects) {
            copy.processes[id].transitions[at].to = errorState;
        }
        for (Process& process : copy.processes) {
            normalise(process, copy.formulas);
        }
        return copy;
    }

    /// Proves all the suspects dead, or else clears at least one, or makes the upper bound of Φ_M smaller.
    bool prove(const Suspects& suspects) {
        const Network copy = trapped(suspects);
        logic::DesignSpace space(copy.formulas, designs_.space.order(), designs_.space.budget());
        const model::Property safety{"lints", model::Safety{}};
        const engine::Task task(copy, safety, {});
        Finding finding = investigate({task, space, space.copy(designs_.space, designs_.all)}, Depth::Refute);
        if (finding.counterexample) {
            if (designs_.complete(finding.counterexample->design)) {
                follow(copy, *finding.counterexample);
            }
            return false;
        }
        if (!finding.exact) {
            throw Interrupted(finding.reason);
        }
        for (const auto& [id, at] : suspects) {
            dead_[id][at] = true;
        }
        return true;
    }

    void follow(const Network& copy, const engine::Trace& trace) {
        model::Simulator simulator(copy, designs_.space);
        simulator.start(trace.design);
        for (std::size_t step = 0; step + 1 < trace.run.size(); ++step) {
            simulator.take(trace.run[step]);
        }
        const model::ActionId action = trace.run[trace.run.size() - 1].action;
        for (const ProcessId id : participants_[action]) {
            mark(id, simulator.state()[id], action, std::nullopt,
                 [&](logic::Formula guard) { return simulator.holds(guard); });
        }
    }

    const Network& network_;
    model::Designs& designs_;
    TransitionFlags& dead_;
    std::vector<std::vector<ProcessId>> participants_;
    /// These three may hold too much, which can hide a lint but never makes one.
    TransitionFlags taken_;
    std::set<model::Location> visited_;
    std::vector<bool> exercised_;
    /// Counts the places and decisions that were cleared.
    std::size_t news_ = 0;
    std::mt19937_64 random_{network_.actions.size()};
};

} // namespace

void findDeadTransitions(const Network& network, model::Designs& designs, TransitionFlags& dead) {
    Coverage(network, designs, dead).run();
}

std::vector<bool> liveStates(const Process& process, const std::vector<bool>& dead) {
    std::vector<bool> live(process.states.size());
    std::vector<StateId> pending;
    pending.reserve(process.starts.size());
    for (const model::Start& start : process.starts) {
        pending.push_back(start.state);
    }
    while (!pending.empty()) {
        const StateId state = pending.back();
        pending.pop_back();
        if (state != errorState && !live[state]) {
            live[state] = true;
            for (const Transition& transition : process.leaving(state)) {
                pending.push_back(dead[indexOf(process, transition)] ? errorState : transition.to);
            }
        }
    }
    return live;
}

std::vector<DeadBranch> listDeadBranches(const Network& network, const TransitionFlags& dead) {
    std::set<model::Location> alive;
    std::map<model::Location, std::pair<DeadBranch, const Process*>> places;
    for (ProcessId id = 0; id < network.processes.size(); ++id) {
        const Process& process = network.processes[id];
        const std::vector<bool> live = liveStates(process, dead[id]);
        for (const Transition& transition : process.transitions) {
            if (live[transition.from] && !dead[id][indexOf(process, transition)]) {
                alive.insert(transition.where);
            } else if (live[transition.from] && isBranch(process, transition)) {
                auto& [branch, lastCopy] =
                    places.try_emplace(transition.where, DeadBranch{&process, &transition}, &process).first->second;
                branch.otherCopies += std::exchange(lastCopy, &process) == &process ? 0 : 1;
            }
        }
    }
    std::vector<DeadBranch> branches;
    for (const auto& [where, place] : places) {
        if (!alive.contains(where)) {
            branches.push_back(place.first);
        }
    }
    return branches;
}

} // namespace partialmodel::verdict
