#pragma once

#include "verdict/checker.hpp"

#include <utility>

/// Questions that span several properties, or that come one after another. They share what is known of each property.
namespace partialmodel::session {

using logic::DesignSet;
using logic::Valuation;

/// The designs in which one property is known to hold or to fail. It learns no more than a question needs.
///
/// A set stands for the designs in it, as in `model::Designs`. What an engine leaves open throws `Interrupted`.
class Knowledge {
public:
    /// The model, the checker and the property must outlive it.
    Knowledge(const model::PartialModel& model, verdict::Checker& checker, const model::Property& property,
              const Tuning::Whole& tuning = usualTuning.whole);

    /// Takes over what a check of all designs has found.
    void learn(const Result& result, DesignSet failing);
    /// The same for more designs in which it is proved to hold.
    void learnHolding(DesignSet holding);

    const model::Property& property() const { return property_; }
    DesignSet failing() const { return property_.isPossibility ? clear_ : violating_; }
    DesignSet holding() const { return property_.isPossibility ? violating_ : clear_; }
    /// Why it is not proved that the designs of a part of `holding` hold, or nothing if it is.
    std::string caveat(DesignSet set);

    /// Whether some design of the set fails. Afterwards `failing` has one.
    bool someFails(DesignSet within);
    /// Whether it holds in one of the `candidates`. After many such questions it tries to settle them all at once.
    bool holdsIn(const Valuation& design, DesignSet candidates);
    /// Afterwards each design of the set is in `failing` or in `holding`.
    void settle(DesignSet within);
    /// Works towards settling all designs, for a time in proportion to what the questions so far have cost.
    /// Returns the processor time that it took.
    Budget::Clock::duration anticipate(Budget::Clock::duration extra);
    /// A design in which it is likely to hold.
    Valuation guess();

    struct Run {
        Counterexample story;
        /// On the network as it was written. A loop that closes there only after very many rounds has none.
        std::optional<engine::Trace> trace;
    };
    /// A violation of the claim in a design of the set, which must have one that is known to violate it.
    Run violationIn(DesignSet within);

    /// The method that last answered, and the sizes and questions since the last call.
    const std::string& engine() const { return engine_; }
    Statistics takeStatistics() { return std::exchange(statistics_, {}); }
    Fairness fairness() { return original().fairness(); }

private:
    struct KnownRun {
        engine::Trace trace;
        /// The designs in which just these steps are a violation.
        DesignSet designs;
    };

    verdict::Inquiry& inquiry();
    const engine::Task& original();
    DesignSet unsettled(DesignSet within);
    DesignSet behavingAs(const Valuation& design);
    /// Whether a design of `asked` violates the claim. If none does, none of `alike` does.
    bool ask(DesignSet asked, DesignSet alike);
    bool violates(const Valuation& design, DesignSet candidates);
    /// Asks about the whole rest of the set. False if nothing was left.
    bool advance(DesignSet within);
    void speculate(DesignSet within, bool untilSettled);

    const model::PartialModel& model_;
    verdict::Checker& checker_;
    model::Designs& designs_;
    logic::DesignSpace& space_;
    const model::Property& property_;
    Tuning::Whole tuning_;
    std::optional<engine::Task> task_;
    std::optional<engine::Task> original_;
    std::unique_ptr<verdict::Inquiry> inquiry_;

    /// The designs that violate the claim, and those that do not. Of the latter, some are only free of short
    /// violations.
    DesignSet violating_ = logic::noDesigns;
    DesignSet clear_ = logic::noDesigns;
    DesignSet presumed_ = logic::noDesigns;
    std::vector<KnownRun> runs_;
    std::string engine_;
    Statistics statistics_;

    std::size_t singleQuestions_ = 0;
    /// The processor time that may go into questions that nobody has asked, and how much the next attempt needs.
    Budget::Clock::duration credit_{};
    Budget::Clock::duration nextAttempt_{};
};

} // namespace partialmodel::session
