#include "fsp/definitions.hpp"

#include "fsp/aut.hpp"
#include "fsp/constraint.hpp"
#include "fsp/operators.hpp"
#include "fsp/primitive.hpp"
#include "support/distinct_names.hpp"
#include "support/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::fsp {
namespace {

const std::vector<syntax::Constant> noParameters;

std::string nameOf(const Call& call, const Scope& parameters) {
    std::string name = call.name.text;
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
        name += (at == 0 ? '(' : ',') + syntax::toString(parameters[at].value);
    }
    return call.arguments.empty() ? name : name + ')';
}

/// Whether the operators of a composite do not distribute over its members.
bool needsProduct(const ProcessDefinition& composite) {
    return composite.minimal || composite.deterministic || composite.property || !composite.priority.parts.empty();
}

void makeNamesDistinct(std::vector<Process>& processes) {
    DistinctNames distinct;
    for (Process& process : processes) {
        process.name = distinct(process.name);
    }
}

} // namespace

Definitions::Descent::Descent(Definitions& owner, Span where, int levels) : depth_(owner.depth_), levels_(levels) {
    depth_ += levels_;
    if (depth_ > maxDefinitionDepth) {
        owner.context_.evaluator.fail(
            where, fmt::format(
                       "definitions nest here deeper than the limit of {} levels; does a recursion lack its base case?",
                       maxDefinitionDepth));
    }
}

Definitions::Definitions(const std::vector<Declaration>& declarations, syntax::Assertions& assertions, Context& context,
                         std::vector<Expanded>* expanded)
    : assertions_(assertions), context_(context), expanded_(expanded) {
    for (const Declaration& declaration : declarations) {
        if (const auto* process = std::get_if<ProcessDefinition>(&declaration.what)) {
            entries_.push_back(
                {&process->name, &process->parameters, &declaration, process->composition ? process : nullptr});
        } else if (const auto* constraint = std::get_if<ConstraintDefinition>(&declaration.what)) {
            entries_.push_back({&constraint->definition.name, &constraint->definition.parameters, &declaration});
        } else if (const auto* import = std::get_if<Import>(&declaration.what)) {
            entries_.push_back({&import->name, &noParameters, &declaration});
        } else {
            if (const auto* skipped = std::get_if<Skipped>(&declaration.what)) {
                skipped_.emplace(skipped->name.text, skipped);
            }
            continue;
        }
        // A composite may share its name with a process, which is then what other definitions mean by it.
        const Entry& entry = entries_.back();
        if (!byName_.emplace((entry.composite != nullptr ? "||" : "") + entry.name->text, entries_.size() - 1).second) {
            context.evaluator.fail(entry.name->span, fmt::format("{} is defined twice", entry.name->text));
        }
    }
}

const Definitions::Entry& Definitions::find(const Name& name) const {
    for (const char* kind : {"", "||"}) {
        if (const auto found = byName_.find(kind + name.text); found != byName_.end()) {
            return entries_[found->second];
        }
    }
    refuseIfSkipped(name);
    context_.evaluator.fail(name.span, fmt::format("unknown process '{}'{}", name.text,
                                                   didYouMean(name.text, context_.evaluator.model().systems)));
}

void Definitions::refuseIfSkipped(const Name& name) const {
    if (const auto found = skipped_.find(name.text); found != skipped_.end()) {
        context_.evaluator.fail(
            name.span,
            fmt::format("the system needs {}, but MTSA's '{}' is not supported; choose another system with --system",
                        name.text, found->second->keyword));
    }
}

const Definitions::Entry& Definitions::choose(const std::string& requested) const {
    const model::PartialModel& model = context_.evaluator.model();
    if (entries_.empty()) {
        model.sources.fail({0, 0}, "the model defines no process");
    }
    const Entry* best = nullptr;
    const auto rank = [](const Entry& entry) {
        return entry.composite != nullptr                                              ? 2
               : std::holds_alternative<ConstraintDefinition>(entry.declaration->what) ? 0
                                                                                       : 1;
    };
    for (const Entry& entry : entries_) {
        if ((requested.empty() || entry.name->text == requested) && (best == nullptr || rank(entry) >= rank(*best))) {
            best = &entry;
        }
    }
    if (best == nullptr) {
        if (const auto found = skipped_.find(requested); found != skipped_.end()) {
            refuseIfSkipped(found->second->name);
        }
        throw InputError(
            fmt::format("the model has no process '{}'{}", requested, didYouMean(requested, model.systems)));
    }
    return *best;
}

void Definitions::lowerSystem(const std::string& requested) {
    model::PartialModel& model = context_.evaluator.model();
    for (const Entry& entry : entries_) {
        if (&find(*entry.name) == &entry) {
            model.systems.push_back(entry.name->text);
        }
    }
    const Entry& system = choose(requested);
    model.system = system.name->text;
    const Scope parameters = context_.evaluator.bind(*system.parameters, {}, {}, *system.name);
    Assembly assembly;
    if (const ProcessDefinition* composite = system.composite) {
        assembly = assemble(membersOf(*composite, parameters), urgencyOf(*composite, parameters), context_);
        const Hider hider(*composite, parameters, context_);
        for (std::size_t action = 0; action < assembly.actions.size(); ++action) {
            if (hider.hides(assembly.actions[action])) {
                assembly.network.actions[action].visibility = model::Visibility::HiddenAtTop;
            }
        }
        model.modifier = composite->property        ? model::Modifier::Property
                         : composite->deterministic ? model::Modifier::Deterministic
                         : composite->minimal       ? model::Modifier::Minimal
                                                    : model::Modifier::None;
    } else {
        Members members;
        members.push_back({lowerSingle(system, parameters, model.system)});
        assembly = assemble(std::move(members), nullptr, context_);
    }
    if (assembly.network.processes.empty()) {
        context_.evaluator.fail(system.name->span, fmt::format("the system {} has no processes", model.system));
    }
    makeNamesDistinct(assembly.network.processes);
    model.network.actions = std::move(assembly.network.actions);
    model.network.processes = std::move(assembly.network.processes);
    model.network.canFinish = assembly.network.canFinish;
}

