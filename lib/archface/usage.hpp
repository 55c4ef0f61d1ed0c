#pragma once

#include "archface/automaton.hpp"
#include "archface/outline.hpp"

namespace partialmodel::archface {

/// Which designs reach each bracket and call each method, and what follows from that: the two rules that Φ_M holds
/// besides each `require`, and the property `consistency`.
class Usage {
public:
    Usage(const Rules& rules, const Receivers& receivers, const Architecture& architecture, GuardSpace& space,
          model::PartialModel& model);

    void record(const Outline& outline, const Flow& flow);

    /// Exactly one of a group of methods exists, and an uncertain method exists in exactly the designs that call it.
    void constrainMethods();
    /// A decision that a design never reaches has its first value. Warns where this lets one of the `written`
    /// constraints rule out a branch that it does not speak of.
    void constrainBrackets(const std::vector<model::Constraint>& written);
    model::Consistency consistency();

private:
    struct MethodUse {
        /// For each call, the designs that reach it.
        std::vector<logic::Formula> calls;
        /// Whether it is written as a call, even under a `when` that is never true.
        bool mentioned = false;
        bool namesBehaviour = false;
        model::Location where;
    };

    /// At most one of the methods exists or, unless they are `optional`, exactly one.
    void tieToCalls(std::size_t component, const std::vector<std::size_t>& methods, bool optional);
    logic::Formula exactlyOne(std::size_t component, const std::vector<std::size_t>& methods);
    void warnOfRuledOutBranches(const std::vector<model::Constraint>& written,
                                const std::vector<logic::Formula>& reached, const std::vector<logic::Formula>& pinned);

    const Rules& rules_;
    const Receivers& receivers_;
    const Architecture& architecture_;
    GuardSpace& space_;
    model::PartialModel& model_;
    logic::Formulas& formulas_;
    Reporter reporter_;
    /// By component and method.
    std::vector<std::vector<MethodUse>> methods_;
    /// For each bracket's decision, the designs that reach each of its forks.
    std::map<logic::VariableId, std::vector<logic::Formula>> forks_;
};

} // namespace partialmodel::archface
