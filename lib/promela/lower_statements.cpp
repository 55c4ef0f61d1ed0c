#include "promela/lowering.hpp"

#include <fmt/format.h>

namespace partialmodel::promela {

using program::falseTerm;
using program::TermId;
using program::trueTerm;

program::Command Lowering::failing(Command blank, TermId guard, std::vector<program::Statement> checks) {
    blank.guard = guard;
    blank.to = blank.from;
    blank.keepsControl = false;
    blank.body = std::move(checks);
    return blank;
}

/// For the checks of a guard. Adds the command that fails them, and returns when they pass.
TermId Lowering::takeChecks(const Command& blank, Commands& commands) {
    std::vector<program::Statement> checks = std::exchange(checks_, {});
    if (checks.empty() || program.processes[current_].isClaim) {
        return trueTerm;
    }
    std::vector<TermId> conditions;
    std::ranges::transform(checks, std::back_inserter(conditions), &program::Statement::value);
    const TermId isSafe = terms_.all(conditions);
    commands.push_back(failing(blank, terms_.both(blank.guard, terms_.negation(isSafe)), std::move(checks)));
    return isSafe;
}

void Lowering::add(Command command) {
    size_ += 1 + command.body.size();
    budget_.tick(30 + command.body.size());
    if (size_ > maxProgramSize || program.commands.size() > maxProgramSize / 10) {
        fail(command.where, fmt::format("the program has more than the limit of {} commands or {} operations",
                                        maxProgramSize / 10, maxProgramSize));
    }
    if (tree_.uses.contains("_last") && command.kind != Command::Kind::Offer && !program.processes[current_].isClaim) {
        command.body.push_back({terms_.cell(lastMover_), terms_.cell(program.processes[current_].pid)});
    }
    if (command.kind == Command::Kind::Accept) {
        acceptances_[command.channel].push_back(program.commands.size());
    }
    if (!flows_[instances_[current_].kind].places[command.from].isInDStep && !program.processes[current_].isClaim) {
        preemptible_.push_back(program.commands.size());
    }
    program.commands.push_back(std::move(command));
}

void Lowering::assign(const Step& step, Command& command) {
    const Expression& left = step.operands[0];
    std::vector<TermId> targets{terms_.cell(instances_[current_].priority)};
    const bool isWhole = left.isReference() && left.variable->record != nullptr;
    if (isWhole) {
        std::vector<Target> scalars;
        flatten(resolve(left, current_), scalars);
        targets.clear();
        std::ranges::transform(scalars, std::back_inserter(targets),
                               [&](const Target& target) { return cellOf(target); });
    } else if (left.isReference()) {
        targets = {cellOf(scalar(left, current_))};
    }
    const std::vector<TermId> given = isWhole ? values({&step.operands[1], 1}) : std::vector{value(step.operands[1])};
    if (given.size() != targets.size()) {
        fail(step.where, "the two sides of this assignment have different types");
    }
    command.body = std::exchange(checks_, {});
    for (std::size_t index = 0; index < given.size(); ++index) {
        command.body.push_back({targets[index], given[index]});
    }
}

void Lowering::lowerRun(const Step& step, const Command& blank, Commands& commands) {
    const Expression& run = step.operands.back();
    const std::size_t kind = tree_.indexOf(run.word);
    const Proctype& proctype = tree_.proctypes[kind];
    const Population::Kind& members = population_.kinds[kind];
    const ProcessId parent = current_;
    const std::vector<TermId> given = values(run.operands);
    const TermId result = step.kind == Step::Kind::Assign && step.operands[0].isReference()
                              ? cellOf(scalar(step.operands[0], parent))
                              : falseTerm;
    const TermId count = terms_.cell(processCount_);
    if (instances_.size() > maxProcesses) {
        require(terms_.less(count, terms_.constant(maxProcesses)),
                fault(fmt::format("the program starts more than the limit of {} processes", maxProcesses), step.where,
                      program::Fault::Kind::Limit));
    }
    const std::vector<program::Statement> checks = std::exchange(checks_, {});
    const auto exists = [&](std::size_t slot) { return terms_.cell(instances_[firstOfKind_[kind] + slot].exists); };
    const std::size_t first = instances_[parent].kind == kind ? instances_[parent].slot + 1
                              : population_.hasDeaths         ? 0
                                                              : members.active;
    for (std::size_t slot = first; slot < members.slots; ++slot) {
        Command& command = commands.emplace_back(blank);
        current_ = command.starts = firstOfKind_[kind] + slot;
        const Instance& child = instances_[current_];
        command.guard = terms_.both(slot > 0 ? exists(slot - 1) : trueTerm, terms_.negation(exists(slot)));
        command.body = checks;
        std::vector<Target> parameters;
        for (std::size_t index = 0; index < proctype.parameters; ++index) {
            const Variable* own = proctype.locals[index];
            flatten({own, &child.locals.at(own), falseTerm, own->length > 0}, parameters);
        }
        if (parameters.size() != given.size()) {
            fail(run.where, fmt::format("{} needs {} values, not {}", proctype.name, parameters.size(), given.size()));
        }
        for (std::size_t index = 0; index < given.size(); ++index) {
            command.body.push_back({cellOf(parameters[index]), given[index]});
        }
        command.body.insert(command.body.end(),
                            {{terms_.cell(program.processes[current_].pid), count},
                             {exists(slot), trueTerm},
                             {terms_.cell(child.priority), terms_.constant(run.value != 0 ? run.value : 1)},
                             {count, terms_.plus(count, 1)}});
        for (const Variable* local : std::span(proctype.locals).subspan(proctype.parameters)) {
            if (local->record != nullptr && local->record == tree_.features()) {
                fail(local->where,
                     "a process that 'run' starts cannot have features of its own; declare them globally");
            }
            forEachFirstValue(*local, child.locals.at(local), [&](CellId cell, TermId initial) {
                std::ranges::copy(std::exchange(checks_, {}), std::back_inserter(command.body));
                command.body.push_back({terms_.cell(cell), initial});
            });
        }
        command.body.insert(command.body.end(), {{result, terms_.plus(count, -1)},
                                                 {terms_.cell(program.processes[current_].place), trueTerm}});
    }
    current_ = parent;
    if (members.isUnbounded) {
        const program::FaultId limit = fault(fmt::format("the program can start more than the {} processes of {} that "
                                                         "it was given room for; --processes gives more",
                                                         members.slots, proctype.name),
                                             step.where, program::Fault::Kind::Limit);
        program.faults[limit].processKind = kind;
        commands.push_back(failing(blank, exists(members.slots - 1), {{falseTerm, falseTerm, limit}}));
    }
}

/// With `mustPass`, a test that fails is a fault, as it is in a d_step.
Lowering::Commands Lowering::lowerOption(const Flow::Option& option, Command blank, bool mustPass) {
    using enum Step::Kind;
    const Step& step = *option.step;
    const bool isClaim = program.processes[current_].isClaim;
    const bool runs = (step.kind == Test || step.kind == Assign) && step.operands.back().kind == Expression::Kind::Run;
    blank.to = option.to;
    blank.keepsControl = option.keepsControl;
    blank.text = step.text.empty() ? "skip" : step.text;
    blank.where = step.where;
    hasInspected_ = false;
    if (isClaim && (runs || step.kind == Send || step.kind == Receive)) {
        fail(step.where, "a never claim cannot send, receive or start a process");
    }
    Commands commands;
    Command plain = blank;
    if (runs) {
        lowerRun(step, blank, commands);
    } else if (step.kind == Send || step.kind == Receive) {
        lowerTransfer(option, blank, commands);
    } else if (step.kind == Assign) {
        assign(step, plain);
    } else if (step.kind == Test && !mustPass) {
        const TermId test = value(step.operands[0]);
        plain.guard = terms_.both(takeChecks(blank, commands), test);
    } else if (step.kind == Assert && isClaim) {
        // A failed assertion matches the claim, as its end does.
        plain.guard = terms_.truth(value(step.operands[0]));
        Command& matched = commands.emplace_back(failing(blank, terms_.negation(plain.guard), {}));
        matched.to = program.processes[current_].places.size() - 2;
    } else if (step.kind == Assert || step.kind == Test) {
        require(value(step.operands[0]),
                step.kind == Test ? fault("a d_step is blocked here", step.where)
                                  : fault(step.text + " fails", step.where, program::Fault::Kind::Assertion));
    } else if (const std::vector<TermId> given = values(step.operands); step.kind == SetPriority) {
        for (ProcessId id = 0; id < instances_.size(); ++id) {
            const TermId priority = terms_.cell(instances_[id].priority);
            plain.body.push_back({priority, terms_.choose(hasPid(id, given[0]), given.back(), priority)});
        }
    }
    if (!runs && step.kind != Send && step.kind != Receive) {
        plain.body.insert(plain.body.begin(), checks_.begin(), checks_.end());
        std::erase_if(plain.body, [&](const program::Statement& statement) { return isClaim && statement.isCheck(); });
        commands.push_back(std::move(plain));
    }
    checks_.clear();
    std::ranges::for_each(
        commands, [&](Command& command) { command.inspectsChannels = command.inspectsChannels || hasInspected_; });
    return commands;
}

void Lowering::lowerPlace(std::uint32_t number, const Command& blank) {
    const Flow::Place& place = flows_[instances_[current_].kind].places[number];
    const bool isClaim = program.processes[current_].isClaim;
    const TermId allowed = place.isInDStep ? trueTerm : blank.guard;
    Command unguarded = blank;
    unguarded.guard = trueTerm;
    std::vector<Commands> lowered;
    // As in SPIN, an offer counts only if someone accepts it, and an acceptance never does.
    std::vector<TermId> executable;
    for (const Flow::Option& option : place.options) {
        std::vector<TermId> ways;
        for (const Command& command : lowered.emplace_back(
                 lowerOption(option, unguarded, place.isInDStep && place.options.size() == 1 && !isClaim))) {
            ways.push_back(command.kind == Command::Kind::Accept  ? falseTerm
                           : command.kind == Command::Kind::Offer ? terms_.both(command.guard, hasPartner(command))
                           : command.starts != program::none      ? trueTerm
                                                                  : command.guard);
        }
        executable.push_back(terms_.any(ways));
    }
    for (std::size_t index = 0; index < lowered.size(); ++index) {
        const Flow::Option& option = place.options[index];
        const TermId escapes = terms_.any(std::span(executable).first(option.escapesEnd));
        const TermId rivals =
            terms_.either(escapes, terms_.any(std::span(executable).first(index).subspan(option.firstRival)));
        for (Command command : lowered[index]) {
            TermId givesWay = command.kind != Command::Kind::Accept ? rivals : place.isInDStep ? trueTerm : falseTerm;
            for (std::size_t earlier = 0; command.kind == Command::Kind::Accept && earlier < option.escapesEnd;
                 ++earlier) {
                for (const Command& other : lowered[earlier]) {
                    givesWay = other.kind == command.kind && other.channel == command.channel
                                   ? terms_.either(givesWay, other.guard)
                                   : givesWay;
                }
            }
            command.inspectsChannels = command.inspectsChannels || givesWay != falseTerm || allowed != trueTerm;
            command.guard = terms_.both(terms_.both(command.guard, terms_.negation(givesWay)), allowed);

            add(std::move(command));
        }
    }
    unguarded.where = place.where;
    unguarded.text = place.options.empty() ? "" : place.options[0].step->text;
    if (isClaim) {
        unguarded.to = program.processes[current_].places.size() - 1;
        unguarded.guard = terms_.negation(terms_.any(executable));
        add(unguarded);
    } else if (place.isInDStep) {
        add(failing(unguarded, terms_.negation(terms_.any(executable)),
                    {{falseTerm, falseTerm, fault("a d_step is blocked here", place.where)}}));
    }
}

void Lowering::lowerProcess(ProcessId id) {
    current_ = id;
    const Proctype& proctype = tree_.proctypes[instances_[id].kind];
    const std::vector<Flow::Place>& places = flows_[instances_[id].kind].places;
    Command blank{.process = id, .guard = proctype.provided ? terms_.truth(value(*proctype.provided)) : trueTerm};
    checks_.clear();
    for (blank.from = 1; blank.from < places.size(); ++blank.from) {
        if (!places[blank.from].isFinal && (!proctype.isClaim || !places[blank.from].isEnd)) {
            lowerPlace(blank.from, blank);
        } else if (!proctype.isClaim && population_.hasDeaths) {
            // Only the youngest process can go.
            const TermId count = terms_.cell(processCount_);
            Command death = blank;
            death.guard =
                terms_.both(terms_.equal(count, terms_.plus(terms_.cell(program.processes[id].pid), 1)), blank.guard);
            death.body = {{count, terms_.plus(count, -1)}, {terms_.cell(instances_[id].exists), falseTerm}};
            death.text = "-end-";
            death.where = proctype.end;
            add(std::move(death));
        }
    }
}

TermId Lowering::isEnabled(ProcessId process) {
    if (!enabled_.contains(process)) {
        std::vector<TermId> ways;
        for (const Command& command : program.commands) {
            if (command.process == process && command.kind != Command::Kind::Accept) {
                ways.push_back(terms_.both(
                    terms_.holds(program.processes[process].place, static_cast<Integer>(command.from)), command.guard));
            }
        }
        enabled_[process] = terms_.any(ways);
    }
    return enabled_[process];
}

/// A process moves only while none with a higher priority can.
void Lowering::applyPriorities() {
    if (!tree_.uses.contains("priority")) {
        return;
    }
    if (const auto handshake = std::ranges::find_if(program.commands, &Command::isHandshake);
        handshake != program.commands.end()) {
        fail(handshake->where, "a rendezvous is not supported together with priorities");
    }
    std::vector<TermId> isOutranked;
    for (ProcessId id = 0; id < instances_.size(); ++id) {
        std::vector<TermId> ways;
        for (ProcessId other = 0; other < instances_.size(); ++other) {
            if (other != id && !program.processes[other].isClaim) {
                const TermId isHigher =
                    terms_.less(terms_.cell(instances_[id].priority), terms_.cell(instances_[other].priority));
                ways.push_back(terms_.both(isHigher, resolver_(isEnabled(other))));
            }
        }
        isOutranked.push_back(terms_.any(ways));
    }
    for (const std::size_t index : preemptible_) {
        Command& command = program.commands[index];
        command.guard = terms_.both(command.guard, terms_.negation(isOutranked[command.process]));
        command.inspectsChannels = true;
    }
}

} // namespace partialmodel::promela
