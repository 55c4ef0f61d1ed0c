#pragma once

#include "watchdog.hpp"

#include <partialmodel/check.hpp>

namespace pmsat {

/// Keeps the results of a check as they come, so that they are not lost if the watchdog ends the program.
class PartialResults {
public:
    using Conclusion = std::function<ExitCode(const partialmodel::Results&)>;

    /// If the watchdog fires, `onResult` gets an Unknown for each property that is left, and `conclude` is called.
    PartialResults(const partialmodel::Model& model, const partialmodel::CheckOptions& options,
                   const partialmodel::Control& control, partialmodel::ResultListener onResult, Conclusion conclude);

    /// To be given to the check.
    partialmodel::ResultListener listener();

private:
    partialmodel::Results complete(partialmodel::Results unknown);

    partialmodel::ResultListener onResult_;
    std::multimap<std::string, partialmodel::Result> settled_;
    std::string designs_;
    ExitHandler handler_;
};

} // namespace pmsat
