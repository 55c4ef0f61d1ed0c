#include "lts/lts.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace partialmodel::lts {

void Lts::closeState() {
    const auto begin = edges_.begin() + first_.back();
    std::sort(begin, edges_.end());
    edges_.erase(std::unique(begin, edges_.end()), edges_.end());
    if (edges_.size() > maxEdges) {
        throw TooLarge(fmt::format("the state space passes the limit of {} transitions", maxEdges));
    }
    first_.push_back(static_cast<std::uint32_t>(edges_.size()));
}

std::span<const Edge> Lts::leaving(State state, Label label) const {
    const auto found = std::ranges::equal_range(leaving(state), label, {}, &Edge::label);
    return {found.begin(), found.end()};
}

bool Lts::uses(Label label) const {
    return std::ranges::find(edges_, label, &Edge::label) != edges_.end();
}

std::optional<State> Lts::marked(Label mark) const {
    const auto found = std::ranges::find(edges_, mark, &Edge::label);
    return found == edges_.end() ? std::nullopt : std::optional(found->to);
}

Lts Lts::reversed(const Budget& budget) const {
    Lts result;
    result.first_.assign(first_.size(), 0);
    for (const Edge& edge : edges_) {
        budget.tick();
        ++result.first_[edge.to];
    }
    std::partial_sum(result.first_.begin(), result.first_.end(), result.first_.begin());
    result.edges_.resize(edges_.size());
    for (State state = size(); state-- > 0;) {
        budget.tick(1 + leaving(state).size());
        for (const Edge& edge : leaving(state)) {
            result.edges_[--result.first_[edge.to]] = {edge.label, state};
        }
    }
    for (State state = 0; state < size(); ++state) {
        budget.tick(1 + result.leaving(state).size());
        std::sort(result.edges_.begin() + result.first_[state], result.edges_.begin() + result.first_[state + 1]);
    }
    return result;
}

State Lts::append(const Lts& other) {
    const State offset = size();
    for (State state = 0; state < other.size(); ++state) {
        for (const Edge& edge : other.leaving(state)) {
            add(edge.label, offset + edge.to);
        }
        closeState();
    }
    return offset + other.start;
}

Classes Classes::discrete(State size) {
    Classes classes{std::vector<State>(size), size};
    std::iota(classes.of.begin(), classes.of.end(), 0);
    return classes;
}

Classes Classes::then(const Classes& coarser) const {
    Classes result{of, coarser.count};
    for (State& number : result.of) {
        number = coarser.of[number];
    }
    return result;
}

std::vector<State> Classes::representatives() const {
    std::vector<State> lowest(count);
    for (auto state = static_cast<State>(of.size()); state-- > 0;) {
        lowest[of[state]] = state;
    }
    return lowest;
}

Lts quotient(const Lts& lts, const Classes& classes, TauLoops loops, const Budget& budget) {
    std::vector<State> firstMember(classes.count, noState);
    std::vector<State> nextMember(lts.size());
    for (State state = lts.size(); state-- > 0;) {
        nextMember[state] = std::exchange(firstMember[classes.of[state]], state);
    }
    Lts result;
    result.start = classes.of[lts.start];
    for (State number = 0; number < classes.count; ++number) {
        for (State member = firstMember[number]; member != noState; member = nextMember[member]) {
            budget.tick(1 + lts.leaving(member).size());
            for (const Edge& edge : lts.leaving(member)) {
                const State to = classes.of[edge.to];
                if (edge.label != tau || to != number || loops == TauLoops::Keep) {
                    result.add(edge.label, to);
                } else if (loops == TauLoops::MarkAsDivergence) {
                    result.add(divergenceMark, to);
                }
            }
        }
        result.closeState();
    }
    return result;
}

void TauClosure::close(std::vector<State>& states) {
    std::erase_if(states, [&](State state) { return std::exchange(seen_[state], 1) != 0; });
    for (std::size_t at = 0; at < states.size(); ++at) {
        budget_.tick();
        for (const Edge& edge : lts_.leaving(states[at])) {
            if (edge.label != tau) {
                break;
            }
            if (std::exchange(seen_[edge.to], 1) == 0) {
                states.push_back(edge.to);
            }
        }
    }
    for (const State state : states) {
        seen_[state] = 0;
    }
}

} // namespace partialmodel::lts
