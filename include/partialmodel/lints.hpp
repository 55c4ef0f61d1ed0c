#pragma once

#include <partialmodel/model.hpp>

namespace partialmodel {

/// A part of a model that is proved to have no effect, and so is probably not what its author meant.
struct Lint {
    enum class Kind {
        /// No design ever takes an action at one place in the source, although it gets to the state before it.
        UnreachableBranch,
        /// The system behaves alike for all values of a decision that is still open.
        IdleDecision,
    };
    Kind kind = Kind::UnreachableBranch;
    /// The action, or the decision.
    std::string subject;
    /// A warning.
    Diagnostic diagnostic;
};

struct Lints {
    /// Branches first, each kind in the order of the source.
    std::vector<Lint> found;
    /// Why the search stopped early, so that there may be more. Empty if it did not.
    std::string stoppedBecause;
};

inline constexpr std::chrono::seconds usualLintAllowance{1};

/// The search for each kind of lint stops after about `allowance`. Throws an `InputError` if the model has no design.
Lints findLints(const Model& model, const Control& control = {},
                std::chrono::milliseconds allowance = usualLintAllowance);

} // namespace partialmodel
