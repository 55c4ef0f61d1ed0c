// How a machine is set up, and what it says of single states.

#include "model/program/machine.hpp"

namespace partialmodel::program {

Machine::Machine(const Program& program, const logic::Evaluation& design, const Budget& budget)
    : Machine(
          program, [&](logic::Formula guard) { return design(guard) ? logic::allDesigns : logic::noDesigns; }, nullptr,
          budget) {}

Machine::Machine(const Program& program, const DesignsOf& designsOf, logic::DesignSpace* space, const Budget& budget)
    : program_(program), code_(*program.code), space_(space), budget_(budget), words_(code_.stateWords),
      acceptors_(program.channels.size()), source_(code_.frameWords), current_(source_), offered_(source_),
      observed_(source_) {
    for (ProcessId id = 0; id < program.processes.size(); ++id) {
        ProcessTable& table = processes_.emplace_back(ProcessTable{code_.fields[program.processes[id].place]});
        for (std::size_t row = 0; row < 2 * program.processes[id].places.size(); ++row) {
            table.first.push_back(entries_.size());
            for (const Command& command : program.leaving(id, row / 2)) {
                const bool accepts = command.kind == Command::Kind::Accept;
                const DesignSet designs = accepts == (row % 2 == 1) ? designsOf(command.designs) : logic::noDesigns;
                if (designs == logic::noDesigns) {
                    continue;
                }
                entries_.push_back({code_.commands[program.idOf(command)], designs, program.idOf(command),
                                    command.isHandshake() ? command.channel : none, command.keepsControl,
                                    command.closesLoop});
                if (accepts && (acceptors_[command.channel].empty() || acceptors_[command.channel].back() != id)) {
                    acceptors_[command.channel].push_back(id);
                }
            }
        }
        table.first.push_back(entries_.size());
        if (!program.processes[id].isClaim) {
            movers_.push_back(id);
        }
    }
    for (CellId id = 0; id < program.cells.size(); ++id) {
        if (!program.cells[id].isDropped && !program.cells[id].starts.empty()) {
            auto& values = decided_.emplace_back(id, decltype(decided_)::value_type::second_type()).second;
            for (const auto& [value, when] : program.cells[id].starts) {
                values.emplace_back(value, designsOf(when));
            }
        }
    }
    for (const Table& table : program.tables) {
        tables.push_back({&table});
    }
}

bool Machine::holds(const Word* state, std::size_t proposition) const {
    FaultId unused = none;
    std::copy_n(state, words_, observed_.data());
    return code_.run(code_.propositions[proposition], observed_.data(), unused) != 0;
}

bool Machine::finished(const Word* state) const {
    return std::ranges::all_of(movers_,
                               [&](ProcessId id) { return program_.processes[id].places[place(state, id)].isEnd; });
}

void Machine::forEachStart(DesignSet designs, const std::function<void(const Word*, DesignSet)>& visit) const {
    std::vector<Word> state(code_.frameWords);
    for (CellId id = 0; id < program_.cells.size(); ++id) {
        code_.fields[id].write(state.data(), program_.cells[id].initial);
    }
    // For each decided cell so far, the designs before it and its next value.
    for (std::vector stack{std::pair(designs, std::size_t{0})}; !stack.empty();) {
        budget_.tick();
        const std::size_t depth = stack.size() - 1;
        if (depth == decided_.size()) {
            visit(state.data(), stack.back().first);
        }
        if (depth == decided_.size() || stack.back().second == decided_[depth].second.size()) {
            stack.pop_back();
            continue;
        }
        const auto [value, when] = decided_[depth].second[stack.back().second++];
        if (const DesignSet left = both(stack.back().first, when); left != logic::noDesigns) {
            code_.fields[decided_[depth].first].write(state.data(), value);
            stack.emplace_back(left, 0);
        }
    }
}

void Machine::canonicalise(Word* state) {
    for (TableUse& use : tables) {
        std::uint64_t key = 0;
        for (const CellId cell : use.table->keys) {
            const Field& field = code_.fields[cell];
            key = key * (Word{field.mask} + 1) + (state[field.word] >> field.shift & field.mask);
        }
        if (const auto row = use.table->rows.find(key); row != use.table->rows.end()) {
            for (const auto& [cell, value] : use.table->writes[row->second]) {
                use.hasChangedState = use.hasChangedState || code_.fields[cell].read(state) != value;
                code_.fields[cell].write(state, value);
            }
        }
    }
}

std::vector<model::Move> Machine::moves(std::size_t index) const {
    std::vector<model::Move> list;
    for (std::uint32_t link = endings_[index].link; link != none; link = links_[link].previous) {
        const Command& command = program_.commands[links_[link].command];
        list.push_back({command.process, command.to, links_[link].command + 1});
    }
    return {list.rbegin(), list.rend()};
}

std::uint64_t Machine::movers(std::size_t index) const {
    std::uint64_t bits = 0;
    for (std::uint32_t link = endings_[index].link; link != none; link = links_[link].previous) {
        bits |= std::uint64_t{1} << program_.commands[links_[link].command].process;
    }
    return bits;
}

bool Machine::involves(std::size_t index, ProcessId process) const {
    std::uint32_t link = endings_[index].link;
    while (link != none && program_.commands[links_[link].command].process != process) {
        link = links_[link].previous;
    }
    return link != none;
}

} // namespace partialmodel::program
