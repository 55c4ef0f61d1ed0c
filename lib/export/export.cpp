#include "api/model_data.hpp"
#include "export/aiger.hpp"
#include "export/aut.hpp"
#include "export/dimacs.hpp"
#include "export/dot.hpp"
#include "export/fsp.hpp"
#include "export/json_string.hpp"
#include "export/promela.hpp"
#include "export/uvl.hpp"
#include "lts/compose.hpp"

#include <partialmodel/export.hpp>

#include <fmt/format.h>

namespace partialmodel {
namespace {

using namespace exporting;

void refuseStrayOptions(const ExportOptions& options) {
    const auto refuse = [](bool stray, const char* flag, const char* formats) {
        if (stray) {
            throw InputError(fmt::format("{} applies only to --format {}", flag, formats));
        }
    };
    const bool isFsp = options.format == Format::Fsp;
    const bool hasBits = options.format == Format::Aiger || options.format == Format::Dimacs;
    const bool hasProperty = hasBits || options.format == Format::Promela;
    refuse(!hasProperty && !options.property.empty(), "a single property", "promela, aiger and dimacs");
    refuse(!hasProperty && options.fairness != Fairness::Choice, "--fairness", "promela, aiger and dimacs");
    refuse(options.format != Format::Dimacs && options.bound, "--bound", "dimacs");
    refuse(!hasBits && options.encoding, "--encoding", "aiger and dimacs");
    refuse(!hasBits && options.steps, "--steps", "aiger and dimacs");
    refuse(!isFsp && options.lifted, "--lifted", "fsp");
    refuse(!isFsp && options.keepDecisions, "--keep-decisions", "fsp");
    refuse(!isFsp && options.maxDesigns, "--max-designs", "fsp");
    if (options.lifted && options.keepDecisions) {
        throw InputError("give --lifted or --keep-decisions, not both");
    }
}

std::string chooseProperty(const ExportOptions& options, Exported& exported) {
    if (!options.property.empty()) {
        return options.property;
    }
    exported.diagnostics.push_back({Severity::Note, {}, "the property is deadlock; --property names another"});
    return "deadlock";
}

std::string titleOf(const Model& model, const std::string& property) {
    return fmt::format("Does some design of {} violate {}?", jsonString(model.system()), jsonString(property));
}

Exported exportDimacs(const Model& model, const ExportOptions& options, const Control& control) {
    const Budget budget(control);
    if (options.property.empty() && !options.bound) {
        const std::string title = fmt::format("The designs of {}, with one solution each.", jsonString(model.system()));
        return {writeDimacs(encodeDesigns(model, control), title, budget)};
    }
    Exported exported;
    const CnfOptions wanted{chooseProperty(options, exported), options.bound.value_or(0),
                            options.encoding.value_or(CnfOptions().encoding),
                            options.steps.value_or(CnfOptions().steps), options.fairness};
    Cnf cnf = encodeRuns(model, wanted, control);
    std::string title = titleOf(model, wanted.property);
    if (options.bound) {
        title += fmt::format(" At most {} steps.", *options.bound);
    } else if (!model.threads().empty() &&
               (wanted.property != "consistency" || model.notation() != Notation::Archface)) {
        throw InputError("clauses hold only runs of a bounded length; give --bound K");
    }
    cnf.clauses.push_back({cnf.violation});
    exported.text = writeDimacs(cnf, title, budget);
    return exported;
}

Exported exportQuestion(const Model& model, const ExportOptions& options, const Control& control) {
    Exported exported;
    const Budget budget(control);
    api::Question question(model.data().model,
                           {.properties = {chooseProperty(options, exported)},
                            .encoding = options.encoding.value_or(Encoding::Binary),
                            .steps = options.steps,
                            .fairness = options.fairness},
                           budget);
    const std::string title = titleOf(model, question.task.property().name);
    exported.text = (options.format == Format::Aiger ? writeAiger : writePromela)(question, title);
    return exported;
}

} // namespace

Exported exportModel(const Model& model, const ExportOptions& options, const Control& control) {
    refuseStrayOptions(options);
    const bool listsTransitions =
        options.format == Format::Fsp || options.format == Format::Dot || options.format == Format::Promela;
    if (listsTransitions && model.notation() == Notation::Promela) {
        throw InputError("this format lists transitions, and cannot hold the data of a Promela program; aut, aiger, "
                         "dimacs and uvl can");
    }
    if (listsTransitions && model.data().model.network.hasVariables()) {
        const auto unfolded = std::make_shared<Model::Data>(model.data());
        unfolded->model.network = lts::withoutVariables(std::move(unfolded->model.network), Budget(control));
        return exportModel(Model(unfolded), options, control);
    }
    if (model.data().model.network.processes.empty() && options.format != Format::Uvl &&
        options.format != Format::Dimacs) {
        throw InputError("the model defines no process, so only --format uvl and dimacs can hold it");
    }
    switch (options.format) {
    case Format::Fsp:
        return writeFsp(model.data().model, options, Budget(control));
    case Format::Dot:
        return {writeDot(model.data().model, Budget(control))};
    case Format::Aut:
        return {writeAut(model.data().model, Budget(control))};
    case Format::Uvl:
        return writeUvl(model.data().model, Budget(control));
    case Format::Promela:
    case Format::Aiger:
        return exportQuestion(model, options, control);
    case Format::Dimacs:
        break;
    }
    return exportDimacs(model, options, control);
}

} // namespace partialmodel
