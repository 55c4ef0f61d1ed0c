#pragma once

#include "model/designs.hpp"

#include <partialmodel/check.hpp>

namespace partialmodel::session {

/// What users ask of any set of designs, however Φ_M is held. Each call may throw `Interrupted`.
class SetQueries {
public:
    /// Both must outlive it.
    SetQueries(const model::PartialModel& model, model::Designs& designs);
    ~SetQueries();

    /// As `verdict::explain`, if the designs were only those `within`.
    Explanation explain(logic::DesignSet within, logic::DesignSet failing);
    /// In decimal, or empty if it takes longer than the allowance.
    std::string count(logic::DesignSet set, Budget::Clock::duration allowance);
    /// An expression that is true in just these designs, unless it would be too long to read.
    std::optional<std::string> describe(logic::DesignSet set);
    /// If Φ_M is a diagram, each design of the set is as likely as any other.
    std::optional<logic::Valuation> sample(logic::DesignSet set, std::uint64_t seed);

private:
    const model::PartialModel& model_;
    model::Designs& designs_;
    logic::DesignSpace& space_;
    /// For sets that test decisions which the behaviour does not mention.
    std::unique_ptr<counting::Counter> counter_;
    std::vector<bool> observed_;
};

} // namespace partialmodel::session
