#include "engine/explicit/symmetry.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace partialmodel::engine {
namespace {

using namespace model;
using Renumbering = std::vector<StateId>;

/// Equal for processes that differ only in their actions, taken in the order of the alphabet.
std::vector<std::uint32_t> shapeOf(const Process& process, logic::Scope& scope) {
    std::vector<std::uint32_t> shape{static_cast<std::uint32_t>(process.alphabet.size()),
                                     static_cast<std::uint32_t>(process.states.size()), process.mustFinish};
    for (const LocalState& state : process.states) {
        shape.push_back(scope.simplify(state.finished).code());
    }
    for (const Transition& t : process.transitions) {
        scope.space().budget().tick(8);
        const auto letter =
            static_cast<std::uint32_t>(std::ranges::lower_bound(process.alphabet, t.action) - process.alphabet.begin());
        shape.insert(shape.end(), {t.from, letter, t.to, scope.simplify(t.guard).code()});
    }
    return shape;
}

class ActionSwap {
public:
    /// False if the two alphabets cannot be exchanged letter by letter.
    bool pair(const Process& first, const Process& second) {
        for (std::size_t letter = 0; letter < first.alphabet.size(); ++letter) {
            const ActionId a = first.alphabet[letter];
            const ActionId b = second.alphabet[letter];
            if (images.emplace(a, b).first->second != b || images.emplace(b, a).first->second != a) {
                return false;
            }
        }
        return true;
    }
    ActionId operator()(ActionId action) const { return images.contains(action) ? images.at(action) : action; }

    std::map<ActionId, ActionId> images;
};

/// Follows a process and its image side by side from the start. A location that is not met keeps its number.
Renumbering guessRenumbering(const Process& process, const ActionSwap& swap) {
    Renumbering image(process.states.size());
    std::iota(image.begin(), image.end(), 0);
    std::set<StateId> met{process.starts[0].state};
    for (std::vector<StateId> pending{process.starts[0].state}; !pending.empty();) {
        const StateId from = pending.back();
        pending.pop_back();
        for (const Transition& t : process.leaving(from)) {
            const std::span<const Transition> twins = process.leaving(image[from], swap(t.action));
            if (t.to != errorState && twins.size() == 1 && twins[0].to != errorState && met.insert(t.to).second) {
                image[pending.emplace_back(t.to)] = twins[0].to;
            }
        }
    }
    return image;
}

/// Whether the swap and the renumbering map the process onto itself. Each is its own inverse.
bool keepsProcess(const Process& process, const ActionSwap& swap, const Renumbering& image, logic::Scope& scope) {
    for (StateId state = 0; state < image.size(); ++state) {
        if (image[image[state]] != state || process.states[state].finished != process.states[image[state]].finished) {
            return false;
        }
    }
    const auto hasImage = [&](const Transition& t) {
        scope.space().budget().tick(32);
        return std::ranges::any_of(process.leaving(image[t.from], swap(t.action)), [&](const Transition& twin) {
            return twin.to == (t.to == errorState ? t.to : image[t.to]) &&
                   scope.simplify(twin.guard) == scope.simplify(t.guard);
        });
    };
    return std::ranges::all_of(
               process.alphabet,
               [&](ActionId action) { return std::ranges::binary_search(process.alphabet, swap(action)); }) &&
           std::ranges::all_of(process.transitions, hasImage);
}

} // namespace

Symmetry::Symmetry(const Network& network, logic::Scope& scope) {
    if (network.hasPriority() || network.hasVariables()) {
        return;
    }
    const std::vector<std::vector<ProcessId>> participants = network.participants();
    const auto swapOf = [&](ProcessId first, ProcessId second) -> std::vector<Change> {
        ActionSwap swap;
        if (!swap.pair(network.processes[first], network.processes[second])) {
            return {};
        }
        Renumbering same(network.processes[first].states.size());
        std::iota(same.begin(), same.end(), 0);
        std::vector<Change> changes{{first, second, same}, {second, first, same}};
        std::set<ProcessId> checked{first, second};
        for (const auto& [action, image] : swap.images) {
            for (const ProcessId id : action == image ? std::vector<ProcessId>() : participants[action]) {
                if (checked.insert(id).second) {
                    changes.push_back({id, id, guessRenumbering(network.processes[id], swap)});
                    if (!keepsProcess(network.processes[id], swap, changes.back().renumbering, scope)) {
                        return {};
                    }
                }
            }
        }
        return changes;
    };
    std::map<std::vector<std::uint32_t>, ProcessId> lastOfShape;
    for (ProcessId id = 0; id < network.processes.size(); ++id) {
        const auto [last, isNew] = lastOfShape.try_emplace(shapeOf(network.processes[id], scope), id);
        if (std::vector<Change> swap = isNew ? std::vector<Change>() : swapOf(last->second, id); !swap.empty()) {
            swaps_.push_back(std::move(swap));
        }
        last->second = id;
    }
}

void Symmetry::normalise(GlobalState& state) const {
    const auto trySwap = [&](const std::vector<Change>& swap) {
        const auto after = [&](const Change& change) { return change.renumbering[state[change.source]]; };
        const auto first =
            std::ranges::find_if(swap, [&](const Change& change) { return after(change) != state[change.target]; });
        if (first == swap.end() || after(*first) > state[first->target]) {
            return false;
        }
        std::swap(state[swap[0].target], state[swap[1].target]);
        for (const Change& change : std::span(swap).subspan(2)) {
            state[change.target] = after(change);
        }
        return true;
    };
    // Swaps of different kinds of process may undo each other, so the passes are limited.
    bool changed = true;
    for (std::size_t pass = 0; changed && pass <= swaps_.size(); ++pass) {
        changed = false;
        for (std::size_t index = 0; index < swaps_.size(); ++index) {
            changed = trySwap(swaps_[pass % 2 == 0 ? index : swaps_.size() - 1 - index]) || changed;
        }
    }
}

} // namespace partialmodel::engine
