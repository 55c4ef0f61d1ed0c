#pragma once

#include "certify/verify/monitor.hpp"
#include "certify/verify/names.hpp"
#include "support/budget.hpp"

#include <set>

/// What can follow the end of a trace, in the trace's design.
namespace partialmodel::proof {

struct TraceEnd {
    const Subject& subject;
    const logic::Evaluation& truth;
    std::vector<model::StateId> state;
};

/// The largest set of processes whose every action is refused by one of them. They never move again.
struct FrozenPart {
    FrozenPart(const TraceEnd& end, logic::Formulas& formulas, const Budget& budget);

    std::vector<bool> isFrozen;
    /// By action: whether one of them refuses it.
    std::vector<bool> isRefused;
    /// The designs in which that is so too.
    Formula holdsIn;
};

/// All the states that can be reached from the end. Throws `Refusal` unless they are a terminal set, without ERROR, of
/// a size that can be searched.
struct TerminalSet {
    /// `values` are those of the fluents at the end.
    TerminalSet(const TraceEnd& end, const std::vector<model::Fluent>& fluents, const std::vector<bool>& values,
                logic::Formulas& formulas, const Budget& budget);

    /// The action of each step, with the fluents after it.
    std::set<std::pair<model::ActionId, std::vector<bool>>> positions;
    /// The designs that have the same steps from these states.
    Formula holdsIn;
};

/// For each node, a condition under which it holds with probability 1 at every position of a run in a terminal set.
Monitor::Values almostSureIn(const TerminalSet& set, const Monitor& monitor, logic::Formulas& formulas,
                             const Budget& budget);

} // namespace partialmodel::proof
