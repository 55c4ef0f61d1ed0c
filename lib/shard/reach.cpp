#include "shard/reach.hpp"

#include <set>

namespace partialmodel::shard {

Reach::Reach(const model::Network& network, const Budget& budget)
    : network_(network), budget_(budget), participants_(network.participants()) {
    std::set<logic::Formula> guards;
    for (const model::Process& process : network.processes) {
        size_ += process.transitions.size();
        for (const model::Transition& transition : process.transitions) {
            guards.insert(transition.guard);
        }
        for (const model::Start& start : process.starts) {
            guards.insert(start.guard);
        }
    }
    cone_ = network.formulas.cone(std::vector(guards.begin(), guards.end()));
    size_ += cone_.size();
}

Reach::Truth Reach::truthOf(const Truths& truths, logic::Formula formula) {
    const Truth plain = truths[formula.node()];
    return !formula.negated() || plain == Truth::Open ? plain : plain == Truth::Never ? Truth::Always : Truth::Never;
}

Reach::Truths Reach::evaluate(const Box& box) const {
    const logic::Formulas& formulas = network_.formulas;
    Truths truths(formulas.size(), Truth::Always);
    for (const logic::Formula node : cone_) {
        Truth& truth = truths[node.node()];
        if (formulas.isAtom(node)) {
            const auto& [decision, tested] = formulas.atom(node);
            const logic::Interval values = box.contains(decision) ? box.at(decision) : formulas.domains()[decision];
            truth = values.high < tested.low || tested.high < values.low          ? Truth::Never
                    : tested.contains(values.low) && tested.contains(values.high) ? Truth::Always
                                                                                  : Truth::Open;
        }
        for (const logic::Formula operand : formulas.operands(node)) {
            truth = std::min(truth, truthOf(truths, operand));
        }
    }
    return truths;
}

std::vector<std::size_t> Reach::testsOf(const Truths& truths, std::vector<std::size_t> usesOfNode) const {
    const logic::Formulas& formulas = network_.formulas;
    std::vector<std::size_t> tests(formulas.variableCount());
    for (auto node = cone_.rbegin(); node != cone_.rend(); ++node) {
        // A node that is shared is counted for each way to it, and there can be very many.
        const std::size_t uses = truths[node->node()] == Truth::Open ? std::min(usesOfNode[node->node()], size_) : 0;
        if (formulas.isAtom(*node)) {
            tests[formulas.atom(*node).variable] += uses;
        }
        for (const logic::Formula operand : formulas.operands(*node)) {
            usesOfNode[operand.node()] += uses;
        }
    }
    return tests;
}

Reach::Estimate Reach::of(const Box& box) const {
    using Offer = std::pair<model::ProcessId, const model::Transition*>;
    budget_.tick(4 * size_);
    const Truths truths = evaluate(box);
    std::vector<std::size_t> usesOfNode(truths.size());
    std::vector<std::vector<bool>> reached;
    std::vector<std::pair<model::ProcessId, model::StateId>> pending;
    const auto reach = [&](model::ProcessId process, model::StateId state, logic::Formula guard) {
        ++usesOfNode[guard.node()];
        if (state != model::errorState && !reached[process][state]) {
            reached[process][state] = true;
            pending.emplace_back(process, state);
        }
    };
    for (const model::Process& process : network_.processes) {
        reached.emplace_back(process.states.size());
        for (const model::Start& start : process.starts) {
            if (truthOf(truths, start.guard) != Truth::Never) {
                reach(static_cast<model::ProcessId>(reached.size() - 1), start.state, start.guard);
            }
        }
    }
    // For each action, the processes that do not offer it yet, and the transitions that wait for them.
    std::vector<std::vector<model::ProcessId>> absent = participants_;
    std::vector<std::vector<Offer>> waiting(absent.size());
    Estimate estimate;
    while (!pending.empty()) {
        const auto [process, state] = pending.back();
        pending.pop_back();
        for (const model::Transition& offered : network_.processes[process].leaving(state)) {
            if (truthOf(truths, offered.guard) == Truth::Never) {
                continue;
            }
            std::erase(absent[offered.action], process);
            waiting[offered.action].emplace_back(process, &offered);
            if (absent[offered.action].empty()) {
                for (const auto& [owner, transition] : waiting[offered.action]) {
                    ++estimate.transitions;
                    reach(owner, transition->to, transition->guard);
                }
                waiting[offered.action].clear();
            }
        }
    }
    estimate.tests = testsOf(truths, std::move(usesOfNode));
    return estimate;
}

} // namespace partialmodel::shard
