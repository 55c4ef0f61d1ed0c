#include "engine/explicit/product.hpp"

namespace partialmodel::engine {

using logic::noDesigns;
using ltl::Automaton;
using Kind = Product::Step::Kind;

Product::Product(const Task& task, logic::Scope& scope, const Product* sibling)
    : task_(task), space_(scope.space()), interpreter_(task.network(), scope),
      underFairChoice_(task.fairness() == Fairness::Choice) {
    if (task.violation() != nullptr) {
        automaton_.emplace(*task.violation(), scope, underFairChoice_,
                           sibling != nullptr ? &*sibling->automaton_ : nullptr);
    }
    if (automaton_ && interpreter_.machine() != nullptr) {
        programLetters_.emplace(*task.violation(), *interpreter_.machine(), *automaton_);
    }
    const auto isUnconditional = [](const model::Progress::Goal& goal) { return !goal.onlyIf; };
    if (task.isSafety() ||
        (task.progress() != nullptr && std::ranges::any_of(task.progress()->goals, isUnconditional))) {
        errorKind_ = Kind::Violating;
    }
}

void Product::forEachStart(DesignSet designs, const std::function<void(const Word*, DesignSet)>& visit) const {
    std::vector<Word> state(interpreter_.words() + 1, Automaton::initial);
    interpreter_.forEachStart(designs, [&](const Word* start, DesignSet starting) {
        std::copy_n(start, interpreter_.words(), state.begin());
        visit(state.data(), starting);
    });
}

std::span<const Product::Step> Product::expand(const Word* state, DesignSet designs) {
    steps_.clear();
    targets_.clear();
    DesignSet stopped = designs;
    std::uint32_t index = 0;
    unseenLetter_.reset();
    successors_ = interpreter_.expand(state, designs);
    if (interpreter_.machine() != nullptr) {
        stopped = space_.minus(stopped, interpreter_.machine()->moving());
    }
    for (const model::Interpreter::Successor& successor : successors_) {
        stopped = stopped == noDesigns ? stopped : space_.minus(stopped, successor.designs);
        if (automaton_) {
            addFormulaSteps(state, successor, index);
        } else {
            steps_.push_back(
                {successor.failing ? errorKind_ : Kind::Inner, false, successor.action, successor.designs, index});
        }
        ++index;
    }
    badStop_ = stopped == noDesigns ? stopped : space_.both(stopped, stopViolates(state));
    return steps_;
}

DesignSet Product::stopViolates(const Word* state) {
    if (automaton_) {
        return automaton_->acceptsIdling(state[interpreter_.words()], letterAt(state, std::nullopt));
    }
    if (task_.progress() == nullptr) {
        return task_.isDeadlock() ? space_.complement(interpreter_.finished(state)) : noDesigns;
    }
    DesignSet excused = logic::allDesigns;
    for (const model::Progress::Goal& goal : task_.progress()->goals) {
        if (!goal.onlyIf) {
            excused =
                goal.unlessFinished ? space_.both(excused, interpreter_.atEnd(state, *goal.unlessFinished)) : noDesigns;
        }
    }
    return space_.complement(excused);
}

Automaton::LetterId Product::letterAt(const Word* state, std::optional<model::ActionId> action) {
    if (programLetters_) {
        return programLetters_->at(state, action);
    }
    const auto stateOf = [&](model::ProcessId observer) { return interpreter_.local(state, observer); };
    ltl::readLetter(*task_.violation(), action, stateOf, letter_);
    space_.budget().tick(letter_.size());
    return automaton_->number(letter_);
}

void Product::addFormulaSteps(const Word* state, const model::Interpreter::Successor& successor, std::uint32_t index) {
    const Word* after = interpreter_.target(index);
    const auto from = static_cast<Automaton::State>(state[interpreter_.words()]);
    const bool counts = automaton_->isDeterministic(from) == underFairChoice_ || automaton_->isSatisfied(from);
    const bool isSeen = task_.violation()->sees[successor.action];
    if (!isSeen && !unseenLetter_) {
        unseenLetter_ = letterAt(state, std::nullopt);
    }
    const Automaton::LetterId letter = isSeen ? letterAt(after, successor.action) : *unseenLetter_;
    for (const Automaton::Edge& edge : automaton_->step(from, letter)) {
        const auto add = [&](Kind kind, DesignSet designs) {
            if (designs != noDesigns) {
                steps_.push_back({kind, counts && edge.accepting, successor.action, designs, index, letter});
                targets_.insert(targets_.end(), after, after + interpreter_.words());
                targets_.push_back(edge.to);
            }
        };
        const DesignSet designs = space_.both(successor.designs, edge.guard);
        if (successor.failing) {
            add(Kind::Violating,
                space_.both(designs, automaton_->acceptsIdling(edge.to, letterAt(after, std::nullopt))));
            add(Kind::Leaving, designs);
        } else if (automaton_->isSatisfied(edge.to) && task_.violation()->premises.empty()) {
            add(Kind::Violating, designs);
        } else {
            add(edge.to == Automaton::rejecting ? Kind::Leaving : Kind::Inner, designs);
        }
    }
}

void Product::appendTo(model::Run& run, const Word* from, std::size_t step) const {
    interpreter_.appendTo(run, from, steps_[step].successor);
}

} // namespace partialmodel::engine
