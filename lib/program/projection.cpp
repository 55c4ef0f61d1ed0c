#include "program/projection.hpp"

#include "program/ranges.hpp"
#include "support/tuning.hpp"

namespace partialmodel::program {

Projection::Projection(const Program& program, Terms& terms, const std::set<CellId>& cells,
                       const std::set<ProcessId>& processes, const Budget& budget, Shortcuts shortcuts)
    : tracked(cells.begin(), cells.end()), program_(program), terms_(terms), budget_(budget),
      index_(program.cells.size(), none), shortcuts_(std::move(shortcuts)), rewriter_(terms, [this](TermId id) {
          budget_.tick(3);
          const Term term = terms_[id];
          for (CellId cell = term.cell(); cell < term.cell() + term.size; ++cell) {
              if (index_[cell] != none && term.kind == Term::Kind::Element) {
                  throw Interrupted("an index is not known");
              }
          }
          const bool isKnown = term.kind == Term::Kind::Cell && index_[term.cell()] != none;
          return isKnown ? terms_.constant((*current_)[index_[term.cell()]]) : id;
      }) {
    budget.tick(terms.size() / 4 + program.commands.size());
    unsigned bits = 0;
    for (std::size_t index = 0; index < tracked.size(); ++index) {
        index_[tracked[index]] = index;
        bits += widthOf(program.cells[tracked[index]].range);
    }
    if (bits > 64) {
        throw Interrupted("the cells have too many bits");
    }
    if (shortcuts_.deadCells &&
        std::ranges::any_of(shortcuts_.deadCells->keys, [&](CellId key) { return index_[key] == none; })) {
        shortcuts_.deadCells.reset();
    }
    std::vector<const Command*> starters;
    for (const Command& command : program.commands) {
        if (processes.contains(command.starts) && !processes.contains(command.process)) {
            starters.push_back(&command);
        }
    }
    addStarts(Values(tracked.size()), 0);
    for (std::uint32_t from = 0; from < states.size(); ++from) {
        for (const ProcessId id : processes) {
            for (const Command& command : program.leaving(id, states[from][index_[program.processes[id].place]])) {
                follow(from, command);
            }
        }
        for (const Command* command : starters) {
            follow(from, *command);
        }
    }
}

std::uint64_t Projection::extended(std::uint64_t key, CellId cell, Integer value) const {
    const logic::Interval range = program_.cells[cell].range;
    return key << widthOf(range) | static_cast<std::uint64_t>(std::int64_t{value} - range.low);
}

std::uint64_t Projection::keyOf(const Values& state) const {
    std::uint64_t key = 0;
    for (std::size_t index = 0; index < tracked.size(); ++index) {
        key = extended(key, tracked[index], state[index]);
    }
    return key;
}

std::uint32_t Projection::number(const Values& state) {
    budget_.tick(10 + tracked.size());
    const auto [entry, isNew] = numbers_.try_emplace(keyOf(state), states.size());
    if (isNew) {
        states.push_back(state);
        edges.emplace_back();
    }
    return entry->second;
}

void Projection::addStarts(Values state, std::size_t index) {
    if (index == tracked.size()) {
        number(state);
        return;
    }
    const Cell& cell = program_.cells[tracked[index]];
    for (const auto& start : cell.starts.empty() ? decltype(cell.starts){{cell.initial, {}}} : cell.starts) {
        state[index] = start.first;
        addStarts(state, index + 1);
    }
}

void Projection::clearDeadCells(Values& state) const {
    if (const std::optional<Table>& table = shortcuts_.deadCells) {
        std::uint64_t key = 0;
        for (const CellId cell : table->keys) {
            key = extended(key, cell, state[index_[cell]]);
        }
        const auto row = table->rows.find(key);
        for (std::size_t at = 0; row != table->rows.end() && at < table->writes[row->second].size(); ++at) {
            if (const auto [cell, value] = table->writes[row->second][at]; index_[cell] != none) {
                state[index_[cell]] = value;
            }
        }
    }
}

logic::Interval Projection::rangeIn(const Command& command, CellId cell) {
    const std::function<logic::Interval(CellId)> anywhere = [&](CellId other) { return program_.cells[other].range; };
    if (command.kind != Command::Kind::Accept) {
        return anywhere(cell);
    }
    const auto [entry, isNew] = offered_.try_emplace(program_.idOf(command));
    for (const Command& offer : std::span(program_.commands).first(isNew ? program_.commands.size() : 0)) {
        budget_.tick();
        if (offer.kind != Command::Kind::Offer || offer.channel != command.channel) {
            continue;
        }
        const Channel& channel = program_.channels[offer.channel];
        std::map<CellId, logic::Interval> sent;
        for (std::uint32_t field = 0; field < channel.fields; ++field) {
            const logic::Interval all = sent[channel.field(field)] = anywhere(channel.field(field));
            for (const Statement& statement : offer.body) {
                if (const Term target = terms_[statement.target];
                    target.size == 1 && target.cell() == channel.field(field)) {
                    const logic::Interval values = valuesOf(terms_, statement.value, anywhere);
                    sent[target.cell()] = all.contains(values.low) && all.contains(values.high) ? values : all;
                }
            }
        }
        const auto inOffer = [&](CellId other) { return sent.contains(other) ? sent[other] : anywhere(other); };
        if (valuesOf(terms_, command.guard, inOffer) != logic::Interval{0, 0}) {
            for (const auto& [field, values] : sent) {
                logic::Interval& known = entry->second.try_emplace(field, values).first->second;
                known = {std::min(known.low, values.low), std::max(known.high, values.high)};
            }
        }
    }
    return entry->second.contains(cell) ? entry->second[cell] : anywhere(cell);
}

TermId Projection::residual(TermId term, const Values& state) {
    current_ = &state;
    rewriter_.forget();
    return rewriter_(term);
}

void Projection::follow(std::uint32_t from, const Command& command) {
    const Values state = states[from];
    if (command.starts != none) {
        const std::uint32_t place = index_[program_.processes[command.starts].place];
        if (place != none && state[place] != static_cast<Integer>(absent)) {
            return;
        }
    }
    hiddenNow_.clear();
    if (const auto hidden = shortcuts_.hidden.find(program_.idOf(command)); hidden != shortcuts_.hidden.end()) {
        std::ranges::for_each(hidden->second,
                              [&](CellId cell) { hiddenNow_.push_back(std::exchange(index_[cell], none)); });
    }
    Edge edge{program_.idOf(command), none, residual(command.guard, state)};
    if (edge.guard != falseTerm) {
        for (const TermId field : command.message) {
            edge.message.push_back(residual(field, state));
        }
        execute(from, 0, std::move(edge), state);
    }
    for (const std::uint32_t place : hiddenNow_) {
        index_[tracked[place]] = place;
    }
}

/// Runs a body from a position on. Where a tracked cell gets a value that is not known, it tries each.
void Projection::execute(std::uint32_t from, std::size_t position, Edge edge, Values state) {
    const Command& command = program_.commands[edge.command];
    for (; position < command.body.size(); ++position) {
        Statement statement = command.body[position];
        statement.value = residual(statement.value, state);
        if (const Term array = terms_[statement.target]; array.kind == Term::Kind::Element) {
            statement.target = terms_.element(array.cell(), array.size, residual(array.operands[0], state));
            // It fails if the index is not known, and some of the array is tracked.
            residual(statement.target, state);
        }
        const Term target = terms_[statement.target];
        if (target.kind != Term::Kind::Cell || index_[target.cell()] == none) {
            if (!statement.isCheck() || !terms_[statement.value].isConstant() || statement.value == falseTerm) {
                edge.body.push_back(statement);
            }
            if (statement.isCheck() && statement.value == falseTerm &&
                program_.faults[statement.fault].kind != Fault::Kind::Assertion) {
                edges[from].push_back(std::move(edge));
                return;
            }
            continue;
        }
        const Cell& cell = program_.cells[target.cell()];
        const logic::Interval values =
            valuesOf(terms_, statement.value, [&](CellId other) { return rangeIn(command, other); });
        if (values.size() > usualTuning.programs.mostValuesTried) {
            throw Interrupted("a cell can get too many values");
        }
        for (std::int64_t value = values.low; value <= values.high; ++value) {
            // No run gives a cell a value outside its range.
            if (const Integer stored = cell.type.wrap(static_cast<Integer>(value)); cell.range.contains(stored)) {
                state[index_[target.cell()]] = stored;
                Edge branch = edge;
                if (values.size() > 1 || !terms_[statement.value].isConstant()) {
                    const TermId tried = terms_.constant(static_cast<Integer>(value));
                    branch.body.push_back({falseTerm, terms_.equal(statement.value, tried), assumed});
                }
                execute(from, position + 1, std::move(branch), state);
            }
        }
        return;
    }
    for (const CellId cell : command.dead) {
        if (index_[cell] != none) {
            state[index_[cell]] = program_.cells[cell].initial;
        }
    }
    if (const std::uint32_t place = index_[program_.processes[command.process].place]; place != none) {
        state[place] = static_cast<Integer>(command.to);
    }
    for (const std::uint32_t place : hiddenNow_) {
        state[place] = program_.cells[tracked[place]].initial;
    }
    if (hiddenNow_.empty()) {
        clearDeadCells(state);
    }
    edge.to = number(state);
    edges[from].push_back(std::move(edge));
}

} // namespace partialmodel::program
