#include "model/stepper.hpp"

#include <boost/container/small_vector.hpp>

#include <numeric>

namespace partialmodel::model {

using logic::DesignSet;
using logic::noDesigns;

Stepper::Stepper(const Network& network, logic::Scope& scope)
    : network_(network), space_(scope.space()), hasPriority_(network.hasPriority()), parties_(network.actions.size()) {
    std::uint32_t usedBits = 0;
    for (ProcessId id = 0; id < network.processes.size(); ++id) {
        const Process& process = network.processes[id];
        Table& table = tables_.emplace_back(tabulate(process, scope));
        const auto bits = static_cast<std::uint32_t>(std::bit_width(process.states.size() - 1));
        if (usedBits + bits > 64) {
            ++words_;
            usedBits = 0;
        }
        table.word = static_cast<std::uint32_t>(words_ - 1);
        table.shift = bits == 0 ? 0 : usedBits;
        table.mask = static_cast<std::uint32_t>((Word{1} << bits) - 1);
        usedBits += bits;
        for (std::uint32_t letter = 0; letter < process.alphabet.size(); ++letter) {
            parties_[process.alphabet[letter]].push_back({id, letter});
        }
    }
    chooseLeaders();
    draft_.resize(words_);
}

Stepper::Table Stepper::tabulate(const Process& process, logic::Scope& scope) {
    scope.space().budget().tick(process.transitions.size() + 1);
    Table table;
    const std::size_t cells = process.states.size() * process.alphabet.size();
    if (cells <= 16 * process.transitions.size() + 1024) {
        table.stride = static_cast<std::uint32_t>(process.alphabet.size());
    }
    table.firstEdge.assign((table.stride != 0 ? cells : process.states.size()) + 1, 0);
    table.edges.reserve(process.transitions.size());
    for (const Transition& t : process.transitions) {
        if (const DesignSet guard = scope.of(t.guard); guard != noDesigns) {
            const auto letter = static_cast<std::uint32_t>(std::ranges::lower_bound(process.alphabet, t.action) -
                                                           process.alphabet.begin());
            table.edges.push_back({letter, t.to, guard});
            ++table.firstEdge[(table.stride != 0 ? std::size_t{t.from} * table.stride + letter : t.from) + 1];
        }
    }
    std::partial_sum(table.firstEdge.begin(), table.firstEdge.end(), table.firstEdge.begin());
    for (const LocalState& state : process.states) {
        table.finished.push_back(state.finished == logic::never ? noDesigns : scope.of(state.finished));
    }
    for (const Start& start : process.starts) {
        if (const DesignSet guard = scope.of(start.guard); guard != noDesigns) {
            table.starts.emplace_back(start.state, guard);
        }
    }
    return table;
}

/// Each action is led by the participant that offers it most rarely, so that few actions are tried in vain.
void Stepper::chooseLeaders() {
    std::vector<std::vector<double>> frequency;
    for (ProcessId id = 0; id < tables_.size(); ++id) {
        std::vector<double>& ofLetter = frequency.emplace_back(network_.processes[id].alphabet.size());
        for (const Edge& edge : tables_[id].edges) {
            ofLetter[edge.letter] += 1.0 / static_cast<double>(network_.processes[id].states.size());
        }
    }
    for (std::vector<Party>& parties : parties_) {
        std::ranges::sort(
            parties, {}, [&](Party party) { return std::pair(frequency[party.process][party.letter], party.process); });
    }
    for (ProcessId id = 0; id < tables_.size(); ++id) {
        Table& table = tables_[id];
        const std::size_t row = std::max(table.stride, 1U);
        table.firstLed.push_back(0);
        for (std::size_t state = 0; state < table.finished.size(); ++state) {
            for (auto edge = table.firstEdge[state * row]; edge < table.firstEdge[(state + 1) * row]; ++edge) {
                const ActionId action = network_.processes[id].alphabet[table.edges[edge].letter];
                const bool repeated = table.led.size() > table.firstLed.back() && table.led.back() == action;
                if (parties_[action].front().process == id && !repeated) {
                    table.led.push_back(action);
                }
            }
            table.firstLed.push_back(static_cast<std::uint32_t>(table.led.size()));
        }
    }
}

void Stepper::place(Word* state, ProcessId process, StateId value) const {
    const Table& table = tables_[process];
    state[table.word] = (state[table.word] & ~(Word{table.mask} << table.shift)) | Word{value} << table.shift;
}

void Stepper::forEachStart(DesignSet designs, const std::function<void(const Word*, DesignSet)>& visit) const {
    struct Frame {
        DesignSet designs;
        std::size_t nextStart = 0;
    };
    std::vector<Word> state(words_);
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
                place(state.data(), process, start);
                stack.push_back({left});
            }
        }
    }
}

