#include "archface/parse.hpp"

#include "support/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace partialmodel::archface {
namespace {

/// Gives each `@Label` to what it names, and warns of those that name nothing.
class Labeller {
public:
    Labeller(const model::Sources& sources, std::vector<Diagnostic>& diagnostics)
        : sources_(sources), diagnostics_(diagnostics) {}

    /// `branch` is the part of an alternative that begins with this step, if any.
    void label(Step& step, Step* branch) {
        std::vector<std::optional<Name>*> targets;
        if (branch != nullptr) {
            targets.push_back(&branch->label);
        }
        if (step.isBracket()) {
            targets.push_back(&step.label);
        }
        distribute(step.annotations, targets);
        const bool isList = step.kind == Step::Kind::Choice || step.kind == Step::Kind::Sequence;
        for (Step& part : step.parts) {
            const bool begins = isList && &part == step.parts.data();
            label(part, step.kind == Step::Kind::Alternative ? &part : begins ? branch : nullptr);
        }
    }

    /// The last label goes to the last target, and so on.
    void distribute(const std::vector<Annotation>& annotations, std::vector<std::optional<Name>*> targets = {}) {
        for (auto annotation = annotations.rbegin(); annotation != annotations.rend(); ++annotation) {
            if (!annotation->label) {
                if (const std::string hint = didYouMean(annotation->name.text, {"Label"}); !hint.empty()) {
                    warn(*annotation, fmt::format("@{} changes nothing{}", annotation->name.text, hint));
                }
            } else if (targets.empty()) {
                warn(*annotation, "this @Label names nothing: it belongs before [steps], before {steps, ...}, or at "
                                  "the start of a branch of {steps, ...}");
            } else if (annotation->label->empty()) {
                sources_.fail(annotation->span.begin, "a @Label cannot be empty");
            } else {
                *targets.back() = Name{*annotation->label, annotation->span};
                targets.pop_back();
            }
        }
    }

private:
    void warn(const Annotation& annotation, std::string message) {
        diagnostics_.push_back(sources_.diagnostic(Severity::Warning, annotation.span.begin, std::move(message)));
    }

    const model::Sources& sources_;
    std::vector<Diagnostic>& diagnostics_;
};

/// iArch may list the components that a connector joins, as in `(cSubject, cObserver)`. They are no instances.
void dropBareParameters(Connector& connector, const model::Sources& sources) {
    const auto isBare = [](const Parameter& parameter) { return parameter.name.text.empty(); };
    if (std::ranges::all_of(connector.parameters, isBare)) {
        connector.parameters.clear();
    } else if (const auto bare = std::ranges::find_if(connector.parameters, isBare);
               bare != connector.parameters.end()) {
        sources.fail(bare->span.begin, "this parameter needs a name, as the others have one");
    }
}

/// It takes its place among the connectors by its first definition.
void formMain(Tree& tree, const model::Sources& sources) {
    Connector main;
    main.span = tree.definitions.front().span;
    main.name = {"Main", main.span};
    main.definitions = std::exchange(tree.definitions, {});
    if (std::ranges::any_of(tree.connectors, [](const Connector& other) { return other.name.text == "Main"; })) {
        sources.fail(main.span.begin, "definitions outside any connector form one named Main, but the model declares "
                                      "a connector of that name; move them into it");
    }
    const auto later = std::ranges::upper_bound(tree.connectors, main.span.begin, {},
                                                [](const Connector& other) { return other.span.begin; });
    tree.connectors.insert(later, std::move(main));
}

} // namespace

Tree parse(const model::Sources& sources, std::size_t fileCount, std::vector<Diagnostic>& diagnostics,
           const Budget& budget) {
    Tree tree;
    syntax::readEachFile(fileCount, [&](model::FileId file) { parseFile({sources, file, diagnostics, budget}, tree); });
    if (!tree.definitions.empty()) {
        formMain(tree, sources);
    }
    Labeller labeller(sources, diagnostics);
    for (const ComponentDeclaration& component : tree.components) {
        for (const Member& member : component.members) {
            labeller.distribute(member.annotations);
        }
    }
    for (Connector& connector : tree.connectors) {
        dropBareParameters(connector, sources);
        for (Definition& definition : connector.definitions) {
            labeller.distribute(definition.annotations);
            labeller.label(definition.body, nullptr);
        }
    }
    return tree;
}

} // namespace partialmodel::archface
