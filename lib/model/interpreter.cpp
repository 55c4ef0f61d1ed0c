#include "model/interpreter.hpp"

namespace partialmodel::model {

using logic::DesignSet;
using logic::noDesigns;

Integer Interpreter::value(const Word* state, ProcessId process, std::uint32_t variable) const {
    const auto bits = static_cast<Integer>(tables_[process].variables[variable].read(state));
    return network_.processes[process].variables[variable].type.wrap(bits);
}

Integer Interpreter::evaluate(const Word* state, ProcessId process, const DataExpression& expression) const {
    struct InState {
        const Interpreter& interpreter;
        const Word* state;
        ProcessId process;

        static Integer constant(Integer value) { return value; }
        Integer variable(std::uint32_t index) const { return interpreter.value(state, process, index); }
        static Integer apply(Operation op, std::span<const Integer> operands) { return compute(op, operands); }
    };
    return expression.fold(InState{*this, state, process}, stack_);
}

void Interpreter::assign(Word* state, const Move& move) const {
    for (const auto& [variable, value] : effectOf(move.process, move.effect).assignments) {
        tables_[move.process].variables[variable].write(state, evaluate(state, move.process, value));
    }
}

void Interpreter::forEachStart(DesignSet designs, const std::function<void(const Word*, DesignSet)>& visit) const {
    if (machine_) {
        machine_->forEachStart(designs, visit);
        return;
    }
    struct Frame {
        DesignSet designs;
        std::size_t nextStart = 0;
    };
    std::vector<Word> state(words_);
    for (ProcessId id = 0; hasVariables_ && id < tables_.size(); ++id) {
        for (std::size_t index = 0; index < tables_[id].variables.size(); ++index) {
            tables_[id].variables[index].write(state.data(), network_.processes[id].variables[index].initial);
        }
    }
    for (std::vector<Frame> stack{{designs}}; !stack.empty();) {
        space_.budget().tick();
        const auto process = static_cast<ProcessId>(stack.size() - 1);
        if (process == tables_.size()) {
            visit(state.data(), stack.back().designs);
            stack.pop_back();
        } else if (stack.back().nextStart == tables_[process].starts.size()) {
            stack.pop_back();
        } else {
            const auto [start, guard] = tables_[process].starts[stack.back().nextStart++];
            if (const DesignSet left = space_.both(stack.back().designs, guard); left != noDesigns) {
                tables_[process].location.write(state.data(), start);
                stack.push_back({left});
            }
        }
    }
}

std::span<const Interpreter::Successor> Interpreter::expand(const Word* state, DesignSet designs) {
    if (machine_) {
        return machine_->expand(state, designs);
    }
    if (!tables_.empty() && tables_[0].firstLed.empty()) {
        chooseLeaders();
    }
    successors_.clear();
    targets_.clear();
    source_ = state;
    for (const Table& leader : tables_) {
        const StateId from = leader.location.read(state);
        for (std::uint32_t index = leader.firstLed[from]; index < leader.firstLed[from + 1]; ++index) {
            const ActionId action = leader.led[index];
            const std::span<const Party> parties = ofAction(leadersFirst_, action);
            offers_.clear();
            for (const Party party : parties) {
                const std::span<const Edge> edges = edgesOf(state, party);
                if (edges.empty()) {
                    break;
                }
                offers_.push_back({party.process, edges});
            }
            if (offers_.size() == parties.size()) {
                for (std::size_t word = 0; word < words_; ++word) {
                    draft_[word] = state[word];
                }
                hasVariables_ ? combine<true>(0, {action, designs, std::nullopt})
                              : combine<false>(0, {action, designs, std::nullopt});
            }
        }
    }
    if (!urgent_.empty()) {
        applyPriority();
    }
    space_.budget().tick(tables_.size() + successors_.size() * words_);
    return successors_;
}

/// Completes a successor in every way that the offers from this one on allow. It recurses only at a real choice.
template <bool withVariables>
void Interpreter::combine(std::size_t offer, Successor partial) {
    const auto follow = [&](Successor& successor, ProcessId process, const Edge& edge) {
        if (withVariables && !applyEffect(process, edge)) {
            return false;
        }
        successor.designs = space_.both(edge.guard, successor.designs);
        if (edge.to == errorState) {
            successor.failing = process;
        }
        tables_[process].location.write(draft_.data(), edge.to == errorState ? local(source_, process) : edge.to);
        return successor.designs != noDesigns;
    };
    for (; offer < offers_.size(); ++offer) {
        const Offer& next = offers_[offer];
        for (const Edge& edge : next.edges.first(next.edges.size() - 1)) {
            space_.budget().tick(words_);
            if (Successor branch = partial; follow(branch, next.process, edge)) {
                combine<withVariables>(offer + 1, branch);
            }
        }
        if (!follow(partial, next.process, next.edges.back())) {
            return;
        }
    }
    successors_.push_back(partial);
    for (const Word word : draft_) {
        targets_.push_back(word);
    }
}

/// Gives the draft the process's variables after this edge, whatever another edge left there. Returns false if the
/// edge's condition is.
bool Interpreter::applyEffect(ProcessId process, const Edge& edge) {
    if (!conditionHolds(source_, process, edge.effect)) {
        return false;
    }
    for (const Field& variable : tables_[process].variables) {
        variable.write(draft_.data(), variable.read(source_));
    }
    perform(draft_.data(), {process, edge.to, edge.effect});
    return true;
}

void Interpreter::applyPriority() {
    DesignSet preempted = noDesigns;
    for (const Successor& successor : successors_) {
        if (network_.actions[successor.action].urgent) {
            preempted = space_.either(preempted, successor.designs);
        }
    }
    std::size_t kept = 0;
    for (std::size_t index = 0; index < successors_.size(); ++index) {
        Successor successor = successors_[index];
        if (!network_.actions[successor.action].urgent) {
            successor.designs = space_.minus(successor.designs, preempted);
        }
        if (successor.designs != noDesigns) {
            if (kept != index) {
                std::copy_n(target(index), words_, targets_.data() + kept * words_);
            }
            successors_[kept++] = successor;
        }
    }
    successors_.resize(kept);
}

/// The move by which a participant gets to its part of a successor.
Move Interpreter::moveTo(const Word* from, std::size_t index, std::size_t place) const {
    const Successor& successor = successors_[index];
    const ProcessId id = participants(successor.action)[place];
    if (!successor.failing && tables_[id].variables.empty()) {
        return {id, local(target(index), id)};
    }
    // Several processes can fail in one step. One that seems to stay did fail, unless another move explains it.
    std::optional<Move> found;
    forEachMove(from, successor.action, place, [&](const Move& move, DesignSet designs) {
        std::vector<Word> after(from, from + words_);
        perform(after.data(), move);
        const auto agrees = [&](const Field& field) { return field.read(after.data()) == field.read(target(index)); };
        const bool fits = move.to == errorState ? successor.failing.has_value() : successor.failing != id;
        if (!found && fits && agrees(tables_[id].location) && std::ranges::all_of(tables_[id].variables, agrees) &&
            space_.includes(designs, successor.designs)) {
            found = move;
        }
    });
    return found.value();
}

void Interpreter::appendTo(Run& run, const Word* from, std::size_t index) const {
    if (machine_) {
        run.append(machine_->action(index), machine_->moves(index));
        return;
    }
    const ActionId action = successors_[index].action;
    moves_.clear();
    for (std::size_t place = 0; place < participants(action).size(); ++place) {
        const Move move = moveTo(from, index, place);
        if (move.to != local(from, move.process) || move.effect != noEffect) {
            moves_.push_back(move);
        }
    }
    run.append(action, moves_);
}

DesignSet Interpreter::offersAt(const Word* state, ActionId action, std::size_t place) const {
    DesignSet designs = noDesigns;
    forEachMove(state, action, place, [&](const Move&, DesignSet more) { designs = space_.either(designs, more); });
    return designs;
}

DesignSet Interpreter::offers(const Word* state, ProcessId process, ActionId action) const {
    const std::span<const ProcessId> all = participants(action);
    return offersAt(state, action, std::ranges::lower_bound(all, process) - all.begin());
}

DesignSet Interpreter::allOffer(const Word* state, ActionId action) const {
    DesignSet designs = logic::allDesigns;
    for (std::size_t place = 0; place < participants(action).size() && designs != noDesigns; ++place) {
        designs = space_.both(designs, offersAt(state, action, place));
    }
    return designs;
}

DesignSet Interpreter::preempted(const Word* state, ActionId action) const {
    DesignSet designs = noDesigns;
    for (std::size_t index = 0; index < urgent_.size() && !network_.actions[action].urgent; ++index) {
        designs = space_.either(designs, allOffer(state, urgent_[index]));
    }
    return designs;
}

DesignSet Interpreter::finished(const Word* state) const {
    if (machine_) {
        return machine_->finished(state) ? logic::allDesigns : noDesigns;
    }
    DesignSet designs = network_.canFinish ? logic::allDesigns : noDesigns;
    for (ProcessId process = 0; process < tables_.size() && designs != noDesigns; ++process) {
        if (network_.processes[process].mustFinish) {
            designs = space_.both(designs, atEnd(state, process));
        }
    }
    return designs;
}

} // namespace partialmodel::model
