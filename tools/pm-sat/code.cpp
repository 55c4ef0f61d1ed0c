#include "code.hpp"

#include <fmt/format.h>

#include <sstream>

namespace pmsat {

using namespace partialmodel;

std::vector<Flag> codeFlags() {
    return {{"--code", Flag::Kind::Texts, "PATH", "a Java file, or a folder of them; repeatable"},
            {"--classpath", Flag::Kind::Texts, "CP", "the code's libraries, as for javac; they may be left out"},
            {"--bind", Flag::Kind::Texts, "NAME=VALUE",
             "the class of a component, an instance or an interface, or THREAD.variable=instance; repeatable"}};
}

std::vector<Flag> requiredCodeFlags(const std::vector<Flag>& others) {
    std::vector<Flag> flags = codeFlags();
    flags[0].required = true;
    flags.insert(flags.end(), others.begin(), others.end());
    return flags;
}

JavaCode javaCode(const Invocation& invocation) {
    JavaCode code{.paths = {invocation.values("--code").begin(), invocation.values("--code").end()}};
    for (const std::string& list : invocation.values("--classpath")) {
        std::istringstream entries(list);
        for (std::string entry; std::getline(entries, entry, ':');) {
            code.classPath.emplace_back(entry.empty() ? "." : entry);
        }
    }
    for (const std::string& binding : invocation.values("--bind")) {
        const std::size_t equals = binding.find('=');
        if (equals == 0 || equals == std::string::npos || equals + 1 == binding.size()) {
            throw InputError(fmt::format("--bind takes NAME=Class or THREAD.variable=instance, not '{}'", binding));
        }
        const std::string value = binding.substr(equals + 1);
        const auto& [name, bound] = *code.bindings.emplace(binding.substr(0, equals), value).first;
        if (bound != value) {
            throw InputError(fmt::format("--bind gives {} both {} and {}", name, bound, value));
        }
    }
    invocation.protect(javaFiles(code));
    invocation.protect(code.classPath);
    return code;
}

Conformance conformTo(const Invocation& invocation, const Model& model) {
    Conformance result = conform(model, javaCode(invocation), invocation.control());
    std::vector<Diagnostic> diagnostics = result.diagnostics;
    for (const CodeProblem& problem : result.problems) {
        if (problem.kind == CodeProblem::Kind::NotModelled) {
            diagnostics.push_back(toDiagnostic(problem));
        }
    }
    invocation.warn(diagnostics);
    return result;
}

ExitCode exitCodeOf(ConformanceStatus status) {
    if (status == ConformanceStatus::Conforms) {
        return ExitCode::Success;
    }
    return status == ConformanceStatus::Partly ? ExitCode::Maybe : ExitCode::Refuted;
}

Model restrictToCode(const Invocation& invocation, const Model& model) {
    if (!invocation.has("--code")) {
        if (invocation.has("--classpath") || invocation.has("--bind")) {
            throw InputError("--classpath and --bind need --code");
        }
        return model;
    }
    const Conformance result = conformTo(invocation, model);
    Model restricted = partialmodel::restrictToCode(result);
    std::vector<Diagnostic> notes{{Severity::Note,
                                   {},
                                   fmt::format("the code conforms; only its {} of the {} designs are checked",
                                               result.implementedDesigns, result.designs)}};
    for (const std::string& assumption : result.assumptions) {
        notes.push_back({Severity::Note, {}, "assumption: " + assumption});
    }
    invocation.warn(notes);
    return restricted;
}

} // namespace pmsat
