// `explain` as one HTML page that works offline. Link partialmodel::report.
//
//     std::ofstream("copier.html") << report(Model::load({"copier.arch"})).html;

#pragma once

#include <partialmodel/baseline.hpp>

namespace partialmodel {

struct ReportOptions {
    /// As in `ChooseOptions`.
    std::optional<std::string> cost;
    /// The page then says what is worse than in it, also design by design if that is asked for.
    std::optional<Baseline> baseline;
    bool perDesign = false;
};

struct Report {
    std::string html;
    /// What `explain` would return.
    Results results;
    /// A note for each reason why a process is not drawn. The page gives them too.
    std::vector<Diagnostic> diagnostics;
    /// With a baseline.
    std::optional<BaselineComparison> comparison;
};

/// The processes are drawn by Graphviz's `dot`, if it is on the PATH. Throws `InputError` for bad options.
/// After a limit or a cancellation, the page shows what was settled.
Report report(const Model& model, const CheckOptions& options = {}, const Control& control = {},
              const ResultListener& listener = {});
Report report(const Model& model, const CheckOptions& options, const Control& control, const ResultListener& listener,
              const ReportOptions& wanted);

} // namespace partialmodel
