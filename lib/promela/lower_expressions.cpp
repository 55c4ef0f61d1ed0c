#include "promela/lowering.hpp"

#include <fmt/format.h>

namespace partialmodel::promela {

using program::falseTerm;
using program::TermId;
using program::trueTerm;

program::FaultId Lowering::fault(std::string text, Location where, program::Fault::Kind kind) {
    const auto [entry, isNew] = faults_.try_emplace({where, text}, program.faults.size());
    if (isNew) {
        program.faults.push_back({kind, std::move(text), where});
    }
    return entry->second;
}

void Lowering::require(TermId condition, program::FaultId otherwise) {
    condition = terms_.either(terms_.negation(given_), condition);
    if (condition != trueTerm && std::ranges::count(checks_, condition, &program::Statement::value) == 0) {
        checks_.push_back({falseTerm, condition, otherwise});
    }
}

TermId Lowering::later(std::function<TermId()> work) {
    pending_.emplace_back(std::move(work), false);
    return terms_.pending(pending_.size() - 1);
}

TermId Lowering::proposition(const Expression& expression) {
    const TermId term = resolver_(value(expression));
    checks_.clear();
    return term;
}

TermId Lowering::someoneAt(bool Flow::Place::*mark, ProcessId claim) {
    std::vector<TermId> ways;
    for (ProcessId id = 0; id < instances_.size(); ++id) {
        const std::vector<Flow::Place>& places = flows_[instances_[id].kind].places;
        for (std::size_t place = 0; place < places.size(); ++place) {
            if (places[place].*mark && (!program.processes[id].isClaim || id == claim)) {
                ways.push_back(terms_.holds(program.processes[id].place, static_cast<Integer>(place)));
            }
        }
    }
    return terms_.any(ways);
}

TermId Lowering::isMatched(ProcessId claim) {
    std::vector<TermId> ways;
    const program::Process& process = program.processes[claim];
    for (std::size_t place = 1; place < process.places.size(); ++place) {
        ways.push_back(process.places[place].isEnd ? terms_.holds(process.place, static_cast<Integer>(place))
                                                   : falseTerm);
    }
    return terms_.any(ways);
}

Lowering::Target Lowering::resolve(const Expression& reference, ProcessId owner) {
    const Variable& variable = *reference.variable;
    if (reference.kind == Expression::Kind::Name) {
        const bool isLocal = owner != program::none && instances_[owner].locals.contains(&variable);
        return {&variable, &(isLocal ? instances_[owner].locals : globals_).at(&variable), falseTerm,
                variable.length > 0};
    }
    const Target base = resolve(reference.operands[0], owner);
    if (reference.kind == Expression::Kind::Field) {
        return {&variable, &base.storage->fields[reference.value], base.offset, variable.length > 0};
    }
    const TermId index = value(reference.operands[1]);
    const TermId length = terms_.constant(static_cast<Integer>(std::max(variable.length, 1U)));
    require(terms_.apply(model::Operation::Below, index, length),
            fault(fmt::format("an index of {} is outside 0..{}", variable.name, std::max(variable.length, 1U) - 1),
                  reference.where));
    return {&variable, base.storage,
            terms_.apply(model::Operation::Add, terms_.apply(model::Operation::Multiply, base.offset, length), index),
            false};
}

Lowering::Target Lowering::scalar(const Expression& reference, ProcessId owner) {
    const Target target = resolve(reference, owner);
    if (target.isArray || target.variable->record != nullptr) {
        fail(reference.where,
             fmt::format("'{}' needs {} here", target.variable->name, target.isArray ? "an index" : "a field"));
    }
    return target;
}

/// A variable that always holds its own channel needs no cell.
TermId Lowering::read(const Target& target) {
    return target.variable->capacity && !target.variable->isWritten
               ? terms_.plus(target.offset, static_cast<Integer>(target.storage->firstChannel + 1))
               : cellOf(target);
}

void Lowering::flatten(const Target& target, std::vector<Target>& scalars) {
    const Variable& variable = *target.variable;
    budget_.tick(4);
    if (target.isArray) {
        const TermId row = terms_.apply(model::Operation::Multiply, target.offset,
                                        terms_.constant(static_cast<Integer>(variable.length)));
        for (std::uint32_t index = 0; index < variable.length; ++index) {
            flatten({&variable, target.storage, terms_.plus(row, static_cast<Integer>(index)), false}, scalars);
        }
    } else if (variable.record == nullptr) {
        scalars.push_back(target);
    }
    for (std::size_t index = 0; !target.isArray && index < target.storage->fields.size(); ++index) {
        const Variable* field = variable.record->fields[index];
        flatten({field, &target.storage->fields[index], target.offset, field->length > 0}, scalars);
    }
}

std::vector<TermId> Lowering::values(std::span<const Expression> expressions) {
    std::vector<TermId> list;
    for (const Expression& expression : expressions) {
        std::vector<Target> scalars;
        expression.isReference() ? flatten(resolve(expression, current_), scalars) : list.push_back(value(expression));
        std::ranges::transform(scalars, std::back_inserter(list), [&](const Target& target) { return read(target); });
    }
    return list;
}

TermId Lowering::value(const Expression& expression) {
    using enum Expression::Kind;
    budget_.tick(10);
    switch (expression.kind) {
    case Number:
        return terms_.constant(expression.value);
    case Name:
    case Index:
    case Field:
        return read(scalar(expression, current_));
    case Apply:
        return applied(expression);
    case Builtin:
        return builtin(expression);
    case Poll:
        return channelTest(expression);
    case AtLabel:
    case Remote:
        return remote(expression);
    case Temporal: {
        const TermId left = terms_.negation(value(expression.operands[0]));
        const TermId right = value(expression.operands[1]);
        return expression.temporal == model::Temporal::Op::Implies ? terms_.either(left, right)
                                                                   : terms_.equal(left, terms_.negation(right));
    }
    default:
        fail(expression.where, "'run' can stand only alone, or as the value of an assignment");
    }
}

TermId Lowering::applied(const Expression& expression) {
    using enum model::Operation;
    std::array<TermId, 3> operands{value(expression.operands[0])};
    const TermId outer = given_;
    for (std::size_t index = 1; index < expression.operands.size(); ++index) {
        if (expression.op == And || expression.op == Or || expression.op == Choose) {
            given_ = terms_.both(outer, expression.op == Or || index == 2 ? terms_.negation(operands[0]) : operands[0]);
        }
        operands[index] = value(expression.operands[index]);
    }
    given_ = outer;
    if (expression.op == Divide || expression.op == Remainder) {
        require(operands[1], fault("this divides by zero", expression.where));
    }
    return terms_.apply(expression.op, operands[0], operands[1], operands[2]);
}

TermId Lowering::hasPid(ProcessId process, TermId pid) {
    const CellId own = program.processes[process].pid;
    const TermId number =
        instances_[process].hasFixedPid ? terms_.constant(program.cells[own].initial) : terms_.cell(own);
    return program.processes[process].isClaim
               ? falseTerm
               : terms_.both(terms_.equal(number, pid), terms_.cell(instances_[process].exists));
}

TermId Lowering::builtin(const Expression& expression) {
    const std::string& word = expression.word;
    if (word == "_last") {
        return terms_.cell(lastMover_);
    }
    if (word == "_nr_pr") {
        // SPIN counts a claim as a process. It has one for each formula, but none for accept labels alone.
        const bool hasNoClaim = !tree_.hasFormulaOrClaim() && someoneAt(&Flow::Place::isAccepting) != falseTerm;
        return terms_.apply(model::Operation::Add, terms_.cell(processCount_),
                            hasNoClaim ? falseTerm : terms_.cell(program.hasStarted));
    }
    if (word == "np_") {
        return terms_.negation(someoneAt(&Flow::Place::isProgress));
    }
    if (word == "enabled" || word == "get_priority") {
        const TermId pid = value(expression.operands[0]);
        hasInspected_ = true;
        TermId result = falseTerm;
        for (ProcessId id = 0; id < instances_.size(); ++id) {
            const TermId own =
                word == "enabled" ? later([this, id] { return isEnabled(id); }) : terms_.cell(instances_[id].priority);
            result = terms_.choose(hasPid(id, pid), own, result);
        }
        return result;
    }
    if (!expression.operands.empty()) {
        return channelTest(expression);
    }
    if (current_ == program::none || program.processes[current_].isClaim) {
        fail(expression.where, fmt::format("{} is supported only inside a process", word));
    }
    if (const CellId pid = program.processes[current_].pid; word == "_pid") {
        return instances_[current_].hasFixedPid ? terms_.constant(program.cells[pid].initial) : terms_.cell(pid);
    }
    return terms_.cell(word == "timeout" ? program.timeout : instances_[current_].priority);
}

/// Without a number, it means the oldest process of the proctype. What a process that is not there has is 0.
TermId Lowering::remote(const Expression& expression) {
    const std::size_t kind = tree_.indexOf(expression.word);
    const bool isLabel = expression.kind == Expression::Kind::AtLabel;
    if (kind == flows_.size() || (isLabel && !flows_[kind].labels.contains(expression.label))) {
        fail(expression.where, fmt::format("{} has no label {}", expression.word, expression.label));
    }
    const bool hasNumber = expression.operands.size() == (isLabel ? 1U : 2U);
    const TermId pid = hasNumber ? value(expression.operands.back()) : falseTerm;
    TermId result = falseTerm;
    for (std::size_t slot = 0; slot < std::min(population_.kinds[kind].slots, hasNumber ? maxProcesses : 1); ++slot) {
        const ProcessId id = firstOfKind_[kind] + slot;
        if (isLabel) {
            for (const std::uint32_t place : flows_[kind].labels.at(expression.label)) {
                const TermId isThere = terms_.holds(program.processes[id].place, static_cast<Integer>(place));
                const TermId number = terms_.cell(program.processes[id].pid);
                result = terms_.either(result, terms_.both(isThere, hasNumber ? terms_.equal(number, pid) : trueTerm));
            }
            continue;
        }
        const TermId own = expression.operands[0].isReference() ? read(scalar(expression.operands[0], id))
                                                                : terms_.cell(program.processes[id].pid);
        result = terms_.choose(hasNumber ? hasPid(id, pid) : terms_.cell(instances_[id].exists), own, result);
    }
    return result;
}

} // namespace partialmodel::promela
