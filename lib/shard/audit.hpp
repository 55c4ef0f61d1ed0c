#pragma once

#include "shard/report.hpp"
#include "verdict/proof.hpp"

namespace partialmodel::shard {

/// A finding, as far as it can be checked without an engine.
struct Audited {
    /// These lie in the shard's region. `presumed` has the designs that only have no violation within the bound.
    DesignSet failing = logic::noDesigns;
    DesignSet holding = logic::noDesigns;
    DesignSet presumed = logic::noDesigns;
    /// The run, as it was replayed on this model.
    std::optional<Counterexample> story;
    std::optional<engine::Trace> trace;
    /// If certificates were asked for.
    Evidence evidence;
};

/// Holds a report up against the model.
class Auditor {
public:
    /// All must outlive it.
    Auditor(const Model& model, const ShardOptions& options, const std::vector<const model::Property*>& selected,
            model::Designs& designs, const Control& control)
        : model_(model), options_(options), selected_(selected), designs_(designs), control_(control) {}

    /// One entry for each finding. Throws `Unusable` or `Interrupted`.
    std::vector<Audited> audit(const Report& report, const std::filesystem::path& file);

private:
    void checkNumbers(const Report& report) const;
    DesignSet behavingAs(const logic::Valuation& design, DesignSet region);
    void replay(const Finding& finding, const model::Property& property, const logic::Valuation& design,
                Audited& audited);
    void verify(const Report& report, const std::filesystem::path& file, std::vector<Audited>& audited) const;

    const Model& model_;
    const ShardOptions& options_;
    const std::vector<const model::Property*>& selected_;
    model::Designs& designs_;
    const Control& control_;
};

} // namespace partialmodel::shard
