#pragma once

#include "watchdog.hpp"

#include <partialmodel/check.hpp>

namespace pmsat {

/// Keeps the results of a check as they come, so that they are not lost if the watchdog ends the program.
class Salvage {
public:
    using Conclusion = std::function<ExitCode(const partialmodel::Results&)>;

    /// The watchdog's last words pass an Unknown to `onResult` for each property that is left, and then `conclude`.
    Salvage(const partialmodel::Model& model, const partialmodel::CheckOptions& options,
            const partialmodel::Control& control, partialmodel::ResultListener onResult, Conclusion conclude);

    /// To be given to the check.
    partialmodel::ResultListener listener();

private:
    partialmodel::Results complete(partialmodel::Results unknown);

    partialmodel::ResultListener onResult_;
    std::multimap<std::string, partialmodel::Result> settled_;
    std::string designs_;
    LastWords words_;
};

} // namespace pmsat
