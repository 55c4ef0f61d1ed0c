#include "program/ranges.hpp"
#include "program/variants.hpp"
#include "promela/lowering.hpp"

#include <fmt/format.h>

namespace partialmodel::promela {
namespace {

using CellRole = program::Cell::Role;

/// The scalar fields of a message, with records and arrays spread out.
void listFields(const Variable& variable, std::vector<const Variable*>& fields) {
    constexpr std::size_t maxFields = 4096;
    for (std::uint32_t index = 0; index < std::max(variable.length, 1U); ++index) {
        if (fields.size() > maxFields) {
            throw InputError(fmt::format("a message has more than the limit of {} fields", maxFields));
        }
        if (variable.record == nullptr) {
            fields.push_back(&variable);
            continue;
        }
        std::ranges::for_each(variable.record->fields, [&](const Variable* field) { listFields(*field, fields); });
    }
}

} // namespace

Lowering::Lowering(const Tree& tree, const std::vector<Flow>& flows, const Population& population,
                   const Decided& decided, model::PartialModel& model, const Budget& budget)
    : tree_(tree), flows_(flows), population_(population), decided_(decided), model_(model), budget_(budget),
      resolver_(terms_, [this](TermId id) {
          if (terms_[id].kind != program::Term::Kind::Pending) {
              return id;
          }
          if (std::exchange(pending_[terms_[id].value].second, true)) {
              throw InputError("whether a process is enabled() depends on itself");
          }
          const std::function<TermId()> work = pending_[terms_[id].value].first;
          return resolver_(work());
      }) {
    // The names of the channels follow those of the mtypes.
    program.valueNames = tree.symbols;
    program.valueNames.emplace_back();
    program.timeout = addCell("timeout", {1}, CellRole::Transient);
    position_ = addCell("position", {16}, CellRole::Transient);
    program.cells[position_].slot = 1;
    program.hasStarted = addCell("started", {1}, CellRole::Hidden);
    processCount_ = addCell("_nr_pr", {16}, CellRole::Hidden);
    lastMover_ = addCell("_last", {8}, CellRole::Hidden);
    for (const Variable* global : tree.globals) {
        globals_[global] = allocate(*global, {""}, {}, program::none);
    }
    for (std::size_t kind = 0; kind < population.kinds.size(); ++kind) {
        firstOfKind_.push_back(instances_.size());
        for (std::size_t slot = 0; slot < population.kinds[kind].slots; ++slot) {
            addInstance(kind, slot);
        }
    }
    std::ranges::for_each(tree.globals, [&](const Variable* global) { initialise(*global, globals_[global]); });
    for (const auto& [name, decision] : decided) {
        const auto isIt = [&, &name = name](const program::Cell& cell) {
            return cell.name == name && cell.owner == program::none && cell.role == CellRole::Variable;
        };
        if (name[0] != '.' && std::ranges::none_of(program.cells, isIt)) {
            throw InputError(
                fmt::format("--decide names '{}', which is no global variable", model.decisions[decision].name));
        }
    }
    for (current_ = 0; current_ < instances_.size(); ++current_) {
        const Instance& instance = instances_[current_];
        for (const Variable* local : tree.proctypes[instance.kind].locals) {
            if (instance.slot < population.kinds[instance.kind].active) {
                initialise(*local, instance.locals.at(local));
            }
        }
    }
    for (ProcessId id = 0; id < instances_.size(); ++id) {
        lowerProcess(id);
    }
    current_ = program::none;
    for (Command& command : program.commands) {
        program::rewrite(program, command, resolver_, terms_);
    }
    applyPriorities();
    arrange(program);
}

program::CellId Lowering::addCell(std::string name, model::IntegerType type, CellRole role, ProcessId owner) {
    budget_.tick(20);
    if (program.cells.size() == maxCells) {
        throw InputError(
            fmt::format("the program's variables and channels hold more than the limit of {} values", maxCells));
    }
    program.cells.push_back(
        {.name = std::move(name), .type = type, .role = role, .range = program::rangeOf(type), .owner = owner});
    return static_cast<CellId>(program.cells.size() - 1);
}

Lowering::Storage Lowering::allocate(const Variable& variable, const std::vector<std::string>& prefixes,
                                     std::vector<std::uint32_t> groups, ProcessId owner) {
    const std::uint32_t length = std::max(variable.length, 1U);
    if (prefixes.size() * length > maxCells) {
        fail(variable.where, fmt::format("this holds more than the limit of {} values", maxCells));
    }
    std::vector<std::string> names;
    std::vector<std::uint32_t> inner;
    for (std::size_t at = 0; at < prefixes.size() * length; ++at) {
        names.push_back(prefixes[at / length] + variable.name +
                        (variable.length > 0 ? fmt::format("[{}]", at % length) : ""));
        // Each record of an array is a group of its own.
        if (groups.empty() && (at == 0 || variable.record != nullptr)) {
            program.groups.push_back(variable.record != nullptr ? names.back() : variable.name);
        }
        inner.push_back(groups.empty() ? program.groups.size() - 1 : groups[at / length]);
    }
    Storage storage{static_cast<CellId>(program.cells.size()), static_cast<std::uint32_t>(names.size())};
    if (variable.record != nullptr) {
        std::ranges::for_each(names, [](std::string& name) { name += '.'; });
        for (const Variable* field : variable.record->fields) {
            storage.fields.push_back(allocate(*field, names, inner, owner));
        }
        return storage;
    }
    for (std::size_t at = 0; at < names.size(); ++at) {
        program::Cell& cell = program.cells[addCell(names[at], variable.type, CellRole::Variable, owner)];
        cell.group = inner[at];
        cell.naming = variable.isChannel ? tree_.symbols.size() : variable.symbols.value_or(program::none);
    }
    if (variable.capacity) {
        storage.firstChannel = program.channels.size();
        std::ranges::for_each(names, [&](const std::string& name) { addChannel(variable, name, owner); });
    }
    return storage;
}

void Lowering::addChannel(const Variable& variable, const std::string& name, ProcessId owner) {
    std::vector<const Variable*> fields;
    std::ranges::for_each(variable.messageFields, [&](const Variable* field) { listFields(*field, fields); });
    if (constexpr std::size_t maxChannels = 10'000; program.channels.size() == maxChannels) {
        fail(variable.where, fmt::format("the program has more than the limit of {} channels", maxChannels));
    }
    if (variable.isPassed || variable.isWritten) {
        passedChannels_.push_back(program.channels.size());
    }
    const program::Channel& channel = program.channels.emplace_back(
        program::Channel{owner == program::none ? name : program.processes[owner].name + ':' + name, *variable.capacity,
                         owner == program::none, addCell("len(" + name + ")", {16}, CellRole::Hidden, owner),
                         static_cast<std::uint32_t>(fields.size())});
    program.cells[channel.length].range = {0, static_cast<int>(channel.capacity)};
    program.valueNames.back()[static_cast<Integer>(program.channels.size())] = channel.name;
    for (std::uint32_t index = 0; index < channel.fields * channel.slots(); ++index) {
        const Variable& field = *fields[index / channel.slots()];
        // SPIN's verifier keeps a message that is one bit in a byte.
        const model::IntegerType type = field.type.bits == 1 && fields.size() == 1 ? model::IntegerType{8} : field.type;
        program::Cell& cell =
            program.cells[addCell(name, type, channel.capacity == 0 ? CellRole::Transient : CellRole::Hidden, owner)];
        cell.naming = field.isChannel ? tree_.symbols.size() : field.symbols.value_or(program::none);
        cell.slot = 2 + index;
    }
}

void Lowering::addInstance(std::size_t kind, std::size_t slot) {
    const Proctype& proctype = tree_.proctypes[kind];
    const Population::Kind& members = population_.kinds[kind];
    const auto id = static_cast<ProcessId>(instances_.size());
    const bool isActive = slot < members.active;
    const Integer pid = isActive && !proctype.isClaim ? program.cells[processCount_].initial++ : 0;
    if (static_cast<std::size_t>(pid) >= maxProcesses) {
        fail(proctype.where, fmt::format("the program starts more than the limit of {} processes", maxProcesses));
    }
    program::Process& process = program.processes.emplace_back(
        program::Process{.name = members.slots == 1 ? proctype.name
                                 : members.isRun    ? fmt::format("{}#{}", proctype.name, slot + 1)
                                                    : fmt::format("{}[{}]", proctype.name, pid),
                         .kindName = proctype.name,
                         .kind = static_cast<std::uint32_t>(kind),
                         .isClaim = proctype.isClaim,
                         .where = proctype.where});
    for (const Flow::Place& place : flows_[kind].places) {
        process.places.push_back({place.name, place.where, place.isEnd || process.places.empty()});
    }
    if (proctype.isClaim) {
        // Where a failed assertion leads, and where the claim goes when it is blocked.
        process.places.insert(process.places.end(), {{.name = "matched", .isEnd = true}, {.name = "blocked"}});
    }
    const logic::Interval places{0, static_cast<int>(process.places.size()) - 1};
    const auto add = [&](const char* name, std::uint8_t bits, ProcessId owner, Integer initial) {
        const CellId cell = addCell(name, {bits}, CellRole::Hidden, owner);
        program.cells[cell].initial = isActive ? initial : 0;
        return cell;
    };
    process.place = add("place", program::widthOf(places), id, 1);
    program.cells[process.place].range = places;
    process.pid = add("_pid", 8, id, pid);
    Instance instance{kind, slot, add("exists", 1, program::none, 1),
                      add("_priority", 8, program::none, proctype.priority & 255), !members.isRun};
    for (const Variable* local : proctype.locals) {
        instance.locals[local] = allocate(*local, {""}, {}, id);
    }
    instances_.push_back(std::move(instance));
}

void Lowering::forEachFirstValue(const Variable& variable, const Storage& storage,
                                 const std::function<void(CellId, TermId)>& visit) {
    for (std::size_t index = 0; index < storage.fields.size(); ++index) {
        forEachFirstValue(*variable.record->fields[index], storage.fields[index], visit);
    }
    for (std::uint32_t at = 0; variable.record == nullptr && at < storage.count; ++at) {
        const std::size_t element =
            std::min<std::size_t>(at % std::max(variable.length, 1U), variable.initial.size() - 1);
        if (variable.capacity) {
            const program::Channel& channel = program.channels[storage.firstChannel + at];
            for (CellId cell = channel.length; cell < channel.field(channel.fields) && channel.capacity > 0; ++cell) {
                visit(cell, program::falseTerm);
            }
        }
        visit(storage.first + at, variable.capacity
                                      ? terms_.constant(static_cast<Integer>(storage.firstChannel + at + 1))
                                  : variable.initial.empty() ? program::falseTerm
                                                             : value(variable.initial[element]));
    }
}

/// The decision for a field of `features` goes by the field's name with a dot before it.
void Lowering::initialise(const Variable& variable, const Storage& storage) {
    forEachFirstValue(variable, storage, [&](CellId cell, TermId first) {
        const std::string& name = program.cells[cell].name;
        const bool isFeature = variable.record != nullptr && variable.record == tree_.features();
        const auto decision = decided_.find(isFeature                   ? name.substr(name.find('.'))
                                            : current_ == program::none ? name
                                                                        : "");
        if (decision != decided_.end() && program.cells[cell].role == CellRole::Variable) {
            decide(cell, decision->second);
        } else if (!program::initialise(program, cell, resolver_(first), model_.network.formulas, budget_)) {
            fail(variable.where, "this first value depends on too many decisions; assign it in a statement");
        }
    });
    for (const program::Statement& check : std::exchange(checks_, {})) {
        if (terms_.evaluate(check.value, [&](CellId cell) { return program.cells[cell].initial; }) == 0) {
            fail(program.faults[check.fault].where, "in this first value, " + program.faults[check.fault].text);
        }
    }
}

void Lowering::decide(CellId id, logic::VariableId decision) {
    program::Cell& cell = program.cells[id];
    const logic::Interval values = model_.network.formulas.domains()[decision];
    if (!cell.range.contains(values.low) || !cell.range.contains(values.high)) {
        throw InputError(fmt::format("{} holds only {}..{}, so it cannot be decided among {}..{}", cell.name,
                                     cell.range.low, cell.range.high, values.low, values.high));
    }
    cell.initial = values.low;
    for (std::int64_t first = values.low; first <= values.high && values.size() > 1; ++first) {
        cell.starts.emplace_back(static_cast<Integer>(first),
                                 model_.network.formulas.equals(decision, static_cast<int>(first)));
    }
}

} // namespace partialmodel::promela
