#include "graphs.hpp"

namespace partialmodel::testing {

using namespace lts;

namespace {

std::set<State> silentlyFrom(const Lts& graph, std::set<State> states) {
    for (std::size_t before = 0; before != states.size();) {
        before = states.size();
        for (const State state : states) {
            for (const Edge& edge : graph.leaving(state, tau)) {
                states.insert(edge.to);
            }
        }
    }
    return states;
}

std::set<State> step(const Lts& graph, const std::set<State>& states, Label label) {
    std::set<State> next;
    for (const State state : states) {
        for (const Edge& edge : graph.leaving(state, label)) {
            next.insert(edge.to);
        }
    }
    return next;
}

} // namespace

Lts graphOf(const std::vector<Arc>& arcs) {
    std::vector<std::vector<Edge>> edges(1);
    for (const Arc& arc : arcs) {
        edges.resize(std::max<std::size_t>(edges.size(), std::max(arc.from, arc.to) + 1));
        edges[arc.from].push_back({arc.label, arc.to});
    }
    Lts graph;
    for (const std::vector<Edge>& leaving : edges) {
        for (const Edge& edge : leaving) {
            graph.add(edge.label, edge.to);
        }
        graph.closeState();
    }
    return graph;
}

Lts randomGraph(std::mt19937_64& random) {
    const auto below = [&](std::uint32_t bound) { return static_cast<std::uint32_t>(random() % bound); };
    const State size = 1 + below(8);
    const Label actions = 1 + below(3);
    const auto label = [&] { return below(5) < 2 ? tau : firstAction + below(actions); };
    std::vector<Arc> arcs;
    for (State state = 1; state < size; ++state) {
        arcs.push_back({below(state), label(), state});
    }
    for (std::uint32_t left = below(2 * size); left > 0; --left) {
        arcs.push_back({below(size), label(), below(size)});
    }
    State next = size;
    for (const Label mark : {endMark, errorMark}) {
        if (below(4) == 0) {
            arcs.insert(arcs.end(), {{below(size), label(), next}, {below(size), label(), next}, {next, mark, next}});
            ++next;
        }
    }
    return graphOf(arcs);
}

std::vector<std::vector<bool>> naiveRelation(const Lts& graph, Bisimulation kind, std::optional<State> apart) {
    std::vector related(graph.size(), std::vector(graph.size(), true));
    const auto answers = [&](State mover, const Edge& edge, State other) {
        std::set<State> ends{other};
        if (kind != Bisimulation::Strong) {
            ends = silentlyFrom(graph, ends);
        }
        if (kind == Bisimulation::Branching) {
            std::erase_if(ends, [&](State state) { return !related[mover][state]; });
        }
        if (kind != Bisimulation::Weak || edge.label != tau) {
            ends = step(graph, ends, edge.label);
        }
        if (kind == Bisimulation::Weak) {
            ends = silentlyFrom(graph, ends);
        } else if (kind == Bisimulation::Branching && edge.label == tau) {
            ends.insert(other);
        }
        return std::ranges::any_of(ends, [&](State end) { return related[edge.to][end]; });
    };
    for (bool changed = true; changed;) {
        changed = false;
        for (State a = 0; a < graph.size(); ++a) {
            for (State b = 0; b < graph.size(); ++b) {
                const auto answered = [&](const Edge& edge) { return answers(a, edge, b); };
                if (related[a][b] && ((a == apart && a != b) || !std::ranges::all_of(graph.leaving(a), answered))) {
                    related[a][b] = related[b][a] = false;
                    changed = true;
                }
            }
        }
    }
    return related;
}

std::set<State> statesAfter(const Lts& graph, const std::vector<Label>& trace, bool strong) {
    std::set<State> states{graph.start};
    for (const Label label : trace) {
        states = step(graph, strong ? states : silentlyFrom(graph, states), label);
    }
    return strong ? states : silentlyFrom(graph, states);
}

} // namespace partialmodel::testing
