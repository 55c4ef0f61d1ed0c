#include "edit/merge/overlay.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>

namespace partialmodel::edit {
namespace {

using model::errorState;
using model::StateId;

/// The states that a process reaches in one design, from its start.
using Machine = std::vector<Overlay::Conduct>;

Machine machineOf(const model::Process& process, const Layer& layer, const Budget& budget) {
    std::vector<StateId> order;
    std::unordered_map<StateId, StateId> numbers{{errorState, errorState}};
    const auto numberOf = [&](StateId state) {
        const auto [entry, fresh] = numbers.try_emplace(state, order.size());
        if (fresh) {
            order.push_back(state);
        }
        return entry->second;
    };
    numberOf(std::ranges::find_if(process.starts, std::cref(layer.truth), &model::Start::guard)->state);
    Machine machine;
    while (machine.size() < order.size()) {
        const StateId state = order[machine.size()];
        machine.push_back({.finished = layer.truth(process.states[state].finished)});
        for (const model::Transition& transition : process.leaving(state)) {
            budget.tick(20);
            if (layer.truth(transition.guard)) {
                machine.back().moves.emplace(layer.letters[transition.action], numberOf(transition.to));
            }
        }
    }
    return machine;
}

/// For each state, its neighbours by letter: first along the moves, and then against them.
struct Neighbours {
    explicit Neighbours(std::size_t states) { sides.fill(decltype(sides)::value_type(states)); }

    void add(StateId from, const Overlay::Conduct& conduct, const Budget& budget) {
        budget.tick(1 + 30 * conduct.moves.size());
        for (const auto& [letter, to] : conduct.moves) {
            if (to != errorState) {
                sides[0][from].emplace(letter, to);
                sides[1][to].emplace(letter, from);
            }
        }
    }

    std::array<std::vector<std::set<std::pair<Letter, StateId>>>, 2> sides;
};

/// Any one-to-one matching of states is right, since each move is kept with its layer. To share much, this one follows
/// equal letters from the start, and then backwards from where the paths meet again.
std::vector<StateId> match(const Machine& machine, const Overlay& result, const Budget& budget) {
    Neighbours own(machine.size());
    for (StateId state = 0; state < machine.size(); ++state) {
        own.add(state, machine[state], budget);
    }
    Neighbours known(result.states.size());
    for (StateId state = 0; state < result.states.size(); ++state) {
        for (const auto& layer : result.states[state].layers) {
            known.add(state, layer.second, budget);
        }
    }
    std::vector<StateId> images(machine.size(), errorState);
    std::vector<bool> claimed(result.states.size());
    std::array<std::deque<StateId>, 2> pending;
    const auto pair = [&](StateId state, StateId image) {
        images[state] = image;
        claimed[image] = true;
        pending[0].push_back(state);
        pending[1].push_back(state);
    };
    for (pair(0, 0); !pending[0].empty() || !pending[1].empty();) {
        const std::size_t side = pending[0].empty() ? 1 : 0;
        const StateId state = pending[side].front();
        pending[side].pop_front();
        auto& candidates = known.sides[side][images[state]];
        for (const auto& [letter, next] : own.sides[side][state]) {
            budget.tick(20);
            for (auto candidate = candidates.lower_bound({letter, 0});
                 images[next] == errorState && candidate != candidates.end() && candidate->first == letter;
                 candidate = candidates.erase(candidate)) {
                if (!claimed[candidate->second]) {
                    pair(next, candidate->second);
                }
            }
        }
    }
    return images;
}

void lay(const Machine& machine, std::size_t layer, const std::vector<Letter>& allowed, Overlay& result,
         const Budget& budget) {
    if (result.states.empty()) {
        result.states.emplace_back();
    }
    std::vector<StateId> images = match(machine, result, budget);
    for (StateId state = 0; state < machine.size(); ++state) {
        if (images[state] == errorState) {
            images[state] = result.states.size();
            result.states.emplace_back();
        }
    }
    for (StateId state = 0; state < machine.size(); ++state) {
        budget.tick(20 * (1 + machine[state].moves.size() + allowed.size()));
        Overlay::Conduct& conduct = result.states[images[state]].layers[layer];
        conduct.finished = machine[state].finished;
        for (const auto& [letter, to] : machine[state].moves) {
            conduct.moves.emplace(letter, to == errorState ? to : images[to]);
        }
        for (const Letter letter : allowed) {
            conduct.moves.emplace(letter, images[state]);
        }
    }
}

std::set<Letter> lettersOf(const model::Process* process, const Layer& layer) {
    std::set<Letter> letters;
    for (const model::ActionId action : process != nullptr ? process->alphabet : std::vector<model::ActionId>()) {
        letters.insert(layer.letters[action]);
    }
    return letters;
}

} // namespace

std::vector<Overlay> overlay(const std::vector<Layer>& layers, Sharing sharing, const Budget& budget) {
    std::vector<Overlay> results;
    std::vector<std::vector<const model::Process*>> members;
    std::map<std::pair<bool, std::string_view>, std::size_t> numbers;
    std::vector<std::set<Letter>> alphabets;
    for (const Layer& layer : layers) {
        for (const model::Process& process : layer.processes) {
            budget.tick(layers.size() + 20 * process.alphabet.size());
            const bool isProtocol = process.role == model::Role::Protocol;
            const auto [entry, fresh] = numbers.try_emplace({isProtocol, process.name}, results.size());
            if (fresh) {
                results.push_back({.name = process.name, .isProtocol = isProtocol});
                members.emplace_back(layers.size());
            }
            members[entry->second][alphabets.size()] = &process;
            results[entry->second].alphabet.merge(lettersOf(&process, layer));
        }
        alphabets.emplace_back(layer.letters.begin(), layer.letters.end());
    }
    for (std::size_t at = 0; at < results.size(); ++at) {
        Overlay& result = results[at];
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            budget.tick(20 * result.alphabet.size());
            const model::Process* process = members[at][layer];
            const std::set<Letter> own = lettersOf(process, layers[layer]);
            std::vector<Letter> allowed;
            if (result.isProtocol || sharing == Sharing::All) {
                std::ranges::copy_if(result.alphabet, std::back_inserter(allowed), [&](Letter letter) {
                    return !own.contains(letter) && alphabets[layer].contains(letter);
                });
            }
            lay(process != nullptr ? machineOf(*process, layers[layer], budget) : Machine{{.finished = true}}, layer,
                allowed, result, budget);
        }
    }
    return results;
}

} // namespace partialmodel::edit
