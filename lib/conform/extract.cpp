#include "conform/blocking.hpp"
#include "conform/checker.hpp"
#include "conform/doubts.hpp"
#include "conform/draft.hpp"
#include "conform/program_check.hpp"
#include "conform/sketch.hpp"

#include <partialmodel/conform.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <partialmodel/check.hpp>

namespace partialmodel {
namespace java {
namespace {

constexpr std::chrono::seconds longestComparison{10};

/// Finds the calls that a model can keep, and the order in which each entry method makes them.
class Extractor {
public:
    Extractor(const Cast& cast, const Budget& budget)
        : cast_(cast), architecture_(cast.architecture()), budget_(budget), wiring_(cast) {}

    std::map<Callee, std::vector<CallState>> run(std::vector<Diagnostic>& warnings, bool warnsOfIdleEntries) {
        forEachEntry([](Callee) { return true; }, [&](const Architecture::Thread&, Callee,
                                                      const CallGraph& graph) { keepCallsBetweenObjects(graph); });
        const auto isKept = [&](Callee call) { return kept_.contains(methodOf(call)); };
        for (std::size_t before = kept_.size() + 1; kept_.size() < before;) {
            before = kept_.size();
            forEachEntry(isKept, [&](const Architecture::Thread& thread, Callee, const CallGraph& graph) {
                dropUnresolved(graph, thread.name, warnings);
            });
        }
        std::map<Callee, std::vector<CallState>> behaviours;
        forEachEntry(isKept, [&](const Architecture::Thread&, Callee entry, const CallGraph& graph) {
            std::vector<CallState> states = callAutomaton(flowOf(graph, {}), budget_);
            // A behaviour that calls only its own object would be read as that object's protocol.
            if (std::ranges::any_of(states, [&](const CallState& state) {
                    return std::ranges::any_of(state.next,
                                               [&](const auto& step) { return step.first.instance != entry.instance; });
                })) {
                behaviours.emplace(entry, std::move(states));
            } else if (warnsOfIdleEntries) {
                warnings.push_back({.severity = Severity::Warning,
                                    .message = cast_.nameOf(entry) + " is left out, as it calls no other component"});
            }
        });
        return behaviours;
    }

private:
    std::pair<std::size_t, std::size_t> methodOf(Callee call) const {
        return {architecture_.instances[call.instance].component, call.method};
    }

    /// Within its own thread, an entry's name stands for its behaviour, so it cannot be a call there.
    template <class Visit>
    void forEachEntry(const Keeps& keeps, Visit visit) {
        for (std::size_t index = 0; index < architecture_.threads.size(); ++index) {
            const std::vector<Architecture::Behaviour>& behaviours = architecture_.threads[index].behaviours;
            const auto keepsHere = [&](Callee call) {
                return keeps(call) &&
                       std::ranges::find(behaviours, call, &Architecture::Behaviour::entry) == behaviours.end();
            };
            for (const Architecture::Behaviour& behaviour : behaviours) {
                visit(architecture_.threads[index], *behaviour.entry,
                      CallGraph(wiring_, index, {{*behaviour.entry}}, keepsHere));
            }
        }
    }

    void keepCallsBetweenObjects(const CallGraph& graph) {
        const Hierarchy& hierarchy = cast_.hierarchy();
        for (const Routine& routine : graph.routines()) {
            for (const auto& [index, site] : routine.sites) {
                budget_.tick(10 * site.targets.size());
                const Op& op = routine.body->ops[index];
                const bool isOwn =
                    routine.method != none &&
                    (op.from == 0 || (op.dispatch == Dispatch::Static &&
                                      hierarchy.isSubtype(hierarchy.program().methods[routine.method].owner, op.type)));
                for (const Target& target : site.targets) {
                    if (target.kept && !isOwn && routine.method != none) {
                        kept_.insert(methodOf(*target.kept));
                    }
                }
            }
        }
    }

    void dropUnresolved(const CallGraph& graph, const std::string& thread, std::vector<Diagnostic>& warnings) {
        for (const Doubt& doubt : findDoubts(graph, flowOf(graph, {}), thread)) {
            if (doubt.isCovered) {
                continue;
            }
            std::size_t dropped = 0;
            for (const Callee& call : doubt.calls) {
                dropped += kept_.erase(methodOf(call));
            }
            if (dropped != 0) {
                warnings.push_back({Severity::Warning, cast_.hierarchy().program().position(doubt.at),
                                    fmt::format("the model has no call of {}, because {}",
                                                listCalls(cast_, doubt.calls), doubt.message)});
            }
        }
    }

