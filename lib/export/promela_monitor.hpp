#pragma once

#include "export/promela_variables.hpp"
#include "ltl/formula.hpp"

namespace partialmodel::exporting::promela {

/// Follows a run, and fails an assertion if the run is a violation.
///
/// It is a tableau that runs as a program, so its text is linear in the formula. A bit for each temporal node says that
/// the next position owes the node. After a step, each node that is needed picks one way to hold, and a run for which
/// there is none ends. A run that owes nothing more is a violation. So is one that returns to a state that it has
/// copied, having put off no `Until` for ever: Biere, Artho and Schuppan, "Liveness checking as safety checking".
class Monitor {
public:
    /// `states` has the variable of each process, and after those any others that a loop must restore.
    Monitor(const ltl::Violation& violation, std::vector<Variable> states, Conditions& conditions,
            Declarations& declarations);

    Text start() const { return owed_[violation_.root].becomes("1"); }
    /// What an action must do for the formula to see it.
    const Texts& marks(model::ActionId action) const { return marks_[action]; }
    /// The statements around one step, or around none once the run has stopped.
    Text beforeStep() const;
    Text afterStep() const;

private:
    struct Way {
        std::vector<ltl::NodeId> now;
        std::optional<ltl::NodeId> next;
    };

    void addTruth(ltl::NodeId id, const std::vector<Variable>& states, Conditions& conditions,
                  Declarations& declarations);
    std::vector<Way> ways(ltl::NodeId id) const;
    Text expand(ltl::NodeId id, const Text& onceMet) const;

    const ltl::Violation& violation_;
    /// By node. The truth of one with no temporal operator under it; empty for the others.
    std::vector<Text> truth_;
    /// By node. Those that no node needs or owes have no storage.
    std::vector<Variable> needed_;
    std::vector<Variable> owed_;
    std::vector<Texts> marks_;
    Texts evaluation_;
    Texts cleaning_;
    /// 0 before the copy is made, and then 1 more than the number of `Until` nodes seen to be met, in turn.
    Variable phase_;
    Texts copying_;
    Texts returned_;
};

} // namespace partialmodel::exporting::promela
