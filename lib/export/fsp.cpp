#include "export/fsp.hpp"

#include "export/fsp_layout.hpp"
#include "export/fsp_network.hpp"
#include "export/fsp_parts.hpp"
#include "syntax/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace partialmodel::exporting {
namespace {

using logic::DesignSet;

/// The most designs that get a composite each, unless the options say otherwise.
constexpr unsigned defaultMaxDesigns = 64;

/// Whether it is a capitalised word with indices, unlike the name of a maybe-transition.
bool isDeclarable(const std::string& name) {
    std::string outsideBrackets;
    int depth = 0;
    for (const char next : name) {
        depth += next == '[' ? 1 : 0;
        outsideBrackets.append(depth == 0 ? 1 : 0, next);
        depth -= next == ']' ? 1 : 0;
    }
    return syntax::isWord(outsideBrackets) && syntax::startsWithCapital(name);
}

/// In a lifted system the decisions are index variables. FSP's own decisions can be declared again as they are.
std::vector<model::Decision> spellDecisions(const model::PartialModel& model, bool lifted) {
    NameTable names;
    std::vector<model::Decision> spelt;
    spelt.reserve(model.decisions.size());
    const auto keepsName = [&](const model::Decision& decision) {
        return !lifted && model.notation == Notation::Fsp && !decision.isFeature && isDeclarable(decision.name);
    };
    for (const model::Decision& decision : model.decisions) {
        if (const std::string stem = decision.name.substr(0, decision.name.find('[')); keepsName(decision)) {
            names.claim(stem);
        }
    }
    for (const model::Decision& decision : model.decisions) {
        spelt.push_back({keepsName(decision)
                             ? decision.name
                             : names.claim(lifted ? lowerName(decision.name) : upperName(decision.name))});
    }
    return spelt;
}

std::vector<logic::Valuation> listDesigns(const model::PartialModel& model, model::Designs& designs, unsigned limit) {
    const std::string count = designs.count(logic::allDesigns, briefCountAllowance);
    const std::string most = std::to_string(limit);
    const auto refuse = [&] {
        throw InputError(fmt::format("{} has {}more than the limit of {} composites; narrow them with --assume, raise "
                                     "--max-designs, or use --lifted or --keep-decisions",
                                     model.system, count.empty() ? "designs for " : count + " designs, ", limit));
    };
    if (std::pair(count.size(), count) > std::pair(most.size(), most)) {
        refuse();
    }
    std::vector<logic::Valuation> all;
    for (DesignSet left = designs.all; const std::optional<logic::Valuation> design = designs.first(left);) {
        if (all.size() == limit) {
            refuse();
        }
        left = designs.space.minus(left, designs.space.only(all.emplace_back(*design)));
    }
    std::ranges::sort(all);
    return all;
}

std::string describeDesign(const model::PartialModel& model, const logic::Valuation& design) {
    std::string text;
    for (logic::VariableId id = 0; id < design.size(); ++id) {
        const model::Decision& decision = model.decisions[id];
        const auto label = decision.valueNames.find(design[id]);
        text += comment(fmt::format("{} == {}", decision.name,
                                    label == decision.valueNames.end() ? std::to_string(design[id]) : label->second));
    }
    return text;
}

std::string declareDecisions(const FspContext& context, logic::DesignSpace& space) {
    const model::PartialModel& model = context.model;
    std::string text;
    for (logic::VariableId id = 0; id < model.decisions.size(); ++id) {
        const model::Decision& decision = model.decisions[id];
        const logic::Interval domain = space.domain(id);
        std::string remark = decision.name == context.names[id].name ? "" : decision.name;
        for (const auto& [value, label] : decision.valueNames) {
            remark += fmt::format("{}{} is {}", remark.empty() ? "" : ", ", value, label);
        }
        text += fmt::format("decision {}{}{}", context.names[id].name,
                            domain == logic::Interval{0, 1} ? "" : fmt::format(" : {}..{}", domain.low, domain.high),
                            remark.empty() ? "\n" : "  " + comment(remark));
    }
    Reading unconstrained(model.network, context.names, space, logic::allDesigns);
    for (const model::Constraint& constraint : model.constraints) {
        if (unconstrained.scope.simplify(constraint.holds) != logic::always) {
            text += fmt::format("require ({})\n", unconstrained.text(constraint.holds));
        }
    }
    for (const model::CostTerm& term : model.cost.value_or(model::Cost())) {
        if (term.weight != std::round(term.weight) || std::abs(term.weight) > std::numeric_limits<int>::max()) {
            throw InputError(fmt::format("the cost has the weight {}, and FSP has only 32-bit integers", term.weight));
        }
        text += term.weight == 0
                    ? ""
                    : fmt::format("cost ({} * ({}))\n", static_cast<int>(term.weight), unconstrained.text(term.when));
    }
    return text;
}

/// Writes each process once for every form that it takes, and adds the name of that form to each reading's members.
std::string defineProcesses(const FspContext& context, NameTable& names,
                            std::vector<std::vector<std::string>>& members) {
    std::string text;
    for (model::ProcessId id = 0; id < context.model.network.processes.size(); ++id) {
        const std::string& original = context.model.network.processes[id].name;
        const std::string stem = upperName(original);
        const auto groups =
            groupAlike(context.readings, [&](Reading& reading) { return writeProcess(context, id, reading, stem); });
        for (const std::vector<std::size_t>& group : groups) {
            const std::string name = names.claim(groups.size() == 1 ? stem : fmt::format("{}_{}", stem, group[0] + 1));
            text += '\n' + (stem.substr(1) == original.substr(original.empty() ? 0 : 1) ? "" : comment(original)) +
                    writeProcess(context, id, context.readings[group[0]], name);
            for (const std::size_t reading : group) {
                members[reading].push_back(name);
            }
        }
    }
    return text;
}

std::string heading(const model::PartialModel& model, const ExportOptions& options, const std::string& count) {
    const std::string form = options.lifted          ? ": the first steps pick one"
                             : options.keepDecisions ? ", with its decisions open"
                             : count == "1"          ? ""
                                                     : ": one composite for each";
    return comment(fmt::format("{} has {} design{}{}.", model.system, count.empty() ? "uncounted" : count,
                               count == "1" ? "" : "s", form));
}

Exported writeSpelt(const model::PartialModel& source, const ExportOptions& options, Spelling spelling,
                    const Budget& budget) {
    Exported result;
    model::PartialModel model = source;
    if (fitEndRule(model, budget)) {
        result.diagnostics.push_back(
            {Severity::Note, {}, "FSP would not see this system finish, so its processes are written as one"});
    }
    const bool picksAll = options.lifted && std::ranges::none_of(model.decisions, &model::Decision::isFeature);
    model::Designs designs(source, model.network, budget, picksAll ? model::Holder::Diagram : model::Holder::Either);
    model::requireConsistent(source, designs);
    if (options.lifted && designs.solver() != nullptr) {
        if (!designs.tighten()) {
            throw InputError("the features that the behaviour mentions have too many combinations to pick from; narrow "
                             "them with --assume, or use --keep-decisions");
        }
        result.diagnostics.push_back(
            {Severity::Note, {}, "the system picks only the features that the behaviour mentions"});
    }
    const std::vector<model::Decision> decisionNames = spellDecisions(model, options.lifted);
    std::optional<Picker> picker;
    if (options.lifted) {
        picker.emplace(model.network, decisionNames, designs);
    }

    std::deque<Reading> readings;
    std::vector<logic::Valuation> listed;
    if (options.lifted || options.keepDecisions) {
        readings.emplace_back(model.network, decisionNames, designs.space, designs.all);
    } else {
        listed = listDesigns(model, designs, options.maxDesigns.value_or(defaultMaxDesigns));
        for (const logic::Valuation& design : listed) {
            readings.emplace_back(model.network, std::vector<model::Decision>(), designs.space,
                                  designs.space.only(design));
        }
    }
    const FspLabels labels(model.network, ranksInternals(model.network), spelling, budget);
    const FspContext context{
        model, labels, decisionNames, picker ? &*picker : nullptr, readings, options.keepDecisions};

    NameTable names = NameTable::ofProcesses();
    const bool isProcess = std::ranges::count(model.network.processes, model.system, &model::Process::name) > 0;
    const std::string stem =
        spelling == Spelling::Exact ? model.system : upperName(model.system) + (isProcess ? "_SYSTEM" : "");
    std::vector<std::string> systems;
    systems.reserve(readings.size());
    while (systems.size() < readings.size()) {
        systems.push_back(names.claim(readings.size() == 1 ? stem : fmt::format("{}_{}", stem, systems.size() + 1)));
    }
    const auto section = [&](const std::string& text) { result.text += text.empty() ? "" : '\n' + text; };
    result.text = spelling == Spelling::Exact
                      ? ""
                      : heading(model, options, designs.count(logic::allDesigns, briefCountAllowance));
    section(options.keepDecisions ? declareDecisions(context, designs.space) : "");
    std::vector<std::vector<std::string>> members(readings.size());
    result.text += defineProcesses(context, names, members);
    section(writeProperties(context, systems, result.diagnostics));
    for (std::size_t at = 0; at < readings.size(); ++at) {
        budget.tick(50 * (model.decisions.size() + model.network.actions.size()));
        section((listed.empty() ? "" : describeDesign(model, listed[at])) +
                writeComposite(model, labels, members[at], systems[at], names));
    }
    return result;
}

} // namespace

Exported writeFsp(const model::PartialModel& model, const ExportOptions& options, const Budget& budget) {
    return writeSpelt(model, options, Spelling::ForLtsa, budget);
}

std::string writeExactFsp(const model::PartialModel& model, const Budget& budget) {
    return writeSpelt(model, {.keepDecisions = true}, Spelling::Exact, budget).text.substr(1);
}

} // namespace partialmodel::exporting
