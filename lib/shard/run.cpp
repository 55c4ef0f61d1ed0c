#include "api/model_data.hpp"
#include "logic/flat_diagram.hpp"
#include "shard/report.hpp"
#include "support/temporary_budget.hpp"
#include "verdict/survey.hpp"

#include <partialmodel/json.hpp>

#include <mutex>

namespace partialmodel {

struct ShardRun::State {
    State(const Model& model, Shard shard, ShardOptions given, Control limits)
        : options(std::move(given)), control(std::move(limits)), whole(model), part(model) {
        const model::PartialModel& inner = model.data().model;
        const std::vector<const model::Property*> selected = verdict::selectProperties(inner, options.check);
        report = {shard, shard::Identity(model, options), shard::partOf(inner, selected, shard, Budget(control))};
        const shard::Region& region = report.part.region;
        report.designs = shard::expressionOf(inner, region);
        if (region.empty()) {
            summary.designs = "0";
            return;
        }
        part = options.certificates ? shard::reloadedWith(model, region, control) : shard::restrictedTo(model, region);
        for (const std::size_t place : report.part.properties) {
            const model::Property& property =
                *properties.emplace_back(&part.data().model.properties.at(selected[place] - inner.properties.data()));
            report.findings.push_back(
                {{.property = property.name, .reason = "it was stopped", .isPossibility = property.isPossibility}});
        }
    }

    logic::Valuation valuesOf(const Design& design) const {
        logic::Valuation values;
        for (const model::Decision& decision : whole.data().model.decisions) {
            values.push_back(design.at(decision.name));
        }
        return values;
    }

    /// The decisions that the behaviour does not mention are left out, since `combine` may hold them in a solver.
    void noteFailing(std::size_t index, verdict::Checker& checker, logic::FlatDiagram& diagram,
                     logic::DesignSet failing) {
        const TemporaryBudget unlimited(checker.budget(), Budget({.memoryLimit = ~std::size_t{0}}));
        model::Designs& designs = checker.designs();
        std::vector<bool> isUnmentioned(designs.space.order().size(), true);
        for (const logic::VariableId decision : designs.mentioned()) {
            isUnmentioned[decision] = false;
        }
        const int node =
            diagram.add(designs.space.forget(designs.space.both(failing, designs.all), isUnmentioned)).value();
        const std::scoped_lock lock(mutex);
        report.findings[index].failing = node;
        report.nodes.insert(report.nodes.end(), diagram.nodes().begin() + std::ssize(report.nodes),
                            diagram.nodes().end());
    }

    void noteResult(std::size_t index, const Result& result) {
        const std::scoped_lock lock(mutex);
        shard::Finding& finding = report.findings[index];
        finding = {result, finding.failing,
                   result.explanation ||
                       (result.proved && (result.verdict == Verdict::True || result.verdict == Verdict::False))};
        if (result.witness) {
            finding.witness = valuesOf(*result.witness);
        }
        if (result.counterexample) {
            finding.failingDesign = valuesOf(result.counterexample->design);
        }
        finding.run = result.proof ? result.proof->counterexample : std::nullopt;
        const model::Sources& sources = whole.data().model.sources;
        for (const Diagnostic& warning : result.diagnostics) {
            // Each formula from the command line is a source of the same name, and the message tells them apart.
            model::FileId file = 0;
            while (file < sources.size() && sources.name(file) != warning.position.file) {
                ++file;
            }
            finding.warnings.emplace_back(file, warning);
        }
    }

    shard::Stop stop() const {
        for (const shard::Finding& finding : report.findings) {
            if (finding.isExact || (!options.explains && finding.result.verdict != Verdict::Unknown)) {
                continue;
            }
            if (Budget(control).expired()) {
                return control.stop.stop_requested() ? shard::Stop::Cancellation : shard::Stop::Time;
            }
            if (finding.result.reason.find("memory") != std::string::npos) {
                return shard::Stop::Memory;
            }
        }
        return shard::Stop::Nothing;
    }

    Budget::Clock::time_point start = Budget::Clock::now();
    ShardOptions options;
    Control control;
    Model whole;
    Model part;
    /// Those of the part.
    std::vector<const model::Property*> properties;
    /// It guards what follows.
    std::mutex mutex;
    shard::Report report;
    /// The results without their list.
    Results summary;
};

ShardRun::ShardRun(const Model& model, Shard shard, const ShardOptions& options, const Control& control)
    : state_(std::make_shared<State>(model, parseShard(toString(shard)), options, control)) {}

std::vector<std::string> ShardRun::properties() const {
    std::vector<std::string> names;
    for (const model::Property* property : state_->properties) {
        names.push_back(property->name);
    }
    return names;
}

std::string ShardRun::designs() const {
    return state_->report.designs;
}

Results ShardRun::run(const ResultListener& listener) {
    State& state = *state_;
    if (state.report.part.region.empty()) {
        return state.summary;
    }
    const std::optional<std::filesystem::path>& certificates = state.options.certificates;
    const std::filesystem::path folder = certificates.value_or("") / shard::stemOf(state.report.shard);
    if (certificates) {
        prepareCertificateFolder(folder);
    }
    CheckOptions options = state.options.check;
    options.keepEvidence = certificates.has_value();
    // This makes a result keep the steps of its run, and a survey looks for no others.
    options.counterexamples = 2;
    // The counts of the whole are `combine`'s to make.
    options.countAllowance = std::chrono::milliseconds();
    const verdict::Depth depth = state.options.explains ? verdict::Depth::Exact : verdict::Depth::Table;

    std::optional<std::size_t> inHand;
    const auto runAll = [&](verdict::Checker& checker, const verdict::Checker::Listener& record) {
        logic::FlatDiagram diagram(checker.designs().space, ~std::size_t{0});
        checker.runAll(state.properties, depth, [&](std::size_t index, verdict::Checker::Outcome outcome) {
            state.noteFailing(inHand.emplace(index), checker, diagram, outcome.failing);
            record(index, std::move(outcome));
        });
    };
    const auto note = [&](Result result, const std::string& designs) {
        if (inHand) {
            state.noteResult(*inHand, result);
        }
        // A premise that never happens in these designs may well happen in others.
        if (!shard::isEverything(state.report.part.region)) {
            result.diagnostics.clear();
        }
        if (listener) {
            listener(result, designs);
        }
    };
    const verdict::Delegation delegation{state.properties, runAll};
    Results results =
        verdict::survey(state.part.data().model, options, state.control, note, depth, &delegation).results;
    for (std::size_t index = 0; index < results.results.size(); ++index) {
        state.noteResult(index, results.results[index]);
    }
    {
        const std::scoped_lock lock(state.mutex);
        state.summary = {.designs = results.designs, .clash = results.clash};
    }
    if (certificates) {
        certify(state.part, results, folder, options, state.control);
    }
    return results;
}

std::string ShardRun::toJson() const {
    const std::scoped_lock lock(state_->mutex);
    shard::Report& report = state_->report;
    report.stop = state_->stop();
    report.seconds = std::chrono::duration<double>(Budget::Clock::now() - state_->start).count();
    Results results = state_->summary;
    for (const shard::Finding& finding : report.findings) {
        results.results.push_back(finding.result);
    }
    return shard::withReport(partialmodel::toJson(state_->part, results, {.explained = state_->options.explains}),
                             report);
}

} // namespace partialmodel
