#include "archface/loaded.hpp"
#include "archface/random_steps.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"

namespace partialmodel::testing {
namespace {

/// The steps still to be taken, the next one last.
using Stack = std::vector<const Item*>;

Stack push(Stack stack, const Items& items) {
    for (auto item = items.rbegin(); item != items.rend(); ++item) {
        stack.push_back(&*item);
    }
    return stack;
}

/// Interprets the steps with a stack, one design at a time.
class Reading {
public:
    using Moves = std::set<std::pair<std::string, Stack>>;

    Reading(const std::map<std::string, Items>& definitions, const std::string& root, bool isThread)
        : definitions_(definitions), isThread_(isThread) {
        copies_.emplace(root, Stack{});
        nameBrackets(definitions.at(root), {}, root);
    }

    Moves moves(const Stack& state) {
        Moves found;
        explore(state, isThread_ ? Past::Brackets : Past::Choices, found);
        return finished(state) ? Moves{} : found;
    }

    bool finished(const Stack& state) {
        Moves found;
        explore(state, Past::Choices, found);
        return isThread_ && found.empty();
    }

    /// Whether each decision that the design never reaches has its first value.
    bool isDesign(const Stack& start) {
        Moves ignored;
        reached_.clear();
        explore(start, Past::Calls, ignored);
        return std::ranges::all_of(firstValues, [&](const auto& decision) {
            return reached_.contains(decision.first) || design.at(decision.first) == decision.second;
        });
    }

    std::map<std::string, int> firstValues;
    std::map<std::string, int> design;
    std::set<std::string> used;

private:
    enum class Past { Brackets, Choices, Calls };

    void nameBrackets(const Items& items, const Stack& after, const std::string& path) {
        for (Stack stack = push(after, items); stack.size() > after.size();) {
            const Item& item = *stack.back();
            if (item.text == "[" || item.text == "{") {
                const int count = item.labelled ? 0 : ++counts_[path];
                names_[stack] = item.labelled ? "d" : count == 1 ? path : path + '#' + std::to_string(count);
                firstValues[names_[stack]] = item.text == "[" ? 0 : 1;
            }
            stack.pop_back();
            for (const Items& part : item.parts) {
                nameBrackets(part, stack, path);
            }
            if (definitions_.contains(item.text) && copies_.emplace(item.text, stack).second) {
                used.insert(item.text);
                nameBrackets(definitions_.at(item.text), stack, path + '.' + item.text);
            }
        }
    }

    void explore(const Stack& start, Past past, Moves& found) {
        std::set<Stack> seen;
        for (std::vector<Stack> pending{start}; !pending.empty();) {
            const Stack state = pending.back();
            pending.pop_back();
            if (state.empty() || !seen.insert(state).second) {
                continue;
            }
            const Item& item = *state.back();
            const Stack rest(state.begin(), state.end() - 1);
            if (item.text == "(") {
                for (const Items& part : item.parts) {
                    past == Past::Brackets ? void(found.emplace("tau", push(rest, part)))
                                           : pending.push_back(push(rest, part));
                }
            } else if (!item.parts.empty()) {
                const int value = design.at(*reached_.insert(names_.at(state)).first);
                pending.push_back(value == 0 ? rest : push(rest, item.parts[value - 1]));
            } else if (definitions_.contains(item.text)) {
                pending.push_back(push(rest, definitions_.at(item.text)));
            } else if (item.text == "null" || past == Past::Calls) {
                pending.push_back(rest);
            } else {
                found.emplace("T." + item.text, rest);
            }
        }
    }

    const std::map<std::string, Items>& definitions_;
    bool isThread_;
    std::set<std::pair<std::string, Stack>> copies_;
    std::map<std::string, int> counts_;
    std::map<Stack, std::string> names_;
    std::set<std::string> reached_;
};

/// Strong bisimilarity, as the greatest relation among the pairs that equal labels lead to.
bool bisimilar(Reading& reading, const Stack& start, const model::Network& network, const logic::Evaluation& truth) {
    const model::Process& process = network.processes.back();
    using Pair = std::pair<Stack, model::StateId>;
    std::map<Pair, std::vector<std::vector<Pair>>> demands;
    for (std::vector pending{Pair{start, 0}}; !pending.empty();) {
        const Pair pair = pending.back();
        pending.pop_back();
        if (demands.contains(pair)) {
            continue;
        }
        const Reading::Moves moves = reading.moves(pair.first);
        auto& own = demands[pair];
        own.resize(moves.size() + (reading.finished(pair.first) != truth(process.states[pair.second].finished)));
        for (const model::Transition& transition : process.leaving(pair.second)) {
            if (truth(transition.guard)) {
                own.emplace_back();
                std::size_t index = 0;
                for (const auto& [label, target] : moves) {
                    if (label == network.actions[transition.action].label()) {
                        pending.emplace_back(target, transition.to);
                        own.back().push_back(pending.back());
                        own[index].push_back(pending.back());
                    }
                    ++index;
                }
            }
        }
    }
    const auto met = [&](const std::vector<Pair>& answers) {
        return std::ranges::any_of(answers, [&](const Pair& answer) { return demands.contains(answer); });
    };
    while (std::erase_if(demands, [&](const auto& entry) { return !std::ranges::all_of(entry.second, met); }) > 0) {
    }
    return demands.contains({start, 0});
}

std::string faultInLowering(Draws& draws, std::string& text) {
    const bool isThread = draws.below(3) != 2;
    const std::string root = isThread ? "T" : "a";
    const RandomSteps generator(draws, root, 2);
    draws = generator.draws;
    Reading reading(generator.definitions, root, isThread);
    text = isThread ? "" : "T = (a.x -> a.y -> a.z);\n";
    if (reading.firstValues.size() > 7) {
        return "";
    }
    for (const auto& [name, items] : generator.definitions) {
        if (name == root || reading.used.contains(name)) {
            text += name + " = (" + print(items) + ");\n";
        }
    }
    // An instance's name makes a behaviour of a definition that others refer to.
    const Loaded loaded("interface component C { void x(); void y(); void z(); }"
                        "interface connector S (C a, C T) {" +
                        text + "}");
    const Names decisions = loaded.decisions();
    if (decisions.size() != reading.firstValues.size()) {
        return "the number of decisions is wrong";
    }
    const std::vector<logic::Valuation> designs = listDesigns(loaded.model);
    const Stack start = push({}, generator.definitions.at(root));
    for (unsigned bits = 0; bits < 1U << decisions.size(); ++bits) {
        logic::Valuation values;
        for (const std::string& name : decisions) {
            values.push_back(reading.firstValues.at(name) + static_cast<int>(bits >> values.size() & 1U));
            reading.design[name] = values.back();
        }
        if ((std::ranges::count(designs, values) == 1) != reading.isDesign(start)) {
            return "the constraints are wrong about " + ::testing::PrintToString(reading.design);
        }
        if (!bisimilar(reading, start, loaded.model.network, {loaded.model.network.formulas, values})) {
            return "the behaviour is wrong for " + ::testing::PrintToString(reading.design);
        }
    }
    return "";
}

TEST(RandomBehaviours, AreLoweredAsTheyReadInEachDesign) {
    forEachSeed(400, [](std::uint64_t seed) {
        const std::string failure = smallestFailure(seed, faultInLowering);
        EXPECT_TRUE(failure.empty()) << failure;
    });
}

} // namespace
} // namespace partialmodel::testing
