#include "certify/verify/program_step.hpp"

namespace partialmodel::proof {
namespace {

ProgramStep::Number flagOf(logic::Formula truth) {
    ProgramStep::Number number = ProgramStep::constant(0);
    number[0] = truth;
    return number;
}

template <class BitAt>
ProgramStep::Number numberOf(BitAt bitAt) {
    ProgramStep::Number number;
    for (std::size_t bit = 0; bit < number.size(); ++bit) {
        number[bit] = bitAt(bit);
    }
    return number;
}

} // namespace

ProgramStep::Number ProgramStep::constant(std::int64_t value) {
    return numberOf([&](std::size_t bit) { return Formula::constant((value >> bit & 1) != 0); });
}

ProgramStep::Number ProgramStep::cut(Number number, model::IntegerType type) {
    return numberOf([&](std::size_t bit) {
        return bit < type.bits ? number[bit] : type.isSigned ? number[type.bits - 1] : logic::never;
    });
}

ProgramStep::Number ProgramStep::pick(Formula test, const Number& a, const Number& b) {
    return numberOf([&](std::size_t bit) { return formulas_.choose(test, a[bit], b[bit]); });
}

ProgramStep::Formula ProgramStep::equal(const Number& a, const Number& b) {
    return formulas_.all(numberOf([&](std::size_t bit) { return formulas_.same(a[bit], b[bit]); }));
}

/// After a subtraction, the carry says that `a` is at least `b` without signs.
ProgramStep::Number ProgramStep::add(const Number& a, const Number& b, bool subtracts, Formula* carryOut) {
    Formula carry = Formula::constant(subtracts);
    const Number sum = numberOf([&](std::size_t bit) {
        const Formula differ = !formulas_.same(a[bit], subtracts ? !b[bit] : b[bit]);
        const Formula digit = !formulas_.same(differ, carry);
        carry = formulas_.choose(differ, carry, a[bit]);
        return digit;
    });
    if (carryOut != nullptr) {
        *carryOut = carry;
    }
    return sum;
}

ProgramStep::Number ProgramStep::divide(const Number& a, const Number& b, bool wantsRemainder) {
    const auto negatedIf = [&](Formula test, const Number& number) {
        return pick(test, add(constant(0), number, true), number);
    };
    const Number dividend = negatedIf(a.back(), a);
    const Number divisor = negatedIf(b.back(), b);
    Number quotient = constant(0);
    Number rest = constant(0);
    for (std::size_t at = dividend.size(); at-- > 0;) {
        rest = numberOf([&](std::size_t bit) { return bit == 0 ? dividend[at] : rest[bit - 1]; });
        const Number less = add(rest, divisor, true, &quotient[at]);
        rest = pick(quotient[at], less, rest);
    }
    const Number result =
        wantsRemainder ? negatedIf(a.back(), rest) : negatedIf(!formulas_.same(a.back(), b.back()), quotient);
    return pick(formulas_.any(b), result, constant(0));
}

ProgramStep::Number ProgramStep::apply(model::Operation op, const Number& a, const Number& b) {
    using enum model::Operation;
    Number result = op == Multiply ? constant(0) : a;
    Formula atLeast;
    switch (op) {
    case Not:
        return flagOf(!formulas_.any(a));
    case And:
    case Or: {
        const std::array truths{formulas_.any(a), formulas_.any(b)};
        return flagOf(op == And ? formulas_.all(truths) : formulas_.any(truths));
    }
    case Equal:
        return flagOf(equal(a, b));
    case Less:
    case Below:
        add(a, b, true, &atLeast);
        return flagOf(op == Below ? !atLeast
                                  : formulas_.choose(formulas_.same(a.back(), b.back()), !atLeast, a.back()));
    case Add:
    case Subtract:
        return add(a, b, op == Subtract);
    case Multiply:
        for (std::size_t shift = 0; shift < b.size(); ++shift) {
            result = add(result, numberOf([&](std::size_t bit) {
                             return bit < shift ? logic::never : formulas_.both(a[bit - shift], b[shift]);
                         }),
                         false);
        }
        return result;
    case Divide:
    case Remainder:
        return divide(a, b, op == Remainder);
    case ShiftLeft:
    case ShiftRight:
        for (std::size_t power = 0, by = 1; by < a.size(); ++power, by *= 2) {
            const Number shifted = numberOf([&](std::size_t bit) {
                return op == ShiftRight ? result[std::min(bit + by, a.size() - 1)]
                       : bit < by       ? logic::never
                                        : result[bit - by];
            });
            result = pick(b[power], shifted, result);
        }
        return result;
    default:
        return numberOf([&](std::size_t bit) {
            return op == BitAnd  ? formulas_.both(a[bit], b[bit])
                   : op == BitOr ? formulas_.either(a[bit], b[bit])
                                 : !formulas_.same(a[bit], b[bit]);
        });
    }
}

ProgramStep::Number ProgramStep::read(const View& view, program::CellId cell) const {
    return view.written.contains(cell) ? view.written.at(cell) : view.state.cells[cell];
}

ProgramStep::Number ProgramStep::value(const View& view, program::TermId id) {
    const program::Term term = program_.terms[id];
    budget_.tick(30 + 30 * term.size);
    if (term.arity() == 0) {
        return term.isConstant() ? constant(term.value) : read(view, term.cell());
    }
    const Number a = value(view, term.operands[0]);
    const Number b = value(view, term.operands[1]);
    if (term.is(model::Operation::Choose)) {
        const Number c = value(view, term.operands[2]);
        return pick(formulas_.any(a), b, c);
    }
    Number result = term.kind == program::Term::Kind::Apply ? apply(term.op, a, b) : constant(0);
    for (std::uint32_t at = 0; at < term.size; ++at) {
        result = pick(equal(a, constant(at)), read(view, term.cell() + at), result);
    }
    return result;
}

ProgramStep::Formula ProgramStep::holds(const State& state, program::TermId term) {
    return formulas_.any(value({state}, term));
}

ProgramStep::State ProgramStep::start() {
    State state{{}, std::vector(program_.processes.size(), logic::never)};
    for (const program::Cell& cell : program_.cells) {
        Number& first = state.cells.emplace_back(constant(cell.initial));
        for (const auto& [number, when] : cell.starts) {
            first = pick(when, constant(number), first);
        }
    }
    return state;
}

ProgramStep::Formula ProgramStep::allows(const View& view, const program::Command& command) {
    const program::Process& process = program_.processes[command.process];
    budget_.tick(30);
    const Formula isThere =
        process.isClaim
            ? logic::never
            : formulas_.both(equal(view.state.cells[process.place], constant(command.from)), command.designs);
    if (isThere == logic::never) {
        return isThere;
    }
    // Only a process that is not there can be started.
    const Formula hasRoom =
        command.starts == program::none
            ? logic::always
            : equal(view.state.cells[program_.processes[command.starts].place], constant(program::absent));
    return formulas_.all(std::array{isThere, hasRoom, formulas_.any(value(view, command.guard))});
}

void ProgramStep::run(const program::Command& command, View& view, Outcome& outcome) {
    for (const program::Statement& statement : command.body) {
        const Number given = value(view, statement.value);
        if (statement.isCheck()) {
            const Formula isOver = formulas_.either(outcome.faults[1], outcome.faults[2]);
            Formula& fault = outcome.faults.at(static_cast<std::size_t>(program_.faults[statement.fault].kind));
            fault = formulas_.either(fault, formulas_.both(!isOver, !formulas_.any(given)));
            continue;
        }
        const program::Term target = program_.terms[statement.target];
        const Number index = value(view, target.operands[0]);
        for (std::uint32_t at = 0; at < target.size; ++at) {
            const program::CellId cell = target.cell() + at;
            view.written[cell] =
                pick(equal(index, constant(at)), cut(given, program_.cells[cell].type), read(view, cell));
        }
    }
    view.written[program_.processes[command.process].place] = constant(command.to);
    outcome.inControl = command.keepsControl ? command.process : program::none;
}

/// Whoever has control.
std::vector<ProgramStep::Choice> ProgramStep::ready(const State& state, Formula timeout) {
    using Kind = program::Command::Kind;
    std::vector<Choice> list;
    for (const program::Command& command : program_.commands) {
        View view{state, {{program_.timeout, flagOf(timeout)}}};
        const Formula isAllowed = command.kind == Kind::Accept ? logic::never : allows(view, command);
        if (isAllowed != logic::never && command.kind != Kind::Offer) {
            list.push_back({program_.idOf(command), program::none, isAllowed});
        } else if (Outcome unused; isAllowed != logic::never) {
            run(command, view, unused);
            for (const program::Command& other : program_.commands) {
                if (other.kind == Kind::Accept && other.channel == command.channel &&
                    other.process != command.process) {
                    list.push_back(
                        {program_.idOf(command), program_.idOf(other), formulas_.both(isAllowed, allows(view, other))});
                }
            }
        }
    }
    return list;
}

ProgramStep::Choices ProgramStep::choices(const State& state) {
    std::vector<Formula> any;
    std::vector<Formula> goingOn;
    for (const Choice& choice : ready(state, logic::never)) {
        any.push_back(choice.isEnabled);
        goingOn.push_back(formulas_.both(choice.isEnabled, state.control[program_.commands[choice.command].process]));
    }
    Choices found{.isBetweenSteps = !formulas_.any(goingOn), .timeout = !formulas_.any(any)};
    found.list = ready(state, found.timeout);
    for (Choice& choice : found.list) {
        const Formula hasTurn =
            formulas_.either(found.isBetweenSteps, state.control[program_.commands[choice.command].process]);
        choice.isEnabled = formulas_.both(choice.isEnabled, hasTurn);
    }
    return found;
}

ProgramStep::Outcome ProgramStep::take(const State& state, const Choice& choice, Formula timeout) {
    View view{state, {{program_.timeout, flagOf(timeout)}}};
    Outcome outcome;
    run(program_.commands[choice.command], view, outcome);
    if (choice.acceptance != program::none) {
        run(program_.commands[choice.acceptance], view, outcome);
    }
    outcome.cells = std::move(view.written);
    std::erase_if(outcome.cells, [&](const auto& entry) {
        return program_.cells[entry.first].role == program::Cell::Role::Transient;
    });
    return outcome;
}

ProgramStep::Formula ProgramStep::isDeadlocked(const State& state, const Choices& choices) {
    std::vector<Formula> stuck;
    std::vector<Formula> unfinished;
    std::ranges::transform(choices.list, std::back_inserter(stuck),
                           [](const Choice& choice) { return !choice.isEnabled; });
    for (const program::Process& process : program_.processes) {
        for (std::uint32_t place = 0; place < process.places.size() && !process.isClaim; ++place) {
            unfinished.push_back(process.places[place].isEnd ? logic::never
                                                             : equal(state.cells[process.place], constant(place)));
        }
    }
    stuck.push_back(formulas_.any(unfinished));
    return formulas_.all(stuck);
}

} // namespace partialmodel::proof
