#include "counting/components.hpp"

#include <algorithm>
#include <utility>

namespace partialmodel::counting {
namespace {

/// Seven bits to a byte. Zero, which ends a list, is the only number with a zero byte.
void appendNumber(std::string& key, std::uint32_t number) {
    for (; number >= 0x80U; number >>= 7U) {
        key.push_back(static_cast<char>(number | 0x80U));
    }
    key.push_back(static_cast<char>(number));
}

} // namespace

ComponentFinder::ComponentFinder(const Clauses& clauses, const constraints::Propagator& propagator,
                                 const Budget& budget)
    : clauses_(clauses), propagator_(propagator), budget_(budget), partners_(clauses.variableCount() + 1),
      longer_(partners_.size()), visits_(partners_.size()), clauseVisits_(clauses.size()) {
    for (ClauseId id = 0; id < clauses.size(); ++id) {
        const std::span<const Literal> clause = clauses[id];
        for (const Literal literal : clause) {
            if (clause.size() == 2) {
                partners_[std::abs(literal)].push_back(std::abs(clause[0] ^ clause[1] ^ literal));
            } else {
                longer_[std::abs(literal)].push_back(id);
            }
        }
    }
}

bool ComponentFinder::isSatisfied(ClauseId clause) const {
    return std::ranges::any_of(clauses_[clause], [&](Literal literal) { return propagator_.isTrue(literal); });
}

void ComponentFinder::explore(Literal start, std::uint32_t component) {
    const auto reach = [&](Literal variable) -> Visit& {
        Visit& visit = visits_[variable];
        if (visit.split != splits_) {
            visit = {splits_, component, 0};
            reached_.push_back(variable);
        }
        return visit;
    };
    reached_.clear();
    shortened_.clear();
    reach(start);
    std::size_t work = 0;
    for (std::size_t next = 0; next < reached_.size(); ++next) {
        const Literal variable = reached_[next];
        work += 8 + partners_[variable].size() + 2 * longer_[variable].size();
        // After propagation, a binary clause with one open literal is satisfied.
        for (const Literal partner : partners_[variable]) {
            if (propagator_.isOpen(partner)) {
                ++reach(partner).uses;
            }
        }
        for (const ClauseId clause : longer_[variable]) {
            if (std::exchange(clauseVisits_[clause], splits_) == splits_ || isSatisfied(clause)) {
                continue;
            }
            bool whole = true;
            for (const Literal literal : clauses_[clause]) {
                if (propagator_.isTrue(-literal)) {
                    whole = false;
                } else {
                    ++reach(std::abs(literal)).uses;
                }
            }
            if (!whole) {
                shortened_.push_back(clause);
            }
        }
    }
    budget_.tick(work / 3);
}

std::vector<Component> ComponentFinder::split(std::span<const Literal> variables, std::vector<Literal>& free) {
    ++splits_;
    std::vector<Component> components;
    for (const Literal variable : variables) {
        if (!propagator_.isOpen(variable)) {
            continue;
        }
        if (visits_[variable].split != splits_) {
            explore(variable, static_cast<std::uint32_t>(components.size()));
            if (reached_.size() == 1) {
                free.push_back(variable);
                continue;
            }
            Component& fresh = components.emplace_back();
            fresh.variables.reserve(reached_.size());
            fresh.uses.reserve(reached_.size());
            std::ranges::sort(shortened_);
            for (ClauseId last = 0; const ClauseId clause : shortened_) {
                appendNumber(fresh.key, clause + 1 - std::exchange(last, clause + 1));
            }
            appendNumber(fresh.key, 0);
        }
        Component& own = components[visits_[variable].component];
        appendNumber(own.key, variable - (own.variables.empty() ? 0 : own.variables.back()));
        own.variables.push_back(variable);
        own.uses.push_back(visits_[variable].uses);
    }
    return components;
}

std::vector<std::vector<std::uint32_t>> ComponentFinder::graphOf(const Component& component) const {
    const std::vector<Literal>& variables = component.variables;
    std::vector<std::vector<std::uint32_t>> graph;
    for (const Literal variable : variables) {
        std::vector<Literal> others = partners_[variable];
        for (const ClauseId clause : longer_[variable]) {
            if (!isSatisfied(clause)) {
                std::ranges::transform(clauses_[clause], std::back_inserter(others),
                                       [](Literal literal) { return std::abs(literal); });
            }
        }
        budget_.tick(4 * others.size());
        std::ranges::sort(others);
        others.erase(std::unique(others.begin(), others.end()), others.end());
        std::vector<std::uint32_t>& places = graph.emplace_back();
        for (const Literal other : others) {
            if (other != variable && propagator_.isOpen(other)) {
                places.push_back(
                    static_cast<std::uint32_t>(std::ranges::lower_bound(variables, other) - variables.begin()));
            }
        }
    }
    return graph;
}

} // namespace partialmodel::counting
