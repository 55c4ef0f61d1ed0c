#include "ltl/automaton.hpp"
#include "support/tuning.hpp"

namespace partialmodel::ltl {
namespace {

using logic::allDesigns;
using logic::DesignSet;
using logic::noDesigns;

std::vector<std::uint32_t> joined(const std::vector<std::uint32_t>& a, const std::vector<std::uint32_t>& b) {
    std::vector<std::uint32_t> result;
    std::ranges::set_union(a, b, std::back_inserter(result));
    return result;
}

struct LetterLogic {
    const Violation& violation;
    const Letter& letter;
    logic::Scope& scope;

    DesignSet leaf(const Node& node) const {
        if (!node.isAtom()) {
            return scope.of(node.condition);
        }
        return letter[&node - violation.nodes.data()] ? allDesigns : noDesigns;
    }
    DesignSet both(DesignSet a, DesignSet b) const { return scope.space().both(a, b); }
    DesignSet either(DesignSet a, DesignSet b) const { return scope.space().either(a, b); }
};

} // namespace

Automaton::Automaton(const Violation& violation, logic::Scope& scope, bool withDeterministicPart,
                     const Automaton* sibling)
    : violation_(violation), scope_(scope), space_(scope.space()), withDeterministicPart_(withDeterministicPart),
      numbering_(sibling != nullptr ? sibling->numbering_ : std::make_shared<Numbering>()),
      followed_(violation.nodes.size()) {
    number(Description{violation.rest});
    std::vector<bool> isOutermost(followed_.size());
    isOutermost[violation.root] = true;
    for (const NodeId id : violation.rest) {
        followed_[id] = true;
    }
    for (NodeId id = violation.root + 1; id-- > 0;) {
        if (!violation.isPropositional[id]) {
            for (const NodeId operand : violation.nodes[id].operands) {
                isOutermost[operand] = true;
                followed_[operand] = followed_[operand] || followed_[id];
            }
        } else if (isOutermost[id]) {
            propositions_.push_back(id);
        }
    }
}

Automaton::State Automaton::number(const Description& description) {
    const std::scoped_lock lock(numbering_->mutex);
    const auto [entry, isNew] = numbering_->numbers.emplace(description, numbering_->states.size());
    if (isNew) {
        numbering_->states.push_back(&entry->first);
    }
    return entry->second;
}

void Automaton::catchUp() const {
    const std::scoped_lock lock(numbering_->mutex);
    states_.insert(states_.end(), numbering_->states.begin() + std::ssize(states_), numbering_->states.end());
}

Automaton::LetterId Automaton::number(const Letter& letter) {
    if (const auto known = letterNumbers_.find(letter); known != letterNumbers_.end()) {
        return known->second;
    }
    Position position{{}, truthWhenIdle(violation_, LetterLogic{violation_, letter, scope_})};
    std::vector<DesignSet> key;
    for (const NodeId id : propositions_) {
        key.push_back(position.idleTruth[id]);
    }
    if (!positionNumbers_.contains(key)) {
        for (NodeId id = 0; id < violation_.nodes.size(); ++id) {
            position.options.push_back(followed_[id] ? expand(id, position) : Options());
        }
        positionNumbers_[key] = static_cast<LetterId>(positions_.size());
        positions_.push_back(std::move(position));
    }
    if (letterNumbers_.size() > usualTuning.search.mostLettersKept) {
        letterNumbers_.clear();
    }
    return letterNumbers_[letter] = positionNumbers_[key];
}

Automaton::Options Automaton::expand(NodeId id, const Position& position) {
    const Node& node = violation_.nodes[id];
    const auto operand = [&](std::size_t index) -> const Options& { return position.options[node.operands[index]]; };
    const auto add = [](Options& options, const Options& more) {
        options.insert(options.end(), more.begin(), more.end());
    };
    Options options;
    switch (violation_.isPropositional[id] ? Op::Rigid : node.op) {
    case Op::And:
        options.emplace_back();
        for (const NodeId part : node.operands) {
            options = product(options, position.options[part]);
        }
        break;
    case Op::Or:
        for (const NodeId part : node.operands) {
            add(options, position.options[part]);
        }
        break;
    case Op::Next:
        options.push_back({node.operands});
        break;
    case Op::Until:
        options = product(operand(0), {{{id}, {id}}});
        add(options, operand(1));
        break;
    case Op::Release:
        options.push_back({{id}});
        add(options, operand(0));
        options = product(options, operand(1));
        break;
    default:
        options.push_back({.guard = position.idleTruth[id]});
    }
    dropDominated(options);
    return options;
}

Automaton::Options Automaton::product(const Options& left, const Options& right) {
    Options options;
    for (const Option& a : left) {
        space_.budget().tick(8 * right.size());
        for (const Option& b : right) {
            options.push_back({joined(a.next, b.next), joined(a.putOff, b.putOff), space_.both(a.guard, b.guard)});
        }
    }
    dropDominated(options);
    return options;
}

/// An option is needless in the designs where another asks for no more, and puts off no more.
void Automaton::dropDominated(Options& options) {
    std::ranges::stable_sort(options, {}, [](const Option& o) { return o.next.size() + o.putOff.size(); });
    Options kept;
    for (Option& option : options) {
        space_.budget().tick(kept.size());
        for (Option& other : kept) {
            if (other.next == option.next && other.putOff == option.putOff) {
                other.guard = space_.either(other.guard, option.guard);
            }
            if (std::ranges::includes(option.next, other.next) && std::ranges::includes(option.putOff, other.putOff)) {
                option.guard = space_.minus(option.guard, other.guard);
            }
        }
        if (option.guard != noDesigns) {
            kept.push_back(std::move(option));
        }
    }
    options = std::move(kept);
}

const std::vector<Automaton::Edge>& Automaton::step(State state, LetterId letter) {
    const std::uint64_t key = std::uint64_t{state} << 32U | letter;
    if (const auto known = edges_.find(key); known != edges_.end()) {
        return known->second;
    }
    std::vector<Edge> edges =
        isDeterministic(state) ? deterministicEdges(state, letter) : nondeterministicEdges(state, letter);
    return edges_[key] = std::move(edges);
}

std::vector<Automaton::Edge> Automaton::nondeterministicEdges(State state, LetterId letter) {
    const Description& from = describe(state);
    Options options(1);
    for (const NodeId obligation : from.obligations) {
        options = product(options, positions_[letter].options[obligation]);
    }
    std::vector<Edge> edges;
    for (const Option& option : options) {
        const auto stillAwaited = std::ranges::lower_bound(option.putOff, from.awaited);
        const bool accepting = stillAwaited == option.putOff.end();
        const State to = number(Description{option.next, accepting ? 0 : *stillAwaited});
        edges.push_back({to, accepting, option.guard});
        if (accepting && withDeterministicPart_ && !option.next.empty()) {
            edges.push_back({number(Description{.members = {to}}), false, option.guard});
        }
    }
    return edges;
}

std::vector<Automaton::Edge> Automaton::deterministicEdges(State state, LetterId letter) {
    // The designs are split by which of the members' edges they have.
    std::map<Description, DesignSet> cases{{{}, allDesigns}};
    const Description& from = describe(state);
    for (const State member : from.members) {
        for (const Edge& edge : step(member, letter)) {
            if (isDeterministic(edge.to)) {
                continue;
            }
            std::map<Description, DesignSet> refined;
            const auto add = [&](const Description& target, DesignSet designs) {
                if (designs != noDesigns) {
                    refined[target] = space_.either(refined[target], designs);
                }
            };
            for (const auto& [without, designs] : cases) {
                space_.budget().tick(16 * without.members.size());
                Description with{.members = joined(without.members, {edge.to}), .accepted = without.accepted};
                if (edge.accepting || std::ranges::binary_search(from.accepted, member)) {
                    with.accepted = joined(with.accepted, {edge.to});
                }
                add(with, space_.both(designs, edge.guard));
                add(without, space_.minus(designs, edge.guard));
            }
            cases = std::move(refined);
        }
    }
    std::vector<Edge> edges;
    for (const auto& [target, designs] : cases) {
        if (target.members.empty()) {
            edges.push_back({rejecting, false, designs});
        } else {
            const bool breakpoint = target.accepted == target.members;
            edges.push_back(
                {number(breakpoint ? Description{.members = target.members} : target), breakpoint, designs});
        }
    }
    return edges;
}

DesignSet Automaton::acceptsIdling(State state, LetterId letter) {
    DesignSet designs = isDeterministic(state) ? noDesigns : allDesigns;
    for (const NodeId obligation : describe(state).obligations) {
        designs = space_.both(designs, positions_[letter].idleTruth[obligation]);
    }
    for (const Premise& premise : violation_.premises) {
        designs = space_.both(designs, positions_[letter].idleTruth[premise.node]);
    }
    return designs;
}

} // namespace partialmodel::ltl
