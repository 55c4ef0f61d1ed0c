#include "logic/path_conditions.hpp"

#include "support/tuning.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace partialmodel::logic {

std::optional<PathConditions::Paths> PathConditions::from(Node source) {
    if (formulas_.variableCount() <= usualTuning.loading.mostDecisionsInPathDiagram) {
        return std::nullopt;
    }
    const std::optional<std::vector<Node>> order = reversePostorder(source);
    if (!order) {
        return std::nullopt;
    }
    std::unordered_map<Node, std::size_t> rank;
    for (const Node node : *order) {
        rank.emplace(node, rank.size());
    }
    if (!isReducible(*order, rank)) {
        return std::nullopt;
    }
    Paths paths;
    std::vector<std::vector<Formula>> arriving(order->size());
    std::vector<Formula> returning;
    arriving[0] = {always};
    for (std::size_t at = 0; at < order->size(); ++at) {
        const Formula here = paths.reaching[(*order)[at]] = formulas_.any(arriving[at]);
        for (const Arc& arc : infoOf((*order)[at]).arcs) {
            budget_.tick(20);
            (rank[arc.to] > at ? arriving[rank[arc.to]] : returning).push_back(formulas_.both(here, arc.guard));
        }
    }
    paths.cycling = formulas_.any(returning);
    return paths;
}

const PathConditions::Info& PathConditions::infoOf(Node node) {
    const auto [entry, isNew] = infos_.try_emplace(node);
    if (isNew) {
        entry->second.arcs = arcsOf_(node);
        std::set<VariableId> decisions;
        for (const Arc& arc : entry->second.arcs) {
            if (arc.guard != always) {
                std::ranges::copy(formulas_.support(arc.guard), std::inserter(decisions, decisions.end()));
            }
        }
        entry->second.decisions.assign(decisions.begin(), decisions.end());
    }
    return entry->second;
}

/// Nothing, unless the nodes that the source leads to test many decisions, and each of them once.
std::optional<std::vector<PathConditions::Node>> PathConditions::reversePostorder(Node source) {
    std::vector<Node> order;
    std::unordered_set<Node> seen{source};
    std::unordered_set<VariableId> tested;
    for (std::vector<std::pair<Node, std::size_t>> path{{source, 0}}; !path.empty();) {
        budget_.tick(10);
        const Node node = path.back().first;
        const std::size_t next = path.back().second++;
        const Info& info = infoOf(node);
        if (next == 0 &&
            !std::ranges::all_of(info.decisions, [&](VariableId id) { return tested.insert(id).second; })) {
            return std::nullopt;
        }
        if (next == info.arcs.size()) {
            order.push_back(node);
            path.pop_back();
        } else if (seen.insert(info.arcs[next].to).second) {
            path.emplace_back(info.arcs[next].to, 0);
        }
    }
    std::ranges::reverse(order);
    return tested.size() > usualTuning.loading.mostDecisionsInPathDiagram ? std::optional(order) : std::nullopt;
}

/// Whether each backward arc leads to a dominator: a node that lies on every path to the arc. It then adds no design.
bool PathConditions::isReducible(const std::vector<Node>& order, const std::unordered_map<Node, std::size_t>& rank) {
    const std::size_t unknown = order.size();
    std::vector<std::size_t> dominator(order.size(), unknown);
    const auto commonDominator = [&](std::size_t one, std::size_t other) {
        while (one != other) {
            budget_.tick();
            std::size_t& later = one > other ? one : other;
            later = dominator[later];
        }
        return one;
    };
    for (std::size_t at = 0; at < order.size(); ++at) {
        for (const Arc& arc : infoOf(order[at]).arcs) {
            if (const std::size_t to = rank.at(arc.to); to > at) {
                dominator[to] = dominator[to] == unknown ? at : commonDominator(dominator[to], at);
            } else if (commonDominator(to, at) != to) {
                return false;
            }
        }
    }
    return true;
}

} // namespace partialmodel::logic
