#include "archface/automaton.hpp"

#include "logic/path_conditions.hpp"
#include "logic/reachability.hpp"
#include "support/tuning.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace partialmodel::archface {
namespace {

using logic::DesignSet;
using NodeId = Flow::NodeId;

/// Reachability in one graph, from many sets of sources.
class Spreader {
public:
    struct Arc {
        NodeId to;
        DesignSet guard;
    };
    using Graph = std::vector<std::vector<Arc>>;
    using Sets = std::map<NodeId, DesignSet>;

    Spreader(Graph graph, GuardSpace& space) : graph_(std::move(graph)), space_(space) { rankNodes(); }

    /// For each node that the sources lead to, the designs in which one does.
    Sets from(const std::vector<NodeId>& sources) {
        Sets reached;
        logic::Reachability flow(space_, reached, [&](NodeId node) { return rank_[node]; });
        for (const NodeId source : sources) {
            flow.reach(source, logic::allDesigns);
        }
        flow.run([&](NodeId node, DesignSet here) {
            for (const Arc& arc : graph_[node]) {
                flow.reach(arc.to, space_.both(here, arc.guard));
            }
        });
        return reached;
    }

private:
    /// In reverse postorder, branches meet before the node where they do is passed on.
    void rankNodes() {
        rank_.assign(graph_.size(), 0);
        std::vector<bool> seen(graph_.size());
        std::size_t unranked = graph_.size();
        std::vector<std::pair<NodeId, std::size_t>> path;
        const auto visit = [&](NodeId node) {
            if (!seen[node]) {
                seen[node] = true;
                path.emplace_back(node, 0);
            }
        };
        for (NodeId root = 0; root < graph_.size(); ++root) {
            for (visit(root); !path.empty();) {
                auto& [node, arc] = path.back();
                if (arc < graph_[node].size()) {
                    visit(graph_[node][arc++].to);
                } else {
                    rank_[node] = --unranked;
                    path.pop_back();
                }
            }
        }
    }

    Graph graph_;
    GuardSpace& space_;
    std::vector<std::size_t> rank_;
};

enum class Direction { Forward, Backward };

/// The edges that leave the nodes for which `passes` holds.
template <class Passes>
Spreader::Graph graphOf(const Flow& flow, Direction direction, GuardSpace& space, Passes passes) {
    Spreader::Graph graph(flow.nodes.size());
    for (NodeId node = 0; node < flow.nodes.size(); ++node) {
        if (passes(flow.nodes[node].kind)) {
            for (const Flow::Edge& edge : flow.nodes[node].edges) {
                const bool forward = direction == Direction::Forward;
                graph[forward ? node : edge.to].push_back({forward ? edge.to : node, space.of(edge.guard)});
            }
        }
    }
    return graph;
}

bool isSilent(Flow::Kind kind) {
    return kind == Flow::Kind::Fork || kind == Flow::Kind::Choice;
}

std::vector<DesignSet> byNode(const Flow& flow, const Spreader::Sets& sets) {
    std::vector<DesignSet> result(flow.nodes.size(), logic::noDesigns);
    for (const auto& [node, set] : sets) {
        result[node] = set;
    }
    return result;
}

/// For each node, the designs in which a call, or ERROR, may yet follow.
std::vector<DesignSet> liveness(const Flow& flow, GuardSpace& space) {
    std::vector<NodeId> events;
    for (NodeId node = 0; node < flow.nodes.size(); ++node) {
        if (!isSilent(flow.nodes[node].kind)) {
            events.push_back(node);
        }
    }
    return byNode(flow, Spreader(graphOf(flow, Direction::Backward, space, isSilent), space).from(events));
}

std::size_t guardedNodesOf(const Flow& flow) {
    return std::ranges::count_if(flow.nodes, [](const Flow::Node& node) {
        return std::ranges::any_of(node.edges, [](const Flow::Edge& edge) { return edge.guard != logic::always; });
    });
}

class Builder {
public:
    Builder(const Flow& flow, model::Role role, GuardSpace& space)
        : flow_(flow), isThread_(role == model::Role::Thread), space_(space),
          live_(isThread_ ? liveness(flow, space) : std::vector(flow.nodes.size(), logic::allDesigns)),
          closure_(graphOf(flow, Direction::Forward, space, [this](Flow::Kind kind) { return passes(kind); }), space),
          longPaths_(
              space.pool(), [this](NodeId node) { return arcsOf(node); }, space.budget()) {}

    std::optional<Automaton> build(std::size_t limit) {
        stateAt(0);
        for (model::StateId state = 0; state < nodeOf_.size(); ++state) {
            expand(state);
            if (moves_.size() > limit) {
                return std::nullopt;
            }
        }
        emit({0, Automaton::tau, model::errorState, failing_[0], flow_.nodes[0].where});
        for (Move move : moves_) {
            // The move that leads to an index out of range is the one that fails.
            const DesignSet fails = move.to == model::errorState ? logic::allDesigns : failing_[move.to];
            emit({move.from, move.action, model::errorState, space_.both(move.guard, fails), move.where, move.path});
            move.guard = space_.minus(move.guard, fails);
            emit(move);
        }
        return std::move(result_);
    }

private:
    struct Move {
        model::StateId from;
        model::ActionId action;
        model::StateId to;
        DesignSet guard;
        model::Location where;
        /// A long path's condition, which the guard then leaves out.
        logic::Formula path = logic::always;
    };

