// Invariants from the SAT engines, restated in the verifier's variables.

#include "certify/make/search.hpp"
#include "engine/ic3_search.hpp"
#include "engine/linear.hpp"
#include "engine/prover.hpp"

#include <set>

namespace partialmodel::proof {
namespace {

using engine::Answer;

/// An engine's question, and the way back from its circuit.
class Question {
public:
    Question(const Goal& goal, const Budget& budget)
        : goal_(goal), budget_(budget), all_(goal.subject.model, goal.task.network(), budget),
          designs_(goal.design ? all_.space.only(*goal.design) : all_.all), scope_(all_.space, designs_),
          words_(goal.subject, goal.task.property()), alignment_(goal.task, words_) {}

    std::optional<Invariant> askStructure() {
        engine::Walker walker(goal_.task, all_.space);
        engine::InvariantProver prover(context(), designs_, walker);
        const bool easy = proves(prover.tryFirst());
        if (!easy && !proves(prover.tryHarder())) {
            return std::nullopt;
        }
        return restate(prover.circuit(), prover.invariant(), {}, !easy);
    }

    std::optional<Invariant> askIc3() {
        encode::Circuit circuit(goal_.task, scope_);
        engine::ic3::Levels levels(1);
        engine::ic3::Search search(context(), circuit, designs_, levels);
        if (!proves(search.run(circuit.badEnd))) {
            return std::nullopt;
        }
        // The verifier's states all lie before ERROR.
        const auto beforeError = [&](logic::Atom atom) {
            const Formula bit = circuit.formulas.within(atom.variable, atom.values);
            return bit == circuit.inError ? logic::never : bit;
        };
        const Formula invariant =
            substitute(circuit.formulas, search.invariant(), circuit.formulas, beforeError, budget_);
        // The latches of the processes are followed by those of the nodes that can be owed, in order.
        std::size_t latch = 0;
        for (model::ProcessId id = 0; id < alignment_.variableOfProcess.size(); ++id) {
            latch += circuit.bits(id).size();
        }
        Bits bits;
        for (const auto& [node, owed] : alignment_.owed) {
            bits[circuit.variableOf(circuit.latches.at(latch++).bit)] = owed;
        }
        return restate(circuit, invariant, std::move(bits), true);
    }

private:
    /// What each bit of a circuit means.
    using Bits = std::unordered_map<logic::VariableId, Formula>;

    engine::Context context() { return {goal_.task, all_.space, designs_}; }

    static bool proves(const Answer& answer) {
        if (answer.kind == Answer::Kind::Violated) {
            throw std::logic_error("the search for a certificate found a violation of a property that was proved");
        }
        return answer.kind == Answer::Kind::Proved;
    }

    /// The sums that the engines work with, by their formulas in the circuit. A solver finds it hard to see that a
    /// step keeps such a formula, whereas a sum needs only that the step's changes cancel.
    std::map<Formula, Invariant::Sum> findSums(encode::StateCircuit& circuit, bool withPairs) {
        std::map<Formula, Invariant::Sum> sums;
        engine::LiveParts live(goal_.task.network(), scope_);
        const auto collect = [&] {
            for (const engine::LinearInvariant& linear : engine::findLinearInvariants(live)) {
                // The verifier's sums are over processes, so one with a fluent stays a formula.
                if (linear.terms.back().process >= goal_.subject.processes.size()) {
                    continue;
                }
                Invariant::Sum sum;
                for (const auto& [process, state, weight] : linear.terms) {
                    sum[goal_.subject.processes[process]][state] = static_cast<int>(weight);
                }
                sums.emplace(engine::toFormula(linear, budget_, circuit), std::move(sum));
            }
        };
        collect();
        if (withPairs) {
            live.refineByPairs();
            collect();
        }
        sums.erase(logic::always);
        return sums;
    }

    void addProcessBits(const encode::StateCircuit& circuit, Bits& bits) {
        for (model::ProcessId id = 0; id < alignment_.variableOfProcess.size(); ++id) {
            std::vector<std::vector<Formula>> setIn(circuit.bits(id).size());
            for (model::StateId state = 0; state < goal_.task.network().processes[id].states.size(); ++state) {
                for (const std::uint32_t bit : circuit.encodingOf(id).setBits(state)) {
                    setIn[bit].push_back(words_.formulas.equals(alignment_.variableOfProcess[id], state));
                }
            }
            for (std::size_t bit = 0; bit < setIn.size(); ++bit) {
                bits[circuit.formulas.atom(circuit.bits(id)[bit]).variable] = words_.formulas.any(setIn[bit]);
            }
        }
    }

    Invariant restate(encode::StateCircuit& circuit, Formula formula, Bits bits, bool withPairs) {
        const std::map<Formula, Invariant::Sum> sums = findSums(circuit, withPairs);
        Invariant invariant;
        std::vector<Formula> facts;
        std::set<Formula> seen;
        for (std::vector pending{formula}; !pending.empty();) {
            const Formula fact = pending.back();
            pending.pop_back();
            if (!seen.insert(fact).second) {
                continue;
            }
            if (sums.contains(fact)) {
                invariant.sums.push_back(sums.at(fact));
            } else if (fact.negated() || circuit.formulas.isAtom(fact)) {
                facts.push_back(fact);
            } else {
                std::ranges::copy(circuit.formulas.operands(fact), std::back_inserter(pending));
            }
        }
        addProcessBits(circuit, bits);
        const auto meaning = [&](logic::Atom atom) {
            return atom.variable < words_.firstProcess ? words_.formulas.within(atom.variable, atom.values)
                                                       : bits.at(atom.variable);
        };
        invariant.nodes =
            words_.write(substitute(circuit.formulas, circuit.formulas.all(facts), words_.formulas, meaning, budget_));
        return invariant;
    }

    const Goal& goal_;
    const Budget& budget_;
    model::Designs all_;
    logic::DesignSet designs_;
    logic::Scope scope_;
    Vocabulary words_;
    Alignment alignment_;
};

} // namespace

std::optional<Invariant> invariantFromStructure(const Goal& goal, const Budget& budget) {
    return goal.task.violation() != nullptr ? std::nullopt : Question(goal, budget).askStructure();
}

std::optional<Invariant> invariantFromIc3(const Goal& goal, const Budget& budget) {
    return Question(goal, budget).askIc3();
}

} // namespace partialmodel::proof
