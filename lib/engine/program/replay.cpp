// Follows a trace of a program in a set of designs at once. Its own design decides whether it is a violation. The
// others are kept while they can do the same.

#include "engine/program/engines.hpp"
#include "ltl/word.hpp"
#include "model/program/machine.hpp"

namespace partialmodel::engine {
namespace {

class ProgramReplay {
public:
    ProgramReplay(const Task& task, const Trace& trace, logic::DesignSpace& space, DesignSet designs)
        : task_(task), trace_(trace), space_(space), scope_(space, designs), program_(*task.network().program),
          machine_(
              program_, [&](logic::Formula guard) { return scope_.of(guard); }, &space, space.budget()) {
        machine_.reportsLimits = true;
    }

    std::optional<ProgramViolation> run() {
        machine_.forEachStart(logic::allDesigns, [&](const model::Word* state, DesignSet designs) {
            if (isOwn(designs)) {
                state_.assign(state, state + machine_.words());
                designs_ = designs;
            }
        });
        std::vector<model::Word> atLoopStart;
        for (std::size_t step = 0; step < trace_.run.size(); ++step) {
            atLoopStart = trace_.loopStart == step ? state_ : atLoopStart;
            if (task_.isFairToThreads() && !atLoopStart.empty()) {
                noteWhoCanMove(trace_.run[step]);
            }
            if (inError_ || !take(trace_.run[step], step + 1 == trace_.run.size())) {
                return std::nullopt;
            }
        }
        if (trace_.loopStart && (inError_ || atLoopStart != state_ || !isFair())) {
            return std::nullopt;
        }
        return conclude();
    }

private:
    using Ending = Violation::Ending;

    bool isOwn(DesignSet designs) const { return space_.contains(designs, trace_.design); }

    void readLetter(std::optional<model::ActionId> action) {
        if (const ltl::Violation* formula = task_.violation()) {
            const auto truthOf = [&](model::ProcessId observer) {
                return machine_.holds(state_.data(), observer - formula->firstObserver) ? 1 : 0;
            };
            ltl::readLetter(*formula, action, truthOf, word_.emplace_back());
        }
    }

    bool take(const model::Run::Step& step, bool isLast) {
        const std::span<const model::Successor> successors = machine_.follow(state_.data(), designs_, step.moves);
        std::optional<std::size_t> chosen;
        for (std::size_t index = 0; index < successors.size(); ++index) {
            const bool fails = successors[index].failing.has_value();
            const bool isLimit = fails && program_.faults[machine_.fault(index)].kind == program::Fault::Kind::Limit;
            if (isOwn(successors[index].designs) && !isLimit && (!chosen || fails == (isLast && task_.isSafety()))) {
                chosen = index;
            }
        }
        if (chosen) {
            designs_ = successors[*chosen].designs;
            inError_ = successors[*chosen].failing.has_value();
            const std::vector<model::Word> next(machine_.target(*chosen), machine_.target(*chosen + 1));
            state_ = next;
            readLetter(successors[*chosen].action);
        }
        return chosen.has_value();
    }

    /// A design in which more processes can move might owe them a step, so it is let go.
    void noteWhoCanMove(const model::Run::Step& step) {
        chances_.resize(program_.processes.size());
        moves_.resize(program_.processes.size());
        std::vector<DesignSet> canMove(chances_.size(), logic::noDesigns);
        for (const model::Successor& successor : machine_.expand(state_.data(), designs_)) {
            if (successor.action < program_.commands.size()) {
                DesignSet& own = canMove[program_.commands[successor.action].process];
                own = space_.either(own, successor.designs);
            }
        }
        for (std::size_t id = 0; id < canMove.size(); ++id) {
            chances_[id] += isOwn(canMove[id]) ? 1 : 0;
            designs_ = isOwn(canMove[id]) ? designs_ : space_.minus(designs_, canMove[id]);
        }
        std::ranges::for_each(step.moves, [&](const model::Move& move) { moves_[move.process] = true; });
    }

    bool isFair() const {
        const std::size_t tooMany = task_.fairness() == Fairness::Weak ? trace_.run.size() - *trace_.loopStart : 1;
        for (std::size_t id = 0; id < chances_.size(); ++id) {
            if (!moves_[id] && chances_[id] >= tooMany) {
                return false;
            }
        }
        return true;
    }

    bool formulaFails(std::optional<std::size_t> loopStart) {
        return isOwn(ltl::violatingDesigns(*task_.violation(), word_, loopStart, space_));
    }

    std::optional<ProgramViolation> conclude() {
        Ending ending = trace_.loopStart ? Ending::Loop : inError_ ? Ending::Error : Ending::BadPrefix;
        bool violates = task_.violation() != nullptr ? formulaFails(trace_.loopStart) : task_.isSafety() && inError_;
        if (!violates && ending == Ending::BadPrefix && !task_.isSafety()) {
            machine_.expand(state_.data(), designs_);
            designs_ = space_.minus(designs_, machine_.moving());
            ending = isOwn(designs_) ? Ending::Stop : ending;
            violates = ending == Ending::Stop && task_.isDeadlock() && !machine_.finished(state_.data());
        }
        if (!violates && task_.violation() != nullptr && (ending == Ending::Stop || ending == Ending::Error)) {
            readLetter(std::nullopt);
            violates = formulaFails(word_.size() - 1);
        }
        // A loop does not show that its component stays terminal in another design.
        const bool staysAlone = ending == Ending::Loop && task_.fairness() == Fairness::Choice;
        const DesignSet designs = staysAlone ? space_.only(trace_.design) : space_.both(designs_, scope_.designs());
        return violates ? std::optional(ProgramViolation{{ending}, designs}) : std::nullopt;
    }

    const Task& task_;
    const Trace& trace_;
    logic::DesignSpace& space_;
    logic::Scope scope_;
    const program::Program& program_;
    program::Machine machine_;
    std::vector<model::Word> state_;
    DesignSet designs_ = logic::noDesigns;
    bool inError_ = false;
    std::vector<ltl::Letter> word_;
    /// By process, within the loop.
    std::vector<std::size_t> chances_;
    std::vector<bool> moves_;
};

} // namespace

std::optional<ProgramViolation> replayProgram(const Task& task, const Trace& trace, logic::DesignSpace& space,
                                              DesignSet designs) {
    return ProgramReplay(task, trace, space, designs).run();
}

} // namespace partialmodel::engine
