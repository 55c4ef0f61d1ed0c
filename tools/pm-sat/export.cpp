#include "checking.hpp"

#include <partialmodel/export.hpp>

#include <algorithm>

namespace pmsat {
namespace {

using namespace partialmodel;
using Kind = Flag::Kind;

/// In the order of `Format`.
std::vector<std::string> formatNames() {
    return {"fsp", "dot", "promela", "aiger", "dimacs", "aut", "uvl"};
}

std::vector<Flag> exportFlags() {
    return {
        {"--format", Kind::Text, "", "what to write", formatNames(), true},
        {"-o,--output", Kind::Text, "FILE", "write this file and not the standard output"},
        {"--property", Kind::Texts, "NAME", "promela, aiger, dimacs: the one property; by default deadlock"},
        {"--ltl", Kind::Texts, "FORMULA", "a formula of fluent LTL as the property"},
        {"--fairness", Kind::Text, "", "promela, aiger, dimacs: liveness needs none", {"choice", "none"}},
        {"--bound", Kind::Count, "K", "dimacs: a violation within K steps"},
        {"--encoding", Kind::Text, "", "aiger, dimacs: how states become bits", {"onehot", "binary"}},
        {"--steps", Kind::Text, "", "aiger, dimacs: one action in a step, or several", {"interleaving", "parallel"}},
        {"--lifted", Kind::Switch, "", "fsp: one system that picks a design in its first steps"},
        {"--keep-decisions", Kind::Switch, "", "fsp: the same partial model, with decision and require"},
        {"--max-designs", Kind::Count, "N", "fsp: the most designs that get a composite each; by default 64"},
    };
}

ExportOptions exportOptions(const Invocation& invocation) {
    const std::vector<std::string> names = formatNames();
    const CheckOptions checking = checkOptions(invocation);
    ExportOptions options{
        .format = static_cast<Format>(std::ranges::find(names, invocation.text("--format")) - names.begin()),
        .fairness = checking.fairness,
        .bound = checking.bound,
        .encoding = invocation.has("--encoding") ? std::optional(checking.encoding) : std::nullopt,
        .steps = checking.steps,
        .lifted = invocation.has("--lifted"),
        .keepDecisions = invocation.has("--keep-decisions"),
        .maxDesigns = invocation.count("--max-designs")};
    // FSP keeps the formulas among all its properties.
    if (options.format == Format::Fsp) {
        options.property = invocation.text("--property");
    } else if (checking.properties.size() > 1) {
        throw InputError("an export holds one property; give one --property or one --ltl");
    } else if (!checking.properties.empty()) {
        options.property = checking.properties[0];
    }
    if (options.format == Format::Aiger && invocation.wantsJson() && invocation.text("--output", "-") == "-") {
        throw InputError("AIGER is binary, and cannot stand in JSON; give -o FILE");
    }
    return options;
}

ExitCode runExport(const Invocation& invocation) {
    const ExportOptions options = exportOptions(invocation);
    const Exported exported = exportModel(invocation.load(), options, invocation.control());
    invocation.warn(exported.diagnostics);
    invocation.deliver(exported.text);
    return ExitCode::Success;
}

const Registration exportCommand({
    .name = "export",
    .summary = "Write the model for LTSA, Graphviz, SPIN, a hardware checker, a SAT solver, CADP, mCRL2 or FeatureIDE",
    .examples = {"pm-sat export copier.arch --format fsp -o copier.lts",
                 "pm-sat export copier.arch --format dot -o copier.dot",
                 "pm-sat export table.fsp --format promela --property deadlock -o table.pml",
                 "pm-sat export table.fsp --format dimacs --property deadlock --bound 10 -o table.cnf"},
    .flags = exportFlags(),
    .run = runExport,
});

} // namespace
} // namespace pmsat
