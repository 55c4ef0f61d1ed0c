#include "model/simulator.hpp"

namespace partialmodel::model {

Simulator::Simulator(const Network& network, logic::DesignSpace& space)
    : network_(network), space_(space), interpreter_(network, space), locations_(network.processes.size()) {}

void Simulator::start(const logic::Valuation& design, const std::vector<bool>& avoided) {
    const logic::Formulas& formulas = network_.formulas;
    truth_.emplace(formulas, design);
    avoided_.assign(avoided.empty() ? 0 : formulas.size(), false);
    for (std::uint32_t index = 0; index < avoided_.size(); ++index) {
        const auto node = logic::Formula::ofNode(index);
        const auto isAvoided = [&](logic::Formula part) { return avoided_[part.node()]; };
        avoided_[index] = formulas.isAtom(node) ? avoided[formulas.atom(node).variable]
                                                : std::ranges::any_of(formulas.operands(node), isAvoided);
    }
    interpreter_.adopt(std::cref(*truth_), [&](logic::Formula guard) { return holds(guard); });

    start_.clear();
    interpreter_.forEachStart(logic::allDesigns, [&](const Word* state, logic::DesignSet) {
        start_.assign(state, state + interpreter_.words());
    });
    if (start_.empty()) {
        throw std::logic_error("a process has no start in this design");
    }
    restart();
}

void Simulator::restart() {
    packed_ = start_;
    inError_ = false;
    for (ProcessId id = 0; id < locations_.size(); ++id) {
        locations_[id] = interpreter_.local(packed_.data(), id);
    }
}

std::uint64_t Simulator::hashOf(ProcessId process) const {
    std::uint64_t hash = mix(mix(1, process), locations_[process]);
    for (std::uint32_t index = 0; index < network_.processes[process].variables.size(); ++index) {
        hash = mix(hash, interpreter_.value(packed_.data(), process, index));
    }
    return hash;
}

bool Simulator::offers(ProcessId process, ActionId action) const {
    return locations_[process] != errorState &&
           interpreter_.offers(packed_.data(), process, action) != logic::noDesigns;
}

bool Simulator::stopped() const {
    for (ActionId action = 0; !inError_ && action < network_.actions.size(); ++action) {
        if (interpreter_.allOffer(packed_.data(), action) != logic::noDesigns) {
            return false;
        }
    }
    return true;
}

bool Simulator::atEnd(ProcessId process) const {
    return !inError_ && interpreter_.atEnd(packed_.data(), process) != logic::noDesigns;
}

bool Simulator::finished() const {
    return !inError_ && interpreter_.finished(packed_.data()) != logic::noDesigns;
}

bool Simulator::take(const Run::Step& step) {
    if (inError_ || step.action >= network_.actions.size() ||
        interpreter_.preempted(packed_.data(), step.action) != logic::noDesigns) {
        return false;
    }
    const std::span<const ProcessId> involved = participants(step.action);
    wanted_.clear();
    for (const ProcessId id : involved) {
        wanted_.push_back({id, locations_[id]});
    }
    for (const Move& move : step.moves) {
        const auto place = std::ranges::lower_bound(wanted_, move.process, {}, &Move::process);
        if (place == wanted_.end() || place->process != move.process) {
            return false;
        }
        *place = move;
    }
    for (std::size_t place = 0; place < wanted_.size(); ++place) {
        bool isAllowed = false;
        forEachMove(step.action, place, [&](const Move& move) { isAllowed = isAllowed || move == wanted_[place]; });
        if (!isAllowed) {
            return false;
        }
    }
    for (const Move& move : wanted_) {
        perform(move);
    }
    return true;
}

} // namespace partialmodel::model
