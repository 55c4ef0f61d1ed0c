#include "workspace/changes/lockstep.hpp"

#include "model/program/program.hpp"
#include "support/tuning.hpp"

#include <deque>
#include <set>

namespace partialmodel::changes {
namespace {

using logic::DesignSet;
using logic::noDesigns;

/// The states that a trace may have led to, each with the designs in which it has.
using Whereabouts = std::map<model::StateId, DesignSet>;
using Offers = std::map<std::string_view, Whereabouts>;

/// One of the two processes, made deterministic as it goes.
class Walker {
public:
    Walker(ProcessOf walked, logic::DesignSpace& space, std::function<DesignSet(logic::Formula)> designsOf)
        : walked_(walked), space_(space), designsOf_(std::move(designsOf)) {}

    Whereabouts start() {
        Whereabouts states;
        for (const model::Start& start : walked_.process.starts) {
            // A process that `run` starts is absent at first, and begins at the place after that.
            const bool isAbsent = walked_.model.network.program && start.state == program::absent;
            add(states, isAbsent ? program::absent + 1 : start.state, designsOf_(start.guard));
        }
        return states;
    }

    /// Where each action leads, after any silent steps.
    Offers offers(const Whereabouts& from, DesignSet within) {
        Whereabouts states;
        std::vector<model::StateId> pending;
        for (const auto& [state, designs] : from) {
            if (add(states, state, space_.both(designs, within))) {
                pending.push_back(state);
            }
        }
        Offers offered;
        while (!pending.empty()) {
            const model::StateId state = pending.back();
            pending.pop_back();
            if (state == model::errorState) {
                add(offered["(error)"], state, states.at(state));
                continue;
            }
            for (const model::Transition& step : walked_.process.leaving(state)) {
                space_.budget().tick(20);
                const model::Action& action = walked_.model.network.actions[step.action];
                const DesignSet designs = space_.both(states.at(state), designsOf_(step.guard));
                const bool silent = isSilent(step.action);
                if (designs != noDesigns && add(silent ? states : offered[action.name], step.to, designs) && silent) {
                    pending.push_back(step.to);
                }
            }
        }
        return offered;
    }

private:
    /// Archface-U puts a step before a choice, and Promela has one for each test. They go when the decision does.
    bool isSilent(model::ActionId id) const {
        const model::Network& network = walked_.model.network;
        if (network.program && id < network.program->source->commands.size()) {
            const program::Command& command = network.program->source->commands[id];
            return command.body.empty() && command.kind == program::Command::Kind::Plain &&
                   !command.text.starts_with("print");
        }
        return network.actions[id].visibility == model::Visibility::Internal &&
               (network.actions[id].name.empty() || walked_.model.notation != Notation::Fsp);
    }

    /// Whether that is news.
    bool add(Whereabouts& states, model::StateId state, DesignSet designs) {
        if (designs == noDesigns) {
            return false;
        }
        DesignSet& known = states[state];
        return std::exchange(known, space_.either(known, designs)) != states[state];
    }

    ProcessOf walked_;
    logic::DesignSpace& space_;
    std::function<DesignSet(logic::Formula)> designsOf_;
};

DesignSet anywhere(logic::DesignSpace& space, const Whereabouts& states) {
    DesignSet designs = noDesigns;
    for (const auto& entry : states) {
        designs = space.either(designs, entry.second);
    }
    return designs;
}

} // namespace

DesignSet actingAlike(ProcessOf before, ProcessOf now, const logic::Evaluation& truth, logic::DesignSpace& space,
                      DesignSet candidates) {
    Walker earlier(before, space, [&](logic::Formula guard) { return space.of(guard); });
    Walker later(now, space, [&](logic::Formula guard) { return truth(guard) ? logic::allDesigns : noDesigns; });
    using Pair = std::array<Whereabouts, 2>;
    std::set<Pair> seen{{earlier.start(), later.start()}};
    // Breadth first, so that the place where the versions part counts before all that follows from it.
    for (std::deque<const Pair*> pending{&*seen.begin()}; !pending.empty(); pending.pop_front()) {
        const Pair& pair = *pending.front();
        const DesignSet here = space.both(anywhere(space, pair[0]), candidates);
        Offers offered = earlier.offers(pair[0], candidates);
        const Offers offeredNow = later.offers(pair[1], logic::allDesigns);
        DesignSet unlike = noDesigns;
        DesignSet stuck = offeredNow.empty() ? noDesigns : here;
        for (const auto& [action, targets] : offered) {
            const DesignSet offering = anywhere(space, targets);
            const DesignSet wrong = offeredNow.contains(action) ? space.minus(here, offering) : offering;
            unlike = wrong == here ? unlike : space.either(unlike, wrong);
            stuck = space.minus(stuck, offering);
        }
        unlike = space.either(unlike, stuck);
        candidates = unlike == here ? candidates : space.minus(candidates, unlike);
        for (auto& [action, targets] : offered) {
            if (offeredNow.contains(action) && seen.size() < usualTuning.workspace.pairsInLockstep) {
                if (const auto [entry, isNew] = seen.insert({std::move(targets), offeredNow.at(action)}); isNew) {
                    pending.push_back(&*entry);
                }
            }
        }
    }
    return candidates;
}

} // namespace partialmodel::changes
