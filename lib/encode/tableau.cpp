// The part of a circuit that follows a temporal formula. A latch for each temporal node says that the next position
// owes that node, and an input lets a step promise it. Loops become reachability as in Biere, Artho and Schuppan,
// "Liveness checking as safety checking" (2002), so an unrolling of the result finds the bounded lassos.

#include "encode/circuit.hpp"
#include "model/program/program.hpp"

#include <map>

namespace partialmodel::encode {
namespace {

using ltl::NodeId;
using ltl::Op;

/// The position that follows a stop: no action, and the fluents as they are.
struct IdleLogic {
    StateCircuit& circuit;

    Formula leaf(const ltl::Node& node) const {
        const Formula plain = node.op == Op::Fluent    ? circuit.at(node.observer, 1)
                              : node.op == Op::Actions ? logic::never
                                                       : node.condition;
        return node.negated ? !plain : plain;
    }
    Formula both(Formula a, Formula b) const { return circuit.formulas.both(a, b); }
    Formula either(Formula a, Formula b) const { return circuit.formulas.either(a, b); }
};

} // namespace

/// A step into ERROR is the run's last, so it shares its step with no other action.
void Circuit::addErrorLatch(std::vector<Formula>& rules) {
    std::vector<Formula> failures{failsNow_};
    for (const Change& change : changes_) {
        if (change.move.to == model::errorState) {
            failures.push_back(change.taken);
        }
    }
    if (const Formula failsNow = formulas.any(failures); failsNow != logic::never) {
        inError = newBit();
        latches.push_back({inError, logic::never, formulas.either(inError, failsNow)});
        rules.push_back(formulas.implies(inError, !moves));
        rules.push_back(task().network().program ? logic::always
                                                 : formulas.implies(failsNow, atMostOne(formulas, fires)));
    }
}

void Circuit::addTableau(const ltl::Violation& violation, std::vector<Formula>& rules) {
    std::map<Formula, Formula> nextOf;
    for (const Latch& latch : latches) {
        nextOf[latch.bit] = latch.next;
    }
    std::map<NodeId, Formula> promises;
    const auto promise = [&](NodeId id) { return promises.contains(id) ? promises[id] : promises[id] = newBit(); };
    std::vector<Formula> holds;
    std::vector<Formula> acceptances{moves};
    for (const ltl::Node& node : violation.nodes) {
        const auto id = static_cast<NodeId>(holds.size());
        std::vector<Formula> parts;
        for (const NodeId operand : node.operands) {
            parts.push_back(holds[operand]);
        }
        for (const model::ActionId action : node.actions) {
            parts.push_back(fires[action]);
        }
        Formula value = node.condition;
        switch (node.op) {
        case Op::Rigid:
            break;
        case Op::Fluent:
            value = nextOf.at(at(node.observer, 1));
            break;
        case Op::Actions:
        case Op::Or:
            value = formulas.any(parts);
            break;
        case Op::And:
            value = formulas.all(parts);
            break;
        case Op::Next:
            value = promise(node.operands[0]);
            break;
        case Op::Until:
            value = formulas.either(parts[1], formulas.both(parts[0], promise(id)));
            acceptances.push_back(formulas.both(moves, formulas.either(parts[1], !promise(id))));
            break;
        case Op::Release:
            value = formulas.both(parts[1], formulas.either(parts[0], promise(id)));
            break;
        }
        holds.push_back(node.negated ? !value : value);
    }

    const std::vector<Formula> idleTruth = ltl::truthWhenIdle(violation, IdleLogic{*this});
    std::vector<Formula> debts;
    std::vector<Formula> paidByIdling;
    promise(violation.root);
    for (const auto& [id, promised] : promises) {
        const Formula owes = debts.emplace_back(newBit());
        owed.emplace_back(id, owes);
        latches.push_back({owes, Formula::constant(id == violation.root), formulas.choose(moves, promised, owes)});
        rules.push_back(formulas.implies(formulas.both(moves, owes), holds[id]));
        paidByIdling.push_back(formulas.implies(owes, idleTruth[id]));
    }

    addErrorLatch(rules);
    const Formula stopped = formulas.either(inError, stuck());
    const Formula stopViolates = formulas.both(stopped, formulas.all(paidByIdling));
    badEnd = formulas.either(!formulas.any(debts), stopViolates);
    if (violation.needsLoops()) {
        addLoopCheck(acceptances);
    }
}

/// A step may guess that the loop starts, and copy the state. The loop has closed when the state equals the copy, and
/// each acceptance condition has held since, and no thread was treated unfairly.
void Circuit::addLoopCheck(const std::vector<Formula>& acceptances) {
    const Formula inLoop = newBit();
    startsLoop_ = formulas.both(newBit(), !inLoop);
    const Formula looping = formulas.either(inLoop, startsLoop_);
    std::vector<Formula> closed{inLoop};
    for (std::size_t index = 0, count = latches.size(); index < count; ++index) {
        const Formula original = latches[index].bit;
        const Formula copy = newBit();
        latches.push_back({copy, logic::never, formulas.choose(startsLoop_, original, copy)});
        closed.push_back(formulas.same(original, copy));
    }
    const auto seenInLoop = [&](Formula condition) {
        const Formula seen = newBit();
        latches.push_back({seen, logic::never, formulas.either(seen, formulas.both(looping, condition))});
        return seen;
    };
    for (const Formula acceptance : acceptances) {
        closed.push_back(seenInLoop(acceptance));
    }
    const model::Network& network = task().network();
    for (model::ProcessId id = 0; id < network.processes.size(); ++id) {
        const model::Process& process = network.processes[id];
        if (process.role != model::Role::Thread || !task().isFairToThreads()) {
            continue;
        }
        std::vector<Formula> possible;
        std::vector<Formula> taken;
        for (const model::ActionId action : process.alphabet) {
            possible.push_back(enabled(action));
            taken.push_back(network.program && action >= network.program->startAction() ? logic::never : fires[action]);
        }
        const Formula canMove = network.program ? canStartStep_[id] : formulas.any(possible);
        const Formula moved = seenInLoop(formulas.any(taken));
        const Formula excused = task().fairness() == Fairness::Weak ? seenInLoop(!canMove) : !seenInLoop(canMove);
        closed.push_back(formulas.either(moved, excused));
    }
    latches.push_back({inLoop, logic::never, looping});
    badLoop = formulas.all(closed);
}

} // namespace partialmodel::encode
