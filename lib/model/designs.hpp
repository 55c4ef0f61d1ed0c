#pragma once

#include "logic/cover.hpp"
#include "model/partial_model.hpp"
#include "support/tuning.hpp"

#include <partialmodel/decisions.hpp>

namespace partialmodel::constraints {
class DesignSolver;
}
namespace partialmodel::counting {
class Counter;
}

namespace partialmodel::model {

/// An order for a `DesignSpace` that keeps together the decisions that a formula, a process or an action ties.
/// If `nodes` flags the nodes of the network's formulas, only those that are set count.
std::vector<logic::VariableId> decisionOrder(const Network& network, const std::vector<bool>& nodes = {});

/// For each decision, whether a guard or a property mentions it. The others change no outcome.
std::vector<bool> mentionedDecisions(const Network& network, const std::vector<Property>& properties);

/// How Φ_M is held.
enum class Holder : std::uint8_t {
    /// As a diagram, however long that takes.
    Diagram,
    /// As a diagram if one is soon built, and else in the solver.
    Either,
};

/// A model's designs. The model, the network and the budget must outlive it.
///
/// When Φ_M is in the solver, `all` is only an upper bound, over the decisions that are `mentioned`. What holds for
/// all of it holds for every design, but a member is a design only once the solver has completed it. A set then stands
/// for the designs in it, whatever other valuations it holds. The methods are exact with either holder.
class Designs {
public:
    Designs(const PartialModel& model, const Budget& budget, Holder holder = Holder::Diagram,
            const Tuning::Constraints& tuning = usualTuning.constraints)
        : Designs(model, model.network, budget, holder, tuning) {}
    /// For a network whose formulas extend the model's.
    Designs(const PartialModel& model, const Network& network, const Budget& budget, Holder holder = Holder::Diagram,
            const Tuning::Constraints& tuning = usualTuning.constraints);
    ~Designs();

    /// Null if `all` is exactly Φ_M.
    constraints::DesignSolver* solver() const { return solver_.get(); }
    /// In the space's order.
    const std::vector<logic::VariableId>& mentioned() const { return mentioned_; }

    /// Whether a design lies in the set. If none does, the set is cut from `all`.
    bool meets(logic::DesignSet set);
    /// A design in the set, which has the preferred values of the mentioned decisions where it easily can.
    std::optional<logic::Valuation> nearest(logic::DesignSet set, const logic::Valuation& preferred);
    std::optional<logic::Valuation> first(logic::DesignSet set);
    /// Makes a design of a member of `all`, by changing decisions that are not mentioned. If there is none, it cuts
    /// the reason from `all` and returns false.
    bool complete(logic::Valuation& member);
    /// The designs that behave as one of the set does. It leaves the set as it is if `all` is exact.
    logic::DesignSet alike(logic::DesignSet set);
    /// Cuts from `all` the guards that hold in no design, and the negations of those that hold in all.
    void settleGuards();
    /// Cuts `all` down to the combinations of the mentioned decisions that designs have, if those are few. Otherwise
    /// it settles the guards, and returns false.
    bool tighten();

    /// Φ_M, if it is at hand as a diagram beside the solver. Verdicts do not use it.
    std::optional<logic::DesignSet> spareDiagram() const { return spareDiagram_; }
    /// Makes `all` that diagram, and drops the solver. The sets that the caller keeps must have been cut to it.
    void adoptSpareDiagram();

    /// For each decision, the values that it has in some design.
    std::vector<logic::ValueSet> possibleValues();
    /// The number of designs in a set over the mentioned decisions, in decimal. With a solver, the first call compiles
    /// Φ_M. The result is empty if that is stopped, or takes longer than the allowance, and `uncounted` then says why.
    std::string count(logic::DesignSet set = logic::allDesigns,
                      Budget::Clock::duration allowance = usualCountAllowance);
    const std::string& uncounted() const { return uncounted_; }
    /// Whether counts come at once. It compiles Φ_M if that takes hardly any work.
    bool countsAtOnce();
    /// Whether the constraints outweigh the behaviour, so that a verdict is usually far sooner had than a count.
    bool isFeatureModel() const { return isFeatureModel_; }

private:
    struct Plan;
    Designs(const PartialModel& model, const Network& network, const Budget& budget, const Plan& plan);
    void useSolver(const Plan& plan);
    void compile(const Budget& budget);
    void prepareCount(const Budget& budget, Budget::Clock::duration allowance);
    logic::DesignSet buildDiagram();

public:
    logic::DesignSpace space;
    /// Every design lies in it, and it is empty if there is none.
    logic::DesignSet all = logic::allDesigns;

private:
    const PartialModel& model_;
    const Network& network_;
    Tuning::Constraints tuning_;
    bool isFeatureModel_;
    std::vector<logic::VariableId> mentioned_;
    std::vector<bool> unmentioned_;
    std::unique_ptr<constraints::DesignSolver> solver_;
    std::unique_ptr<counting::Counter> counter_;

    std::optional<logic::DesignSet> spareDiagram_;
    bool triedEarlyCount_ = false;
    bool guardsSettled_ = false;
    std::string uncounted_;
};

std::vector<logic::Formula> constraintsOf(const PartialModel& model);

/// Throws an `InputError` that names constraints which clash, with none to spare, if the model has no design.
void requireConsistent(const PartialModel& model, Designs& designs);
/// Those constraints, as an error and notes.
std::vector<Diagnostic> describeClash(const PartialModel& model, Designs& designs);

Design named(const PartialModel& model, const logic::Valuation& design);
DesignPattern named(const PartialModel& model, const logic::Cube& cube);

} // namespace partialmodel::model
