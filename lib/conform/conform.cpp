#include "conform/checker.hpp"
#include "conform/program_check.hpp"

#include <partialmodel/conform.hpp>

#include <algorithm>
#include <array>

namespace partialmodel {

std::string toString(ConformanceStatus status) {
    constexpr std::array names{"conforms", "partly", "violates"};
    return names.at(static_cast<std::size_t>(status));
}

std::string toString(CodeProblem::Kind kind) {
    constexpr std::array names{"missing", "departure", "unresolved", "unreadable", "not-modelled"};
    return names.at(static_cast<std::size_t>(kind));
}

Diagnostic toDiagnostic(const CodeProblem& problem) {
    return {problem.kind == CodeProblem::Kind::NotModelled ? Severity::Warning : Severity::Error, problem.position,
            problem.message};
}

Conformance conform(const Model& model, const JavaCode& code, const Control& control,
                    const std::filesystem::path& helper) {
    const Budget budget(control);
    const java::Architecture architecture = java::architectureOf(model, budget);
    if (!architecture.program.empty()) {
        return java::check(model, architecture, java::observe(code, architecture.program, control, helper), budget);
    }
    std::vector<std::string> wanted;
    for (const java::Architecture::Component& component : architecture.components) {
        wanted.push_back(component.name);
        wanted.insert(wanted.end(), component.extensions.begin(), component.extensions.end());
    }
    const java::Program program(code, wanted, helper, budget);
    const java::Hierarchy hierarchy(program);
    return java::check(model, java::Cast(architecture, hierarchy, code.bindings), budget);
}

std::vector<std::filesystem::path> javaFiles(const JavaCode& code) {
    const Budget budget;
    const java::Sources sources(code, budget);
    return {sources.files().begin(), sources.files().end()};
}

Model restrictToCode(const Conformance& conformance) {
    if (conformance.restricted) {
        return *conformance.restricted;
    }
    const bool isPartly = conformance.status == ConformanceStatus::Partly;
    std::vector<Diagnostic> errors{{.message = std::string("the code ") +
                                               (isPartly ? "conforms only partly" : "violates the model") +
                                               ", so no verdict carries over to it"}};
    std::ranges::transform(conformance.problems, std::back_inserter(errors), toDiagnostic);
    throw InputError(errors);
}

} // namespace partialmodel
