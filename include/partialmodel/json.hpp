// Results as the JSON that `pm-sat check --json` prints, and that `Baseline::load` reads.
//
//     std::ofstream("main.json") << toJson(model, check(model));

#pragma once

#include <partialmodel/choose.hpp>

namespace partialmodel {

struct JsonOptions {
    /// Adds the fields of `explain`: `holds_in`, `depends_on` and the rest.
    bool explained = false;
    /// Adds what it takes to draw the results, and cuts each run to the steps that have participants.
    bool forDrawing = false;
    /// Adds `counterexamples`, a list of all the runs of a result.
    bool listsRuns = false;
};

/// One object, whose first member is `"schema": 1`, without a line end after it.
std::string toJson(const Model& model, const Results& results, const JsonOptions& options = {});
/// The same for what `pm-sat choose --json` prints.
std::string toJson(const Model& model, const Choices& choices);

} // namespace partialmodel
