#include "model/state_fluents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace partialmodel::model {
namespace {

using StateSet = std::vector<bool>;

bool liesIn(const StateSet& states, StateId state) {
    return state != errorState && states[state];
}

/// What the transitions of one action do to one set of states.
struct Crossing {
    bool changes = false;
    bool endsInside = false;
    bool endsOutside = false;

    bool isAmbiguous() const { return changes && endsInside && endsOutside; }
};

std::map<ActionId, Crossing> crossingsOf(const Process& process, const StateSet& states, const Budget& budget) {
    std::map<ActionId, Crossing> crossings;
    for (const Transition& transition : process.transitions) {
        budget.tick(3);
        Crossing& crossing = crossings[transition.action];
        const bool inside = liesIn(states, transition.to);
        crossing.changes = crossing.changes || inside != states[transition.from];
        (inside ? crossing.endsInside : crossing.endsOutside) = true;
    }
    return crossings;
}

class ActionSplitter {
public:
    ActionSplitter(PartialModel& model, const Budget& budget)
        : model_(model), network_(model.network), budget_(budget), origins_(network_.actions.size()),
          copies_(origins_.size()) {
        std::iota(origins_.begin(), origins_.end(), 0);
    }

    void split(ProcessId id, const std::set<StateSet>& places) {
        Process& process = network_.processes[id];
        std::map<ActionId, std::vector<const StateSet*>> ambiguous;
        for (const StateSet& place : places) {
            for (const auto& [action, crossing] : crossingsOf(process, place, budget_)) {
                if (crossing.isAmbiguous()) {
                    ambiguous[action].push_back(&place);
                }
            }
        }
        std::map<std::pair<ActionId, StateSet>, ActionId> copyFor;
        std::map<ActionId, std::vector<ActionId>> fresh;
        for (Transition& transition : process.transitions) {
            const auto found = ambiguous.find(transition.action);
            if (found == ambiguous.end()) {
                continue;
            }
            budget_.tick(10 + found->second.size());
            StateSet target;
            for (const StateSet* place : found->second) {
                target.push_back(liesIn(*place, transition.to));
            }
            const auto [entry, isNew] = copyFor.try_emplace({transition.action, target}, transition.action);
            // The first kind of target keeps the action itself.
            if (isNew && !fresh.try_emplace(transition.action).second) {
                entry->second = fresh[transition.action].emplace_back(copy(transition.action));
            }
            transition.action = entry->second;
        }
        normalise(process, network_.formulas);
        for (Process& other : network_.processes) {
            if (&other != &process) {
                offer(other, fresh);
            }
        }
    }

    /// Adds the copies of the listed actions.
    void complete(std::vector<ActionId>& actions) const {
        for (std::size_t at = actions.size(); at-- > 0;) {
            const std::vector<ActionId>& copies = copies_[actions[at]];
            actions.insert(actions.end(), copies.begin(), copies.end());
        }
        std::ranges::sort(actions);
    }

private:
    ActionId copy(ActionId action) {
        const auto made = static_cast<ActionId>(network_.actions.size());
        network_.actions.push_back(Action(network_.actions[action]));
        origins_.push_back(ActionId(origins_[action]));
        copies_[origins_.back()].push_back(made);
        return made;
    }

    void offer(Process& process, const std::map<ActionId, std::vector<ActionId>>& fresh) {
        const std::size_t letters = process.alphabet.size();
        budget_.tick(letters);
        for (std::size_t at = 0; at < letters; ++at) {
            if (const auto found = fresh.find(process.alphabet[at]); found != fresh.end()) {
                process.alphabet.insert(process.alphabet.end(), found->second.begin(), found->second.end());
            }
        }
        if (process.alphabet.size() == letters) {
            return;
        }
        for (std::size_t at = process.transitions.size(); at-- > 0;) {
            Transition transition = process.transitions[at];
            const auto found = fresh.find(transition.action);
            for (const ActionId action : found == fresh.end() ? std::span<const ActionId>() : found->second) {
                budget_.tick(5);
                transition.action = action;
                process.transitions.push_back(transition);
                if (++added_ > maxCopiedTransitions) {
                    model_.sources.fail(process.where, fmt::format("to follow the states that the formulas speak of "
                                                                   "takes more than the limit of {} transitions",
                                                                   maxCopiedTransitions));
                }
            }
        }
        normalise(process, network_.formulas);
    }

    const PartialModel& model_;
    Network& network_;
    const Budget& budget_;
    /// For each action, the one of the source that it is. For each of those, its copies.
    std::vector<ActionId> origins_;
    std::vector<std::vector<ActionId>> copies_;
    std::size_t added_ = 0;
};

void completeFormula(Temporal& formula, const ActionSplitter& splitter, const Network& network, const Budget& budget) {
    for (Temporal::Node& node : formula.nodes) {
        splitter.complete(node.actions);
    }
    for (Fluent& fluent : formula.fluents) {
        splitter.complete(fluent.initiating);
        splitter.complete(fluent.terminating);
        if (!fluent.place) {
            continue;
        }
        for (const auto& [action, crossing] :
             crossingsOf(network.processes[fluent.place->process], fluent.place->states, budget)) {
            if (crossing.changes) {
                (crossing.endsInside ? fluent.initiating : fluent.terminating).push_back(action);
            }
        }
    }
}

} // namespace

void observeStates(PartialModel& model, const Budget& budget) {
    std::map<ProcessId, std::set<StateSet>> places;
    for (const Property& property : model.properties) {
        const auto* formula = property.as<Temporal>();
        for (const Fluent& fluent : formula == nullptr ? std::span<const Fluent>() : formula->fluents) {
            if (fluent.place) {
                places[fluent.place->process].insert(fluent.place->states);
            }
        }
    }
    if (places.empty()) {
        return;
    }
    ActionSplitter splitter(model, budget);
    for (const auto& [process, own] : places) {
        splitter.split(process, own);
    }
    for (Property& property : model.properties) {
        if (auto* formula = std::get_if<Temporal>(&property.claim)) {
            completeFormula(*formula, splitter, model.network, budget);
        } else if (auto* progress = std::get_if<Progress>(&property.claim)) {
            for (Progress::Goal& goal : progress->goals) {
                splitter.complete(goal.actions);
                if (goal.onlyIf) {
                    splitter.complete(*goal.onlyIf);
                }
            }
        }
    }
}

} // namespace partialmodel::model
