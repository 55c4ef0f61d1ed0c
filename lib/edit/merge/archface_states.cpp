#include "edit/merge/archface_frame.hpp"
#include "edit/merge/overlay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace partialmodel::edit {
namespace {

using archface::Architecture;
using model::StateId;

constexpr Letter tau = 0;

/// Writes a definition for each state of a thread or protocol, but for those that merely continue a row of calls.
class StateWriter {
public:
    StateWriter(const Overlay& process, const std::vector<std::string>& calls, Inputs& inputs,
                const ArchfaceFrame& frame)
        : process_(process), calls_(calls), inputs_(inputs), frame_(frame), names_(process.states.size()) {}

    void write(const std::string& behaviour, std::vector<ArchfaceFrame::Definition>& definitions) {
        const std::set<Letter> unused = nameStates();
        std::string start = names_[0];
        for (const Letter letter : unused) {
            start += process_.isProtocol ? " | when (0) " + calls_[letter] : "";
        }
        definitions.push_back({behaviour + " = ", '(' + start + ')', true});
        for (StateId id = 0; id < names_.size(); ++id) {
            if (!names_[id].empty()) {
                definitions.push_back({names_[id] + " = ", '(' + bodyOf(process_.states[id]) + ')'});
            }
        }
        if (!error_.empty()) {
            definitions.push_back({error_ + "[0] = ", "(null)"});
        }
    }

private:
    static bool isUniform(const Overlay::State& state) {
        return std::ranges::all_of(
            state.layers, [&](const auto& layer) { return layer.second.moves == state.layers.begin()->second.moves; });
    }

    /// Returns the letters that no state offers.
    std::set<Letter> nameStates() {
        std::set<Letter> unused = process_.alphabet;
        std::vector<int> mentions(names_.size());
        mentions[0] = 2;
        for (const Overlay::State& state : process_.states) {
            const std::ptrdiff_t written = isUniform(state) ? 1 : std::ssize(state.layers);
            std::for_each_n(state.layers.begin(), written, [&](const auto& layer) {
                for (const auto& [letter, to] : layer.second.moves) {
                    inputs_.budget().tick(5);
                    unused.erase(letter);
                    if (to != model::errorState) {
                        ++mentions[to];
                    }
                }
            });
        }
        for (StateId id = 0; id < names_.size(); ++id) {
            inputs_.budget().tick(50);
            const auto& moves = process_.states[id].layers.begin()->second.moves;
            const bool continues = moves.empty() || (moves.size() == 1 && moves.begin()->first != tau);
            if (mentions[id] > 1 || !continues || !isUniform(process_.states[id])) {
                names_[id] = inputs_.freshName(process_.name + '_');
            }
        }
        return unused;
    }

    std::string bodyOf(const Overlay::State& state) {
        inputs_.budget().tick(inputs_.size());
        if (isUniform(state)) {
            return choiceOf(state.layers.begin()->second);
        }
        std::vector<std::string> branches(inputs_.size(), "null");
        for (const auto& [layer, conduct] : state.layers) {
            branches[layer] = conduct.moves.empty() ? "null" : '(' + choiceOf(conduct) + ')';
        }
        return frame_.alternative(branches);
    }

    std::string choiceOf(const Overlay::Conduct& conduct) {
        std::vector<std::string> branches;
        branches.reserve(conduct.moves.size());
        for (const auto& [letter, to] : conduct.moves) {
            inputs_.budget().tick(20);
            branches.push_back((letter == tau ? "" : calls_[letter] + " -> ") + stepsFrom(to));
        }
        // Only a choice of two branches takes a `tau` step.
        if (branches.size() == 1 && conduct.moves.begin()->first == tau) {
            branches.push_back(branches.front());
        }
        return branches.empty() ? "null" : fmt::format("{}", fmt::join(branches, " | "));
    }

    std::string stepsFrom(StateId id) {
        std::string text;
        while (id != model::errorState && names_[id].empty()) {
            inputs_.budget().tick(10);
            const auto& moves = process_.states[id].layers.begin()->second.moves;
            if (moves.empty()) {
                return text + "null";
            }
            text += calls_[moves.begin()->first] + " -> ";
            id = moves.begin()->second;
        }
        if (id == model::errorState && error_.empty()) {
            error_ = inputs_.freshName("OUT_OF_RANGE");
        }
        return text + (id == model::errorState ? error_ + "[1]" : names_[id]);
    }

    const Overlay& process_;
    const std::vector<std::string>& calls_;
    Inputs& inputs_;
    const ArchfaceFrame& frame_;
    std::vector<std::string> names_;
    std::string error_;
};

} // namespace

Draft mergeArchfaceStates(Inputs& inputs) {
    const ArchfaceFrame frame(inputs);
    std::vector<std::string> calls{"tau"};
    std::unordered_map<std::string, Letter> letterOf;
    std::unordered_map<std::string, std::string> entryOf;
    std::set<std::string> calledInstances;
    std::vector<Layer> layers;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        const Architecture& architecture = frame[input].architecture;
        const model::Network& network = frame[input].model.network;
        const auto nameOf = [&](Architecture::Callee callee) {
            const Architecture::Instance& instance = architecture.instances[callee.instance];
            return instance.name + '.' + architecture.components[instance.component].methods[callee.method].name;
        };
        layers.push_back({network.processes, logic::Evaluation(network.formulas, inputs[input].design), {}});
        for (const std::optional<Architecture::Call>& call : architecture.calls) {
            if (call && letterOf.try_emplace(nameOf(call->callee), calls.size()).second) {
                calls.push_back(nameOf(call->callee));
                calledInstances.insert(architecture.instances[call->callee.instance].name);
            }
            layers.back().letters.push_back(call ? letterOf.at(nameOf(call->callee)) : tau);
        }
        for (const Architecture::Thread& thread : architecture.threads) {
            if (const auto entry = thread.behaviours.front().entry) {
                entryOf.try_emplace(thread.name, nameOf(*entry));
            }
        }
    }
    std::vector<ArchfaceFrame::Definition> definitions;
    for (const Overlay& process : overlay(layers, Sharing::Protocols, inputs.budget())) {
        // Written out, the protocol of an instance that nobody calls would be a thread.
        if (!process.isProtocol || calledInstances.contains(process.name)) {
            const bool hasEntry = !process.isProtocol && entryOf.contains(process.name);
            StateWriter(process, calls, inputs, frame)
                .write(hasEntry ? entryOf[process.name] : process.name, definitions);
        }
    }
    return frame.around(std::move(definitions));
}

} // namespace partialmodel::edit
