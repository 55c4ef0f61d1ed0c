#include "lts/components.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/property_map/function_property_map.hpp>

namespace partialmodel::lts {

Classes tauComponents(const Lts& lts, const Budget& budget) {
    using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                     boost::no_property, State, std::uint32_t>;
    std::vector<std::pair<State, State>> edges;
    for (State state = 0; state < lts.size(); ++state) {
        budget.tick();
        for (const Edge& edge : lts.leaving(state, tau)) {
            edges.emplace_back(state, edge.to);
        }
    }
    const Graph graph(boost::edges_are_sorted, edges.begin(), edges.end(), lts.size());
    edges = {};

    Classes components{std::vector<State>(lts.size())};
    // The search reads this map at every edge, which lets the budget stop it.
    const auto componentOf = [&](State state) -> State& {
        budget.tick();
        return components.of[state];
    };
    components.count = boost::strong_components(graph, boost::make_function_property_map<State>(componentOf));
    return components;
}

} // namespace partialmodel::lts
