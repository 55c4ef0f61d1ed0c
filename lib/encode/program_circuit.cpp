#include "encode/program_circuit.hpp"

#include "model/program/code.hpp"

namespace partialmodel::encode {
namespace {

using program::CellId;
using program::Command;
using program::CommandId;
using program::Term;

Bits asTruth(Formula truth) {
    Bits bits = bitsOf(0);
    bits[0] = truth;
    return bits;
}

/// What a cell of this type holds after it is given a value.
Bits stored(Bits bits, model::IntegerType type) {
    std::fill(bits.begin() + type.bits, bits.end(), type.isSigned ? Formula(bits[type.bits - 1]) : logic::never);
    return bits;
}

/// A type for just the values of a range.
model::IntegerType narrowest(logic::Interval range) {
    const auto bitsFor = [](int value) { return std::bit_width(static_cast<unsigned>(value < 0 ? ~value : value)); };
    return {static_cast<std::uint8_t>(std::max(bitsFor(range.low), bitsFor(range.high)) + (range.low < 0 ? 1 : 0)),
            range.low < 0};
}

bool hasLatches(const program::Cell& cell) {
    return !cell.isDropped && cell.role != program::Cell::Role::Transient && cell.range.size() > 1;
}

} // namespace

Circuit::ProgramEncoder::ProgramEncoder(Circuit& circuit, const Budget& budget)
    : circuit_(circuit), formulas_(circuit.formulas), program_(*circuit.task().network().program), budget_(budget),
      placeOf_(program_.cells.size(), program::none), handshakes_(program_.channels.size()) {}

void Circuit::ProgramEncoder::run(std::vector<Formula>& rules) {
    const ltl::Violation* formula = circuit_.task().violation();
    circuit_.inControl.assign(program_.processes.size(), logic::never);
    for (const Command& command : program_.commands) {
        present_.push_back(program_.runs(command.process) ? circuit_.enabled(program_.idOf(command)) : logic::never);
        // The guard implies this in every state that is reached. With it, the sums are inductive too.
        if (command.starts != program::none) {
            present_.back() = formulas_.both(present_.back(), circuit_.at(command.starts, program::absent));
        }
        if (command.isHandshake()) {
            handshakes_[command.channel][command.kind == Command::Kind::Accept ? 1 : 0].push_back(
                program_.idOf(command));
        }
        if (Formula& own = circuit_.inControl[command.process];
            command.keepsControl && program_.runs(command.process) && own == logic::never) {
            own = circuit_.newBit();
        }
    }
    if (formula != nullptr && formula->countsSteps() && formulas_.any(circuit_.inControl) != logic::never) {
        throw Interrupted("a SAT engine takes an atomic sequence in several steps, which X would count; use --engine "
                          "explicit");
    }
    unstarted_ = formula != nullptr ? circuit_.newBit() : logic::never;
    afterClaim_ = program_.claim != program::none ? circuit_.newBit() : logic::never;
    addCells();
    findEnabled();
    addChoice(rules);
    addEffects();
    addControl();

    using Kind = program::Fault::Kind;
    const auto happens = [&](Kind kind) { return formulas_.any(faults_[static_cast<std::size_t>(kind)]); };
    circuit_.failsNow_ =
        formulas_.either(happens(Kind::Error), circuit_.task().isSafety() ? happens(Kind::Assertion) : logic::never);
    if (happens(Kind::Limit) != logic::never) {
        circuit_.pastLimit_ = circuit_.newBit();
        circuit_.latches.push_back(
            {circuit_.pastLimit_, logic::never, formulas_.either(circuit_.pastLimit_, happens(Kind::Limit))});
        rules.push_back(formulas_.implies(circuit_.pastLimit_, !circuit_.moves));
    }
    if (formula != nullptr) {
        addObservers();
    }
    // At most one process is in control.
    circuit_.stateRules = formulas_.both(circuit_.wellFormed(), atMostOne(formulas_, circuit_.inControl));
}

void Circuit::ProgramEncoder::addCells() {
    for (const program::Cell& cell : program_.cells) {
        budget_.tick(40);
        circuit_.cells.push_back(bitsOf(cell.initial));
    }
    circuit_.cells[program_.hasStarted] = bitsOf(program_.cells[program_.hasStarted].isDropped ? 0 : 1);
    for (program::ProcessId id = 0; id < program_.processes.size(); ++id) {
        const program::Process& process = program_.processes[id];
        placeOf_[process.place] = id;
        for (unsigned bit = 0; bit < program_.cells[process.place].type.bits; ++bit) {
            std::vector<model::StateId> places;
            for (model::StateId place = 0; place < process.places.size(); ++place) {
                if ((place >> bit & 1U) != 0) {
                    places.push_back(place);
                }
            }
            circuit_.cells[process.place][bit] = circuit_.atAny(id, places);
        }
    }
    for (CellId id = 0; id < program_.cells.size(); ++id) {
        if (hasLatches(program_.cells[id]) && placeOf_[id] == program::none && id != program_.hasStarted) {
            const model::IntegerType type = narrowest(program_.cells[id].range);
            std::generate_n(circuit_.cells[id].begin(), type.bits, [&] { return circuit_.newBit(); });
            circuit_.cells[id] = stored(circuit_.cells[id], type);
        }
    }
}

const Bits& Circuit::ProgramEncoder::read(CellId cell, const View& view) const {
    const auto written = view.written.find(cell);
    return written != view.written.end() ? written->second : circuit_.cells[cell];
}

Bits Circuit::ProgramEncoder::value(program::TermId id, View& view) {
    const Term term = program_.terms[id];
    if (term.arity() == 0) {
        return term.isConstant() ? bitsOf(term.value) : read(term.cell(), view);
    }
    if (const auto known = view.known.find(id); known != view.known.end()) {
        return known->second;
    }
    budget_.tick(100 + 50 * term.size);
    const Term left = program_.terms[term.operands[0]];
    const Term right = program_.terms[term.operands[1]];
    if (term.is(model::Operation::Equal) && left.kind == Term::Kind::Cell && placeOf_[left.cell()] != program::none &&
        !view.written.contains(left.cell()) && right.isConstant() &&
        program_.cells[left.cell()].range.contains(right.value)) {
        return asTruth(circuit_.at(placeOf_[left.cell()], right.value));
    }
    std::vector<Bits> operands;
    for (std::size_t index = 0; index < term.arity(); ++index) {
        operands.push_back(value(term.operands[index], view));
    }
    Bits result = term.kind == Term::Kind::Apply ? gatesOf(term.op, operands, formulas_) : bitsOf(0);
    for (CellId at = 0; at < term.size; ++at) {
        const Bits isThis =
            gatesOf(model::Operation::Equal, {operands[0], bitsOf(static_cast<model::Integer>(at))}, formulas_);
        for (std::size_t bit = 0; bit < result.size(); ++bit) {
            result[bit] = formulas_.either(result[bit], formulas_.both(isThis[0], read(term.cell() + at, view)[bit]));
        }
    }
    return view.known[id] = result;
}

void Circuit::ProgramEncoder::assign(const program::Statement& statement, View& view) {
    const Term target = program_.terms[statement.target];
    const Bits assigned = value(statement.value, view);
    const Bits index = value(target.operands[0], view);
    budget_.tick(100 * target.size);
    for (CellId at = 0; at < target.size; ++at) {
        const program::Cell& cell = program_.cells[target.cell() + at];
        if (!cell.isDropped && cell.range.size() > 1) {
            const Bits isThis =
                gatesOf(model::Operation::Equal, {index, bitsOf(static_cast<model::Integer>(at))}, formulas_);
            const Bits narrow = stored(stored(assigned, cell.type), narrowest(cell.range));
            view.written[target.cell() + at] =
                gatesOf(model::Operation::Choose, {isThis, narrow, read(target.cell() + at, view)}, formulas_);
        }
    }
    view.known.clear();
}

void Circuit::ProgramEncoder::execute(const Command& command, Formula fires, View& view) {
    Formula getsHere = fires;
    for (const program::Statement& statement : command.body) {
        if (!statement.isCheck()) {
            assign(statement, view);
            continue;
        }
        const program::Fault::Kind kind = program_.faults[statement.fault].kind;
        const Formula passes = truth(statement.value, view);
        faults_[static_cast<std::size_t>(kind)].push_back(formulas_.both(getsHere, !passes));
        getsHere = kind == program::Fault::Kind::Assertion ? getsHere : formulas_.both(getsHere, passes);
    }
}

/// Whoever has control. An acceptance is left out, and an offer needs one.
std::vector<Formula> Circuit::ProgramEncoder::enabledCommands(Formula timeout) {
    View now{{{program_.timeout, asTruth(timeout)}}};
    std::vector<Formula> enabled;
    matches_.clear();
    for (const Command& command : program_.commands) {
        const CommandId id = program_.idOf(command);
        const bool counts = present_[id] != logic::never && command.kind != Command::Kind::Accept;
        enabled.push_back(counts ? formulas_.both(present_[id], truth(command.guard, now)) : logic::never);
        if (command.kind != Command::Kind::Offer || enabled[id] == logic::never) {
            continue;
        }
        View offered{now.written};
        execute(command, logic::never, offered);
        std::vector<Formula> partners;
        for (const CommandId other : handshakes_[command.channel][1]) {
            budget_.tick(20);
            if (program_.commands[other].process != command.process) {
                partners.push_back(formulas_.both(present_[other], truth(program_.commands[other].guard, offered)));
                matches_[other].emplace_back(id, partners.back());
            }
        }
        enabled[id] = formulas_.both(enabled[id], formulas_.any(partners));
    }
    return enabled;
}

void Circuit::ProgramEncoder::findEnabled() {
    const Formula nobodyInControl = formulas_.both(!formulas_.any(circuit_.inControl), !unstarted_);
    isFree_ = formulas_.both(nobodyInControl, program_.claim != program::none ? afterClaim_ : logic::always);
    circuit_.isBetweenSteps_ = formulas_.both(nobodyInControl, !afterClaim_);
    const auto anyOfTheSystem = [&](std::vector<Formula> enabled) {
        for (const Command& command : program_.commands) {
            enabled[program_.idOf(command)] =
                command.process == program_.claim ? logic::never : enabled[program_.idOf(command)];
        }
        return formulas_.any(enabled);
    };
    std::vector<Formula> enabled = enabledCommands(logic::never);
    if (program_.code->readsTimeout) {
        timeout_ = formulas_.both(isFree_, !anyOfTheSystem(enabled));
        enabled = enabledCommands(timeout_);
    }
    std::vector<std::vector<Formula>> ofProcess(program_.processes.size());
    for (const Command& command : program_.commands) {
        const Formula hasTurn =
            formulas_.either(circuit_.inControl[command.process],
                             command.process == program_.claim ? circuit_.isBetweenSteps_ : isFree_);
        ofProcess[command.process].push_back(enabled[program_.idOf(command)]);
        circuit_.setEnabled(program_.idOf(command), formulas_.both(hasTurn, enabled[program_.idOf(command)]));
    }
    for (const auto& [acceptance, offers] : matches_) {
        std::vector<Formula> ways;
        for (const auto& [offer, matches] : offers) {
            ways.push_back(formulas_.both(circuit_.enabled(offer), matches));
        }
        circuit_.setEnabled(acceptance, formulas_.any(ways));
    }
    std::vector<Formula> blocked;
    for (program::ProcessId id = 0; id < ofProcess.size(); ++id) {
        const Formula canMove = formulas_.any(ofProcess[id]);
        blocked.push_back(formulas_.both(circuit_.inControl[id], !canMove));
        // Fairness looks only at the states in which any process may move.
        circuit_.canStartStep_.push_back(circuit_.task().fairness() == Fairness::Weak
                                             ? formulas_.implies(isFree_, canMove)
                                             : formulas_.both(isFree_, canMove));
    }
    circuit_.setEnabled(program_.startAction(), unstarted_);
    circuit_.setEnabled(program_.idleAction(),
                        formulas_.both(formulas_.both(isFree_, afterClaim_), !anyOfTheSystem(enabled)));
    circuit_.setEnabled(program_.releaseAction(), formulas_.any(blocked));
}

void Circuit::ProgramEncoder::addChoice(std::vector<Formula>& rules) {
    std::vector<Formula>& fires = circuit_.fires;
    // The acceptances are the second list.
    std::array<std::vector<Formula>, 2> rivals;
    for (CommandId id = 0; id <= program_.releaseAction(); ++id) {
        fires.push_back(circuit_.enabled(id) == logic::never ? logic::never : circuit_.newBit());
        const bool accepts = id < program_.commands.size() && program_.commands[id].kind == Command::Kind::Accept;
        rivals[accepts ? 1 : 0].push_back(fires[id]);
        rules.push_back(formulas_.implies(fires[id], accepts ? logic::always : circuit_.enabled(id)));
    }
    circuit_.moves = formulas_.any(fires);
    rules.insert(rules.end(), {atMostOne(formulas_, rivals[0]), atMostOne(formulas_, rivals[1])});
    for (const auto& [acceptance, offers] : matches_) {
        std::vector<Formula> ways;
        for (const auto& [offer, matches] : offers) {
            ways.push_back(formulas_.both(fires[offer], matches));
        }
        rules.push_back(formulas_.implies(fires[acceptance], formulas_.any(ways)));
    }
    const Formula someAccepts = formulas_.any(rivals[1]);
    for (const auto& lists : handshakes_) {
        std::ranges::for_each(lists[0],
                              [&](CommandId offer) { rules.push_back(formulas_.implies(fires[offer], someAccepts)); });
    }
}

void Circuit::ProgramEncoder::addEffects() {
    std::map<CellId, std::vector<Changes>> changes;
    const auto apply = [&](const Command& command, View view) {
        const Formula fires = circuit_.fires[program_.idOf(command)];
        const std::map<CellId, Bits> given = view.written;
        execute(command, fires, view);
        for (const auto& [cell, bits] : view.written) {
            std::vector<Changes>& own = changes[cell];
            own.resize(narrowest(program_.cells[cell].range).bits);
            for (std::size_t bit = 0; bit < own.size() && !given.contains(cell); ++bit) {
                if (bits[bit] != circuit_.cells[cell][bit]) {
                    own[bit].set.push_back(formulas_.both(fires, bits[bit]));
                    own[bit].clear.push_back(formulas_.both(fires, !bits[bit]));
                }
            }
        }
    };
    const auto nextOf = [&](CellId cell) {
        Bits bits = circuit_.cells[cell];
        for (std::size_t bit = 0; bit < changes[cell].size(); ++bit) {
            const Formula stays = formulas_.both(bits[bit], !formulas_.any(changes[cell][bit].clear));
            bits[bit] = formulas_.either(formulas_.any(changes[cell][bit].set), stays);
        }
        return stored(bits, narrowest(program_.cells[cell].range));
    };
    // The offers come before the acceptances, which read their messages.
    for (const bool accepts : {false, true}) {
        for (const Command& command : program_.commands) {
            if ((command.kind == Command::Kind::Accept) != accepts ||
                circuit_.fires[program_.idOf(command)] == logic::never) {
                continue;
            }
            View view{{{program_.timeout, asTruth(timeout_)}}};
            for (std::uint32_t field = 0; accepts && field < program_.channels[command.channel].fields; ++field) {
                const CellId cell = program_.channels[command.channel].field(field);
                view.written[cell] = nextOf(cell);
            }
            apply(command, std::move(view));
        }
    }
    for (CellId id = 0; id < program_.cells.size(); ++id) {
        const program::Cell& cell = program_.cells[id];
        if (!hasLatches(cell) || placeOf_[id] != program::none || id == program_.hasStarted) {
            continue;
        }
        const Bits& next = next_.written[id] = nextOf(id);
        for (unsigned bit = 0; bit < narrowest(cell.range).bits; ++bit) {
            std::vector<Formula> startsSet{Formula::constant(cell.starts.empty() && (cell.initial >> bit & 1) != 0)};
            for (const auto& [first, when] : cell.starts) {
                startsSet.push_back((first >> bit & 1) != 0 ? when : logic::never);
            }
            circuit_.latches.push_back({circuit_.cells[id][bit], formulas_.any(startsSet), next[bit]});
        }
    }
}

void Circuit::ProgramEncoder::addControl() {
    const std::size_t count = program_.processes.size();
    std::vector<std::vector<Change>> moves(count);
    std::vector<std::vector<model::StateId>> sources(count);
    std::vector<std::vector<Formula>> keeping(count);
    std::vector<Formula> handingOver;
    for (const Command& command : program_.commands) {
        const Formula fires = circuit_.fires[program_.idOf(command)];
        moves[command.process].push_back({0, {command.process, command.to}, fires});
        sources[command.process].push_back(command.from);
        if (command.starts != program::none) {
            moves[command.starts].push_back({0, {command.starts, 1}, fires});
            sources[command.starts].push_back(program::absent);
        }
        if (command.keepsControl && command.kind != Command::Kind::Offer) {
            keeping[command.process].push_back(fires);
        } else if (command.process == program_.claim && !program_.leaving(command.process, command.to).empty()) {
            handingOver.push_back(fires);
        }
    }
    std::vector<Formula> busy;
    const auto addFlag = [&](Formula flag, Formula initial, const std::vector<Formula>& causes) {
        if (flag != logic::never) {
            busy.push_back(formulas_.either(formulas_.any(causes), formulas_.both(flag, !circuit_.moves)));
            circuit_.latches.push_back({flag, initial, busy.back()});
        }
    };
    for (program::ProcessId id = 0; id < count; ++id) {
        circuit_.addLatches(id, moves[id], sources[id]);
        Bits& place = next_.written[program_.processes[id].place] = circuit_.cells[program_.processes[id].place];
        for (unsigned bit = 0; bit < program_.cells[program_.processes[id].place].type.bits; ++bit) {
            Changes own;
            for (const Change& change : moves[id]) {
                ((change.move.to >> bit & 1U) != 0 ? own.set : own.clear).push_back(change.taken);
            }
            place[bit] =
                formulas_.either(formulas_.any(own.set), formulas_.both(place[bit], !formulas_.any(own.clear)));
        }
        addFlag(circuit_.inControl[id], logic::never, keeping[id]);
    }
    addFlag(afterClaim_, logic::never, handingOver);
    addFlag(unstarted_, logic::always, {});
    nextIsBetweenSteps_ = !formulas_.any(busy);
}

void Circuit::ProgramEncoder::addObservers() {
    const Formula looks = formulas_.both(formulas_.both(nextIsBetweenSteps_, circuit_.moves), !circuit_.failsNow_);
    for (std::size_t index = 0; index < program_.propositions.size(); ++index) {
        const Formula seen = circuit_.at(circuit_.task().violation()->firstObserver + index, 1);
        circuit_.latches.push_back(
            {seen, logic::never, formulas_.choose(looks, truth(program_.propositions[index], next_), seen)});
    }
}

void Circuit::addProgram(logic::Scope& scope, std::vector<Formula>& rules) {
    ProgramEncoder(*this, scope.space().budget()).run(rules);
    if (const ltl::Violation* violation = task().violation()) {
        addTableau(*violation, rules);
        rules.push_back(formulas.implies(startsLoop_, isBetweenSteps_));
    } else {
        addErrorLatch(rules);
        badEnd = task().isSafety() ? inError : formulas.both(deadlocked(), !inError);
    }
    badEnd = formulas.either(badEnd, pastLimit_);
}

} // namespace partialmodel::encode
