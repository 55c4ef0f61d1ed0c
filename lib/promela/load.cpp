#include "promela/load.hpp"

#include "features/attributes.hpp"
#include "program/prepare.hpp"
#include "program/ranges.hpp"
#include "program/variants.hpp"
#include "promela/properties.hpp"
#include "support/text.hpp"
#include "syntax/conditions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

namespace partialmodel::promela {
namespace {

/// Declares the decisions. One that a feature model has already is the same decision.
class DecisionList {
public:
    explicit DecisionList(model::PartialModel& model) : model_(model), features_(model.decisions.size()) {
        std::ranges::for_each(model.decisions,
                              [&](const model::Decision& known) { ids_.emplace(known.name, ids_.size()); });
    }

    void addFields(const Record& record, const std::string& prefix) {
        for (const Variable* field : record.fields) {
            for (std::uint32_t index = 0; index < std::max(field->length, 1U); ++index) {
                const std::string name = prefix + field->name + (field->length > 0 ? fmt::format("[{}]", index) : "");
                if (field->record != nullptr) {
                    addFields(*field->record, name + '.');
                    continue;
                }
                if (features_ > 0 && !ids_.contains(name)) {
                    model_.diagnostics.push_back(model_.sources.diagnostic(
                        Severity::Warning, field->where,
                        fmt::format("the feature model has no feature {}, so nothing constrains it", name)));
                }
                decided['.' + name] =
                    add(name, field->isBit ? logic::Interval{0, 1} : program::rangeOf(field->type), field->where);
            }
        }
    }

    void addGiven(const std::string& text, const Tree& tree) {
        const std::size_t equals = text.find('=');
        const std::size_t dots = text.find("..", equals);
        const std::string name = text.substr(0, equals);
        logic::Interval values;
        const auto read = [&](std::size_t first, std::size_t last, int& number) {
            const auto [end, error] = std::from_chars(text.data() + first, text.data() + last, number);
            return error == std::errc() && end == text.data() + last;
        };
        const auto global = std::ranges::find(tree.globals, name.substr(0, name.find_first_of("[.")), &Variable::name);
        if (global == tree.globals.end()) {
            std::vector<std::string> known;
            std::ranges::transform(tree.globals, std::back_inserter(known), &Variable::name);
            throw InputError(fmt::format("--decide names '{}', which is no global variable{}", withoutControls(name),
                                         didYouMean(name, known)));
        }
        const bool hasRange =
            dots != std::string::npos && read(equals + 1, dots, values.low) && read(dots + 2, text.size(), values.high);
        if (equals == std::string::npos ? !(*global)->isBit : !hasRange || values.low > values.high) {
            throw InputError(fmt::format("--decide needs NAME=LOW..HIGH, not '{}'", withoutControls(text)));
        }
        if (tree.uses.contains("size " + name)) {
            model_.sources.fail((*global)->where,
                                fmt::format("{} gives a size or a count, so it cannot be a decision", name));
        }
        if (!decided.emplace(name, add(name, values, (*global)->where)).second) {
            throw InputError(fmt::format("--decide names {} twice", name));
        }
        if (const logic::VariableId id = decided[name]; (*global)->symbols) {
            for (const auto& [value, symbol] : tree.symbols[*(*global)->symbols]) {
                if (values.contains(value)) {
                    model_.decisions[id].valueNames[value] = symbol;
                }
            }
        }
    }

    Lowering::Decided decided;

private:
    logic::VariableId add(const std::string& name, logic::Interval values, Location where) {
        if (values.size() > model::maxDecisionValues || ids_.size() >= features::maxFeatures) {
            model_.sources.fail(where, fmt::format("a model has at most the limit of {} decisions, of {} values each",
                                                   features::maxFeatures, model::maxDecisionValues));
        }
        const auto [entry, isNew] = ids_.try_emplace(name, ids_.size());
        if (isNew) {
            model_.addDecision({.name = name, .where = where, .isDeclared = true}, values);
        } else if (model_.network.formulas.domains()[entry->second] != values) {
            model_.sources.fail(where, fmt::format("{} is a decision already, with other values", name));
        }
        return entry->second;
    }

