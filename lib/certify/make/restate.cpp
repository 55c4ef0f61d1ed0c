// An engine's invariant in the verifier's variables.

#include "certify/make/search.hpp"
#include "model/pending_fluents.hpp"

namespace partialmodel::proof {
namespace {

/// The verifier's variable for each of the invariant's. The engines and the verifier put a formula in the same shape,
/// but number its nodes and fluents differently.
std::map<logic::VariableId, logic::VariableId> align(const engine::Task& task, const engine::InductiveInvariant& found,
                                                     const Vocabulary& words) {
    std::map<logic::VariableId, logic::VariableId> renamed;
    const ltl::Violation* violation = task.violation();
    if (violation == nullptr) {
        return renamed;
    }
    std::map<ltl::NodeId, std::uint32_t> twins{{violation->root, words.monitor->root}};
    for (auto pair = twins.rbegin(); pair != twins.rend(); ++pair) {
        const auto [id, twinId] = *pair;
        const ltl::Node& node = violation->nodes[id];
        const Monitor::Node& twin = words.monitor->nodes[twinId];
        if (node.operands.size() != twin.operands.size()) {
            throw std::logic_error("the engines and the verifier read a formula differently");
        }
        for (std::size_t index = 0; index < node.operands.size(); ++index) {
            twins.emplace(node.operands[index], twin.operands[index]);
        }
        if (node.op == ltl::Op::Fluent) {
            renamed[found.location(node.observer)] = words.fluent(twin.fluent);
        }
        if (words.owed[twinId] != logic::never) {
            renamed[found.owes(id)] = words.formulas.atom(words.owed[twinId]).variable;
        }
    }
    return renamed;
}

/// The invariant of a program names its variables itself.
Invariant restateProgram(const Subject& subject, const engine::InductiveInvariant& found) {
    const logic::Formulas& formulas = found.formulas;
    Invariant invariant;
    std::unordered_map<std::uint32_t, int> numbers;
    const auto numberOf = [&](logic::Formula formula) {
        return numbers.at(formula.node()) * (formula.negated() ? -1 : 1);
    };
    for (const logic::Formula node : formulas.cone(std::vector{found.holds})) {
        Invariant::Node& written = invariant.nodes.emplace_back();
        if (formulas.isAtom(node)) {
            const auto [variable, values] = formulas.atom(node);
            written = {variable < subject.decisions.size() ? "decision " + subject.decisions[variable]
                                                           : found.names.at(variable),
                       values.low, values.high};
        }
        std::ranges::transform(formulas.operands(node), std::back_inserter(written.operands), numberOf);
        numbers[node.node()] = static_cast<int>(invariant.nodes.size());
    }
    invariant.nodes.push_back({.operands = {numberOf(found.holds)}});
    return invariant;
}

} // namespace

Invariant restate(const Subject& subject, const engine::Task& given, const engine::InductiveInvariant& found,
                  const Budget& budget) {
    if (subject.network.program) {
        return restateProgram(subject, found);
    }
    const std::optional<model::Property> rewritten =
        given.isLiveness() ? withPendingFluents(given.property()) : std::nullopt;
    const engine::Task task = rewritten ? engine::Task(subject.network, *rewritten, given.options()) : given;
    Vocabulary words(subject, task.property());
    const std::map<logic::VariableId, logic::VariableId> renamed = align(task, found, words);
    const auto meaning = [&](logic::Atom atom) {
        const bool isSame = atom.variable < words.firstFluent;
        return words.formulas.within(isSame ? atom.variable : renamed.at(atom.variable), atom.values);
    };
    Invariant invariant{words.write(substitute(found.formulas, found.holds, words.formulas, meaning, budget))};
    for (const engine::LinearInvariant& linear : found.sums) {
        Invariant::Sum& sum = invariant.sums.emplace_back();
        for (const auto& [process, state, weight] : linear.terms) {
            sum[subject.processes[process]][static_cast<int>(state)] = static_cast<int>(weight);
        }
    }
    if (found.ranking) {
        Ranking& ranking = invariant.ranking.emplace();
        for (const model::ProcessId id : found.ranking->order) {
            const std::vector<std::uint32_t>& heights = found.ranking->heights[id];
            ranking.heights.emplace_back(subject.processes[id], std::vector<int>(heights.begin(), heights.end()));
        }
        for (const std::vector<model::ActionId>& path : found.ranking->paths) {
            std::ranges::transform(path, std::back_inserter(ranking.paths.emplace_back()),
                                   [&](model::ActionId action) { return subject.actions[action]; });
        }
    }
    return invariant;
}

} // namespace partialmodel::proof
