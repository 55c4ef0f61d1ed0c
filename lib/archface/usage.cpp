#include "archface/usage.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace partialmodel::archface {
namespace {

using logic::DesignSet;
using logic::Formula;
using logic::VariableId;

/// A warning weighs constraints together only if they have at most so many decisions, which keeps it cheap.
constexpr std::size_t localDecisions = 24;

/// The operands of a formula's nested conjunctions.
std::vector<Formula> conjunctsOf(const logic::Formulas& formulas, Formula whole) {
    std::vector<Formula> parts;
    std::set<Formula> seen;
    for (std::vector pending{whole}; !pending.empty();) {
        const Formula next = pending.back();
        pending.pop_back();
        if (next.negated() || formulas.isAtom(next)) {
            parts.push_back(next);
        } else if (seen.insert(next).second) {
            pending.insert(pending.end(), formulas.operands(next).begin(), formulas.operands(next).end());
        }
    }
    return parts;
}

} // namespace

Usage::Usage(const Rules& rules, const Receivers& receivers, const Architecture& architecture, GuardSpace& space,
             model::PartialModel& model)
    : rules_(rules), receivers_(receivers), architecture_(architecture), space_(space), model_(model),
      formulas_(model.network.formulas), reporter_(model) {
    for (const Architecture::Component& component : architecture.components) {
        methods_.emplace_back(component.methods.size());
    }
}

void Usage::record(const Outline& outline, const Flow& flow) {
    const auto useOf = [&](const Step& call) -> MethodUse& {
        const Receivers::Target& target = *rules_.meaningOf(call).call;
        return methods_[target.component][target.method];
    };
    for (const Step* call : outline.calls) {
        if (MethodUse& use = useOf(*call); !std::exchange(use.mentioned, true)) {
            use.where = call->path.span.begin;
        }
    }
    for (const Outline::Copy& root : std::span(outline.copies).first(outline.roots)) {
        if (const auto& method = rules_.all()[root.rule].path().member) {
            const std::size_t component = receivers_.find(outline.name)->component;
            methods_[component][*receivers_.findMethod(component, method->text)].namesBehaviour = true;
        }
    }
    for (const Outline::Site& site : outline.sites) {
        if (site.step->isBracket()) {
            forks_[site.decision];
        }
    }
    const std::vector<DesignSet> reached = reachability(flow, space_);
    for (Flow::NodeId id = 0; id < flow.nodes.size(); ++id) {
        if (const Flow::Node& node = flow.nodes[id]; reached[id] != logic::noDesigns && (node.call || node.decision)) {
            (node.decision ? forks_[*node.decision] : useOf(*node.call).calls).push_back(space_.formula(reached[id]));
        }
    }
}

void Usage::constrainMethods() {
    for (std::size_t component = 0; component < methods_.size(); ++component) {
        const Receivers::Details& details = receivers_.details(component);
        std::vector<bool> optional = details.uncertain;
        for (const Receivers::Alternatives& group : details.alternatives) {
            std::vector<std::string> names;
            for (const std::size_t method : group.methods) {
                names.push_back(receivers_.nameOf(component, method));
                optional[method] = false;
            }
            model_.constraints.push_back({exactlyOne(component, group.methods),
                                          fmt::format("exactly one of {} exists", listed(names)), group.where});
            tieToCalls(component, group.methods, false);
        }
        for (std::size_t method = 0; method < optional.size(); ++method) {
            if (optional[method]) {
                tieToCalls(component, {method}, true);
            }
        }
    }
}

Formula Usage::exactlyOne(std::size_t component, const std::vector<std::size_t>& methods) {
    Formula none = logic::always;
    Formula one = logic::never;
    for (const std::size_t method : methods) {
        const Formula exists = architecture_.components[component].methods[method].exists;
        one = formulas_.choose(exists, none, one);
        none = formulas_.both(none, !exists);
    }
    return one;
}

void Usage::tieToCalls(std::size_t component, const std::vector<std::size_t>& methods, bool optional) {
    std::vector<DesignSet> called;
    DesignSet some = logic::noDesigns;
    DesignSet several = logic::noDesigns;
    bool mayCallNone = optional;
    for (const std::size_t method : methods) {
        const MethodUse& use = methods_[component][method];
        const Formula calls = formulas_.any(use.calls);
        called.push_back(space_.of(calls));
        several = space_.either(several, space_.both(some, called.back()));
        some = space_.either(some, called.back());
        if (use.calls.empty()) {
            mayCallNone = true;
        } else if (receivers_.details(component).uncertain[method]) {
            model_.constraints.push_back(
                {formulas_.same(architecture_.components[component].methods[method].exists, calls),
                 fmt::format("{} exists in exactly the designs that call it", receivers_.nameOf(component, method)),
                 use.where});
        }
    }
    const DesignSet allowed = space_.minus(mayCallNone ? logic::allDesigns : some, several);
    for (std::size_t at = 0; at < methods.size() && allowed != logic::noDesigns; ++at) {
        const MethodUse& use = methods_[component][methods[at]];
        const DesignSet calling = space_.both(allowed, called[at]);
        if (!use.calls.empty() && (calling == allowed || calling == logic::noDesigns)) {
            const std::string name = receivers_.nameOf(component, methods[at]);
            reporter_.warn(use.where,
                           "an uncertain method exists in exactly the designs that call it, and {0} is called in {1}; "
                           "that forces the decision {0} to {2}",
                           name, calling == allowed ? "every design" : "no design that is left",
                           calling == allowed ? 1 : 0);
            return;
        }
    }
}

