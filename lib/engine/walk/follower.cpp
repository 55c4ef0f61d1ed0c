#include "engine/walk/follower.hpp"

namespace partialmodel::engine {

using ltl::Automaton;

Follower::Follower(const Task& task, logic::Scope& scope, std::mt19937_64& random)
    : task_(task), violation_(*task.violation()), space_(scope.space()), random_(random),
      automaton_(violation_, scope, false), needsLoops_(violation_.needsLoops()) {
    for (std::uint32_t index = 0; index < violation_.fluents.size(); ++index) {
        for (const model::ActionId action : violation_.fluents[index].initiating) {
            effects_[action].emplace_back(index, 1);
        }
        for (const model::ActionId action : violation_.fluents[index].terminating) {
            effects_[action].emplace_back(index, 0);
        }
    }
}

void Follower::start(const logic::Valuation& design, const logic::Evaluation& truth) {
    design_ = &design;
    fluents_.clear();
    for (const model::Fluent& fluent : violation_.fluents) {
        fluents_.push_back(truth(fluent.initially) ? 1 : 0);
    }
    fluentHash_ = 0;
    unseenLetter_.reset();
    states_ = {bet_ = Automaton::initial};
    betAccepted_ = isViolated_ = isSteady_ = false;
    history_.assign(1, {bet_, 0});
}

bool Follower::has(logic::DesignSet designs) const {
    return designs == logic::allDesigns || space_.contains(designs, *design_);
}

/// After an action that the formula sees, it leaves the fluents' values in `after_`.
Automaton::LetterId Follower::letterAfter(std::optional<model::ActionId> action) {
    const bool isSeen = action && violation_.sees[*action];
    if (!isSeen && unseenLetter_) {
        return *unseenLetter_;
    }
    after_ = fluents_;
    if (const auto effects = isSeen ? effects_.find(*action) : effects_.end(); effects != effects_.end()) {
        for (const auto& [index, value] : effects->second) {
            after_[index] = value;
        }
    }
    const auto stateOf = [&](model::ProcessId observer) { return after_[observer - violation_.firstObserver]; };
    ltl::readLetter(violation_, action, stateOf, letter_);
    space_.budget().tick(8 + letter_.size());
    const Automaton::LetterId letter = automaton_.number(letter_);
    unseenLetter_ = isSeen ? unseenLetter_ : letter;
    return letter;
}

void Follower::step(model::ActionId action) {
    const Automaton::LetterId letter = letterAfter(action);
    if (violation_.sees[action] && after_ != fluents_) {
        for (std::size_t index = 0; index < after_.size(); ++index) {
            fluentHash_ ^= after_[index] != fluents_[index] ? mix(1, index) : 0;
        }
        fluents_.swap(after_);
        unseenLetter_.reset();
    }
    next_.clear();
    for (const State state : states_) {
        for (const Automaton::Edge& edge : automaton_.step(state, letter)) {
            if (has(edge.guard)) {
                next_.push_back(edge.to);
                isViolated_ = isViolated_ || (automaton_.isSatisfied(edge.to) && violation_.premises.empty());
            }
        }
    }
    space_.budget().tick(4 * next_.size());
    std::ranges::sort(next_);
    next_.erase(std::unique(next_.begin(), next_.end()), next_.end());
    const State oldBet = bet_;
    states_.swap(next_);
    moveBet(letter);
    isSteady_ = !violation_.sees[action] && states_ == next_ && bet_ == oldBet;
}

/// What is still to happen, before the state only has to be kept up.
std::size_t Follower::debtOf(State state) const {
    return std::ranges::count_if(automaton_.obligations(state),
                                 [&](ltl::NodeId id) { return violation_.nodes[id].op != ltl::Op::Release; });
}

void Follower::moveBet(Automaton::LetterId letter) {
    const std::vector<Automaton::Edge>& edges = automaton_.step(bet_, letter);
    std::optional<std::size_t> best;
    for (const Automaton::Edge& edge : edges) {
        const std::size_t cost =
            edges.size() == 1 ? 0 : 8 * debtOf(edge.to) + (edge.accepting ? 0 : 8) + random_() % 20;
        if (has(edge.guard) && (!best || cost < *best)) {
            best = cost;
            bet_ = edge.to;
            betAccepted_ = edge.accepting;
        }
    }
    if (!best && isAlive()) {
        // No loop may span a lost bet.
        bet_ = states_[random_() % states_.size()];
        betAccepted_ = false;
        fluentHash_ ^= random_();
    }
}

bool Follower::allows(model::ActionId action) {
    if (isSteady_ && !violation_.sees[action]) {
        return true;
    }
    return std::ranges::any_of(automaton_.step(bet_, letterAfter(action)),
                               [&](const Automaton::Edge& edge) { return has(edge.guard); });
}

bool Follower::stopViolates() {
    const Automaton::LetterId idle = letterAfter(std::nullopt);
    return std::ranges::any_of(states_, [&](State state) { return has(automaton_.acceptsIdling(state, idle)); });
}

std::vector<ltl::NodeId> Follower::wishes() {
    std::vector<ltl::NodeId> wished;
    std::vector<ltl::NodeId> pending = automaton_.obligations(bet_);
    std::vector<bool> seen(violation_.nodes.size());
    while (!pending.empty()) {
        const ltl::NodeId id = pending.back();
        const ltl::Node& node = violation_.nodes[id];
        pending.pop_back();
        if (seen[id]) {
            continue;
        }
        seen[id] = true;
        if (violation_.isPropositional[id]) {
            wished.push_back(id);
        } else if (node.op == ltl::Op::And) {
            pending.insert(pending.end(), node.operands.begin(), node.operands.end());
        } else {
            pending.push_back(node.op == ltl::Op::Or ? node.operands[random_() % node.operands.size()]
                                                     : node.operands.back());
        }
    }
    return wished;
}

} // namespace partialmodel::engine
