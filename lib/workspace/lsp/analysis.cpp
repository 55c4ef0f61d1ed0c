#include "workspace/lsp/analysis.hpp"

#include "support/tuning.hpp"

#include <partialmodel/session.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace partialmodel::lsp {
namespace {

constexpr std::size_t mostStepsShown = 100;

/// Runs the work, and adds to `diagnostics` whatever stops it.
void attempt(std::vector<Diagnostic>& diagnostics, const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& error) {
        diagnostics.insert(diagnostics.end(), error.diagnostics().begin(), error.diagnostics().end());
    } catch (const Interrupted& interruption) {
        diagnostics.push_back(
            {Severity::Warning, {}, fmt::format("stopped without a result: {}", interruption.what())});
    } catch (const std::bad_alloc&) {
        diagnostics.push_back({Severity::Warning, {}, "stopped without a result: the machine ran out of memory"});
    } catch (const std::exception& fault) {
        diagnostics.push_back({Severity::Error, {}, fmt::format("internal error, please report it: {}", fault.what())});
    }
}

class Examiner {
public:
    Examiner(const Loaded& loaded, Fairness fairness, const Control& control,
             const std::function<void(const Findings&)>& report)
        : loaded_(loaded), model_(*loaded.model), control_(control), report_(report),
          // One core is left to the editor, and to the reading of the next edit.
          options_{.fairness = fairness,
                   .threads = std::max(std::thread::hardware_concurrency(), 2U) - 1,
                   .countAllowance = usualTuning.workspace.forCounting,
                   .keepEvidence = true} {
        findings_.properties.resize(loaded.properties.size());
    }

    void run() {
        attempt(findings_.diagnostics, [&] {
            findings_.possibleValues =
                std::make_shared<DesignPattern>(findFreedom(model_, control_, {}).possibleValues);
            report_(findings_);
            findVerdicts();
        });
        findings_.hasAllVerdicts = true;
        if (findings_.possibleValues) {
            report_(findings_);
            // These only add to the hover, so a limit that stops them is nothing to report.
            std::vector<Diagnostic> ignored;
            attempt(ignored, [&] { tryValues(); });
        }
        findings_.isComplete = true;
        report_(findings_);
    }

private:
    void note(const Result& result) {
        const auto finding =
            std::make_shared<Finding>(Finding{result, positionsOfSteps(model_, result, mostStepsShown)});
        finding->result.proof.reset();
        finding->result.example.reset();
        if (std::optional<Counterexample>& run = finding->result.counterexample) {
            std::vector<std::string> steps(
                run->trace.begin(), run->trace.begin() + std::min(std::ssize(run->trace), std::ssize(finding->steps)));
            finding->stepsInAll = run->trace.size() + (run->loop ? run->loop->size() : 0);
            run->trace = std::move(steps);
        }
        for (std::size_t index = 0; index < loaded_.properties.size(); ++index) {
            if (!findings_.properties[index] && loaded_.properties[index].name == result.property) {
                findings_.properties[index] = finding;
                break;
            }
        }
    }

    void findVerdicts() {
        const ResultListener listener = [&](const Result& result, const std::string& designs) {
            note(result);
            findings_.designs = designs;
            report_(findings_);
        };
        Results results;
        try {
            results = explain(model_, options_, control_, listener);
        } catch (const InputError& error) {
            // An assert with an error stops the default list, but not the other properties by name.
            findings_.diagnostics = error.diagnostics();
            std::erase_if(findings_.diagnostics,
                          [](const Diagnostic& note) { return note.severity == Severity::Note; });
            for (const DeclaredProperty& property : loaded_.properties) {
                options_.properties.push_back(property.name);
            }
            results = explain(model_, options_, control_, listener);
        }
        // Large design spaces are counted only now.
        findings_.designs = results.designs;
        findings_.properties.assign(loaded_.properties.size(), nullptr);
        for (const Result& result : results.results) {
            note(result);
        }
        findings_.canWait = results.overall ? results.overall->canWait : std::nullopt;
    }

    void tryValues() {
        options_.properties.clear();
        std::map<std::string, std::vector<std::string>> decided;
        for (const std::shared_ptr<const Finding>& finding : findings_.properties) {
            if (finding && finding->result.verdict == Verdict::Maybe && finding->result.explanation) {
                for (const std::string& decision : finding->result.explanation->dependsOn) {
                    decided[decision].push_back(finding->result.property);
                }
                options_.properties.push_back(finding->result.property);
            }
        }
        if (decided.empty() || decided.size() > usualTuning.workspace.mostWhatIfs) {
            return;
        }
        Session session(model_, options_, control_);
        for (std::size_t index = 0; index < loaded_.decisions.size(); ++index) {
            const std::string& name = loaded_.decisions[index].name;
            const std::vector<int>& values = findings_.possibleValues->at(name);
            if (!decided.contains(name) || values.size() > usualTuning.workspace.mostWhatIfs) {
                continue;
            }
            for (const int value : values) {
                const SetOfDesigns chosen = session.where(conditionFor(model_, index, value));
                std::string outcome;
                for (const std::string& property : decided[name]) {
                    const SetOfDesigns holding = session.holding(property, control_) & chosen;
                    const Verdict verdict = holding.empty()     ? Verdict::False
                                            : holding == chosen ? Verdict::True
                                                                : Verdict::Maybe;
                    outcome += fmt::format("{}{} is {}", outcome.empty() ? "" : ", ", property, toString(verdict));
                }
                findings_.whatIf[name][value] = outcome;
            }
        }
    }

    const Loaded& loaded_;
    const Model& model_;
    const Control& control_;
    const std::function<void(const Findings&)>& report_;
    CheckOptions options_;
    Findings findings_;
};

} // namespace

std::vector<SourceText> sourcesOf(const std::vector<FilePointer>& files) {
    std::vector<SourceText> sources;
    for (const FilePointer& file : files) {
        sources.push_back({file->path, file->text});
    }
    return sources;
}

Loaded loadTexts(const std::vector<FilePointer>& files, const LoadOptions& options, const Control& control) {
    Loaded loaded;
    attempt(loaded.diagnostics, [&] {
        const Model model = Model::parse(sourcesOf(files), options, control);
        loaded = {model, model.diagnostics(), listDecisions(model), listProperties(model)};
        std::erase_if(loaded.properties, [](const DeclaredProperty& property) { return !property.byDefault; });
    });
    return loaded;
}

void examine(const Loaded& loaded, Fairness fairness, const Control& control,
             const std::function<void(const Findings&)>& report) {
    Examiner(loaded, fairness, control, report).run();
}

} // namespace partialmodel::lsp
