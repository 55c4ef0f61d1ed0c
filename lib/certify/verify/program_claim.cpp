#include "certify/verify/program_claim.hpp"

#include "certify/verify/program_step.hpp"

#include <fmt/format.h>

namespace partialmodel::proof {
namespace {

std::optional<program::TermId> invariantIn(const model::Property& property) {
    const auto* formula = property.as<model::Temporal>();
    const bool isInvariant = formula != nullptr && !formula->claim && formula->nodes.size() == 2 &&
                             formula->nodes[0].op == model::Temporal::Op::Fluent &&
                             formula->nodes[1].op == model::Temporal::Op::Always;
    return isInvariant ? formula->fluents[0].proposition : std::nullopt;
}

/// A formula sees only the states in which the program has started.
ProgramStep::State seenBy(const model::Property& property, const program::Program& program, ProgramStep::State state) {
    state.cells[program.hasStarted] = ProgramStep::constant(invariantIn(property) ? 1 : 0);
    return state;
}

class ProgramSystem {
public:
    using Formula = logic::Formula;
    using State = ProgramStep::State;

    ProgramSystem(const Subject& subject, const model::Property& property, const Budget& budget)
        : subject_(subject), program_(*subject.network.program->source), property_(property), budget_(budget),
          formulas_(subject.network.formulas), step_(program_, formulas_, budget) {
        for (std::size_t id = 0; id < subject.decisions.size(); ++id) {
            names_.add("decision " + subject.decisions[id]);
        }
        for (program::CellId id = 0; id < program_.cells.size(); ++id) {
            ProgramStep::Number bits = ProgramStep::constant(0);
            for (unsigned bit = 0;
                 bit < program_.cells[id].type.bits && program_.cells[id].role != program::Cell::Role::Transient;
                 ++bit) {
                bits[bit] = newBit(fmt::format("cell {} bit {}", id, bit));
                bitOf_.emplace_back(id, bit);
            }
            now_.cells.push_back(ProgramStep::cut(bits, program_.cells[id].type));
        }
        for (program::ProcessId id = 0; id < program_.processes.size(); ++id) {
            now_.control.push_back(newBit(fmt::format("control {}", id)));
            bitOf_.emplace_back(program::none, id);
        }
        now_ = seenBy(property_, program_, std::move(now_));
    }

    std::vector<Obligation> obligations(const std::optional<logic::Valuation>& design, const Invariant& invariant) {
        std::vector<Formula> given{subject_.constraints(formulas_)};
        for (logic::VariableId id = 0; design && id < design->size(); ++id) {
            given.push_back(formulas_.equals(id, (*design)[id]));
        }
        const auto within = [&](std::vector<Formula> parts) {
            parts.insert(parts.end(), given.begin(), given.end());
            return formulas_.all(parts);
        };
        const Formula starts = within({!truthOf(invariant, seenBy(property_, program_, step_.start()))});
        given.push_back(truthOf(invariant, now_));
        const ProgramStep::Choices choices = step_.choices(now_);
        std::vector<Formula> bad{property_.as<model::DeadlockFreedom>() != nullptr ? step_.isDeadlocked(now_, choices)
                                                                                   : logic::never};
        std::vector<Formula> rules;
        const State next = nextState(choices, rules, bad);
        rules.push_back(!truthOf(invariant, next));
        std::vector<Obligation> result{{"start", "the invariant does not hold at the start"},
                                       {"step", "a step leads out of the invariant"},
                                       {"bad", "the invariant allows a violation"}};
        const std::array all{starts, within(rules), within({formulas_.any(bad)})};
        for (std::size_t index = 0; index < all.size(); ++index) {
            encode(formulas_, all.at(index), names_, result[index], budget_);
        }
        return result;
    }

private:
    Formula newBit(const std::string& name) {
        names_.add(name);
        return formulas_.equals(formulas_.addVariable({0, 1}), 1);
    }

    /// For `[]p`, the invariant is taken together with p.
    Formula truthOf(const Invariant& invariant, const State& state) {
        std::vector<Formula> known{logic::always};
        for (const Invariant::Node& node : invariant.nodes) {
            budget_.tick(8 + node.operands.size());
            std::vector<Formula> parts;
            for (const std::int64_t operand : node.operands) {
                if (operand == 0 || std::abs(operand) >= std::ssize(known)) {
                    throw Refusal("a node of the invariant has an operand that is not an earlier node");
                }
                parts.push_back(operand < 0 ? !known[-operand] : known[operand]);
            }
            known.push_back(node.variable.empty() ? formulas_.all(parts) : atomOf(node, state));
        }
        const std::optional<program::TermId> required = invariantIn(property_);
        if (!required) {
            return known.back();
        }
        const Formula isSeen = step_.choices(state).isBetweenSteps;
        return formulas_.both(known.back(), formulas_.implies(isSeen, step_.holds(state, *required)));
    }

    Formula atomOf(const Invariant::Node& node, const State& state) {
        const std::size_t variable = names_.find(node.variable);
        if (variable < subject_.decisions.size()) {
            return formulas_.within(variable, {node.low, node.high});
        }
        if (variable - subject_.decisions.size() >= bitOf_.size() || node.low != 1 || node.high != 1) {
            throw Refusal("the invariant can only ask whether a bit of the state is set");
        }
        const auto [cell, index] = bitOf_[variable - subject_.decisions.size()];
        return cell == program::none ? state.control[index] : state.cells[cell][index];
    }

