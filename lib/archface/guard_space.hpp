#pragma once

#include "logic/design_space.hpp"

namespace partialmodel::archface {

/// Exact reasoning about the conditions under which steps are taken. Each involves the few decisions of one
/// behaviour or one rule, so the diagrams stay small however large the model is.
///
/// Later decisions lie nearer the root. Adding the next bracket to the condition of a path then costs one node.
class GuardSpace : public logic::DesignSpace {
public:
    /// The pool must have all its variables.
    GuardSpace(logic::Formulas& formulas, const Budget& budget);

    /// Converts each node of a diagram once, over all calls.
    logic::Formula formula(logic::DesignSet set);
    logic::Formulas& pool() const { return *pool_; }

    /// As in `LoadOptions`.
    bool asFirstRelease = false;

private:
    logic::Formulas* pool_;
    std::unordered_map<logic::DesignSet, logic::Formula> converted_;
};

} // namespace partialmodel::archface
