#pragma once

#include "logic/design_space.hpp"
#include "model/partial_model.hpp"

namespace partialmodel::changes {

struct ProcessOf {
    const model::PartialModel& model;
    const model::Process& process;
};

/// Those of the `candidates` in which a process offered, after each trace, what its later version offers in the design
/// that `truth` evaluates. A difference that all candidates have is put down to some other edit, so some are always
/// left.
logic::DesignSet actingAlike(ProcessOf before, ProcessOf now, const logic::Evaluation& truth, logic::DesignSpace& space,
                             logic::DesignSet candidates);

} // namespace partialmodel::changes
