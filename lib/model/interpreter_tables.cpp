// The interpreter's layout of a state, and its tables of transitions.

#include "model/interpreter.hpp"

#include <numeric>

namespace partialmodel::model {

using logic::DesignSet;

Interpreter::Interpreter(const Network& network, logic::DesignSpace& space, logic::Scope* scope)
    : network_(network), space_(space), hasVariables_(network.hasVariables()), tables_(network.processes.size()) {
    std::uint32_t usedBits = 0;
    const auto allot = [&](std::uint32_t bits) {
        if (usedBits + bits > 64) {
            ++words_;
            usedBits = 0;
        }
        usedBits += bits;
        return Field{static_cast<std::uint32_t>(words_ - 1), bits == 0 ? 0 : usedBits - bits,
                     static_cast<std::uint32_t>((Word{1} << bits) - 1)};
    };
    for (ProcessId id = 0; id < tables_.size(); ++id) {
        const Process& process = network.processes[id];
        tabulate(process, scope, tables_[id]);
        tables_[id].location = allot(std::bit_width(process.states.size() - 1));
        for (const ProcessVariable& variable : process.variables) {
            tables_[id].variables.push_back(allot(variable.type.bits));
        }
    }
    listParties();
    const bool hasPriority = network.hasPriority();
    for (ActionId action = 0; hasPriority && action < network.actions.size(); ++action) {
        if (network.actions[action].urgent) {
            urgent_.push_back(action);
        }
    }
    draft_.resize(words_);
    if (network.program && scope != nullptr) {
        machine_ = std::make_unique<program::Machine>(
            *network.program, [&](logic::Formula guard) { return scope->of(guard); }, &space, space.budget());
        words_ = machine_->words();
    }
}

/// Without a scope, all that some design has goes into the table.
void Interpreter::tabulate(const Process& process, logic::Scope* scope, Table& table) {
    space_.budget().tick(process.transitions.size() + 1);
    const auto designsOf = [&](logic::Formula guard) {
        return guard == logic::never ? logic::noDesigns : scope != nullptr ? scope->of(guard) : logic::allDesigns;
    };
    const auto note = [&](Guarded& guarded, DesignSet& place, logic::Formula guard) {
        if (scope == nullptr && guard != logic::always && guard != logic::never) {
            guarded.emplace_back(&place, guard);
        }
    };
    const std::size_t cells = process.states.size() * process.alphabet.size();
    if (cells <= 16 * process.transitions.size() + 1024) {
        table.stride = static_cast<std::uint32_t>(process.alphabet.size());
    }
    table.firstEdge.assign((table.stride != 0 ? cells : process.states.size()) + 1, 0);
    // With room reserved, the noted places do not move.
    table.edges.reserve(process.transitions.size());
    table.finished.reserve(process.states.size());
    table.starts.reserve(process.starts.size());

    for (const Transition& t : process.transitions) {
        if (const DesignSet guard = designsOf(t.guard); guard != logic::noDesigns) {
            const auto letter = static_cast<std::uint32_t>(std::ranges::lower_bound(process.alphabet, t.action) -
                                                           process.alphabet.begin());
            note(guardedEdges_, table.edges.emplace_back(Edge{letter, t.to, guard, t.effect}).guard, t.guard);
            ++table.firstEdge[(table.stride != 0 ? std::size_t{t.from} * table.stride + letter : t.from) + 1];
        }
    }
    std::partial_sum(table.firstEdge.begin(), table.firstEdge.end(), table.firstEdge.begin());
    for (const LocalState& state : process.states) {
        note(guardedStates_, table.finished.emplace_back(designsOf(state.finished)), state.finished);
    }
    for (const Start& start : process.starts) {
        if (const DesignSet guard = designsOf(start.guard); guard != logic::noDesigns) {
            note(guardedStates_, table.starts.emplace_back(start.state, guard).second, start.guard);
        }
    }
}

void Interpreter::adopt(const GuardTest& holds, const GuardTest& keeps) {
    if (network_.program) {
        throw std::logic_error("a program cannot be simulated without its data");
    }
    for (const auto& [place, guard] : guardedStates_) {
        *place = holds(guard) ? logic::allDesigns : logic::noDesigns;
    }
    for (const auto& [place, guard] : guardedEdges_) {
        *place = keeps(guard) ? logic::allDesigns : logic::noDesigns;
    }
}

void Interpreter::listParties() {
    firstParty_.assign(network_.actions.size() + 1, 0);
    for (const Process& process : network_.processes) {
        for (const ActionId action : process.alphabet) {
            ++firstParty_[action];
        }
    }
    std::partial_sum(firstParty_.begin(), firstParty_.end(), firstParty_.begin());
    parties_.resize(firstParty_.back());
    participants_.resize(firstParty_.back());
    for (auto id = static_cast<ProcessId>(tables_.size()); id-- > 0;) {
        const std::vector<ActionId>& alphabet = network_.processes[id].alphabet;
        for (std::uint32_t letter = 0; letter < alphabet.size(); ++letter) {
            const std::uint32_t place = --firstParty_[alphabet[letter]];
            parties_[place] = {id, letter};
            participants_[place] = id;
        }
    }
}

/// Each action is led by the participant that offers it most rarely, so that few actions are tried in vain.
void Interpreter::chooseLeaders() {
    std::vector<std::vector<double>> frequency;
    for (ProcessId id = 0; id < tables_.size(); ++id) {
        std::vector<double>& ofLetter = frequency.emplace_back(network_.processes[id].alphabet.size());
        for (const Edge& edge : tables_[id].edges) {
            ofLetter[edge.letter] += 1.0 / static_cast<double>(network_.processes[id].states.size());
        }
    }
    leadersFirst_ = parties_;
    for (ActionId action = 0; action < network_.actions.size(); ++action) {
        std::ranges::sort(
            leadersFirst_.begin() + firstParty_[action], leadersFirst_.begin() + firstParty_[action + 1], {},
            [&](Party party) { return std::pair(frequency[party.process][party.letter], party.process); });
    }
    for (ProcessId id = 0; id < tables_.size(); ++id) {
        Table& table = tables_[id];
        const std::size_t row = std::max(table.stride, 1U);
        table.firstLed.push_back(0);
        for (std::size_t state = 0; state < table.finished.size(); ++state) {
            for (auto edge = table.firstEdge[state * row]; edge < table.firstEdge[(state + 1) * row]; ++edge) {
                const ActionId action = network_.processes[id].alphabet[table.edges[edge].letter];
                const bool repeated = table.led.size() > table.firstLed.back() && table.led.back() == action;
                if (leadersFirst_[firstParty_[action]].process == id && !repeated) {
                    table.led.push_back(action);
                }
            }
            table.firstLed.push_back(static_cast<std::uint32_t>(table.led.size()));
        }
    }
}

std::span<const Interpreter::Edge> Interpreter::withLetter(std::span<const Edge> edges, std::uint32_t letter) {
    return std::ranges::equal_range(edges, letter, {}, &Edge::letter);
}

} // namespace partialmodel::model
