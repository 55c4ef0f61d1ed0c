#pragma once

#include "session/joint.hpp"
#include "session/set_queries.hpp"

namespace partialmodel::session {

/// What the joint answer is worked out with, where the results alone do not give it.
struct Grounds {
    const model::PartialModel& model;
    model::Designs& designs;
    SetQueries& queries;
    /// For the result with this index.
    std::function<Knowledge&(std::size_t)> knowledge;
    /// The designs that the results are about.
    DesignSet within = logic::allDesigns;
    Budget::Clock::duration countAllowance = usualCountAllowance;
};

/// The verdict on all the results' properties together. A limit or a cancellation leaves the rest open, with the
/// reason. `grounds` is null if there is no design, or if that is not known.
Overall judgeTogether(const std::vector<Result>& results, const Grounds* grounds);

/// The cell of the table that two columns give.
Verdict verdictOf(Satisfiable holds, Satisfiable fails);

} // namespace partialmodel::session