Members Definitions::instantiate(const Call& call, const Scope& scope) {
    const Entry& entry = find(call.name);
    const Scope parameters = context_.evaluator.bind(*entry.parameters, call.arguments, scope, call.name);
    const std::string name = nameOf(call, parameters);
    if (++copies_ > maxCopies) {
        context_.evaluator.fail(call.name.span, fmt::format("the system needs more than the limit of {} copies of "
                                                            "definitions",
                                                            maxCopies));
    }
    if (!underWay_.insert(name).second) {
        context_.evaluator.fail(call.name.span, fmt::format("{} is defined in terms of itself", name));
    }
    Members members;
    if (entry.composite != nullptr && !needsProduct(*entry.composite)) {
        members = membersOf(*entry.composite, parameters);
        if (entry.composite->compose || !entry.composite->hiding.parts.empty()) {
            seal(members, context_);
            Hider hide(*entry.composite, parameters, context_);
            for (Member& member : members) {
                hide(member.process);
            }
        }
    } else {
        auto known = singles_.find(prefix_ + name);
        if (known == singles_.end()) {
            known = singles_.emplace(prefix_ + name, lowerSingle(entry, parameters, name)).first;
            context_.budget.reserveIfLarge(known->second.transitions.size() * sizeof(model::Transition));
        } else {
            context_.grow(sizeOf(known->second), call.name.span);
        }
        Hider{context_}(members.emplace_back(Member{known->second}).process);
    }
    underWay_.erase(name);
    return members;
}

const Process& Definitions::sequential(const Call& call, const Scope& scope) {
    // The expansion of a process takes more of the stack than a bracket does.
    const Descent descent(*this, call.name.span, 4);
    const std::string name =
        nameOf(call, context_.evaluator.bind(*find(call.name).parameters, call.arguments, scope, call.name));
    if (const auto known = sequentials_.find(prefix_ + name); known != sequentials_.end()) {
        return known->second;
    }
    Members members = instantiate(call, scope);
    Process process;
    if (members.size() == 1) {
        process = std::move(members.front().process);
    } else if (!members.empty()) {
        process = compose(std::move(members), nullptr, {name, call.name.span}, context_);
    }
    if (!process.mustFinish) {
        context_.evaluator.fail(call.name.span, fmt::format("{} never reaches END, so nothing can follow it", name));
    }
    return sequentials_[prefix_ + name] = std::move(process);
}

Process Definitions::lowerSingle(const Entry& entry, const Scope& parameters, const std::string& name) {
    if (const ProcessDefinition* composite = entry.composite) {
        Members members = membersOf(*composite, parameters);
        if (members.empty()) {
            context_.evaluator.fail(entry.name->span, fmt::format("{} has no processes", name));
        }
        Process process =
            compose(std::move(members), urgencyOf(*composite, parameters), {name, entry.name->span}, context_);
        Hider(*composite, parameters, context_)(process);
        if (composite->deterministic || composite->property) {
            reduce(process, lts::Operator::Deterministic, context_);
        } else if (composite->minimal) {
            reduce(process, lts::Operator::MinimalComposite, context_);
        }
        if (composite->property) {
            makeProperty(process, context_);
        }
        return process;
    }
    const auto& what = entry.declaration->what;
    if (const auto* primitive = std::get_if<ProcessDefinition>(&what)) {
        return lowerPrimitive(*primitive, parameters, name);
    }
    Process process = std::holds_alternative<Import>(what)
                          ? importAut(std::get<Import>(what), context_)
                          : monitorOf(std::get<ConstraintDefinition>(what), parameters, assertions_, context_);
    process.name = name;
    return process;
}

Process Definitions::lowerPrimitive(const ProcessDefinition& definition, const Scope& parameters,
                                    const std::string& name) {
    Process process = expandPrimitive(
        definition, parameters, prefix_,
        [&](const Call& call, const Scope& scope) -> auto& { return sequential(call, scope); }, context_);
    process.name = name;
    if (expanded_ != nullptr) {
        Expanded& copy = expanded_->emplace_back(Expanded{definition.name.text, name});
        for (const ActionId action : process.alphabet) {
            if (!context_.isInternal(action)) {
                copy.alphabet.push_back(context_.nameOf(action));
            }
        }
    }
    if (!definition.relabellings.empty()) {
        rename(process, Relation(definition.relabellings, parameters, context_.evaluator), definition.name.span,
               context_);
    }
    if (!definition.hiding.parts.empty()) {
        Hider(definition, parameters, context_)(process);
    }
    if (definition.property) {
        requireDeterministic(process, context_);
        makeProperty(process, context_);
    }
    if (definition.minimal) {
        reduce(process, lts::Operator::MinimalProcess, context_);
    }
    if (definition.deterministic) {
        reduce(process, lts::Operator::Deterministic, context_);
    }
    return process;
}

} // namespace partialmodel::fsp
