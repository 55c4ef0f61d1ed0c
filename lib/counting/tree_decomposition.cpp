#include "counting/tree_decomposition.hpp"

#include <algorithm>
#include <deque>
#include <queue>

namespace partialmodel::counting {
namespace {

using Vertex = std::uint32_t;
using Graph = std::vector<std::vector<Vertex>>;

constexpr Vertex noVertex = ~Vertex{0};

/// Eliminates the vertices by the minimum-fill rule, and returns their order. Each is left with the neighbours that it
/// had when it went, which with itself are its bag.
std::vector<Vertex> eliminateByFill(Graph& graph, const Tuning::Counting& tuning, const Budget& budget) {
    std::vector<std::uint8_t> isNeighbour(graph.size());
    const auto costOf = [&](Vertex vertex) {
        const std::vector<Vertex>& own = graph[vertex];
        std::size_t missing = own.size() * own.size() - own.size();
        if (own.size() <= tuning.mostCountedNeighbours) {
            std::ranges::for_each(own, [&](Vertex other) { isNeighbour[other] = 1; });
            for (const Vertex other : own) {
                const std::vector<Vertex>& theirs = graph[other];
                const bool isHub = theirs.size() > 16 * own.size();
                budget.tick(1 + (isHub ? own.size() : theirs.size() / 8));
                missing -=
                    isHub ? std::ranges::count_if(own, [&](Vertex v) { return std::ranges::binary_search(theirs, v); })
                          : std::ranges::count_if(theirs, [&](Vertex v) { return isNeighbour[v] != 0; });
            }
            std::ranges::for_each(own, [&](Vertex other) { isNeighbour[other] = 0; });
        }
        return missing;
    };
    using Entry = std::tuple<std::size_t, std::size_t, Vertex>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    std::vector<std::size_t> cost(graph.size());
    for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
        queue.emplace(cost[vertex] = costOf(vertex), graph[vertex].size(), vertex);
    }
    std::vector<Vertex> order;
    std::vector<bool> gone(graph.size());
    std::vector<Vertex> joined;
    while (!queue.empty()) {
        const auto [fill, degree, vertex] = queue.top();
        queue.pop();
        if (gone[vertex] || fill != cost[vertex] || degree != graph[vertex].size()) {
            continue;
        }
        gone[vertex] = true;
        order.push_back(vertex);
        const std::vector<Vertex>& bag = graph[vertex];
        for (const Vertex other : bag) {
            std::vector<Vertex>& theirs = graph[other];
            budget.tick(1 + theirs.size() / (fill == 0 ? 32 : 4));
            theirs.erase(std::ranges::lower_bound(theirs, vertex));
            if (fill != 0) {
                joined.clear();
                std::ranges::set_union(theirs, bag, std::back_inserter(joined));
                joined.erase(std::ranges::lower_bound(joined, other));
                theirs = joined;
            }
        }
        for (const Vertex other : bag) {
            // Without new edges, a neighbour loses just the pairs of the vertex with those outside the bag.
            cost[other] = fill == 0 ? cost[other] - std::min(cost[other], 2 * (graph[other].size() + 1 - bag.size()))
                                    : costOf(other);
            queue.emplace(cost[other], graph[other].size(), other);
        }
    }
    return order;
}

/// Gives depths from the tree's centre outwards. A long, thin part is halved again, which keeps the search shallow.
class Layering {
public:
    Layering(const Graph& bags, const std::vector<Vertex>& order, std::size_t width, const Budget& budget)
        : bags_(bags), tree_(bags.size()), done_(bags.size()), parent_(bags.size()), size_(bags.size()),
          depth_(bags.size(), noVertex), longestPart_(8 * (width + 1) * (width + 1)), budget_(budget) {
        std::vector<std::size_t> position(order.size());
        for (std::size_t at = 0; at < order.size(); ++at) {
            position[order[at]] = at;
        }
        for (const Vertex vertex : order) {
            if (!bags[vertex].empty()) {
                const Vertex next = std::ranges::min(bags[vertex], {}, [&](Vertex other) { return position[other]; });
                tree_[vertex].push_back(next);
                tree_[next].push_back(vertex);
            }
        }
    }

    std::vector<std::uint32_t> run() {
        struct Part {
            Vertex entry;
            std::uint32_t depth;
            bool halve;
        };
        for (std::deque<Part> parts{{0, 0, true}}; !parts.empty(); parts.pop_front()) {
            const Part part = parts.front();
            const Vertex top = part.halve ? centreOf(part.entry) : part.entry;
            done_[top] = true;
            bool isNew = place(top, part.depth);
            for (const Vertex member : bags_[top]) {
                isNew = place(member, part.depth) || isNew;
            }
            for (const Vertex next : tree_[top]) {
                if (!done_[next]) {
                    const std::size_t size = next == parent_[top] ? size_[part.entry] - size_[top] : size_[next];
                    parts.push_back({next, part.depth + (isNew ? 1 : 0), part.halve && size > longestPart_});
                }
            }
        }
        return std::move(depth_);
    }

private:
    bool place(Vertex vertex, std::uint32_t depth) {
        const bool isNew = depth_[vertex] == noVertex;
        depth_[vertex] = isNew ? depth : depth_[vertex];
        return isNew;
    }

    /// Also hangs the part from `entry`, and finds the size of each subtree.
    Vertex centreOf(Vertex entry) {
        std::vector<Vertex> part{entry};
        parent_[entry] = noVertex;
        for (std::size_t at = 0; at < part.size(); ++at) {
            size_[part[at]] = 1;
            for (const Vertex next : tree_[part[at]]) {
                if (!done_[next] && next != parent_[part[at]]) {
                    parent_[next] = part[at];
                    part.push_back(next);
                }
            }
        }
        budget_.tick(2 * part.size());
        for (std::size_t at = part.size(); at-- > 1;) {
            size_[parent_[part[at]]] += size_[part[at]];
        }
        return *std::find_if(part.rbegin(), part.rend(),
                             [&](Vertex vertex) { return 2 * size_[vertex] > part.size(); });
    }

    const Graph& bags_;
    Graph tree_;
    std::vector<bool> done_;
    std::vector<Vertex> parent_;
    std::vector<std::size_t> size_;
    std::vector<std::uint32_t> depth_;
    std::size_t longestPart_;
    const Budget& budget_;
};

} // namespace

TreeDecomposition decompose(Graph neighbours, const Tuning::Counting& tuning, const Budget& budget) {
    const std::vector<Vertex> order = eliminateByFill(neighbours, tuning, budget);
    const std::size_t width = std::ranges::max(neighbours, {}, &std::vector<Vertex>::size).size();
    return {Layering(neighbours, order, width, budget).run(), width};
}

} // namespace partialmodel::counting
