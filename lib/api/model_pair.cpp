#include "api/model_pair.hpp"

#include "lts/reduce.hpp"
#include "model/program/program.hpp"

#include <fmt/format.h>

#include <set>
#include <unordered_map>

namespace partialmodel::api {
namespace {

/// Of a program it keeps only the guards, with a process for each cell that a decision starts.
model::Network simplified(const model::Network& network, const Budget& budget) {
    if (!network.program) {
        return lts::MergedStates(network, budget).network();
    }
    model::Network outline = network;
    for (const program::Cell& cell : network.program->cells) {
        if (!cell.starts.empty()) {
            model::Process& process =
                outline.processes.emplace_back(model::Process{.name = cell.name, .states = {{}}, .starts = {}});
            std::ranges::for_each(cell.starts, [&](const auto& start) { process.starts.push_back({0, start.second}); });
        }
    }
    outline.program.reset();
    return outline;
}

void appendApart(model::Network& whole, const model::Network& part) {
    const auto offset = static_cast<model::ActionId>(whole.actions.size());
    whole.actions.insert(whole.actions.end(), part.actions.begin(), part.actions.end());
    for (model::Process process : part.processes) {
        for (model::ActionId& action : process.alphabet) {
            action += offset;
        }
        for (model::Transition& transition : process.transitions) {
            transition.action += offset;
        }
        whole.processes.push_back(std::move(process));
    }
}

} // namespace

ModelPair::ModelPair(const model::PartialModel& first, const model::PartialModel& second, bool sharing,
                     const Budget& budget)
    : both{.notation = first.notation,
           .sources = first.sources,
           .system = first.system,
           .decisions = first.decisions,
           .constraints = first.constraints},
      networks{simplified(first.network, budget), simplified(second.network, budget)},
      decisionsOfFirst_(first.decisions.size()) {
    logic::Formulas& pool = both.network.formulas = networks[0].formulas;
    const logic::Formulas& other = networks[1].formulas;
    std::unordered_map<std::string, logic::VariableId> named;
    for (logic::VariableId id = 0; sharing && id < first.decisions.size(); ++id) {
        named.emplace(first.decisions[id].name, id);
    }
    for (logic::VariableId id = 0; id < second.decisions.size(); ++id) {
        const model::Decision& decision = second.decisions[id];
        const auto shared = named.find(decision.name);
        if (shared != named.end() && pool.domains()[shared->second] != other.domains()[id]) {
            second.sources.fail(decision.where, fmt::format("the decision {} has other values in {} than in {}",
                                                            decision.name, second.system, first.system));
        }
        placeOf_.push_back(shared != named.end() ? shared->second : both.addDecision(decision, other.domains()[id]));
    }

    std::vector<logic::Formula> image;
    const auto translated = [&](logic::Formula formula) {
        return formula.negated() ? !image[formula.node()] : image[formula.node()];
    };
    for (std::uint32_t id = 0; id < other.size(); ++id) {
        budget.tick(10);
        const logic::Formula node = logic::Formula::ofNode(id);
        std::vector<logic::Formula> operands;
        std::ranges::transform(other.operands(node), std::back_inserter(operands), translated);
        image.push_back(other.isAtom(node) ? pool.within(placeOf_[other.atom(node).variable], other.atom(node).values)
                                           : pool.all(operands));
    }
    // Two systems of the same files have most constraints in common.
    std::set<logic::Formula> known;
    std::ranges::transform(first.constraints, std::inserter(known, known.end()), &model::Constraint::holds);
    for (const model::Constraint& constraint : second.constraints) {
        if (!known.contains(translated(constraint.holds))) {
            both.constraints.push_back({translated(constraint.holds), constraint.text});
        }
    }
    for (model::Process& process : networks[1].processes) {
        for (model::Start& start : process.starts) {
            start.guard = translated(start.guard);
        }
        for (model::LocalState& state : process.states) {
            state.finished = translated(state.finished);
        }
        for (model::Transition& transition : process.transitions) {
            transition.guard = translated(transition.guard);
        }
    }
    for (model::Network& network : networks) {
        appendApart(both.network, network);
        network.formulas = {};
    }
}

std::array<logic::Valuation, 2> ModelPair::split(const logic::Valuation& design) const {
    std::array<logic::Valuation, 2> designs{design, {}};
    designs[0].resize(decisionsOfFirst_);
    for (const logic::VariableId place : placeOf_) {
        designs[1].push_back(design[place]);
    }
    return designs;
}

} // namespace partialmodel::api