    /// The step takes the first choice whose input is set, which must be enabled, and must not end the run.
    State nextState(const ProgramStep::Choices& choices, std::vector<Formula>& rules, std::vector<Formula>& bad) {
        State next{now_.cells, std::vector(now_.control.size(), logic::never)};
        Formula undecided = logic::always;
        for (const ProgramStep::Choice& choice : choices.list) {
            const Formula input = newBit(fmt::format("takes {} {}", choice.command, choice.acceptance));
            const Formula taken = formulas_.both(undecided, input);
            undecided = formulas_.both(undecided, !input);
            const ProgramStep::Outcome outcome = step_.take(now_, choice, choices.timeout);
            const auto [assertion, error, limit] = outcome.faults;
            const Formula fails = property_.as<model::Safety>() != nullptr ? formulas_.any(outcome.faults) : limit;
            bad.push_back(formulas_.both(choice.isEnabled, fails));
            rules.push_back(formulas_.implies(taken, formulas_.all(std::array{choice.isEnabled, !error, !limit})));
            for (const auto& [cell, bits] : outcome.cells) {
                for (std::size_t bit = 0; bit < bits.size(); ++bit) {
                    next.cells[cell][bit] = formulas_.choose(taken, bits[bit], next.cells[cell][bit]);
                }
            }
            if (outcome.inControl != program::none) {
                next.control[outcome.inControl] = formulas_.either(next.control[outcome.inControl], taken);
            }
        }
        rules.push_back(!undecided);
        return next;
    }

    const Subject& subject_;
    const program::Program& program_;
    const model::Property& property_;
    const Budget& budget_;
    logic::Formulas formulas_;
    ProgramStep step_;
    NameTable names_{"variable"};
    /// For each variable after the decisions: its cell and bit, or `none` and the process in control.
    std::vector<std::pair<program::CellId, std::uint32_t>> bitOf_;
    State now_;
};

} // namespace

bool coversInProgram(const model::Property& property) {
    return property.as<model::DeadlockFreedom>() != nullptr || property.as<model::Safety>() != nullptr ||
           invariantIn(property);
}

std::vector<Obligation> programObligations(const Subject& subject, const model::Property& property,
                                           const std::optional<logic::Valuation>& design, const Invariant& invariant,
                                           const Budget& budget) {
    return ProgramSystem(subject, property, budget).obligations(design, invariant);
}

logic::Formula replayProgram(const Subject& subject, const model::Property& property, const Trace& trace,
                             logic::Formulas& formulas, const Budget& budget) {
    const program::Program& program = *subject.network.program->source;
    const logic::Valuation design = subject.design(trace.design);
    ProgramStep step(program, formulas, budget);
    ProgramStep::State state = seenBy(property, program, step.start());
    const std::optional<program::TermId> required = invariantIn(property);
    // The designs that have come so far, and those that have violated the property on the way.
    logic::Formula going = logic::always;
    logic::Formula violated = logic::never;
    for (std::size_t at = 0;; ++at) {
        const ProgramStep::Choices choices = step.choices(state);
        const logic::Formula isBad = required ? formulas.both(choices.isBetweenSteps, !step.holds(state, *required))
                                     : property.as<model::DeadlockFreedom>() != nullptr
                                         ? step.isDeadlocked(state, choices)
                                         : logic::never;
        violated = formulas.either(violated, formulas.both(going, isBad));
        if (at >= trace.steps.size()) {
            break;
        }
        const program::CommandId command = subject.actions.find(trace.steps[at].action);
        const bool offers =
            command < program.commands.size() && program.commands[command].kind == program::Command::Kind::Offer;
        const program::CommandId acceptance =
            offers && ++at < trace.steps.size() ? subject.actions.find(trace.steps[at].action) : program::none;
        const auto choice = std::ranges::find_if(choices.list, [&](const ProgramStep::Choice& next) {
            return next.command == command && next.acceptance == acceptance;
        });
        if (choice == choices.list.end()) {
            throw Refusal(fmt::format("step {} of a trace cannot be taken", at + 1));
        }
        const ProgramStep::Outcome outcome = step.take(state, *choice, choices.timeout);
        const auto [assertion, error, limit] = outcome.faults;
        going = formulas.both(going, choice->isEnabled);
        if (property.as<model::Safety>() != nullptr) {
            violated = formulas.either(violated, formulas.both(going, formulas.either(assertion, error)));
        }
        going = formulas.all(std::array{going, !error, !limit});
        std::ranges::for_each(outcome.cells, [&](const auto& entry) { state.cells[entry.first] = entry.second; });
        for (program::ProcessId id = 0; id < state.control.size(); ++id) {
            state.control[id] = logic::Formula::constant(id == outcome.inControl);
        }
    }
    if (!logic::Evaluation(formulas, design)(violated)) {
        throw Refusal("a trace is no violation in its design");
    }
    return violated;
}

} // namespace partialmodel::proof
