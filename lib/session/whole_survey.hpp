#pragma once

#include "session/knowledge.hpp"
#include "verdict/survey.hpp"

namespace partialmodel::session {

/// Findings about the selected properties that were made elsewhere.
struct Gathered {
    verdict::Delegation delegation;
    /// For the property with this index, designs that are proved to hold. It is called after the delegation has run.
    std::function<DesignSet(std::size_t)> holding;
    /// How long it took to make them.
    Budget::Clock::duration took{};
};

/// `verdict::survey`, and then the joint answer, the further counterexamples and the sets that a baseline needs.
verdict::Survey surveyWhole(const model::PartialModel& model, const CheckOptions& options, const Control& control,
                            const ResultListener& listener, verdict::Depth depth, const Gathered* gathered = nullptr);

} // namespace partialmodel::session
