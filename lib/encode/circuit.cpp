#include "encode/circuit.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace partialmodel::encode {

using namespace model;

Circuit::Circuit(const Task& task, logic::Scope& scope) : StateCircuit(task, scope) {
    const Network& network = task.network();
    const bool hasPriority = network.hasPriority();
    std::vector<Formula> rules;
    if (network.program) {
        addProgram(scope, rules);
        stepRules = formulas.all(rules);
        return;
    }
    for (ActionId action = 0; action < network.actions.size(); ++action) {
        fires.push_back(enabled(action) == logic::never ? logic::never : newBit());
        if (hasPriority && !network.actions[action].urgent) {
            rules.push_back(formulas.implies(fires.back(), enabled(action)));
        }
    }
    moves = formulas.any(fires);
    for (ProcessId id = 0; id < network.processes.size(); ++id) {
        addSteps(id, scope, rules);
    }
    const StepEncoding steps = task.steps() == Steps::Parallel ? parallelSteps : interleavingSteps;
    rules.push_back(steps(formulas, task, fires));
    stateRules = wellFormed();
    if (const ltl::Violation* violation = task.violation()) {
        addTableau(*violation, rules);
    } else {
        badEnd = task.isSafety() ? canFail() : deadlocked();
    }
    stepRules = formulas.all(rules);
}

void Circuit::addSteps(ProcessId id, logic::Scope& scope, std::vector<Formula>& rules) {
    const Process& process = task().network().processes[id];
    // Only a formula looks at what follows a step into ERROR.
    const bool withErrors = task().violation() != nullptr;
    const std::size_t firstChange = changes_.size();
    std::vector<StateId> sources;
    std::vector<Cases> allowed(process.alphabet.size());
    std::vector<Formula> choiceBits;
    std::vector<std::pair<Formula, Move>> alternatives;

    for (auto t = process.transitions.begin(); t != process.transitions.end();) {
        const StateId from = t->from;
        const ActionId action = t->action;
        alternatives.clear();
        for (; t != process.transitions.end() && t->from == from && t->action == action; ++t) {
            scope.space().budget().tick(4);
            if ((withErrors || t->to != errorState) && allows(id, *t, scope) != logic::never) {
                alternatives.emplace_back(allows(id, *t, scope), Move{id, t->to, t->effect});
            }
        }
        // Among several, the first whose choice bit is set is taken, or else the last.
        Formula undecided = logic::always;
        for (std::size_t index = 0; index < alternatives.size(); ++index) {
            const bool isLast = index + 1 == alternatives.size();
            if (!isLast && index == choiceBits.size()) {
                choiceBits.push_back(newBit());
            }
            const Formula chosen = isLast ? undecided : formulas.both(undecided, choiceBits[index]);
            undecided = isLast ? undecided : formulas.both(undecided, !choiceBits[index]);
            const auto [guard, move] = alternatives[index];
            allowed[letter(id, action)].emplace_back(formulas.both(guard, chosen), from);
            if ((move.to != from || move.effect != noEffect) && fires[action] != logic::never) {
                changes_.push_back({action, move, formulas.all(std::array{fires[action], at(id, from), chosen})});
                sources.push_back(from);
            }
        }
    }
    for (std::size_t index = 0; index < allowed.size(); ++index) {
        rules.push_back(formulas.implies(fires[process.alphabet[index]], anyCase(id, std::move(allowed[index]))));
    }
    addLatches(id, std::span(changes_).subspan(firstChange), sources);
    if (!process.variables.empty()) {
        addVariableLatches(id, std::span(changes_).subspan(firstChange));
    }
}

void Circuit::addLatches(ProcessId id, std::span<const Change> changes, std::span<const StateId> sources) {
    struct Causes {
        std::vector<Formula> start, set, clear;
    };
    const StateEncoding& encoding = encodingOf(id);
    std::vector<Causes> causes(bits(id).size());
    for (const Start& start : task().network().processes[id].starts) {
        for (const std::uint32_t bit : encoding.setBits(start.state)) {
            causes[bit].start.push_back(start.guard);
        }
    }
    for (std::size_t index = 0; index < changes.size(); ++index) {
        if (changes[index].move.to == errorState) {
            continue;
        }
        const std::vector<std::uint32_t> before = encoding.setBits(sources[index]);
        const std::vector<std::uint32_t> after = encoding.setBits(changes[index].move.to);
        std::vector<std::uint32_t> flipped;
        std::ranges::set_symmetric_difference(before, after, std::back_inserter(flipped));
        for (const std::uint32_t bit : flipped) {
            (std::ranges::binary_search(after, bit) ? causes[bit].set : causes[bit].clear)
                .push_back(changes[index].taken);
        }
    }
    for (std::size_t bit = 0; bit < causes.size(); ++bit) {
        causes[bit].set.push_back(formulas.both(bits(id)[bit], !formulas.any(causes[bit].clear)));
        latches.push_back({bits(id)[bit], formulas.any(causes[bit].start), formulas.any(causes[bit].set)});
    }
}

