#pragma once

#include <partialmodel/check.hpp>

namespace partialmodel {

struct Regression {
    std::string property;
    /// Such as "True", "Maybe (not proved)" or "absent".
    std::string before;
    std::string now;
};

/// The verdicts of an earlier run. From best to worst they are True, Maybe, Unknown and False. A True or Maybe
/// that is not proved comes just after the proved one.
class Baseline {
public:
    /// Reads what `check --json` or `explain --json` printed. Throws `InputError`.
    static Baseline load(const std::filesystem::path& file);

    /// The results that are worse than before. A new property counts as having been Maybe.
    std::vector<Regression> regressions(const Results& results) const;
    /// A warning for each earlier property that has no result now.
    std::vector<Diagnostic> unchecked(const Results& results) const;

private:
    std::string file_;
    std::map<std::string, Result> earlier_;
};

} // namespace partialmodel
