#pragma once

#include "encode/encodings.hpp"
#include "encode/words.hpp"
#include "logic/scope.hpp"

namespace partialmodel::encode {

/// Formulas about one state of a network, over the decisions and the bits of each process. They are right for the
/// designs of the scope, in well-formed states.
class StateCircuit {
public:
    StateCircuit(const Task& task, logic::Scope& scope);

    /// The network's formulas, and all that is built on them. Its variables are the decisions, then bits.
    logic::Formulas formulas;

    Formula newBit() { return formulas.equals(formulas.addVariable({0, 1}), 1); }
    std::size_t decisionCount() const { return task_.network().formulas.variableCount(); }
    const Task& task() const { return task_; }
    const StateEncoding& encodingOf(model::ProcessId process) const;

    /// The bits of a process's location.
    const std::vector<Formula>& bits(model::ProcessId process) const { return processes_[process].bits; }
    Formula at(model::ProcessId process, model::StateId state) const { return processes_[process].at[state]; }
    /// `states` must be ascending.
    Formula atAny(model::ProcessId process, const std::vector<model::StateId>& states);
    Formula wellFormed();

    /// Whether a participant has a transition on an action, or one into ERROR.
    Formula offers(model::ProcessId process, model::ActionId action) const;
    Formula fails(model::ProcessId process, model::ActionId action) const;
    /// Whether all participants offer it, and no urgent action pre-empts it.
    Formula enabled(model::ActionId action) const { return enabled_[action]; }

    Formula atEnd(model::ProcessId process);
    Formula stuck() { return !formulas.any(enabled_); }
    Formula deadlocked();
    Formula canFail();

    /// The locations that an assignment to the bits spells.
    std::vector<model::StateId> decode(const logic::Evaluation& truth) const;

protected:
    /// A guarded set of states.
    using Cases = std::vector<std::pair<Formula, model::StateId>>;
    void setEnabled(model::ActionId action, Formula enabled) { enabled_[action] = enabled; }
    Formula anyCase(model::ProcessId process, Cases cases);
    std::size_t letter(model::ProcessId process, model::ActionId action) const;
    const std::vector<Bits>& variables(model::ProcessId process) const { return processes_[process].variables; }
    Formula condition(model::ProcessId process, model::EffectId effect) const {
        return effect == model::noEffect ? logic::always : processes_[process].conditions[effect - 1];
    }
    /// That the design has a transition, and that its condition is true.
    Formula allows(model::ProcessId process, const model::Transition& transition, logic::Scope& scope) {
        return formulas.both(scope.simplify(transition.guard), condition(process, transition.effect));
    }

private:
    struct ProcessFormulas {
        std::vector<Formula> bits;
        std::vector<Formula> at;
        /// By position in the alphabet.
        std::vector<Formula> offers;
        std::vector<Formula> fails;
        std::vector<Bits> variables;
        /// In the order of the process's effects.
        std::vector<Formula> conditions;
    };

    void addProcess(model::ProcessId id, logic::Scope& scope);

    const Task& task_;
    std::vector<ProcessFormulas> processes_;
    std::vector<Formula> enabled_;
};

} // namespace partialmodel::encode
