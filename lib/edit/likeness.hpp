#pragma once

#include "model/designs.hpp"

#include <optional>
#include <unordered_set>

namespace partialmodel::edit {

/// For each decision of a model, its value if that is fixed.
using Fixed = std::vector<std::optional<int>>;

/// Checks an edit: does one model, with some of its decisions fixed, mean the same as another?
///
/// It compares them process by process, for all designs at once, and never builds a product. So it may deny that
/// two models are alike although their whole state spaces are.
class Likeness {
public:
    /// The models and the budget must outlive it. If the first has its Φ_M in the solver, pass its `designs`.
    Likeness(const model::PartialModel& first, const Fixed& fixed, const model::PartialModel& second,
             const Budget& budget, const model::Designs* designs = nullptr);

    /// Whether the second has the open decisions of the first, and no others. The rest may be asked only if so.
    bool sameDecisions() const { return sameDecisions_; }
    /// Sets are over the variables of the first. If Φ_M is too large for a diagram, these two leave out the constraints
    /// that both models have. If the sets are equal, so are the designs.
    logic::DesignSpace& space() { return space_; }
    logic::DesignSet designsOfFirst() { return designsOf(first_); }
    logic::DesignSet designsOfSecond() { return designsOf(second_); }

    /// In each design of the first: the processes are strongly bisimilar, share the same actions, and end alike. An
    /// action that never happens may be missing from one model.
    bool sameBehaviour();
    bool sameConsistency();

private:
    struct Side {
        const model::PartialModel& model;
        /// For each node of the model's formulas.
        std::vector<logic::Formula> images;
        /// For each action, a number that the other side's of the same name and kind has too, and whether there is one.
        std::vector<std::uint32_t> letters;
        std::vector<bool> shared;
    };
    class Bisimulation;

    template <class ImageOfAtom>
    void translate(Side& side, ImageOfAtom imageOfAtom);
    void spellActions();
    void leaveOutCommon(const model::Designs& designs, const Fixed& fixed);
    static logic::Formula imageOf(const Side& side, logic::Formula formula);
    logic::DesignSet setOf(const Side& side, logic::Formula formula);
    logic::DesignSet designsOf(const Side& side);
    logic::DesignSet agreement(logic::DesignSet a, logic::DesignSet b);
    bool canEnd(const Side& side);

    logic::Formulas formulas_;
    logic::DesignSpace space_;
    Side first_;
    Side second_;
    bool sameDecisions_ = true;
    std::unordered_set<std::uint32_t> leftOut_;
    /// What the constraints that are left out are known to imply.
    logic::DesignSet given_ = logic::allDesigns;
};

} // namespace partialmodel::edit
