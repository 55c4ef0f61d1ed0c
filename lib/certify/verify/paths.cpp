#include "certify/verify/paths.hpp"

#include <array>
#include <utility>

namespace partialmodel::proof {

using namespace model;

Paths::Paths(const Subject& subject, Vocabulary& words, const Ranking& ranking, const Budget& budget)
    : subject_(subject), words_(words), ranking_(ranking), budget_(budget) {
    for (const auto& [name, heights] : ranking.heights) {
        const ProcessId id = subject.processes.find(name);
        if (!places_.emplace(id, places_.size()).second ||
            heights.size() != subject.network.processes[id].states.size()) {
            throw Refusal("the ranking does not give each state of " + name + " one height");
        }
        for (const Transition& t : subject.network.processes[id].transitions) {
            if (t.to != errorState) {
                sources_[{id, t.action}].push_back(t.from);
            }
        }
    }
    if (places_.size() != subject.processes.size()) {
        throw Refusal("the ranking leaves out a process");
    }
}

Paths::Rule Paths::ruleOf(const std::vector<std::string>& path) {
    logic::Formulas& formulas = words_.formulas;
    Rule rule{{}, logic::always, logic::never};
    std::map<std::pair<std::size_t, ProcessId>, std::vector<ActionId>, std::greater<>> parts;
    for (const std::string& name : path) {
        for (const ProcessId id : subject_.participants[rule.actions.emplace_back(subject_.actions.find(name))]) {
            parts[{places_.at(id), id}].push_back(rule.actions.back());
        }
    }
    // From the last process to the first, since the first that changes its height decides.
    for (const auto& [process, actions] : parts) {
        const auto [place, id] = process;
        std::map<std::pair<StateId, StateId>, Formula> ways;
        for (const StateId from : sources_[{id, actions.front()}]) {
            ways[{from, from}] = formulas.equals(words_.process(id), static_cast<int>(from));
        }
        for (const ActionId action : actions) {
            for (const auto& [ends, condition] : std::exchange(ways, {})) {
                budget_.tick(16);
                for (const Transition& t : subject_.network.processes[id].leaving(ends.second, action)) {
                    const Formula taken = t.to == errorState ? logic::never : formulas.both(condition, t.guard);
                    if (taken != logic::never) {
                        Formula& known = ways.try_emplace({ends.first, t.to}, logic::never).first->second;
                        known = formulas.either(known, taken);
                    }
                }
            }
        }
        const std::vector<int>& height = ranking_.heights[place].second;
        std::vector<Formula> anywhere;
        std::vector<Formula> noHigher;
        std::vector<Formula> lower;
        for (const auto& [ends, condition] : ways) {
            anywhere.push_back(condition);
            noHigher.push_back(height[ends.second] <= height[ends.first] ? condition : logic::never);
            lower.push_back(height[ends.second] < height[ends.first] ? condition : logic::never);
        }
        const Formula decides = formulas.both(formulas.any(lower), rule.follows);
        const Formula leavesToLater = formulas.both(formulas.any(noHigher), rule.descends);
        rule.descends = formulas.either(decides, leavesToLater);
        rule.follows = formulas.both(formulas.any(anywhere), rule.follows);
    }
    return rule;
}

} // namespace partialmodel::proof
