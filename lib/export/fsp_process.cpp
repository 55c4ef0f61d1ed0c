#include "export/fsp_layout.hpp"
#include "export/fsp_parts.hpp"
#include "export/presence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace partialmodel::exporting {
namespace {

using logic::DesignSet;
using logic::Formula;
using logic::noDesigns;
using model::ActionId;
using model::errorState;
using model::StateId;

/// LTSA reads a chain of actions by recursion, so a long one is cut into local processes.
constexpr std::size_t longestChain = 8;
constexpr std::string_view indent = "        ";

class ProcessWriter {
public:
    ProcessWriter(const FspContext& context, model::ProcessId id, Reading& reading)
        : context_(context), process_(context.model.network.processes[id]), labels_(context.labels), reading_(reading),
          budget_(reading.scope.space().budget()), presence_(process_, reading.scope),
          ends_(reading.ends && process_.mustFinish),
          waits_(context.picker != nullptr && id + 1 < context.model.network.processes.size()),
          arrivals_(process_.states.size()), names_(process_.states.size()) {
        for (StateId state = 0; state < process_.states.size(); ++state) {
            bundles_.push_back(presence_.bundles(process_, state, budget_));
        }
    }

    std::string write(const std::string& name) {
        const bool asProperty = isCompletedProperty();
        survey(asProperty);
        locals_.claim(name);
        std::string text = asProperty ? "property " : "";
        if (waits_) {
            text += fmt::format("{} = ({}{}),\n", name, prelude(), entry());
        } else if (starts_.size() > 1 || bundles_[starts_[0].state].empty()) {
            text += fmt::format("{} = {},\n", name, entry());
        } else {
            names_[starts_[0].state] = name;
            pending_.push_back(starts_[0].state);
        }
        for (; !pending_.empty(); pending_.pop_front()) {
            const StateId state = pending_.front();
            const std::string choices = body(state);
            text += fmt::format("{}{}{} ={}{},\n", names_[state] == name ? "" : "  ", names_[state], declaredIndices_,
                                choices.starts_with('\n') ? "" : " ", choices);
        }
        text.resize(text.size() - 2);
        return text + alphabetClauses() + ".\n";
    }

private:
    /// Whether LTSA's `property` gives back exactly the transitions into ERROR.
    bool isCompletedProperty() const {
        const auto isInternal = [&](ActionId action) {
            return context_.model.network.actions[action].visibility == model::Visibility::Internal;
        };
        if (process_.role != model::Role::Property || waits_ || ends_ ||
            std::ranges::any_of(process_.alphabet, isInternal)) {
            return false;
        }
        for (StateId state = 0; state < bundles_.size(); ++state) {
            std::vector<ActionId> offered;
            for (const Bundle& bundle : bundles_[state]) {
                budget_.tick(5 * bundle.actions.size());
                offered.insert(offered.end(), bundle.actions.begin(), bundle.actions.end());
                if (isOpen(reading_.scope, bundle.guard, presence_.states[state])) {
                    return false;
                }
            }
            std::ranges::sort(offered);
            if (presence_.states[state] != noDesigns && offered != process_.alphabet) {
                return false;
            }
        }
        return true;
    }

    /// Drops the guards that say nothing, counts the ways into each state, and finds the decisions to remember.
    void survey(bool asProperty) {
        std::vector<Formula> guards;
        for (std::size_t at = 0; at < process_.starts.size(); ++at) {
            if (presence_.starts[at] != noDesigns) {
                starts_.push_back(process_.starts[at]);
                arrivals_[starts_.back().state] += 2;
                guards.push_back(reading_.scope.simplify(starts_.back().guard));
            }
        }
        for (StateId state = 0; state < bundles_.size(); ++state) {
            std::erase_if(bundles_[state], [&](const Bundle& bundle) { return asProperty && bundle.to == errorState; });
            for (Bundle& bundle : bundles_[state]) {
                budget_.tick(10 * bundle.actions.size());
                bundle.guard =
                    isOpen(reading_.scope, bundle.guard, presence_.states[state]) ? bundle.guard : logic::always;
                guards.push_back(bundle.guard);
                used_.insert(bundle.actions.begin(), bundle.actions.end());
                if (bundle.to != errorState) {
                    arrivals_[bundle.to] += bundle.actions.size();
                }
            }
            guards.push_back(endsWhen(state));
        }
        if (waits_) {
            remember(guards);
        }
    }

    void remember(std::span<const Formula> guards) {
        const logic::Formulas& formulas = context_.model.network.formulas;
        for (const Formula node : formulas.cone(guards)) {
            if (formulas.isAtom(node)) {
                remembered_.emplace(context_.picker->place[formulas.atom(node).variable], formulas.atom(node).variable);
            }
        }
        for (const auto& [place, decision] : remembered_) {
            indices_ += fmt::format("[{}]", context_.names[decision].name);
            declaredIndices_ += declaration(decision);
        }
    }

    std::string declaration(logic::VariableId decision) const {
        const logic::Interval domain = context_.model.network.formulas.domains()[decision];
        return fmt::format("[{}:{}..{}]", context_.names[decision].name, domain.low, domain.high);
    }