void Usage::constrainBrackets(const std::vector<model::Constraint>& written) {
    std::vector<Formula> reached(formulas_.variableCount());
    std::vector<Formula> pinned(formulas_.variableCount());
    for (const auto& [decision, forks] : forks_) {
        space_.budget().tick(20);
        const int first = formulas_.domains()[decision].low;
        reached[decision] = formulas_.any(forks);
        pinned[decision] = formulas_.either(reached[decision], formulas_.equals(decision, first));
        if (pinned[decision] != logic::always) {
            const model::Decision& inner = model_.decisions[decision];
            model_.constraints.push_back({pinned[decision],
                                          fmt::format("{} is {} in the designs that never reach it", inner.name, first),
                                          inner.where});
        }
    }
    warnOfRuledOutBranches(written, reached, pinned);
}

void Usage::warnOfRuledOutBranches(const std::vector<model::Constraint>& written, const std::vector<Formula>& reached,
                                   const std::vector<Formula>& pinned) {
    struct Clause {
        Formula holds;
        std::vector<VariableId> decisions;
        model::Location where;
    };
    std::vector<Clause> clauses;
    std::map<VariableId, std::vector<std::size_t>> clausesOn;
    for (const model::Constraint& constraint : written) {
        for (const Formula part : conjunctsOf(formulas_, constraint.holds)) {
            space_.budget().tick(20);
            if (std::vector<VariableId> decisions = formulas_.support(part); decisions.size() <= localDecisions) {
                for (const VariableId decision : decisions) {
                    clausesOn[decision].push_back(clauses.size());
                }
                clauses.push_back({part, std::move(decisions), constraint.where});
            }
        }
    }
    for (const auto& [inner, own] : clausesOn) {
        if (pinned[inner] == logic::always) {
            continue;
        }
        // Start from the inner decision and those that lead to it, and take in the constraints that touch them.
        std::vector<VariableId> near = formulas_.support(reached[inner]);
        space_.budget().tick(20 * near.size());
        near.insert(near.begin(), inner);
        std::vector<DesignSet> said;
        for (std::size_t at = 0; at < near.size() && near.size() <= localDecisions; ++at) {
            const auto touching = clausesOn.find(near[at]);
            for (std::size_t i = 0;
                 touching != clausesOn.end() && i < touching->second.size() && near.size() <= localDecisions; ++i) {
                const Clause& clause = clauses[touching->second[i]];
                said.push_back(space_.of(clause.holds));
                std::ranges::copy_if(clause.decisions, std::back_inserter(near), [&](VariableId decision) {
                    return std::ranges::find(near, decision) == near.end();
                });
            }
        }
        const DesignSet bypassing = space_.minus(space_.all(said), space_.of(reached[inner]));
        if (bypassing != logic::noDesigns && space_.both(bypassing, space_.of(pinned[inner])) == logic::noDesigns) {
            reporter_.warn(clauses[own.front()].where,
                           "this constraint on {0} also rules out the branches that bypass it, since {0} is {1} in the "
                           "designs that never reach it",
                           model_.decisions[inner].name, formulas_.domains()[inner].low);
        }
    }
}

model::Consistency Usage::consistency() {
    model::Consistency claim;
    for (std::size_t component = 0; component < methods_.size(); ++component) {
        for (std::size_t id = 0; id < methods_[component].size(); ++id) {
            const MethodUse& use = methods_[component][id];
            const Architecture::Method& method = architecture_.components[component].methods[id];
            if (method.overloads.empty() || use.namesBehaviour || (use.mentioned && use.calls.empty())) {
                continue;
            }
            if (const Formula holds = formulas_.implies(method.exists, formulas_.any(use.calls));
                holds != logic::always) {
                claim.conditions.push_back(
                    {holds,
                     fmt::format("{} is declared, but the connector never calls it", receivers_.nameOf(component, id)),
                     method.overloads.front().where});
            }
        }
    }
    return claim;
}

} // namespace partialmodel::archface