    model::PartialModel& model_;
    std::size_t features_;
    std::map<std::string, logic::VariableId> ids_;
};

/// A proctype that nothing starts can be started by its name, beside the active ones.
void nameSystems(const Tree& tree, const Population& population, const std::string& wanted,
                 model::PartialModel& model) {
    model::FileId first = 0;
    while (!isPromela(model.sources.name(first))) {
        ++first;
    }
    model.systems = {std::filesystem::path(model.sources.name(first)).stem().string()};
    bool startsAny = false;
    for (std::size_t kind = 0; kind < population.kinds.size(); ++kind) {
        startsAny = startsAny || (population.kinds[kind].slots > 0 && !tree.proctypes[kind].isClaim);
        if (population.kinds[kind].slots == 0) {
            model.systems.push_back(tree.proctypes[kind].name);
        }
    }
    model.system = wanted.empty() ? model.systems[0] : wanted;
    if (std::ranges::count(model.systems, model.system) == 0) {
        throw InputError(fmt::format("--system names '{}', but it can name only {}", withoutControls(wanted),
                                     fmt::join(model.systems, ", ")));
    }
    if (!startsAny && std::count(model.systems.begin() + 1, model.systems.end(), wanted) == 0) {
        model.sources.fail({first, 0}, "the program starts no process; give it 'init' or an active proctype");
    }
}

} // namespace

model::PartialModel load(model::Sources sources, const LoadOptions& options, const Budget& budget) {
    model::PartialModel model{.notation = model::Notation::Promela, .sources = std::move(sources)};
    const Tree tree = parse(preprocess(model, options, budget), model.sources, budget);
    for (const auto& [where, text] : tree.surprises) {
        model.diagnostics.push_back(model.sources.diagnostic(Severity::Warning, where, text));
    }
    model.attributes = features::numericAttributes(features::read(model, budget), model.network.formulas);
    DecisionList decisions(model);
    if (const Record* features = tree.features()) {
        decisions.addFields(*features, "");
    }
    std::ranges::for_each(options.decisions, [&](const std::string& text) { decisions.addGiven(text, tree); });
    syntax::Evaluator evaluator(model, budget);
    evaluator.remember();
    syntax::Conditions conditions(evaluator);
    conditions.assume(options.assumptions);
    conditions.rejectFaults();

    std::vector<Flow> flows;
    for (const Proctype& proctype : tree.proctypes) {
        flows.push_back(flowOf(proctype, tree, model.sources, budget));
    }
    Population population = populationOf(tree, flows, "");
    nameSystems(tree, population, options.system, model);
    if (std::count(model.systems.begin() + 1, model.systems.end(), options.system) > 0) {
        population = populationOf(tree, flows, options.system);
    }
    if (options.processes > 0) {
        for (Population::Kind& kind : population.kinds) {
            kind.slots =
                kind.isUnbounded ? std::clamp<std::size_t>(options.processes, kind.active, maxProcesses) : kind.slots;
        }
    } else if (std::ranges::any_of(population.kinds, &Population::Kind::isUnbounded)) {
        const auto lower = [&] {
            return std::move(Lowering(tree, flows, population, decisions.decided, model, budget).program);
        };
        sizeByRuns(population, lower, model, budget);
    }

    Lowering lowering(tree, flows, population, decisions.decided, model, budget);
    addProperties(tree, options, lowering, model);
    program::fuseAtomicSequences(lowering.program, budget);
    program::narrowRanges(lowering.program, budget);
    program::splitOnDecisions(lowering.program, model.network.formulas, budget);
    program::install(std::move(lowering.program), model.network, budget);
    return model;
}

} // namespace partialmodel::promela
