#include "conform/checker.hpp"
#include "conform/doubts.hpp"
#include "conform/draft.hpp"
#include "conform/sketch.hpp"

#include <partialmodel/conform.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel {
namespace java {
namespace {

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

} // namespace
} // namespace java

Extraction extract(const JavaCode& code, const ExtractOptions& options, const Control& control,
                   const std::filesystem::path& helper) {
    const Budget budget(control);
    const java::Program program(code, {"*"}, helper, budget);
    Extraction result;
    for (const java::Program::Fault& fault : program.faults) {
        result.diagnostics.push_back({Severity::Error, program.position(fault.at), fault.message});
    }
    if (!result.diagnostics.empty()) {
        throw InputError(result.diagnostics);
    }
    const java::Hierarchy hierarchy(program);
    const java::Architecture sketch = java::sketch(hierarchy, options);
    const java::Cast cast(sketch, hierarchy, code.bindings);
    const auto behaviours = java::Extractor(cast, budget).run(result.diagnostics, !options.entries.empty());
    if (behaviours.empty()) {
        result.diagnostics.insert(result.diagnostics.begin(),
                                  {.message = "there is nothing to extract: no entry method calls another component; "
                                              "choose them with --class and --entry"});
        throw InputError(result.diagnostics);
    }
    result.text = java::draft(cast, behaviours);

    const Model model = Model::parse({{"extracted.arch", result.text}}, {}, control);
    const java::Architecture architecture = java::architectureOf(model, budget);
    result.conformance = java::check(model, java::Cast(architecture, hierarchy, code.bindings), budget);
    return result;
}

} // namespace partialmodel
