#pragma once

#include "lts/reduce.hpp"
#include "model/designs.hpp"
#include "verdict/investigation.hpp"

namespace partialmodel::verdict {

/// The properties that the options name, or the default ones. Throws `InputError` for bad options.
std::vector<const model::Property*> selectProperties(const model::PartialModel& model, const CheckOptions& options);

/// Checks the properties of one model, which must outlive it.
class Checker {
public:
    struct Outcome {
        Result result;
        /// If the result has an explanation, exactly the designs that fail.
        DesignSet failing = logic::noDesigns;
    };

    /// Reduces the processes and finds Φ_M. May throw `Interrupted`.
    Checker(const model::PartialModel& model, CheckOptions options, const Control& control);

    model::Designs& designs() { return designs_; }
    /// A limit or a cancellation gives Unknown.
    Outcome run(const model::Property& property, Depth depth);

private:
    const model::Network& network() const { return reduced_ ? reduced_->network() : model_.network; }
    Counterexample narrate(const engine::Task& task, engine::Trace trace);
    void warnOfVacuity(const engine::Task& task, Result& result);

    const model::PartialModel& model_;
    CheckOptions options_;
    Budget budget_;
    double reductionSeconds_ = 0;
    std::optional<lts::MergedStates> reduced_;
    model::Designs designs_;
};

} // namespace partialmodel::verdict
