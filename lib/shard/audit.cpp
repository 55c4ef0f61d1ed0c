#include "shard/audit.hpp"

#include "api/model_data.hpp"
#include "engine/replay.hpp"
#include "session/knowledge.hpp"
#include "session/overall.hpp"
#include "support/text.hpp"
#include "verdict/narrative.hpp"

namespace partialmodel::shard {
namespace {

void require(bool holds, const char* otherwise) {
    if (!holds) {
        throw Unusable(otherwise);
    }
}

/// A name that is not UTF-8 has changed on its way through JSON.
bool sameActions(const std::vector<std::string>& replayed, const std::vector<std::string>& shown) {
    return std::ranges::equal(replayed, shown, [](const std::string& own, const std::string& other) {
        return own == other || other.find("\uFFFD") != std::string::npos;
    });
}

bool violates(const model::PartialModel& model, const engine::Task& task, const engine::Trace& trace,
              logic::DesignSpace& space) {
    if (const auto* consistency = task.property().as<model::Consistency>()) {
        const logic::Evaluation truth(model.network.formulas, trace.design);
        return !std::ranges::all_of(consistency->conditions, std::cref(truth), &model::Consistency::Condition::holds);
    }
    const model::Network& network = task.network();
    // In a program, an effect is a command, counted from 1, and each command has an action.
    const auto isInRange = [&](const model::Move& move) {
        return move.process < network.processes.size() &&
               (!network.program || move.effect - 1 < network.actions.size());
    };
    for (std::size_t index = 0; index < trace.run.size(); ++index) {
        if (trace.run[index].action >= network.actions.size() ||
            !std::ranges::all_of(trace.run[index].moves, isInRange)) {
            return false;
        }
    }
    return (!trace.loopStart || *trace.loopStart < trace.run.size()) && engine::replay(task, trace, space);
}

} // namespace

void Auditor::checkNumbers(const Report& report) const {
    constexpr const char* misfit = "it does not fit the model";
    const logic::DesignSpace& space = designs_.space;
    const std::size_t decisions = space.order().size();
    const Shard shard = report.shard;
    require(shard.index >= 1 && shard.index <= shard.count && shard.count <= maxShards, misfit);
    Share share(model_.data().model, selected_);
    for (const Fork& fork : pathTo(shard)) {
        share.divide(fork);
    }
    require(report.part.properties == share.properties(), "it has other properties than this shard should have");
    require(report.findings.size() == (report.part.region.empty() ? 0 : report.part.properties.size()), misfit);
    for (const Box& box : report.part.region) {
        for (const auto& [decision, values] : box) {
            require(decision < decisions && values.low <= values.high && space.domain(decision).contains(values.low) &&
                        space.domain(decision).contains(values.high),
                    misfit);
        }
    }
    for (std::size_t node = 2; node < report.nodes.size(); ++node) {
        const std::vector<int>& row = report.nodes[node];
        require(row.size() >= 3 && row.size() % 2 == 1 && static_cast<std::size_t>(row[0]) < decisions &&
                    row[row.size() - 2] == space.domain(row[0]).high,
                misfit);
        for (std::size_t at = 1; at < row.size(); at += 2) {
            require((at == 1 || row[at - 2] < row[at]) && static_cast<std::size_t>(row[at + 1]) < node, misfit);
        }
    }
    for (const Finding& finding : report.findings) {
        const Result& result = finding.result;
        require(static_cast<std::size_t>(finding.failing) < report.nodes.size(), misfit);
        require(result.verdict == session::verdictOf(result.holds, result.fails) &&
                    finding.witness.has_value() == (result.holds == Satisfiable::Sat) &&
                    finding.failingDesign.has_value() == (result.fails == Satisfiable::Sat) &&
                    (!finding.isExact || (result.proved && result.verdict != Verdict::Unknown)),
                "a verdict in it lacks its evidence");
    }
}

DesignSet Auditor::behavingAs(const logic::Valuation& design, DesignSet region) {
    logic::DesignSpace& space = designs_.space;
    bool isDesign = design.size() == space.order().size();
    for (logic::VariableId decision = 0; isDesign && decision < design.size(); ++decision) {
        isDesign = space.domain(decision).contains(design[decision]);
    }
    require(isDesign && space.contains(region, design) && designs_.meets(space.only(design)),
            "an example in it is none of the shard's designs");
    Box alike;
    for (const logic::VariableId decision : designs_.mentioned()) {
        alike[decision] = {design[decision], design[decision]};
    }
    return space.both(setOf(space, alike), region);
}

void Auditor::replay(const Finding& finding, const model::Property& property, const logic::Valuation& design,
                     Audited& audited) {
    const model::PartialModel& model = model_.data().model;
    if (!finding.run) {
        // A loop that closes only after very many rounds comes without its steps, and is found again.
        verdict::Checker checker(model, options_.check, control_);
        session::Knowledge knowledge(model, checker, property);
        const DesignSet alone = checker.designs().space.only(design);
        require(!property.isPossibility && knowledge.someFails(alone), "a counterexample in it has no run");
        audited.story = knowledge.violationIn(alone).story;
        return;
    }
    engine::Trace& trace = audited.trace.emplace(*finding.run);
    trace.design = design;
    const engine::Task task(model.network, property, options_.check);
    require(violates(model, task, trace, designs_.space), "a run in it does not replay");
    const Counterexample& story = audited.story.emplace(verdict::narrate(model, task, trace, designs_.space));
    const std::optional<Counterexample>& shown = finding.result.counterexample;
    require(shown && sameActions(story.trace, shown->trace) && story.loop.has_value() == shown->loop.has_value() &&
                (!story.loop || sameActions(*story.loop, *shown->loop)),
            "a run in it does not replay");
}

void Auditor::verify(const Report& report, const std::filesystem::path& file, std::vector<Audited>& audited) const {
    // The shard may have been given a folder of its own, and both may have been copied from another machine.
    const auto recorded = report.identity.flags.find("--certificate");
    require(recorded != report.identity.flags.end() && recorded->second.size() == 1, "it names no certificate");
    const std::filesystem::path own = recorded->second[0];
    const std::array places{*options_.certificates, own, file.parent_path() / own};
    const auto* const place = std::ranges::find_if(places, [&](const std::filesystem::path& folder) {
        std::error_code absent;
        return std::filesystem::is_directory(folder / stemOf(report.shard), absent);
    });
    const std::filesystem::path folder = (place == places.end() ? places[0] : *place) / stemOf(report.shard);
    Verification verification;
    try {
        verification = verifyAgainst(folder, reloadedWith(model_, report.part.region, control_), control_);
    } catch (const InputError& error) {
        verification.refusal = error.diagnostics().at(0).message;
    }
    if (verification.refusal) {
        throw Unusable("its certificate in " +
                       withoutControls(folder.string() + " is refused: " + *verification.refusal));
    }
    require(verification.results.size() == audited.size(), "its certificate is about other properties");
    for (std::size_t index = 0; index < audited.size(); ++index) {
        const Evidence& evidence = audited[index].evidence = std::move(verification.results[index]);
        const model::Property& property = *selected_[report.part.properties[index]];
        const auto given = report.identity.flags.find("--fairness");
        const bool hasOtherFairness =
            property.as<model::Temporal>() != nullptr && !evidence.fairness.empty() &&
            std::vector{evidence.fairness} !=
                (given == report.identity.flags.end() ? std::vector<std::string>{"choice"} : given->second);
        require(sameActions({property.name}, {evidence.property}) || evidence.property.starts_with(property.name + '#'),
                "its certificate is about other properties");
        require(evidence.verdict == report.findings[index].result.verdict && !hasOtherFairness,
                "its certificate has another verdict");
        for (std::string& obligation : audited[index].evidence.obligations) {
            obligation = stemOf(report.shard) + '/' + obligation;
        }
    }
}

std::vector<Audited> Auditor::audit(const Report& report, const std::filesystem::path& file) {
    checkNumbers(report);
    logic::DesignSpace& space = designs_.space;
    const DesignSet region = setOf(space, report.part.region);
    const std::vector<DesignSet> sets = unflatten(space, report.nodes);
    std::vector<Audited> all(report.findings.size());
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Finding& finding = report.findings[index];
        const Result& result = finding.result;
        const model::Property& property = *selected_[report.part.properties[index]];
        Audited& audited = all[index];
        require(result.verdict != Verdict::Inconsistent || !designs_.meets(region), "it says that it has no design");
        if (finding.failingDesign) {
            audited.failing = result.verdict == Verdict::False ? region : space.both(sets[finding.failing], region);
            audited.failing = space.either(audited.failing, behavingAs(*finding.failingDesign, region));
        }
        if (finding.witness) {
            // The example of a possibility is a run, which no bound puts in doubt.
            DesignSet& known = result.proved || property.isPossibility ? audited.holding : audited.presumed;
            known = behavingAs(*finding.witness, region);
            require(!designs_.meets(space.both(known, audited.failing)), "a design in it both holds and fails");
            known = finding.isExact || result.verdict == Verdict::True ? space.minus(region, audited.failing) : known;
        }
        if (const auto& design = property.isPossibility ? finding.witness : finding.failingDesign) {
            replay(finding, property, *design, audited);
        }
    }
    if (options_.certificates && !all.empty()) {
        verify(report, file, all);
    }
    return all;
}

} // namespace partialmodel::shard
