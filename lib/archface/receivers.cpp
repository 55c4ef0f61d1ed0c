#include "archface/receivers.hpp"

#include <algorithm>
#include <set>

namespace partialmodel::archface {
namespace {

/// Only so many undeclared receivers get a suggestion, since each costs a pass over the components.
constexpr std::size_t suggestingComponents = 200;

template <class Named>
std::vector<std::string> namesOf(const std::vector<Named>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Named& item : items) {
        names.push_back(item.name);
    }
    return names;
}

} // namespace

Receivers::Receivers(const Tree& tree, const std::vector<const Parameter*>& parameters, Architecture& architecture,
                     Reporter reporter)
    : tree_(tree), architecture_(architecture), reporter_(reporter),
      inheritance_(tree.components, "component", reporter.sources()), hasParameters_(!parameters.empty()) {
    for (const Parameter* parameter : parameters) {
        const Name& type = parameter->component;
        if (!isComponent(type.text)) {
            reporter_.fail(type.span.begin, "there is no component {}{}", type.text,
                           didYouMean(type.text, inheritance_.names()));
        }
        addInstance(parameter->name.text, useComponent(type), parameter->name.span.begin);
    }
}

const std::string& Receivers::canonical(const std::string& name) const {
    const auto declaration = isParameter(name) ? std::nullopt : inheritance_.find(name);
    return declaration ? inheritance_.names()[inheritance_.root(*declaration)] : name;
}

std::optional<Receivers::Receiver> Receivers::find(const std::string& name) const {
    if (const auto instance = instanceNamed_.find(name); instance != instanceNamed_.end()) {
        return Receiver{architecture_.instances[instance->second].component, instance->second};
    }
    const auto component = componentNamed_.find(canonical(name));
    if (component == componentNamed_.end()) {
        return std::nullopt;
    }
    const std::vector<std::size_t>& instances = details_[component->second].instances;
    return Receiver{component->second, instances.size() == 1 ? std::optional(instances[0]) : std::nullopt};
}

std::optional<std::size_t> Receivers::findMethod(std::size_t component, const std::string& name) const {
    const auto found = details_[component].methodNamed.find(name);
    return found == details_[component].methodNamed.end() ? std::nullopt : std::optional(found->second);
}

Receivers::Receiver Receivers::use(const Name& name) {
    if (const auto known = find(name.text)) {
        return *known;
    }
    if (hasParameters_) {
        failOnReceiver(name);
    }
    if (!isComponent(name.text)) {
        reporter_.warn(name.span.begin, "{} is not a declared component, so it is taken to have any method{}",
                       name.text,
                       details_.size() < suggestingComponents ? didYouMean(name.text, inheritance_.names()) : "");
    }
    const std::size_t component = useComponent(name);
    addInstance(canonical(name.text), component, architecture_.components[component].where);
    return {component, architecture_.instances.size() - 1};
}

Receivers::Target Receivers::use(const Path& call) {
    const Receiver receiver = use(call.head);
    const Architecture::Component& component = architecture_.components[receiver.component];
    const std::string& method = call.member->text;
    if (component.declared && !findMethod(receiver.component, method)) {
        reporter_.fail(call.span.begin, "the component {} has no method {}{}", component.name, method,
                       didYouMean(method, namesOf(component.methods)));
    }
    return {receiver, addMethod(receiver.component, method)};
}

std::string Receivers::nameOf(std::size_t component, std::size_t method) const {
    const Architecture::Component& owner = architecture_.components[component];
    return owner.name + '.' + owner.methods[method].name;
}

void Receivers::failOnReceiver(const Name& name) const {
    if (isComponent(name.text)) {
        reporter_.fail(name.span.begin, "the connector has no instance of the component {}; add one to its parameters",
                       name.text);
    }
    reporter_.fail(name.span.begin, "the connector has no parameter {}{}", name.text,
                   didYouMean(name.text, namesOf(architecture_.instances)));
}

std::size_t Receivers::useComponent(const Name& name) {
    const auto declaration = inheritance_.find(name.text);
    const Name& base = declaration ? tree_.components[inheritance_.root(*declaration)].name : name;
    const auto [entry, fresh] = componentNamed_.try_emplace(base.text, details_.size());
    const std::size_t component = entry->second;
    if (fresh) {
        details_.emplace_back();
        architecture_.components.push_back(
            {.name = base.text, .declared = declaration.has_value(), .where = base.span.begin});
    }
    if (fresh && declaration) {
        for (const std::size_t member : inheritance_.family(inheritance_.root(*declaration))) {
            addMembers(tree_.components[member], component);
        }
    }
    return component;
}

void Receivers::addMembers(const ComponentDeclaration& declaration, std::size_t component) {
    Architecture::Component& owner = architecture_.components[component];
    Details& details = details_[component];
    if (declaration.base) {
        owner.extensions.push_back(declaration.name.text);
    }
    const std::size_t inherited = details.alternatives.size();
    std::set<std::size_t> declaredHere;
    for (const Member& member : declaration.members) {
        const bool uncertain = member.kind != Member::Kind::Certain;
        std::set<std::size_t> methods;
        for (const Signature& signature : member.methods) {
            const std::size_t method = addMethod(component, signature.name);
            if (declaredHere.insert(method).second) {
                owner.methods[method].overloads.clear();
                details.uncertain[method] = uncertain;
            } else if (details.uncertain[method] != uncertain) {
                reporter_.warn(signature.where, "overloads are one method, and one of {} is certain, so all are",
                               signature.name);
                details.uncertain[method] = false;
            }
            if (!methods.insert(method).second) {
                reporter_.warn(signature.where, "overloads are one method, so those of {} are no alternatives",
                               signature.name);
            }
            owner.methods[method].overloads.push_back(signature);
        }
        if (member.kind == Member::Kind::Alternative) {
            details.alternatives.push_back({{methods.begin(), methods.end()}, member.span.begin});
        }
    }
    for (Alternatives& group : std::span(details.alternatives).first(inherited)) {
        const auto replaced = [&](std::size_t method) { return declaredHere.contains(method); };
        if (std::erase_if(group.methods, replaced) > 0 && !group.methods.empty()) {
            reporter_.warn(group.where, "{} replaces some of these alternatives; exactly one of the others exists",
                           declaration.name.text);
        }
    }
    std::erase_if(details.alternatives, [](const Alternatives& group) { return group.methods.empty(); });
}

std::size_t Receivers::addMethod(std::size_t component, const std::string& name) {
    Details& details = details_[component];
    const auto [entry, fresh] = details.methodNamed.try_emplace(name, details.uncertain.size());
    if (fresh) {
        architecture_.components[component].methods.push_back({.name = name});
        details.uncertain.push_back(false);
    }
    return entry->second;
}

void Receivers::addInstance(const std::string& name, std::size_t component, model::Location where) {
    instanceNamed_.emplace(name, architecture_.instances.size());
    details_[component].instances.push_back(architecture_.instances.size());
    architecture_.instances.push_back({.name = name, .component = component, .where = where});
}

} // namespace partialmodel::archface
