#pragma once

#include "engine/engine.hpp"
#include "shard/division.hpp"
#include "shard/identity.hpp"

namespace partialmodel::shard {

/// What ended a shard before it had settled all.
enum class Stop { Nothing, Time, Memory, Cancellation };

/// What a shard has found out about one property, in its own designs.
struct Finding {
    /// A report that has been read has the verdict, the table, the reason and the statistics, and the actions of the
    /// run that was shown.
    Result result;
    /// A node of the report's diagram: designs that are known to fail.
    int failing = 0;
    /// Whether it is proved to hold in all the others.
    bool isExact = false;
    std::optional<logic::Valuation> witness;
    std::optional<logic::Valuation> failingDesign;
    /// The steps behind the counterexample or, for a possibility, behind the example. They have no design.
    std::optional<engine::Trace> run;
    /// Its warnings, each with the number of the source that it points into.
    std::vector<std::pair<model::FileId, Diagnostic>> warnings;
};

/// What a shard tells `combine`.
struct Report {
    Shard shard;
    Identity identity;
    Part part;
    /// The region, for people to read.
    std::string designs;
    Stop stop = Stop::Nothing;
    double seconds = 0;
    /// As in `logic::FlatDiagram`.
    std::vector<std::vector<int>> nodes{2};
    /// One for each of the part's properties.
    std::vector<Finding> findings;
};

/// A file that should hold a shard is absent, cut short or changed, or what it says is not so.
class Unusable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Adds the report to `document`, which is what `toJson` gives for the findings' results, and seals both.
std::string withReport(const std::string& document, const Report& report);

/// Throws `InputError` if the file holds something else than a shard, or one of another run than is `expected`.
/// Throws `Unusable`. The numbers in the report may be out of range.
Report readReport(const std::filesystem::path& file, const Identity* expected);

} // namespace partialmodel::shard
