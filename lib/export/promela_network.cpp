#include "export/promela_network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace partialmodel::exporting::promela {
namespace {

using namespace model;

/// Where a state goes, said in two ways, so that neighbours with one target, or one stride, can share an expression.
struct Outcome {
    StateId from;
    Text absolute;
    Text relative;
};

/// The expression for the states from `from` up to the next piece's.
struct Piece {
    StateId from;
    Text value;
};

std::vector<Piece> joinNeighbours(const std::vector<Outcome>& outcomes) {
    std::vector<Piece> pieces;
    for (auto first = outcomes.begin(); first != outcomes.end();) {
        const auto endOfRun = [&](Text Outcome::*way) {
            return std::find_if(first, outcomes.end(), [&](const Outcome& next) { return next.*way != *first.*way; });
        };
        const auto absolute = endOfRun(&Outcome::absolute);
        const auto relative = endOfRun(&Outcome::relative);
        const bool stays = first->relative.find(' ') == Text::npos;
        const bool isRelative = relative > absolute || (relative == absolute && stays);
        pieces.push_back({first->from, isRelative ? first->relative : first->absolute});
        first = std::max(absolute, relative);
    }
    return pieces;
}

Text halve(const Variable& state, std::span<const Piece> pieces) {
    if (pieces.size() == 1) {
        return pieces[0].value;
    }
    const std::size_t half = pieces.size() / 2;
    return conditional(fmt::format("{} < {}", state.name, pieces[half].from), halve(state, pieces.first(half)),
                       halve(state, pieces.subspan(half)));
}

Text stride(const Variable& state, StateId from, StateId to) {
    if (from == to) {
        return state.name;
    }
    return fmt::format("{} {} {}", state.name, to > from ? '+' : '-', std::max(from, to) - std::min(from, to));
}

} // namespace

Processes::Processes(const Network& network, logic::Scope& scope, Conditions& conditions, Declarations& declarations)
    : network_(network), scope_(scope), conditions_(conditions) {
    for (const Process& process : network.processes) {
        states_.push_back(declarations.add('p', process.name, static_cast<int>(process.states.size()) - 1));
    }
}

Texts Processes::start() {
    Texts assignments;
    for (ProcessId id = 0; id < states_.size(); ++id) {
        Text value = "0";
        for (const Start& start : network_.processes[id].starts) {
            if (start.state != 0) {
                scope_.space().budget().tick(20 + value.size() / 16);
                value = conditional(conditions_.of(scope_.simplify(start.guard)), std::to_string(start.state), value);
            }
        }
        if (value != "0") {
            assignments.push_back(states_[id].becomes(value));
        }
    }
    return assignments;
}

Text Processes::finished() {
    Texts conditions{network_.canFinish ? "true" : "false"};
    for (ProcessId id = 0; network_.canFinish && id < states_.size(); ++id) {
        const Process& process = network_.processes[id];
        if (!process.mustFinish) {
            continue;
        }
        Transitions ends;
        for (StateId state = 0; state < process.states.size(); ++state) {
            ends.push_back({.from = state, .guard = scope_.simplify(process.states[state].finished)});
        }
        conditions.push_back(offers(states_[id], ends));
    }
    return all(conditions);
}

std::vector<Step> Processes::steps(ProcessId firstObserver) {
    struct Tests {
        Texts moves, fails, offers;
    };
    std::vector<Step> steps(network_.actions.size());
    std::vector<Tests> tests(steps.size());
    for (ProcessId id = 0; id < states_.size(); ++id) {
        const Variable& state = states_[id];
        std::map<ActionId, Transitions> byAction;
        for (Transition transition : network_.processes[id].transitions) {
            scope_.space().budget().tick(10);
            transition.guard = scope_.simplify(transition.guard);
            if (transition.guard != logic::never) {
                byAction[transition.action].push_back(transition);
            }
        }
        for (const ActionId action : network_.processes[id].alphabet) {
            const Transitions& offered = byAction[action];
            scope_.space().budget().tick(100 + 50 * offered.size());
            Transitions moves;
            Transitions failures;
            std::ranges::partition_copy(offered, std::back_inserter(failures), std::back_inserter(moves),
                                        [](const Transition& t) { return t.to == errorState; });
            tests[action].offers.push_back(offers(state, offered));
            tests[action].moves.push_back(offers(state, moves));
            tests[action].fails.push_back(offers(state, failures));
            Step& step = steps[action];
            if (!isDeterministic(moves)) {
                step.choices.push_back(choice(state, moves));
            } else if (!moves.empty()) {
                (id < firstObserver ? step.assignments : step.observations)
                    .push_back(state.becomes(successor(state, moves)));
            }
        }
    }
    for (ActionId action = 0; action < steps.size(); ++action) {
        scope_.space().budget().tick(50);
        steps[action].guard = all(tests[action].moves);
        tests[action].offers.push_back(any(tests[action].fails));
        steps[action].failure = all(tests[action].offers);
    }
    return steps;
}

Text Processes::offers(const Variable& state, const Transitions& transitions) {
    std::map<logic::Formula, logic::ValueSet> sources;
    for (const Transition& transition : transitions) {
        const auto from = static_cast<int>(transition.from);
        sources[transition.guard].push_back({from, from});
    }
    Texts cases;
    for (auto& [guard, states] : sources) {
        scope_.space().budget().tick(50 + 20 * states.size());
        cases.push_back(all({state.isIn(logic::unite(std::move(states))), conditions_.of(guard)}));
    }
    return any(cases);
}

bool Processes::isDeterministic(const Transitions& transitions) {
    logic::DesignSpace& space = scope_.space();
    logic::DesignSet earlier = logic::noDesigns;
    for (std::size_t index = 1; index < transitions.size(); ++index) {
        if (transitions[index - 1].from != transitions[index].from) {
            earlier = logic::noDesigns;
            continue;
        }
        earlier = space.either(earlier, scope_.of(transitions[index - 1].guard));
        if (scope_.meets(space.both(earlier, scope_.of(transitions[index].guard)))) {
            return false;
        }
    }
    return true;
}

Text Processes::successor(const Variable& state, const Transitions& transitions) {
    std::vector<Outcome> outcomes;
    for (const Transition& t : transitions) {
        scope_.space().budget().tick(20);
        if (outcomes.empty() || outcomes.back().from != t.from) {
            outcomes.push_back({t.from, std::to_string(t.to), stride(state, t.from, t.to)});
        } else {
            const Text guard = conditions_.of(t.guard);
            Outcome& outcome = outcomes.back();
            scope_.space().budget().tick(outcome.absolute.size() / 8);
            outcome.absolute = conditional(guard, std::to_string(t.to), outcome.absolute);
            outcome.relative = conditional(guard, stride(state, t.from, t.to), outcome.relative);
        }
    }
    return halve(state, joinNeighbours(outcomes));
}

Text Processes::choice(const Variable& state, const Transitions& transitions) {
    std::map<StateId, Transitions> byTarget;
    for (const Transition& transition : transitions) {
        byTarget[transition.to].push_back(transition);
    }
    Texts options;
    for (const auto& [target, arriving] : byTarget) {
        options.push_back(fmt::format("{} -> {} = {}", offers(state, arriving), state.name, target));
    }
    return selection(options);
}

} // namespace partialmodel::exporting::promela