    const Cast& cast_;
    const Architecture& architecture_;
    const Budget& budget_;
    Wiring wiring_;
    /// By component and method.
    std::set<std::pair<std::size_t, std::size_t>> kept_;
};

Extraction extractClasses(const Hierarchy& hierarchy, const JavaCode& code, const ExtractOptions& options,
                          const Control& control) {
    const Budget& budget = hierarchy.program().budget();
    const Architecture outline = sketch(hierarchy, options);
    const Cast cast(outline, hierarchy, code.bindings);
    Extraction result;
    const auto behaviours = Extractor(cast, budget).run(result.diagnostics, !options.entries.empty());
    if (behaviours.empty()) {
        result.diagnostics.insert(result.diagnostics.begin(),
                                  {.message = "there is nothing to extract: no entry method calls another component; "
                                              "choose them with --class and --entry"});
        throw InputError(result.diagnostics);
    }
    result.text = draft(cast, behaviours);
    const Model model = Model::parse({{"extracted.arch", result.text}}, {}, control);
    const Architecture architecture = architectureOf(model, budget);
    result.conformance = check(model, Cast(architecture, hierarchy, code.bindings), budget);
    return result;
}

/// A model has less data than the code, so their verdicts are compared.
void compareVerdicts(const Model& model, const Observation& observed, const Control& control,
                     std::vector<Diagnostic>& warnings) {
    Control brief = control;
    const auto soon = std::chrono::steady_clock::now() + longestComparison;
    brief.deadline = std::min(control.deadline.value_or(soon), soon);
    const Verdict verdict = partialmodel::check(model, {.properties = {"deadlock"}}, brief).results.at(0).verdict;
    if (verdict == Verdict::True && observed.verdict == Verdict::False) {
        throw InputError(
            "the program can deadlock in a way that a model would not show; `pm-sat check --code` shows it");
    }
    if (verdict == Verdict::False && observed.verdict == Verdict::True) {
        warnings.push_back({.severity = Severity::Warning,
                            .message = "the model can deadlock, but the program cannot: it goes by data, interrupts or "
                                       "daemon threads, which the model lacks"});
    }
}

Extraction extractProgram(const JavaCode& code, const std::string& main, const Control& control,
                          const std::filesystem::path& helper) {
    const Budget budget(control);
    const Observation observed = observe(code, main, control, helper);
    if (observed.model.empty()) {
        throw InputError("there is nothing to extract: the program's threads share no lock, queue or the like");
    }
    Extraction result{.text = observed.model};
    const Model model = Model::parse({{"extracted.arch", result.text}}, {}, control);
    compareVerdicts(model, observed, control, result.diagnostics);
    result.conformance = check(model, architectureOf(model, budget), observed, budget);
    return result;
}

/// Whether each lock in the code is the inner working of a protocol.
bool explainsAllLocks(const Hierarchy& hierarchy, const Conformance& conformance) {
    return std::ranges::all_of(findLocking(hierarchy, [](const Method&) { return true; }), [&](const auto& entry) {
        const Position place = hierarchy.program().position(entry.first);

        return std::ranges::any_of(conformance.diagnostics, [&](const Diagnostic& note) {
            return note.severity == Severity::Note && note.position.file == place.file &&
                   note.position.line == place.line;
        });
    });
}

} // namespace
} // namespace java

Extraction extract(const JavaCode& code, const ExtractOptions& options, const Control& control,
                   const std::filesystem::path& helper) {
    const bool isChosen = !options.classes.empty() || !options.entries.empty() || !code.bindings.empty();
    if (!options.main.empty()) {
        if (isChosen) {
            throw InputError("--main models a program's threads, and cannot go with --class, --entry or --bind");
        }
        return java::extractProgram(code, options.main, control, helper);
    }
    const Budget budget(control);
    const java::Program program(code, {"*"}, helper, budget);
    std::vector<Diagnostic> errors;
    for (const java::Program::Fault& fault : program.faults) {
        errors.push_back({Severity::Error, program.position(fault.at), fault.message});
    }
    if (!errors.empty()) {
        throw InputError(errors);
    }
    const java::Hierarchy hierarchy(program);
    const bool hasMain = std::ranges::any_of(
        program.methods, [](const java::Method& method) { return method.name == "main" && method.hasBody(); });
    std::optional<Extraction> ofClasses;
    try {
        ofClasses = java::extractClasses(hierarchy, code, options, control);
        if (isChosen || !hasMain || java::explainsAllLocks(hierarchy, ofClasses->conformance)) {
            return std::move(*ofClasses);
        }
    } catch (const InputError& error) {
        if (isChosen || !hasMain) {
            throw;
        }
        errors = error.diagnostics();
    }
    try {
        return java::extractProgram(code, "", control, helper);
    } catch (const InputError& error) {
        if (!ofClasses) {
            errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
            throw InputError(errors);
        }
        ofClasses->diagnostics.push_back(
            {.severity = Severity::Note,
             .message = "the model lacks Java's own locks: " + error.diagnostics().at(0).message});
        return std::move(*ofClasses);
    }
}

} // namespace partialmodel
