#include "engine/inductive_invariant.hpp"

#include "logic/substitute.hpp"

#include <map>

namespace partialmodel::engine {

using logic::Formula;

InductiveInvariant::InductiveInvariant(const encode::Task& task)
    : formulas(logic::withVariablesOf(task.network().formulas)),
      firstLocation(static_cast<logic::VariableId>(formulas.variableCount())) {
    for (const model::Process& process : task.network().processes) {
        formulas.addVariable({0, static_cast<int>(process.states.size()) - 1});
    }
    firstOwed = static_cast<logic::VariableId>(formulas.variableCount());
    for (std::size_t node = 0; task.violation() != nullptr && node < task.violation()->nodes.size(); ++node) {
        formulas.addVariable({0, 1});
    }
}

SharedInvariant fromCircuit(const encode::StateCircuit& circuit, Formula holds, std::vector<LinearInvariant> sums,
                            const Budget& budget, const encode::Circuit* whole) {
    auto result = std::make_shared<InductiveInvariant>(circuit.task());
    logic::Formulas& formulas = result->formulas;
    std::unordered_map<logic::VariableId, Formula> meanings;
    const auto define = [&](Formula bit, Formula meaning) { meanings[circuit.formulas.atom(bit).variable] = meaning; };

    const std::vector<model::Process>& processes = circuit.task().network().processes;
    for (model::ProcessId id = 0; id < processes.size(); ++id) {
        std::vector<std::vector<Formula>> setIn(circuit.bits(id).size());
        for (model::StateId state = 0; state < processes[id].states.size(); ++state) {
            for (const std::uint32_t bit : circuit.encodingOf(id).setBits(state)) {
                setIn[bit].push_back(formulas.equals(result->location(id), static_cast<int>(state)));
            }
        }
        for (std::size_t bit = 0; bit < setIn.size(); ++bit) {
            define(circuit.bits(id)[bit], formulas.any(setIn[bit]));
        }
    }
    if (whole != nullptr) {
        for (const auto& [node, bit] : whole->owed) {
            define(bit, formulas.equals(result->owes(node), 1));
        }
        if (whole->inError != logic::never) {
            define(whole->inError, logic::never);
        }
    }
    const auto meaningOf = [&](logic::Atom atom) {
        return atom.variable < result->firstLocation ? formulas.within(atom.variable, atom.values)
                                                     : meanings.at(atom.variable);
    };
    result->holds = substitute(circuit.formulas, holds, formulas, meaningOf, budget);
    result->sums = std::move(sums);
    return result;
}

SharedInvariant unmerged(const InductiveInvariant& invariant, const encode::Task& original,
                         const std::function<std::span<const model::StateId>(model::ProcessId)>& classesOf,
                         const Budget& budget) {
    auto result = std::make_shared<InductiveInvariant>(original);
    // For each process that shrank, and each merged state, the states that it stands for.
    std::map<logic::VariableId, std::vector<std::vector<model::StateId>>> members;
    for (model::ProcessId id = 0; id < original.plainNetwork().processes.size(); ++id) {
        const std::span<const model::StateId> classes = classesOf(id);
        for (model::StateId state = 0; state < classes.size(); ++state) {
            auto& own = members[invariant.location(id)];
            own.resize(std::max<std::size_t>(own.size(), classes[state] + 1));
            own[classes[state]].push_back(state);
        }
    }
    const auto meaningOf = [&](logic::Atom atom) {
        const auto shrunk = members.find(atom.variable);
        if (shrunk == members.end()) {
            return result->formulas.within(atom.variable, atom.values);
        }
        std::vector<Formula> cases;
        for (int merged = atom.values.low; merged <= atom.values.high; ++merged) {
            for (const model::StateId state : shrunk->second[merged]) {
                budget.tick(4);
                cases.push_back(result->formulas.equals(atom.variable, static_cast<int>(state)));
            }
        }
        return result->formulas.any(cases);
    };
    result->holds = substitute(invariant.formulas, invariant.holds, result->formulas, meaningOf, budget);

    for (const LinearInvariant& sum : invariant.sums) {
        std::vector<LinearInvariant::Term>& terms = result->sums.emplace_back().terms;
        for (const auto& [process, merged, weight] : sum.terms) {
            const auto shrunk = members.find(invariant.location(process));
            for (const model::StateId state : shrunk == members.end() ? std::vector{merged} : shrunk->second[merged]) {
                terms.push_back({process, state, weight});
            }
        }
        std::ranges::sort(terms, {}, [](const auto& term) { return std::pair(term.process, term.state); });
    }
    result->ranking = invariant.ranking;
    for (model::ProcessId id = 0; result->ranking && id < result->ranking->heights.size(); ++id) {
        if (const std::span<const model::StateId> classes = classesOf(id); !classes.empty()) {
            std::vector<std::uint32_t>& heights = result->ranking->heights[id];
            heights.clear();
            for (const model::StateId merged : classes) {
                heights.push_back(invariant.ranking->heights[id][merged]);
            }
        }
    }
    return result;
}

} // namespace partialmodel::engine
