#pragma once

#include "archface/decisions.hpp"
#include "archface/system.hpp"

namespace partialmodel::archface {

/// The most steps, brackets and lists that the copies of definitions in all behaviours together may have.
inline constexpr std::size_t maxCopiedSteps = 2'000'000;

/// One behaviour, with a copy of each definition for each place that it must return to. Indices are still open.
struct Outline {
    using SiteId = std::uint32_t;
    /// In place of a site: the end of a copy's steps, and the end of the behaviour's.
    static constexpr SiteId leave = ~SiteId{0};
    static constexpr SiteId end = leave - 1;

    /// A step of a copy.
    struct Site {
        /// What a `Named` step is.
        enum class Use : std::uint8_t { None, Call, Enter, Restart };

        const Step* step = nullptr;
        std::uint32_t copy = 0;
        /// What follows the whole step.
        SiteId next = leave;
        /// The sites of the step's parts start here. For `Enter`, it is the copy that is entered.
        std::uint32_t inner = 0;
        Use use = Use::None;
        /// For a bracket.
        logic::VariableId decision = 0;
    };
    struct Copy {
        std::size_t rule = 0;
        /// The sites of the clauses' bodies start here.
        SiteId bodies = 0;
        SiteId returnTo = end;
        /// The copy that the first path to this one came from.
        std::optional<std::uint32_t> parent;
    };

    /// What precedes the dot.
    std::string name;
    /// The first copies are those of the definitions that are merged into the behaviour.
    std::size_t roots = 0;
    std::vector<Copy> copies;
    std::vector<Site> sites;
    /// The steps that are calls, with repeats.
    std::vector<const Step*> calls;
    model::Location where;
};

/// Finds the behaviours among the definitions, and declares the decisions of their brackets.
std::vector<Outline> outlineBehaviours(const Rules& rules, const Receivers& receivers, Decisions& decisions,
                                       Reporter reporter, const Budget& budget);

} // namespace partialmodel::archface
