#include "api/model_data.hpp"
#include "session/whole_survey.hpp"

#include <array>

namespace partialmodel {

std::string toString(Verdict verdict) {
    return std::array{"True", "Maybe", "False", "Unknown", "Inconsistent"}.at(static_cast<std::size_t>(verdict));
}

std::string toString(Satisfiable answer) {
    return std::array{"SAT", "UNSAT", "UNKNOWN"}.at(static_cast<std::size_t>(answer));
}

Results check(const Model& model, const CheckOptions& options, const Control& control, const ResultListener& listener) {
    return session::surveyWhole(model.data().model, options, control, listener, verdict::Depth::Table).results;
}

Results explain(const Model& model, const CheckOptions& options, const Control& control,
                const ResultListener& listener) {
    return session::surveyWhole(model.data().model, options, control, listener, verdict::Depth::Exact).results;
}

} // namespace partialmodel
