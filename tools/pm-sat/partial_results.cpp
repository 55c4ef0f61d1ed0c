#include "partial_results.hpp"

namespace pmsat {

using namespace partialmodel;

PartialResults::PartialResults(const Model& model, const CheckOptions& options, const Control& control,
                               ResultListener onResult, Conclusion conclude)
    : onResult_(std::move(onResult)), handler_([=, this, conclude = std::move(conclude)] {
          // The control has expired by now, so this check only lists the properties, with the reason.
          return conclude(complete(check(model, options, control)));
      }) {}

ResultListener PartialResults::listener() {
    return [this](const Result& result, const std::string& designs) {
        const auto held = ExitHandler::hold();
        settled_.emplace(result.property, result);
        designs_ = designs;
        onResult_(result, designs);
    };
}

Results PartialResults::complete(Results unknown) {
    unknown.designs = designs_;
    for (Result& result : unknown.results) {
        if (auto settled = settled_.extract(result.property)) {
            result = std::move(settled.mapped());
        } else {
            onResult_(result, designs_);
        }
    }
    return unknown;
}

} // namespace pmsat
