#pragma once

#include <partialmodel/check.hpp>

namespace partialmodel {

struct Regression {
    std::string property;
    /// Such as "True", "Maybe (not proved)" or "absent".
    std::string before;
    std::string now;
    /// From `comparePerDesign`: a design that held and now fails, the decisions that matter to that, and the number of
    /// such designs if it is known.
    std::optional<Design> design;
    std::vector<std::string> deciding;
    std::string lost;
};

struct BaselineComparison {
    std::vector<Regression> regressions;
    std::vector<Diagnostic> diagnostics;
    /// False if some designs could not be compared.
    bool complete = true;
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

    /// Both of these.
    BaselineComparison compare(const Results& results) const;

    /// Also the properties that now fail in a design in which they held. The results must be those of `explain` for
    /// this model. Decisions are matched by name, and values by number.
    BaselineComparison comparePerDesign(const Model& model, const Results& results, const Control& control = {}) const;
    /// Throws the `InputError` that `comparePerDesign` would, if the baseline has a Maybe from `check`.
    void requireExplained() const;

private:
    std::string file_;
    /// Each with its place in the file's list.
    std::map<std::string, std::pair<Result, std::size_t>> earlier_;
    std::shared_ptr<const StoredSets> sets_;
    bool isExplained_ = true;
};

} // namespace partialmodel