inline std::span<const Stepper::Edge> Stepper::edgesOf(const Word* state, Party party) const {
    const Table& table = tables_[party.process];
    const std::size_t from = local(state, party.process);
    const std::uint32_t* cell = &table.firstEdge[table.stride != 0 ? from * table.stride + party.letter : from];
    const std::span<const Edge> edges(table.edges.data() + cell[0], table.edges.data() + cell[1]);
    return table.stride != 0 ? edges : std::span(std::ranges::equal_range(edges, party.letter, {}, &Edge::letter));
}

std::span<const Stepper::Successor> Stepper::expand(const Word* state, DesignSet designs) {
    successors_.clear();
    targets_.clear();
    source_ = state;
    for (ProcessId leader = 0; leader < tables_.size(); ++leader) {
        const Table& table = tables_[leader];
        const StateId from = local(state, leader);
        for (std::uint32_t index = table.firstLed[from]; index < table.firstLed[from + 1]; ++index) {
            const ActionId action = table.led[index];
            offers_.clear();
            for (const Party party : parties_[action]) {
                const std::span<const Edge> edges = edgesOf(state, party);
                if (edges.empty()) {
                    break;
                }
                offers_.push_back({party.process, edges});
            }
            if (offers_.size() == parties_[action].size()) {
                for (std::size_t word = 0; word < words_; ++word) {
                    draft_[word] = state[word];
                }
                combine(0, {action, designs, std::nullopt});
            }
        }
    }
    if (hasPriority_) {
        applyPriority();
    }
    space_.budget().tick(tables_.size() + successors_.size() * words_);
    return successors_;
}

/// Completes a successor in every way that the offers from this one on allow. It recurses only at a real choice.
void Stepper::combine(std::size_t offer, Successor partial) {
    const auto follow = [&](Successor& successor, ProcessId process, const Edge& edge) {
        successor.designs = space_.both(edge.guard, successor.designs);
        if (edge.to == errorState) {
            successor.failing = process;
        }
        place(draft_.data(), process, edge.to == errorState ? local(source_, process) : edge.to);
        return successor.designs != noDesigns;
    };
    for (; offer < offers_.size(); ++offer) {
        const Offer& next = offers_[offer];
        for (const Edge& edge : next.edges.first(next.edges.size() - 1)) {
            space_.budget().tick(words_);
            if (Successor branch = partial; follow(branch, next.process, edge)) {
                combine(offer + 1, branch);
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

void Stepper::applyPriority() {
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

void Stepper::appendTo(Run& run, const Word* from, std::size_t index) const {
    const Successor& successor = successors_[index];
    boost::container::small_vector<Move, 8> moves;
    for (const Party party : parties_[successor.action]) {
        const StateId to = local(target(index), party.process);
        if (party.process == successor.failing) {
            moves.push_back({party.process, errorState});
        } else if (to != local(from, party.process)) {
            moves.push_back({party.process, to});
        } else if (successor.failing) {
            // Several processes can fail in one step. One that seems to stay did fail, unless it has a loop here.
            const auto isLoop = [&](const Edge& edge) {
                return edge.to == to && space_.includes(edge.guard, successor.designs);
            };
            if (std::ranges::none_of(edgesOf(from, party), isLoop)) {
                moves.push_back({party.process, errorState});
            }
        }
    }
    run.append(successor.action, {moves.data(), moves.size()});
}

DesignSet Stepper::finished(const Word* state) const {
    DesignSet designs = network_.canFinish ? logic::allDesigns : noDesigns;
    for (ProcessId process = 0; process < tables_.size() && designs != noDesigns; ++process) {
        if (network_.processes[process].mustFinish) {
            designs = space_.both(designs, atEnd(state, process));
        }
    }
    return designs;
}

} // namespace partialmodel::model
