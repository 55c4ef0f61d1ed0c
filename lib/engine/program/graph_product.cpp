#include "engine/program/graph_product.hpp"

namespace partialmodel::engine {

using logic::allDesigns;
using logic::noDesigns;
using ltl::Automaton;

bool GraphProduct::applies(const Task& task) {
    const std::size_t threads = task.isFairToThreads() ? task.plainNetwork().processes.size() : 0;
    return task.violation() == nullptr ||
           (task.fairness() != Fairness::Choice && task.violation()->premises.size() + threads < 64);
}

GraphProduct::GraphProduct(const Context& context, DesignSet designs, std::size_t bytesForEdges)
    : task_(context.task), space_(context.space), scope_(space_, designs), graph_(context, scope_, bytesForEdges) {
    if (const ltl::Violation* formula = task_.violation()) {
        letters_.emplace(*formula, graph_.machine(), automaton_.emplace(*formula, scope_, false));
        premises_ = formula->premises;
    }
    for (program::ProcessId id = 0; task_.isFairToThreads() && id < task_.plainNetwork().processes.size(); ++id) {
        if (task_.plainNetwork().processes[id].role == model::Role::Thread) {
            threads_.push_back(id);
        }
    }
}

std::vector<GraphProduct::Step> GraphProduct::starts() {
    std::vector<Step> starts;
    for (const StateGraph::Edge& start : graph_.starts()) {
        for (const StateGraph::Edge& edge : automaton_ ? graph_.edges(start.to) : std::span(&start, 1)) {
            const State to{edge.to, automaton_ ? Automaton::initial : 0};
            starts.push_back({to, space_.both(start.designs, edge.designs), false, edge.movers});
        }
    }
    return starts;
}

Automaton::LetterId GraphProduct::letterAt(StateGraph::Node node) {
    if (node >= letterAt_.size()) {
        letterAt_.resize(states(), program::none);
    }
    if (letterAt_[node] == program::none) {
        letterAt_[node] = letters_->at(graph_.store()[node], task_.network().program->startAction());
    }
    return letterAt_[node];
}

std::span<const GraphProduct::Step> GraphProduct::expand(State state, DesignSet designs) {
    steps_.clear();
    violating_ = noDesigns;
    needsFault_ = false;
    if (!automaton_) {
        addSteps(state.node, {0, false, allDesigns}, designs);
        const StateGraph::Outlook& outlook = graph_.outlook(state.node);
        const bool isStuck = outlook.stopping != noDesigns && !graph_.machine().finished(graph_.store()[state.node]);
        violating_ = space_.both(designs, task_.isSafety() ? outlook.faulting : isStuck ? outlook.stopping : noDesigns);
        return steps_;
    }
    violating_ = space_.both(designs, violatingOnArrival(state));
    for (const Automaton::Edge& move : automaton_->step(state.automaton, letterAt(state.node))) {
        if (const DesignSet taking = space_.minus(space_.both(designs, move.guard), violating_); taking != noDesigns) {
            addSteps(state.node, move, taking);
            judgeEnds(state.node, move.to, taking);
        }
    }
    return steps_;
}

DesignSet GraphProduct::violatingOnArrival(State state) {
    DesignSet designs = noDesigns;
    if (!premises_.empty()) {
        return designs;
    }
    for (const Automaton::Edge& move : automaton_->step(state.automaton, letterAt(state.node))) {
        designs = automaton_->isSatisfied(move.to) ? space_.either(designs, move.guard) : designs;
    }
    return designs;
}

void GraphProduct::addSteps(StateGraph::Node node, const Automaton::Edge& move, DesignSet designs) {
    const std::span<const StateGraph::Edge> edges = graph_.edges(node);
    space_.budget().tick(2 + 2 * edges.size());
    for (const StateGraph::Edge& edge : edges) {
        if (const DesignSet taking = space_.both(designs, edge.designs); taking != noDesigns) {
            steps_.push_back({{edge.to, move.to}, taking, move.accepting, edge.movers});
        }
    }
    if (const DesignSet limited = graph_.outlook(node).pastLimit;
        limited != noDesigns && space_.both(limited, designs) != noDesigns) {
        throw Interrupted(graph_.limitMet());
    }
}

/// A run that stops repeats its last state without an action. A step with a fault shows that state once more first.
void GraphProduct::judgeEnds(StateGraph::Node node, Automaton::State automaton, DesignSet designs) {
    const StateGraph::Outlook& outlook = graph_.outlook(node);
    if (outlook.stopping == noDesigns && outlook.faulting == noDesigns) {
        return;
    }
    const Automaton::LetterId idle = letters_->at(graph_.store()[node], std::nullopt);
    const DesignSet stopping = space_.both(outlook.stopping, automaton_->acceptsIdling(automaton, idle));
    DesignSet faulting = noDesigns;
    for (const Automaton::Edge& move : automaton_->step(automaton, letterAt(node))) {
        faulting = space_.either(faulting, space_.both(move.guard, automaton_->acceptsIdling(move.to, idle)));
    }
    faulting = space_.both(space_.both(faulting, outlook.faulting), designs);
    needsFault_ = needsFault_ || faulting != noDesigns;
    violating_ = space_.either(violating_, space_.either(faulting, space_.both(stopping, designs)));
}

std::uint32_t GraphProduct::kindOf(State from, const Step& step) {
    const KindKey key{premises_.empty() ? 0 : letterAt(from.node),
                      threads_.empty() ? 0 : graph_.outlookNumber(from.node), step.movers, step.accepting ? 1U : 0U};
    const std::uint64_t hash = mix(mix(0, std::uint64_t{key[0]} << 32U | key[1]), std::uint64_t{key[2]} << 1U | key[3]);
    const auto isKey = [&](std::uint32_t kind) { return kindKeys_[kind] == key; };
    if (const std::optional<std::uint32_t> known = kindNumbers_.find(hash, isKey)) {
        return *known;
    }
    duties_.push_back(dutiesOf(from, step));
    kindKeys_.push_back(key);
    return kindNumbers_.findOrAdd(hash, kindKeys_.size() - 1, isKey);
}

GraphProduct::Duties GraphProduct::dutiesOf(State from, const Step& step) {
    Duties duties{{allDesigns, step.accepting && task_.isLiveness() ? allDesigns : noDesigns}};
    const auto truthOf = [&](std::optional<ltl::NodeId> node) {
        return node ? automaton_->truth(letterAt(from.node), *node) : noDesigns;
    };
    for (const ltl::Premise& premise : premises_) {
        duties.push_back({space_.complement(truthOf(premise.settles)), truthOf(premise.recurs)});
    }
    for (const program::ProcessId thread : threads_) {
        const DesignSet canMove = graph_.outlook(from.node).canMove[thread];
        const DesignSet moves = graph_.moves(step.movers, thread) ? allDesigns : noDesigns;
        duties.push_back(task_.fairness() == Fairness::Weak
                             ? Duty{allDesigns, space_.either(moves, space_.complement(canMove))}
                             : Duty{canMove, moves});
    }
    return duties;
}

GraphProduct::Marks GraphProduct::marksOf(const Duties& duties) {
    Marks marks;
    for (std::size_t duty = 0; duty < duties.size(); ++duty) {
        marks.requested |= duties[duty].requests == allDesigns ? std::uint64_t{1} << duty : 0;
        marks.responded |= duties[duty].responds != noDesigns ? std::uint64_t{1} << duty : 0;
    }
    return marks;
}

} // namespace partialmodel::engine
