#pragma once

#include "logic/design_space.hpp"
#include "ltl/formula.hpp"

#include <algorithm>

namespace partialmodel::ltl {

/// One position of a run: the truth of each `Fluent` and `Actions` node, by node.
using Letter = std::vector<bool>;

/// The position after `action`, or an idle one. `stateOf` gives the state of an observer there.
template <class StateOf>
void readLetter(const Violation& violation, std::optional<model::ActionId> action, StateOf stateOf, Letter& letter) {
    letter.assign(violation.nodes.size(), false);
    for (NodeId id = 0; id < letter.size(); ++id) {
        const Node& node = violation.nodes[id];
        if (node.isAtom()) {
            const bool plain = node.op == Op::Fluent ? stateOf(node.observer) == 1
                                                     : action && std::ranges::binary_search(node.actions, *action);
            letter[id] = plain != node.negated;
        }
    }
}

/// The designs in which a word satisfies the violation. With `loopStart`, the letters from there on repeat for ever.
/// Without, the word is a prefix, and counts only if it leaves nothing to the future.
logic::DesignSet violatingDesigns(const Violation& violation, const std::vector<Letter>& word,
                                  std::optional<std::size_t> loopStart, logic::DesignSpace& space);

} // namespace partialmodel::ltl
