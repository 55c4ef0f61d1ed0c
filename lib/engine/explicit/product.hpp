#pragma once

#include "engine/engine.hpp"
#include "engine/explicit/program_letters.hpp"
#include "ltl/automaton.hpp"
#include "model/interpreter.hpp"

namespace partialmodel::engine {

using model::Word;

/// The state space in which a task's violations show: the network's own or, for a formula, its product with the
/// formula's automaton, whose state is one more word.
class Product {
public:
    struct Step {
        enum class Kind : std::uint8_t {
            Inner,
            /// The run is a violation once it has taken this step.
            Violating,
            /// Nothing that follows is a violation.
            Leaving,
        };
        Kind kind;
        bool accepting;
        model::ActionId action;
        DesignSet designs;
        /// Its index among the network's successors.
        std::uint32_t successor;
        /// For a formula, the position that it leads to.
        ltl::Automaton::LetterId letter = 0;
    };

    /// Its states are those of a `sibling`, which may be at work on another thread.
    Product(const Task& task, logic::Scope& scope, const Product* sibling = nullptr);

    std::size_t words() const { return interpreter_.words() + (automaton_ ? 1 : 0); }
    const model::Interpreter& interpreter() const { return interpreter_; }
    /// The nodes of the formula that the rest of a violating run must satisfy.
    std::span<const ltl::NodeId> obligations(const Word* state) const {
        return automaton_ ? automaton_->obligations(state[interpreter_.words()]) : std::span<const ltl::NodeId>();
    }
    const ltl::Automaton& automaton() const { return *automaton_; }
    /// The actions of the last expansion, whether or not the automaton can follow them.
    std::span<const model::Interpreter::Successor> successors() const { return successors_; }

    void forEachStart(DesignSet designs, const std::function<void(const Word*, DesignSet)>& visit) const;
    /// The result, and what the next three functions say of it, last until the next call.
    std::span<const Step> expand(const Word* state, DesignSet designs);
    const Word* target(std::size_t step) const {
        return automaton_ ? targets_.data() + step * words() : interpreter_.target(step);
    }
    void appendTo(model::Run& run, const Word* from, std::size_t step) const;
    /// The designs that stop in the expanded state, and violate the property by that.
    DesignSet badStop() const { return badStop_; }

private:
    DesignSet stopViolates(const Word* state);
    ltl::Automaton::LetterId letterAt(const Word* state, std::optional<model::ActionId> action);
    void addFormulaSteps(const Word* state, const model::Interpreter::Successor& successor, std::uint32_t index);

    const Task& task_;
    logic::DesignSpace& space_;
    model::Interpreter interpreter_;
    std::optional<ltl::Automaton> automaton_;
    std::optional<ProgramLetters> programLetters_;
    Step::Kind errorKind_ = Step::Kind::Leaving;
    bool underFairChoice_;
    ltl::Letter letter_;
    /// After all the actions of the state in hand that the formula does not see.
    std::optional<ltl::Automaton::LetterId> unseenLetter_;
    std::span<const model::Interpreter::Successor> successors_;
    std::vector<Step> steps_;
    std::vector<Word> targets_;
    DesignSet badStop_ = logic::noDesigns;
};

} // namespace partialmodel::engine
