#pragma once

#include <partialmodel/model.hpp>
#include <partialmodel/options.hpp>

namespace partialmodel {

struct Decision {
    std::string name;
    /// The declared range, whatever the constraints say.
    int lowest = 0;
    int highest = 1;
    /// For some values, their `@Label`, or the call that only they lead to.
    std::map<int, std::string> meanings;
    Position position;
    /// Whether a guard or a property mentions it. The others matter only through the constraints.
    bool mentioned = true;
};

/// In the order of the source.
std::vector<Decision> listDecisions(const Model& model);

/// What the constraints leave open.
struct Freedom {
    /// The number of designs, in decimal. Empty if they were not counted in time.
    std::string designs;
    /// The values that each decision has in some design. A decision with just one is forced.
    DesignPattern possibleValues;
    /// Why `designs` is empty.
    std::string uncounted;
};

/// If there is no design, these four throw an `InputError` that names the constraints that clash. They may throw
/// `Interrupted`.
Freedom findFreedom(const Model& model, const Control& control = {});
Freedom findFreedom(const Model& model, const Control& control, std::chrono::milliseconds countAllowance);

/// A `require`, an assumption, a clause, a constraint of a feature model or a rule of its tree.
struct SourceConstraint {
    std::string text;
    Position position;
};

/// Constraints that together rule out every value that a decision has in no design, with none to spare. It is empty
/// if the decision can have all its values. An unknown name is an `InputError`.
std::vector<SourceConstraint> whyForced(const Model& model, const std::string& decision, const Control& control = {});

struct ImpliedConstraints {
    /// In the order of the source. The other constraints imply them all, so they can all be deleted.
    std::vector<SourceConstraint> found;
    /// Why there may be more, or empty.
    std::string stoppedBecause;
};

/// Of two constraints that imply each other, it finds the later one as a rule.
ImpliedConstraints findImplied(const Model& model, const Control& control = {},
                               std::chrono::milliseconds allowance = std::chrono::seconds(1));

} // namespace partialmodel
