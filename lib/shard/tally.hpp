#pragma once

#include "shard/audit.hpp"
#include "verdict/checker.hpp"

#include <set>

namespace partialmodel::shard {

/// What the shards so far say of one property. A column is SAT by one shard's example. It is UNSAT only if no shard is
/// missing, and if their sets also leave no design out.
class Tally {
public:
    /// All must outlive it.
    Tally(const model::PartialModel& model, const model::Property& property, const ShardOptions& options,
          model::Designs& designs)
        : model_(model), property_(property), options_(options), designs_(designs) {}

    /// Throws `InputError` if it contradicts an earlier one.
    void add(const Report& report, const Finding& finding, Audited audited);
    void addEmpty(Shard shard) { done_.insert(shard); }

    /// Whether running that shard again would tell no more.
    bool isDoneIn(Shard shard) const { return done_.contains(shard); }
    /// Whether no other shard can change the result.
    bool isSettled() const { return !options_.explains && witness_ && failingDesign_; }

    /// `gap` says which shards are missing, if any are. The outcome's set lies in the checker's space.
    verdict::Checker::Outcome outcome(const std::string& gap, verdict::Checker& checker);
    DesignSet holdingIn(model::Designs& other) const { return carried(holding_, other); }
    /// For the verdict that the outcome had.
    Evidence evidenceFor(const Result& result) const;

private:
    DesignSet carried(DesignSet set, model::Designs& other) const;
    bool coversAll(DesignSet set) { return !designs_.meets(designs_.space.complement(set)); }
    void addExamples(Result& result) const;

    const model::PartialModel& model_;
    const model::Property& property_;
    const ShardOptions& options_;
    model::Designs& designs_;
    std::set<Shard> done_;
    DesignSet failing_ = logic::noDesigns;
    DesignSet holding_ = logic::noDesigns;
    DesignSet presumed_ = logic::noDesigns;
    std::optional<logic::Valuation> witness_;
    bool isWitnessProved_ = false;
    std::optional<logic::Valuation> failingDesign_;
    /// The shortest run.
    std::optional<Counterexample> story_;
    std::optional<engine::Trace> trace_;
    /// The method that found the witness, and the one that found a failing design.
    std::string holdsBy_;
    std::string failsBy_;
    /// Why a shard that is done has left something open, and why one that is not has.
    std::string caveat_;
    std::string setback_;
    Statistics statistics_;
    /// The warnings that every shard with a True has given.
    std::optional<std::vector<Diagnostic>> warnings_;
    std::vector<Evidence> evidence_;
};

} // namespace partialmodel::shard
