#pragma once

#include "encode/state_circuit.hpp"
#include "model/run.hpp"

namespace partialmodel::encode {

/// A run of one design.
struct Trace {
    logic::Valuation design;
    model::Run run;
    /// If given, the steps from this one on repeat for ever.
    std::optional<std::size_t> loopStart;
};

/// A deadlock, safety or temporal task as a sequential circuit: is a bad state reachable?
///
/// A bit that is no latch is an input. The inputs fix the next state. A step may be empty, so every state has a
/// successor, and a run that gets stuck is not lost from a deeper unrolling.
class Circuit : public StateCircuit {
public:
    struct Latch {
        Formula bit;
        /// Over the decisions.
        Formula initial;
        Formula next;
    };

    Circuit(const Task& task, logic::Scope& scope);

    std::vector<Latch> latches;
    /// For each action, the input that takes it, or `never`.
    std::vector<Formula> fires;
    /// What the inputs must satisfy.
    Formula stepRules;
    /// Whether the step is not empty.
    Formula moves;
    /// Holds in every reachable state, and must be required of a state that is not known to be reachable.
    Formula stateRules;
    /// A finite run that ends here is a violation. For safety, ERROR is one more action away.
    Formula badEnd;
    /// A violating loop has just closed.
    Formula badLoop = logic::never;
    /// For a temporal task. The others have no step into ERROR.
    Formula inError = logic::never;
    /// For a temporal task, the latches that say which nodes of its violation the next position must satisfy.
    std::vector<std::pair<ltl::NodeId, Formula>> owed;

    /// For a program, the 32 bits of each cell, and whether each process is in the middle of a step.
    std::vector<Bits> cells;
    std::vector<Formula> inControl;

    Formula bad() { return formulas.either(badEnd, badLoop); }
    /// The steps that a violation takes after the bad state.
    unsigned stepsAfterBad() const { return task().isSafety() && !task().network().program ? 1 : 0; }

    logic::VariableId variableOf(Formula bit) const { return formulas.atom(bit).variable; }
    /// Plays the inputs from the start of a design until a state satisfies `goal`. `inputs(step, values)` sets a
    /// step's inputs among the values of all variables.
    Trace decode(const logic::Valuation& design, Formula goal, std::size_t steps,
                 const std::function<void(std::size_t, logic::Valuation&)>& inputs) const;

private:
    struct Change {
        model::ActionId action;
        model::Move move;
        Formula taken;
    };

    class ProgramEncoder;

    void addProgram(logic::Scope& scope, std::vector<Formula>& rules);
    void decodeCommands(const logic::Evaluation& truth, std::vector<model::Move>& moves) const;
    Trace decodeProgram(const logic::Valuation& design, Formula goal, std::size_t steps,
                        const std::function<void(std::size_t, logic::Valuation&)>& inputs) const;
    void addErrorLatch(std::vector<Formula>& rules);
    void addSteps(model::ProcessId id, logic::Scope& scope, std::vector<Formula>& rules);
    void addLatches(model::ProcessId id, std::span<const Change> changes, std::span<const model::StateId> sources);
    void addVariableLatches(model::ProcessId id, std::span<const Change> changes);
    void addTableau(const ltl::Violation& violation, std::vector<Formula>& rules);
    void addLoopCheck(const std::vector<Formula>& acceptances);
    void appendFailingStep(const logic::Evaluation& truth, model::Run& run) const;

    /// The transitions that change a location or have an effect.
    std::vector<Change> changes_;
    /// For a temporal task, whether the loop starts at this step.
    Formula startsLoop_ = logic::never;
    /// For a program: whether this step has a fault, and whether an earlier one met the limit on processes.
    Formula failsNow_ = logic::never;
    Formula pastLimit_ = logic::never;
    Formula isBetweenSteps_ = logic::always;
    /// For each process of a program, whether fairness owes it a step here.
    std::vector<Formula> canStartStep_;
};

} // namespace partialmodel::encode
