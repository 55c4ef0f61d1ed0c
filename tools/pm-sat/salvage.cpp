#include "salvage.hpp"

namespace pmsat {

using namespace partialmodel;

Salvage::Salvage(const Model& model, const CheckOptions& options, const Control& control, ResultListener onResult,
                 Conclusion conclude)
    : onResult_(std::move(onResult)), words_([=, this, conclude = std::move(conclude)] {
          // The control has expired by now, so this check only lists the properties, with the reason.
          return conclude(complete(check(model, options, control)));
      }) {}

ResultListener Salvage::listener() {
    return [this](const Result& result, const std::string& designs) {
        const auto held = LastWords::hold();
        settled_.emplace(result.property, result);
        designs_ = designs;
        onResult_(result, designs);
    };
}

Results Salvage::complete(Results unknown) {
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