    std::string prelude() const {
        std::vector<std::string> steps;
        for (const auto& [place, decision] : remembered_) {
            const std::string& pick = labels_[context_.picker->firstPick[decision]];
            steps.push_back(pick.substr(0, pick.rfind('[')) + declaration(decision));
        }
        steps.push_back(labels_[context_.picker->start]);
        return wrapped(steps, " -> ", indent) + " -> ";
    }

    std::string entry() {
        std::string text;
        for (const model::Start& start : std::span(starts_).first(starts_.size() - 1)) {
            text += fmt::format("if ({}) then {} else ", reading_.text(start.guard), reference(start.state));
        }
        return text + reference(starts_.back().state);
    }

    Formula endsWhen(StateId state) const {
        const Formula finished = process_.states[state].finished;
        return !ends_ || presence_.ends[state] == noDesigns                ? logic::never
               : isOpen(reading_.scope, finished, presence_.states[state]) ? finished
                                                                           : logic::always;
    }

    std::string reference(StateId state) {
        if (state == errorState) {
            return "ERROR";
        }
        if (const Formula ends = endsWhen(state);
            bundles_[state].empty() &&
            (ends == logic::always || (ends == logic::never && stop_.value_or(state) == state))) {
            stop_ = ends == logic::always ? stop_ : state;
            return ends == logic::always ? "END" : "STOP";
        }
        if (names_[state].empty()) {
            const std::string& name = process_.states[state].name;
            names_[state] = locals_.claim(name.empty() ? fmt::format("S{}", state) : upperName(name));
            pending_.push_back(state);
        }
        return names_[state] + indices_;
    }

    bool liesInChain(StateId state) const {
        return state != errorState && arrivals_[state] == 1 && isUnnamed(process_.states[state]) &&
               bundles_[state].size() == 1 && bundles_[state][0].guard == logic::always &&
               endsWhen(state) == logic::never;
    }

    std::string branch(const Bundle& first) {
        std::vector<std::string> steps{labels_.choice(first.actions, indent)};
        if (first.guard != logic::always) {
            steps[0] = fmt::format("when ({}) {}", reading_.text(first.guard), steps[0]);
        }
        StateId to = first.to;
        for (; steps.size() < longestChain && liesInChain(to); to = bundles_[to][0].to) {
            steps.push_back(labels_.choice(bundles_[to][0].actions, indent));
        }
        steps.push_back(reference(to));
        return wrapped(steps, " -> ", indent);
    }

    std::string body(StateId state) {
        std::vector<std::string> branches;
        std::size_t length = names_[state].size();
        for (const Bundle& bundle : bundles_[state]) {
            budget_.tick(50 + 10 * bundle.actions.size());
            length += branches.emplace_back(branch(bundle)).size();
        }
        constexpr std::size_t longestOneLiner = 80;
        const bool fits = branches.size() == 1 || length <= longestOneLiner;
        std::string text;
        for (const std::string& next : branches) {
            text += (text.empty() ? (fits ? "(" : "\n    ( ") : (fits ? " | " : "\n    | ")) + next;
        }
        text += text.empty() ? fmt::format("(when (0) {} -> STOP)", labels_.unused()) : fits ? ")" : " )";
        const Formula ends = endsWhen(state);
        return ends == logic::never ? text : fmt::format("if ({}) then END else {}", reading_.text(ends), text);
    }

    std::string alphabetClauses() const {
        std::vector<ActionId> blocked;
        bool hides = false;
        for (const ActionId action : process_.alphabet) {
            if (labels_.isPrivate(action)) {
                hides = hides || used_.contains(action);
            } else if (!used_.contains(action)) {
                blocked.push_back(action);
            }
        }
        return (blocked.empty() ? "" : "\n  + " + labels_.set(blocked)) +
               (hides ? fmt::format("\n  \\ {{{}}}", labels_.privatePrefix()) : "");
    }

    const FspContext& context_;
    const model::Process& process_;
    const FspLabels& labels_;
    Reading& reading_;
    const Budget& budget_;
    Presence presence_;
    bool ends_;
    /// Whether it first listens to the picker.
    bool waits_;
    std::vector<model::Start> starts_;
    std::vector<std::vector<Bundle>> bundles_;
    std::vector<std::size_t> arrivals_;
    std::set<ActionId> used_;
    /// The decisions that index every local process, by their place in the picking.
    std::map<std::size_t, logic::VariableId> remembered_;
    std::string indices_;
    std::string declaredIndices_;
    NameTable locals_ = NameTable::ofProcesses();
    /// The one state that is written as STOP. Others without moves stay apart, so that the count of states is the same.
    std::optional<StateId> stop_;
    std::vector<std::string> names_;
    std::deque<StateId> pending_;
};

} // namespace

std::string writeProcess(const FspContext& context, model::ProcessId id, Reading& reading, const std::string& name) {
    return ProcessWriter(context, id, reading).write(name);
}

} // namespace partialmodel::exporting
