#pragma once

#include "workspace/lsp/text_file.hpp"

#include <partialmodel/decisions.hpp>
#include <partialmodel/positions.hpp>

namespace partialmodel::lsp {

/// A model as it was read. Nothing in this file throws, or touches the server's state.
struct Loaded {
    /// Absent after an error.
    std::optional<Model> model;
    std::vector<Diagnostic> diagnostics;
    std::vector<Decision> decisions;
    /// Those that are checked.
    std::vector<DeclaredProperty> properties;
};

std::vector<SourceText> sourcesOf(const std::vector<FilePointer>& files);
Loaded loadTexts(const std::vector<FilePointer>& files, const LoadOptions& options, const Control& control);

/// The result for one property. Its run is cut to the steps that have an entry in `steps`.
struct Finding {
    Result result;
    std::vector<Position> steps;
    std::size_t stepsInAll = 0;
};

/// What a check has found so far.
struct Findings {
    /// For each of the loaded properties. Null while it is being checked.
    std::vector<std::shared_ptr<const Finding>> properties;
    std::string designs;
    std::shared_ptr<const DesignPattern> possibleValues;
    /// The decisions that can wait whatever the others become, if that is known.
    std::optional<std::vector<std::string>> canWait;
    /// For some decisions and each of their values, the verdicts that are Maybe as they would then be.
    std::map<std::string, std::map<int, std::string>> whatIf;
    std::vector<Diagnostic> diagnostics;
    bool hasAllVerdicts = false;
    bool isComplete = false;
};

/// Calls `report` each time that more is known. The last report `isComplete`.
void examine(const Loaded& loaded, Fairness fairness, const Control& control,
             const std::function<void(const Findings&)>& report);

} // namespace partialmodel::lsp