    bool passes(Flow::Kind kind) const { return isThread_ ? kind == Flow::Kind::Fork : isSilent(kind); }

    model::StateId stateAt(NodeId id) {
        const Flow::Node& node = flow_.nodes[id];
        if (node.kind == Flow::Kind::Error && !nodeOf_.empty()) {
            return model::errorState;
        }
        const auto [entry, fresh] = result_.stateOf.try_emplace(id, nodeOf_.size());
        if (fresh) {
            nodeOf_.push_back(id);
            result_.states.push_back({node.name, !space_.formula(live_[id]), node.where});
        }
        return entry->second;
    }

    std::vector<logic::PathConditions::Arc> arcsOf(NodeId id) {
        std::vector<logic::PathConditions::Arc> arcs;
        for (const Flow::Edge& edge : flow_.nodes[id].edges) {
            if (passes(flow_.nodes[id].kind) && space_.of(edge.guard) != logic::noDesigns) {
                arcs.push_back({edge.to, edge.guard});
            }
        }
        return arcs;
    }

    void expand(model::StateId state) {
        const auto paths = mayHaveLongPaths_ ? longPaths_.from(nodeOf_[state]) : std::nullopt;
        const auto isError = [&](const auto& entry) { return flow_.nodes[entry.first].kind == Flow::Kind::Error; };
        if (paths && std::ranges::none_of(paths->reaching, isError)) {
            expandAlong(state, paths->reaching);
            return;
        }
        DesignSet failing = logic::noDesigns;
        DesignSet betweenRounds = space_.complement(live_[nodeOf_[state]]);
        for (const auto& [id, reached] : closure_.from({nodeOf_[state]})) {
            if (id == 0) {
                betweenRounds = space_.either(betweenRounds, reached);
            }
            if (flow_.nodes[id].kind == Flow::Kind::Error) {
                failing = space_.either(failing, reached);
            } else {
                addMoves(state, id, reached, logic::always);
            }
        }
        failing_.push_back(failing);
        result_.betweenRounds.push_back(space_.formula(betweenRounds));
    }

    void expandAlong(model::StateId state, const std::map<NodeId, logic::Formula>& paths) {
        for (const auto& [id, path] : paths) {
            addMoves(state, id, logic::allDesigns, path);
        }
        failing_.push_back(logic::noDesigns);
        result_.betweenRounds.push_back(space_.pool().either(!space_.formula(live_[nodeOf_[state]]),
                                                             paths.contains(0) ? paths.at(0) : logic::never));
    }

    /// The moves that a state has by way of a node, if that is a call or a choice.
    void addMoves(model::StateId state, NodeId id, DesignSet reached, logic::Formula path) {
        const Flow::Node& node = flow_.nodes[id];
        if (passes(node.kind)) {
            return;
        }
        const bool isCall = node.kind == Flow::Kind::Call;
        for (const Flow::Edge& edge : node.edges) {
            const DesignSet guard = isCall ? reached : space_.all({reached, live_[id], space_.of(edge.guard)});
            if (guard != logic::noDesigns) {
                moves_.push_back({state, isCall ? id : Automaton::tau, stateAt(edge.to), guard, edge.where, path});
            }
        }
    }

    void emit(const Move& move) {
        if (move.guard != logic::noDesigns) {
            const logic::Formula guard = space_.pool().both(move.path, space_.formula(move.guard));
            result_.transitions.push_back({move.from, move.action, move.to, guard, move.where});
        }
    }

    const Flow& flow_;
    bool isThread_;
    GuardSpace& space_;
    std::vector<DesignSet> live_;
    Spreader closure_;
    logic::PathConditions longPaths_;
    bool mayHaveLongPaths_ =
        !space_.asFirstRelease && guardedNodesOf(flow_) > usualTuning.loading.mostDecisionsInPathDiagram;
    std::vector<NodeId> nodeOf_;
    /// For each state, the designs in which it is ERROR.
    std::vector<DesignSet> failing_;
    std::vector<Move> moves_;
    Automaton result_;
};

} // namespace

std::vector<DesignSet> reachability(const Flow& flow, GuardSpace& space) {
    const auto every = [](Flow::Kind) { return true; };
    return byNode(flow, Spreader(graphOf(flow, Direction::Forward, space, every), space).from({0}));
}

std::optional<Automaton> automatonOf(const Flow& flow, model::Role role, GuardSpace& space, std::size_t limit) {
    return Builder(flow, role, space).build(limit);
}

} // namespace partialmodel::archface
