#include "support/oracle.hpp"

#include <algorithm>
#include <set>

namespace partialmodel::testing {

using namespace model;

namespace {

std::int64_t lowestBits(std::int64_t value, IntegerType type) {
    const std::int64_t range = std::int64_t{1} << type.bits;
    const std::int64_t rest = (value % range + range) % range;
    return type.isSigned && rest >= range / 2 ? rest - range : rest;
}

struct PlainArithmetic {
    const std::vector<std::int64_t>& values;

    static std::int64_t constant(Integer value) { return value; }
    std::int64_t variable(std::size_t index) const { return values[index]; }
    static std::int64_t apply(Operation op, std::span<const std::int64_t> x) {
        const auto truth = [](bool holds) { return holds ? 1 : 0; };
        const std::int64_t last = x.back();
        const std::map<Operation, std::int64_t> results{
            {Operation::Not, truth(last == 0)},
            {Operation::And, truth(x[0] != 0 && last != 0)},
            {Operation::Or, truth(x[0] != 0 || last != 0)},
            {Operation::Equal, truth(x[0] == last)},
            {Operation::Less, truth(x[0] < last)},
            {Operation::Add, x[0] + last},
            {Operation::Subtract, x[0] - last},
            {Operation::Multiply, x[0] * last},
            {Operation::Choose, x[0] != 0 ? x[x.size() / 2] : last},
        };
        return lowestBits(results.at(op), {32, true});
    }
};

/// Whether the effect's condition holds. If so, the values are those after it.
bool applyTo(std::vector<std::int64_t>& values, const Process& process, const Effect& effect) {
    std::vector<std::int64_t> stack;
    if (effect.condition.fold(PlainArithmetic{values}, stack) == 0) {
        return false;
    }
    for (const auto& [variable, value] : effect.assignments) {
        values[variable] = lowestBits(value.fold(PlainArithmetic{values}, stack), process.variables[variable].type);
    }
    return true;
}

} // namespace

std::vector<logic::Valuation> listDesigns(const PartialModel& model) {
    std::vector<logic::Valuation> valuations(1);
    for (const logic::Interval& domain : model.network.formulas.domains()) {
        std::vector<logic::Valuation> longer;
        for (const logic::Valuation& prefix : valuations) {
            for (int value = domain.low; value <= domain.high; ++value) {
                longer.emplace_back(prefix).push_back(value);
            }
        }
        valuations = std::move(longer);
    }
    std::erase_if(valuations, [&](const logic::Valuation& values) {
        return !std::ranges::all_of(model.constraints, logic::Evaluation(model.network.formulas, values),
                                    &Constraint::holds);
    });
    return valuations;
}

Oracle::Oracle(const Network& network, const logic::Valuation& design)
    : network_(network), truth_(network.formulas, design) {
    std::map<std::pair<decltype(State::locals), decltype(State::values)>, std::size_t> numbers;
    const auto number = [&](const State& state, std::size_t depth) {
        const auto [entry, isNew] = numbers.emplace(std::pair(state.locals, state.values), states_.size());
        if (isNew) {
            states_.push_back({.locals = state.locals,
                               .depth = depth,
                               .error = std::ranges::count(state.locals, errorState) > 0,
                               .values = state.values});
        }
        return entry->second;
    };
    State start;
    for (const Process& process : network.processes) {
        start.locals.push_back(std::ranges::find_if(process.starts, std::cref(truth_), &Start::guard)->state);
        std::ranges::transform(process.variables, std::back_inserter(start.values.emplace_back()),
                               &ProcessVariable::initial);
    }
    for (std::size_t at = number(start, 0); at < states_.size(); ++at) {
        State state = states_[at];
        for (const bool urgent : {true, false}) {
            const bool blocked = state.error || !state.edges.empty();
            for (ActionId action = 0; !blocked && action < network.actions.size(); ++action) {
                if (network.actions[action].urgent == urgent) {
                    for (const State& target : targets(state, action)) {
                        state.edges.push_back({action, number(target, state.depth + 1)});
                    }
                }
            }
        }
        state.finished = network.canFinish && state.edges.empty() && !state.error;
        for (ProcessId id = 0; id < network.processes.size(); ++id) {
            state.finished = state.finished && (!network.processes[id].mustFinish || atEnd(state, id));
        }
        states_[at] = std::move(state);
    }
}

std::vector<Oracle::State> Oracle::targets(const State& state, ActionId action) const {
    std::vector<State> found{{.locals = state.locals, .values = state.values}};
    for (ProcessId id = 0; id < network_.processes.size() && !found.empty(); ++id) {
        const Process& process = network_.processes[id];
        if (std::ranges::count(process.alphabet, action) == 0) {
            continue;
        }
        std::vector<State> moved;
        for (const Transition& t : process.transitions) {
            if (t.from != state.locals[id] || t.action != action || !truth_(t.guard)) {
                continue;
            }
            std::vector<std::int64_t> values = state.values[id];
            if (t.effect == noEffect || applyTo(values, process, process.effect(t.effect))) {
                for (const State& partial : found) {
                    moved.emplace_back(partial).locals[id] = t.to;
                    moved.back().values[id] = values;
                }
            }
        }
        found = std::move(moved);
    }
    return found;
}

bool Oracle::atEnd(const State& state, ProcessId process) const {
    return !state.error && truth_(network_.processes[process].states[state.locals[process]].finished);
}

std::optional<std::size_t> Oracle::stepsToDeadlock() const {
    const auto stuck =
        std::ranges::find_if(states_, [](const State& s) { return s.edges.empty() && !s.error && !s.finished; });
    return stuck == states_.end() ? std::nullopt : std::optional(stuck->depth);
}

std::optional<std::size_t> Oracle::stepsToError() const {
    const auto failed = std::ranges::find_if(states_, &State::error);
    return failed == states_.end() ? std::nullopt : std::optional(failed->depth);
}

bool Oracle::holds(const Property& property, Fairness fairness) const {
    if (const auto* consistency = property.as<Consistency>()) {
        return std::ranges::all_of(consistency->conditions, std::cref(truth_), &Consistency::Condition::holds);
    }
    if (const auto* progress = property.as<Progress>()) {
        return holds(*progress);
    }
    if (const auto* formula = property.as<Temporal>()) {
        return holds(*formula, fairness);
    }
    return property.as<Safety>() != nullptr ? !stepsToError() : !stepsToDeadlock();
}

bool Oracle::holds(const Progress& progress) const {
    std::vector<std::vector<std::size_t>> successors(states_.size());
    for (std::size_t from = 0; from < states_.size(); ++from) {
        for (const Edge& edge : states_[from].edges) {
            successors[from].push_back(edge.to);
        }
    }
    const std::vector<std::size_t> component = components(successors);
    std::vector<bool> terminal(states_.size(), true);
    std::vector<std::set<ActionId>> actions(states_.size());
    for (std::size_t from = 0; from < states_.size(); ++from) {
        for (const Edge& edge : states_[from].edges) {
            terminal[component[from]] = terminal[component[from]] && component[edge.to] == component[from];
            actions[component[from]].insert(edge.action);
        }
    }
    for (std::size_t at = 0; at < states_.size(); ++at) {
        const auto happens = [&](ActionId action) { return actions[component[at]].contains(action); };
        for (const Progress::Goal& goal : progress.goals) {
            const bool met = std::ranges::any_of(goal.actions, happens) ||
                             (goal.onlyIf && std::ranges::none_of(*goal.onlyIf, happens)) ||
                             (goal.unlessFinished && atEnd(states_[at], *goal.unlessFinished));
            if (terminal[component[at]] && !met) {
                return false;
            }
        }
    }
    return true;
}

/// Kosaraju's two passes.
std::vector<std::size_t> components(const std::vector<std::vector<std::size_t>>& successors) {
    const std::size_t size = successors.size();
    std::vector<std::vector<std::size_t>> predecessors(size);
    std::vector<std::size_t> nextEdge(size);
    std::vector<bool> seen(size);
    std::vector<std::size_t> finishOrder;
    for (std::size_t root = 0; root < size; ++root) {
        std::vector<std::size_t> path(seen[root] ? 0 : 1, root);
        seen[root] = true;
        while (!path.empty()) {
            const std::size_t from = path.back();
            if (nextEdge[from] == successors[from].size()) {
                finishOrder.push_back(from);
                path.pop_back();
                continue;
            }
            const std::size_t to = successors[from][nextEdge[from]++];
            predecessors[to].push_back(from);
            if (!seen[to]) {
                seen[to] = true;
                path.push_back(to);
            }
        }
    }
    std::vector<std::size_t> component(size, size);
    for (auto root = finishOrder.rbegin(); root != finishOrder.rend(); ++root) {
        for (std::vector<std::size_t> pending{*root}; !pending.empty();) {
            const std::size_t next = pending.back();
            pending.pop_back();
            if (component[next] == size) {
                component[next] = *root;
                pending.insert(pending.end(), predecessors[next].begin(), predecessors[next].end());
            }
        }
    }
    return component;
}

} // namespace partialmodel::testing
