#include "workspace/lsp/problems.hpp"

#include "workspace/lsp/places.hpp"
#include "workspace/lsp/wording.hpp"

#include <fmt/format.h>

namespace partialmodel::lsp {
namespace {

/// An indexed assert can have thousands of members at one place, and a deadlock as many processes.
constexpr std::size_t mostAtOnePlace = 20;

Json diagnosticAt(const Place& place, Severity severity, const std::string& message) {
    return object({{"range", rangeOf(*place.file, place.span)},
                   {"severity", severity == Severity::Error     ? 1
                                : severity == Severity::Warning ? 2
                                                                : 3},
                   {"source", "pm-sat"},
                   {"message", message}});
}

void relate(Json& diagnostic, const Place& place, const std::string& message) {
    diagnostic["relatedInformation"].push_back(
        object({{"location", locationOf(*place.file, place.span)}, {"message", message}}));
}

/// The lists of all files, without repeats: two models can share a file, and so its errors.
class Collector {
public:
    Collector(const Projects& projects, Files& files) : projects_(projects), files_(files) {}

    void add(const Project& project) {
        for (const FilePointer& text : project.texts) {
            if (text->version) {
                listOf(text);
            }
            if (!project.loaded) {
                pending.insert(text->uri);
            }
        }
        const Places places(project, files_);
        addConformance(project, places);
        if (!project.loaded) {
            return;
        }
        for (const Diagnostic& diagnostic : project.findings.diagnostics) {
            add(places, diagnostic);
        }
        for (const Diagnostic& diagnostic : project.loaded->diagnostics) {
            // A broken assert is a warning to the loader, and an error to the check.
            const auto& later = project.findings.diagnostics;
            if (std::none_of(later.begin(), later.end(), [&](const Diagnostic& error) {
                    return error.position.file == diagnostic.position.file &&
                           diagnostic.message.ends_with(error.message);
                })) {
                add(places, diagnostic);
            }
        }
        addVerdicts(project, places);
    }

    /// The parameters for each file, by its URI.
    std::map<std::string, Json> lists;
    /// Files that are being read. What the editor shows of them stays until that is done.
    std::set<std::string> pending;

private:
    Json& listOf(const FilePointer& file) {
        Json& parameters = lists[file->uri];
        if (parameters.is_null()) {
            parameters = object({{"uri", file->uri}, {"diagnostics", Json::array()}});
            if (file->version) {
                parameters["version"] = *file->version;
            }
        }
        return parameters["diagnostics"];
    }

    void add(const Place& place, Json diagnostic) {
        if (seen_.insert(fmt::format("{} {} {}", place.file->uri, place.span.begin, textIn(diagnostic, {"message"})))
                .second) {
            listOf(place.file).push_back(std::move(diagnostic));
        }
    }

    void add(const Places& places, const Diagnostic& diagnostic) {
        if (const Place place = places.ofOrStart(diagnostic.position); place.file) {
            const std::string& source = diagnostic.position.file;
            const bool isElsewhere = !source.empty() && !places.of(diagnostic.position).file;
            add(place,
                diagnosticAt(place, diagnostic.severity, (isElsewhere ? source + ": " : "") + diagnostic.message));
        }
    }

    void addVerdicts(const Project& project, const Places& places) {
        std::map<std::pair<const TextFile*, std::uint32_t>, std::size_t> counts;
        for (std::size_t index = 0; index < project.findings.properties.size(); ++index) {
            const std::shared_ptr<const Finding>& finding = project.findings.properties[index];
            if (!finding) {
                continue;
            }
            for (const Diagnostic& diagnostic : finding->result.diagnostics) {
                add(places, diagnostic);
            }
            if (!finding->result.counterexample) {
                continue;
            }
            // An open file shows the verdicts of its own model only.
            const Place place = places.ofProperty(index);
            const Project* const owner = projects_.of(place.file->path);
            if ((owner == nullptr || owner == &project) &&
                ++counts[{place.file.get(), place.span.begin}] <= mostAtOnePlace) {
                add(place, verdictDiagnostic(project, files_, index));
            }
        }
    }

    void addConformance(const Project& project, const Places& places) {
        for (const CodeProblem& problem : project.conformance.problems) {
            if (const Place place = places.ofOrStart(problem.position); place.file) {
                Json diagnostic = diagnosticAt(place, toDiagnostic(problem).severity, problem.message);
                diagnostic["code"] = toString(problem.kind);
                for (const CodeProblem::Call& call : problem.path) {
                    if (const Place caller = places.of(call.position); caller.file) {
                        relate(diagnostic, caller, call.name);
                    }
                }
                add(place, std::move(diagnostic));
            }
        }
        for (const Diagnostic& diagnostic : project.conformance.diagnostics) {
            add(places, diagnostic);
        }
    }

    const Projects& projects_;
    Files& files_;
    std::set<std::string> seen_;
};

} // namespace

Json verdictDiagnostic(const Project& project, Files& files, std::size_t property) {
    const Places places(project, files);
    const Finding& finding = *project.findings.properties[property];
    const Counterexample& run = *finding.result.counterexample;
    const Place declared = places.ofProperty(property);
    Json diagnostic =
        diagnosticAt(declared, finding.result.verdict == Verdict::False ? Severity::Error : Severity::Warning,
                     verdictInFull(project, property));
    diagnostic["code"] = finding.result.property;
    const auto relateAt = [&](const Position& position, const std::string& message) {
        const Place place = places.of(position);
        relate(diagnostic, place.file ? place : declared, message);
    };
    for (std::size_t step = 0; step < finding.steps.size(); ++step) {
        const bool repeats = step >= run.trace.size();
        relateAt(finding.steps[step],
                 fmt::format("{}. {}{}", step + 1, repeats ? (*run.loop)[step - run.trace.size()] : run.trace[step],
                             repeats ? " (again for ever)" : ""));
    }
    if (finding.stepsInAll > finding.steps.size()) {
        relateAt({}, fmt::format("... {} more steps, which `pm-sat check --json` lists",
                                 finding.stepsInAll - finding.steps.size()));
    }
    std::size_t stuck = 0;
    for (const StuckProcess& process : run.stuck) {
        if (!process.finished && !process.isProtocol && ++stuck <= mostAtOnePlace) {
            relateAt(process.position,
                     process.name +
                         (process.waitsFor.empty() ? " has stopped" : " waits for " + process.waitsFor[0].action));
        }
    }
    if (stuck == 0) {
        relateAt(run.position, run.problem);
    }
    return diagnostic;
}

std::vector<Json> Problems::news(const Projects& projects, Files& files) {
    Collector collector(projects, files);
    for (const auto& entry : projects.all()) {
        collector.add(entry.second);
    }
    std::vector<Json> changed;
    std::erase_if(published_, [&](const auto& entry) {
        const bool isGone = !collector.lists.contains(entry.first) && !collector.pending.contains(entry.first);
        if (isGone) {
            changed.push_back(object({{"uri", entry.first}, {"diagnostics", Json::array()}}));
        }
        return isGone;
    });
    for (auto& [uri, parameters] : collector.lists) {
        if (std::string text = serialise(parameters); !collector.pending.contains(uri) && text != published_[uri]) {
            published_[uri] = std::move(text);
            changed.push_back(std::move(parameters));
        }
    }
    return changed;
}

} // namespace partialmodel::lsp
