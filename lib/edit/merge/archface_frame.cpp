#include "edit/merge/archface_frame.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace partialmodel::edit {
namespace {

using archface::System;

std::pair<std::string, Span> nameAndSpanOf(const auto& phrase) {
    return {phrase.name.text, phrase.span};
}

std::pair<std::string, Span> nameAndSpanOf(const archface::ValueDefinition& value) {
    return std::visit([](const auto& definition) { return nameAndSpanOf(definition); }, value);
}

std::string_view keywordOf(const archface::ValueDefinition& value) {
    return std::array{"const", "range", "set"}[value.index()];
}

std::string_view keywordOf(const syntax::FluentDefinition& /*fluent*/) {
    return "fluent";
}

std::string_view keywordOf(const syntax::AssertDefinition& /*assertion*/) {
    return "assert";
}

std::string_view keywordOf(const syntax::PossibleDefinition& /*possible*/) {
    return "possible";
}

template <class Phrase>
void appendUnion(const Inputs& inputs, const ArchfaceFrame& frame, std::vector<const Phrase*> System::*list,
                 Draft& draft) {
    std::vector<Inputs::Entry<Phrase>> entries;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        for (const Phrase* phrase : frame[input].system.*list) {
            auto [name, span] = nameAndSpanOf(*phrase);
            entries.push_back({input, phrase, span, std::move(name)});
            if constexpr (std::is_same_v<Phrase, archface::ValueDefinition>) {
                if (const auto* constant = std::get_if<syntax::Constant>(phrase)) {
                    entries.back().overridden = inputs.overrideOf(input, *constant);
                }
            }
        }
    }
    for (const auto& group : Inputs::align(entries)) {
        draft.text +=
            fmt::format("  {} {};\n", keywordOf(*group.front().phrase), inputs.firstOf(group, draft.warnings));
    }
}

} // namespace

ArchfaceFrame::ArchfaceFrame(const Inputs& inputs) : inputs_(inputs) {
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        const Model::Data& data = inputs[input].data;
        lowerings_.emplace_back(data.model.sources, data.fileCount, data.options, inputs.budget());
        for (const archface::Architecture::Instance& instance : lowerings_.back().architecture.instances) {
            if (instance.name.ends_with(']')) {
                throw InputError(
                    fmt::format("models with arrays cannot be merged, and {} is an element of one", instance.name));
            }
        }
        addComponents(input);
    }
}

void ArchfaceFrame::addComponents(std::size_t input) {
    const archface::Lowering& lowering = lowerings_[input];
    std::map<model::Location, Span> spanAt;
    for (const archface::ComponentDeclaration& component : lowering.tree.components) {
        for (const archface::Member& member : component.members) {
            for (const archface::MethodDeclaration& method : member.methods) {
                spanAt.emplace(method.where, method.span);
            }
        }
    }
    std::set<std::pair<std::size_t, std::size_t>> called;
    for (const archface::Outline& outline : lowering.outlines) {
        for (const archface::Step* step : outline.calls) {
            const archface::Receivers::Target& target = *lowering.rules.meaningOf(*step).call;
            called.emplace(target.component, target.method);
        }
    }
    const logic::Evaluation truth(lowering.model.network.formulas, inputs_[input].design);
    for (std::size_t id = 0; id < lowering.architecture.components.size(); ++id) {
        const archface::Architecture::Component& own = lowering.architecture.components[id];
        if (!own.declared) {
            continue;
        }
        const auto [entry, fresh] = componentNamed_.try_emplace(own.name, components_.size());
        Component& component =
            fresh ? components_.emplace_back(Component{.name = own.name}) : components_[entry->second];
        component.extensions.insert(own.extensions.begin(), own.extensions.end());
        for (std::size_t at = 0; at < own.methods.size(); ++at) {
            if (!truth(own.methods[at].exists)) {
                continue;
            }
            const auto [place, isNew] =
                component.methodNamed.try_emplace(own.methods[at].name, component.methods.size());
            Method& method =
                isNew ? component.methods.emplace_back(Method{.name = place->first}) : component.methods[place->second];
            method.declaredIn.insert(input);
            if (called.contains({id, at})) {
                method.calledIn.insert(input);
            }
            for (const archface::Signature& overload : own.methods[at].overloads) {
                const Span span = spanAt.at(overload.where);
                method.overloads.emplace(inputs_.tokensOf(input, span), inputs_.textOf(input, span));
            }
        }
    }
}

std::string ArchfaceFrame::alternative(const std::vector<std::string>& branches) const {
    return fmt::format("@Label(\"{}\") {{{}}}", inputs_.decision(), fmt::join(branches, ", "));
}

std::string ArchfaceFrame::declare(const Component& component, std::vector<std::string>& requirements) const {
    std::string text = fmt::format("interface component {} {{\n", component.name);
    for (const Method& method : component.methods) {
        // An optional method exists in exactly the designs that call it, if any does.
        const bool isOptional = method.declaredIn.size() < inputs_.size() &&
                                (method.calledIn.empty() || method.calledIn == method.declaredIn);
        for (const auto& overload : method.overloads) {
            text += isOptional ? fmt::format("  [{}]\n", overload.second) : fmt::format("  {}\n", overload.second);
        }
        if (isOptional && method.calledIn.empty()) {
            requirements.push_back(fmt::format("require ({}.{} == ({}));", component.name, method.name,
                                               inputs_.conditionFor(method.declaredIn)));
        }
    }
    text += "}\n";
    for (const std::string& extension : component.extensions) {
        text += fmt::format("interface component {} extends {} {{}}\n", extension, component.name);
    }
    return text + '\n';
}

std::string ArchfaceFrame::parameters() const {
    if (std::ranges::none_of(lowerings_, [](const auto& lowering) { return lowering.receivers.hasParameters(); })) {
        return "";
    }
    std::set<std::string_view> named;
    std::vector<std::string> list;
    for (const archface::Lowering& lowering : lowerings_) {
        for (const archface::Architecture::Instance& instance : lowering.architecture.instances) {
            if (named.insert(instance.name).second) {
                list.push_back(lowering.architecture.components[instance.component].name + ' ' + instance.name);
            }
        }
    }
    return fmt::format(" ({})", fmt::join(list, ", "));
}

Draft ArchfaceFrame::around(std::vector<Definition> definitions) const {
    // Inputs that differ in no step still need the decision that tells them apart.
    const std::string label = '"' + inputs_.decision() + '"';
    if (std::ranges::none_of(definitions,
                             [&](const Definition& own) { return own.body.find(label) != std::string::npos; })) {
        std::string& body = std::ranges::find_if(definitions, &Definition::isBehaviour)->body;
        body = fmt::format("({} -> ({}))", alternative(std::vector<std::string>(inputs_.size(), "null")), body);
    }
    std::vector<std::string> lines;
    lines.reserve(definitions.size());
    for (const Definition& definition : definitions) {
        lines.push_back(definition.heading + definition.body + ';');
    }
    Draft draft{inputs_.legend(), {}};
    for (const Component& component : components_) {
        draft.text += declare(component, lines);
    }
    draft.text += fmt::format("interface connector {}{} {{\n", lowerings_.front().model.system, parameters());
    appendUnion(inputs_, *this, &System::values, draft);
    draft.text += fmt::format("  {}\n", fmt::join(lines, "\n  "));
    appendUnion(inputs_, *this, &System::fluents, draft);
    appendUnion(inputs_, *this, &System::asserts, draft);
    appendUnion(inputs_, *this, &System::possibles, draft);
    draft.text += "}\n";
    return draft;
}

} // namespace partialmodel::edit
