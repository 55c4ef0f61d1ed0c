// A model in the notation of another tool. Link `partialmodel::export`.
//
//     const Model model = Model::load({"table.fsp"});
//     std::ofstream("table.pml") << exportModel(model, {.format = Format::Promela, .property = "deadlock"}).text;

#pragma once

#include <partialmodel/model.hpp>
#include <partialmodel/options.hpp>

namespace partialmodel {

enum class Format {
    /// Plain FSP that LTSA reads, with the properties: one composite for each design.
    Fsp,
    /// The processes for Graphviz: solid what every design has, dashed the rest.
    Dot,
    /// All designs and one property, for SPIN, which finds an error exactly if some design fails.
    Promela,
    /// The same as a binary AIGER circuit with one output, for hardware checkers.
    Aiger,
    /// Φ_M or, given a property and a bound, Φ_M and a violation within that many steps.
    Dimacs,
    /// The state space of the only design, for CADP and mCRL2.
    Aut,
    /// The decisions and Φ_M as a feature model, with one configuration for each design.
    Uvl,
};

/// An option that the format does not take is an error.
struct ExportOptions {
    Format format = Format::Fsp;

    /// For `Promela`, `Aiger` and `Dimacs`. The first two default to `deadlock`.
    std::string property;
    /// For the same three. They have no fair choice, so under `Choice` they refuse a formula that a loop can violate.
    Fairness fairness = Fairness::Choice;
    /// For `Dimacs`.
    std::optional<unsigned> bound;
    /// For `Aiger` and `Dimacs`. By default binary and parallel for the first, one-hot and interleaving for the second.
    std::optional<Encoding> encoding;
    std::optional<Steps> steps;

    /// For `Fsp`: one system that picks a design in its first steps.
    bool lifted = false;
    /// For `Fsp`: the same partial model, with `decision` and `require`.
    bool keepDecisions = false;
    /// For `Fsp`: the most designs that get a composite each. By default 64.
    std::optional<unsigned> maxDesigns;
};

struct Exported {
    /// The file's bytes. Only `Aiger` is not text.
    std::string text;
    /// Notes and warnings.
    std::vector<Diagnostic> diagnostics;
};

/// Throws `InputError` if the model has no design or the format cannot express what is asked, or `Interrupted`.
Exported exportModel(const Model& model, const ExportOptions& options, const Control& control = {});

} // namespace partialmodel
