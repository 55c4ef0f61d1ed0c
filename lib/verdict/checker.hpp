#pragma once

#include "lts/reduce.hpp"
#include "model/designs.hpp"
#include "verdict/investigation.hpp"
#include "verdict/proof.hpp"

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
        /// The rows of the portfolio's schedule that gave an answer.
        std::set<const schedule::Row*> rows;
    };

    /// Reduces the processes and finds Φ_M. May throw `Interrupted`.
    Checker(const model::PartialModel& model, CheckOptions options, const Control& control,
            const Tuning& tuning = usualTuning);

    model::Designs& designs() { return designs_; }
    /// A limit or a cancellation gives Unknown.
    Outcome run(const model::Property& property, Depth depth);
    /// Several properties share their work, and take turns. The listener gets each one's index and outcome as soon as
    /// that is known.
    using Listener = std::function<void(std::size_t, Outcome)>;
    void runAll(std::vector<const model::Property*> properties, Depth depth, const Listener& listener);

    /// For those who put their own questions.
    const CheckOptions& options() const { return options_; }
    Budget& budget() { return budget_; }

    const model::Network& network() const { return reduced_ ? reduced_->network() : model_.network; }
    engine::Context contextOf(const engine::Task& task) { return {task, designs_.space, designs_.all, shared_}; }
    /// Tells a counterexample on the network as it was written, and keeps it in the proof.
    Counterexample narrate(const engine::Task& task, engine::Trace trace, Proof& proof);

private:
    Outcome conclude(const engine::Task& task, Finding finding, Depth depth);
    engine::SharedInvariant onOriginal(const model::Property& property, engine::SharedInvariant invariant);
    void warnOfVacuity(const engine::Task& task, Result& result);

    const model::PartialModel& model_;
    CheckOptions options_;
    Budget budget_;
    double reductionSeconds_ = 0;
    std::optional<lts::MergedStates> reduced_;
    model::Designs designs_;
    std::shared_ptr<const engine::Shared> shared_;
};

} // namespace partialmodel::verdict