/// A process takes at most one transition in a step, so at most one effect applies.
void Circuit::addVariableLatches(ProcessId id, std::span<const Change> changes) {
    const Process& process = task().network().processes[id];
    std::map<EffectId, std::vector<Formula>> uses;
    for (const Change& change : changes) {
        if (change.move.effect != noEffect && change.move.to != errorState) {
            uses[change.move.effect].push_back(change.taken);
        }
    }
    const std::vector<Bits>& now = variables(id);
    std::vector<Bits> next = now;
    for (const auto& [effect, ways] : uses) {
        const Formula applies = formulas.any(ways);
        const std::vector<Bits> after = valuesAfter(process.effect(effect), process.variables, now, formulas);
        for (std::size_t index = 0; index < now.size(); ++index) {
            for (std::size_t bit = 0; bit < now[index].size(); ++bit) {
                if (after[index][bit] != now[index][bit]) {
                    next[index][bit] = formulas.choose(applies, after[index][bit], next[index][bit]);
                }
            }
        }
    }
    for (std::size_t index = 0; index < now.size(); ++index) {
        for (std::size_t bit = 0; bit < now[index].size(); ++bit) {
            const bool startsSet = (process.variables[index].initial >> bit & 1) != 0;
            latches.push_back({now[index][bit], Formula::constant(startsSet), next[index][bit]});
        }
    }
}

Trace Circuit::decode(const logic::Valuation& design, Formula goal, std::size_t steps,
                      const std::function<void(std::size_t, logic::Valuation&)>& inputs) const {
    if (task().network().program) {
        return decodeProgram(design, goal, steps, inputs);
    }
    Trace trace{design};
    logic::Valuation values = design;
    values.resize(formulas.variableCount());
    const auto advance = [&](const logic::Evaluation& truth, Formula Latch::*source) {
        for (const Latch& latch : latches) {
            values[variableOf(latch.bit)] = truth(latch.*source) ? 1 : 0;
        }
    };
    advance(logic::Evaluation(formulas, values), &Latch::initial);
    for (std::size_t step = 0; step <= steps; ++step) {
        if (step < steps) {
            inputs(step, values);
        }
        const logic::Evaluation truth(formulas, values);
        if (truth(goal)) {
            if (truth(badEnd)) {
                trace.loopStart.reset();
            }
            if (task().isSafety()) {
                appendFailingStep(truth, trace.run);
            }
            return trace;
        }
        if (truth(startsLoop_)) {
            trace.loopStart = trace.run.size();
        }
        std::map<ActionId, std::vector<Move>> taken;
        for (const Change& change : changes_) {
            if (truth(change.taken)) {
                taken[change.action].push_back(change.move);
            }
        }
        for (ActionId action = 0; action < fires.size(); ++action) {
            if (truth(fires[action])) {
                trace.run.append(action, taken[action]);
            }
        }
        advance(truth, &Latch::next);
    }
    throw std::logic_error("the solver's run does not reach a bad state");
}

void Circuit::appendFailingStep(const logic::Evaluation& truth, Run& run) const {
    const Network& network = task().network();
    const GlobalState state = StateCircuit::decode(truth);
    const auto participants = network.participants();
    for (ActionId action = 0; action < participants.size(); ++action) {
        const auto failsHere = [&](ProcessId id) { return truth(fails(id, action)); };
        if (!truth(enabled(action)) || std::ranges::none_of(participants[action], failsHere)) {
            continue;
        }
        std::vector<Move> finalMoves;
        for (const ProcessId id : participants[action]) {
            // A transition into ERROR sorts last.
            const auto offered = network.processes[id].leaving(state[id], action);
            const auto isPresent = [&](const Transition& t) {
                return truth(t.guard) && truth(condition(id, t.effect));
            };
            const Transition& chosen = *std::find_if(offered.rbegin(), offered.rend(), isPresent);
            finalMoves.push_back({id, chosen.to, chosen.effect});
        }
        run.append(action, finalMoves);
        return;
    }
}

} // namespace partialmodel::encode
