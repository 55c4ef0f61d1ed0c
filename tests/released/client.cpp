// A program that was written against the first release. It fills structs by position, so that a field which is moved,
// or added anywhere but at the end, shows.

#include <partialmodel/baseline.hpp>
#include <partialmodel/builder.hpp>
#include <partialmodel/certificate.hpp>
#include <partialmodel/check.hpp>
#include <partialmodel/cnf.hpp>
#include <partialmodel/conform.hpp>
#include <partialmodel/control.hpp>
#include <partialmodel/decisions.hpp>
#include <partialmodel/diagnostic.hpp>
#include <partialmodel/edit.hpp>
#include <partialmodel/export.hpp>
#include <partialmodel/lints.hpp>
#include <partialmodel/lts.hpp>
#include <partialmodel/model.hpp>
#include <partialmodel/options.hpp>
#include <partialmodel/report.hpp>

#include <iostream>

using namespace partialmodel;
using Names = std::vector<std::string>;

namespace {

int failures = 0;

void expect(bool holds, int line = __builtin_LINE()) {
    if (!holds) {
        std::cerr << "client.cpp:" << line << ": this held in the first release\n";
        ++failures;
    }
}

template <class Error>
bool throws(const std::function<void()>& call) {
    try {
        call();
    } catch (const Error&) {
        return true;
    }
    return false;
}

Model buildLink() {
    ModelBuilder builder("LINK");
    builder.decision("RETRIES").decision("SIZE", 1, 3).require("SIZE != 2");
    ModelBuilder::Process& sender = builder.process("SENDER", "READY");
    sender.transition("READY", "send", "WAITING").transition("WAITING", "ack", "READY");
    sender.transition("WAITING", "lose", "READY", "RETRIES").transition("WAITING", "lose", "STOP", "!RETRIES");
    sender.alphabet("reset");
    builder.progress("SENDS", {"send"}).fluent("BUSY = <send, {ack, lose}>").formula("CALM", "[](ack -> !BUSY)");
    return builder.build(LoadOptions{}, Control{});
}

void useModels() {
    const Model model =
        Model::load({"models/philosophers.fsp"}, {"", {{"N", 3}}, {"LEFT_FIRST[0]"}, {"[]rigid(1)"}, false});
    expect(model.notation() == Notation::Fsp && model.system() == model.systems().back());
    expect(model.properties().back() == "ltl1" && model.threads().size() == 6 && model.protocols().empty());
    const Freedom freedom = findFreedom(model);
    expect(freedom.designs == "4" && freedom.possibleValues.at("LEFT_FIRST[0]") == std::vector{1});
    const Decision decision = listDecisions(model).at(2);
    expect(decision.name == "LEFT_FIRST[2]" && decision.lowest == 0 && decision.highest == 1);
    expect(decision.meanings.size() <= 2 && decision.position.line == 7);

    const Model doubtful = Model::parse({SourceText{"p.fsp", "decision D P = (a -> Q)."}});
    expect(doubtful.diagnostics().at(0).severity == Severity::Warning);
    expect(throws<InputError>([&] { refuseWarnings(doubtful.diagnostics()); }));
    const Lints lints = findLints(doubtful, {}, 600 * usualLintAllowance);
    expect(lints.stoppedBecause.empty() && lints.found.at(0).kind == Lint::Kind::IdleDecision);
    expect(lints.found.at(0).subject == "D" && lints.found.at(0).diagnostic.position.file == "p.fsp");
    const Diagnostic note{Severity::Note, Position{"f", 1, 2}, "m", "ab", 2};
    expect(toString(note) == "f:1:2: note: m\n    ab\n     ^\n" &&
           InputError(std::vector{note}).diagnostics().size() == 1);
}

void useChecks() {
    const Model model = buildLink();
    const CheckOptions options{{"deadlock"},
                               EngineKind::Auto,
                               std::nullopt,
                               Encoding::OneHot,
                               Steps::Parallel,
                               Fairness::Choice,
                               SatSolver::CaDiCaL,
                               1,
                               true};
    const std::stop_source stop;
    const Control control{stop.get_token(), std::nullopt, std::size_t{4} << 30U, [](std::string_view) {}};
    std::string heard;
    const ResultListener listener = [&](const Result& result, const std::string& designs) {
        heard += result.property + designs;
    };
    const Results results = explain(model, options, control, listener);
    const Result& result = results.results.at(0);
    expect(heard == "deadlock4" && results.designs == "4" && results.clash.empty());
    expect(toString(result.verdict) == "Maybe" && result.proved && !result.assumesFairness && result.reason.empty());
    expect(result.holds == Satisfiable::Sat && toString(result.fails) == "SAT" && !result.engine.empty());
    expect(result.witness->at("RETRIES") == 1 && result.diagnostics.empty() && result.statistics.seconds >= 0);
    const Counterexample& run = *result.counterexample;
    expect(run.design.at("RETRIES") == 0 && run.trace.back() == "lose" && !run.loop && !run.problem.empty());
    expect(run.stuck.at(0).name == "SENDER" && run.stuck.at(0).waitsFor.empty() && run.participants.at(0).size() == 1);
    const Explanation& why = *result.explanation;
    expect(why.holdsIn == "2" && why.dependsOn == Names{"RETRIES"} && why.fix && why.failsWhenComplete);
    expect(why.failsWhen.at(0) == DesignPattern{{"RETRIES", {0}}} && why.combinations.size() == 2);
    for (const EngineKind engine : {EngineKind::Induction, EngineKind::Ic3, EngineKind::Explicit}) {
        expect(check(model, {.properties = {"CALM"}, .engine = engine}).results.at(0).verdict == Verdict::True);
    }
    expect(!check(model, {.properties = {"deadlock"}, .engine = EngineKind::Bmc, .bound = 1}).results.at(0).proved);
    stop.request_stop();
    expect(check(model, {}, control).results.at(0).verdict == Verdict::Unknown);
    expect(throws<Interrupted>([&] { Model::load({"models/odometer.fsp"}, {.constants = {{"N", 500}}}, control); }));
    expect(report(model, options).html.starts_with("<!DOCTYPE html>"));
}

void useStoredFiles(const std::filesystem::path& folder) {
    const Model copier = Model::load({"models/copier.arch"});
    const Results results = check(copier, {.properties = {"deadlock"}});
    const Baseline baseline = Baseline::load("baseline.json");
    expect(baseline.regressions(results).empty() && baseline.unchecked(results).size() == 2);
    const Regression regression = baseline.regressions({"1", {Result{"deadlock", Verdict::False, true}}, {}}).at(0);
    expect(regression.property == "deadlock" && regression.before == "Maybe" && regression.now == "False");

    prepareCertificateFolder(folder);
    const Evidence evidence = certify(copier, results, folder, CheckOptions{}, Control{}).at(0);
    expect(evidence.confirmed && evidence.missing.empty() && !evidence.obligations.empty() && evidence.traces == 1);
    const Verification fresh = verify(folder);
    expect(!fresh.refusal && fresh.files.size() == 1 && fresh.omitted.size() == 2 && fresh.options.constants.empty());
    expect(verifyAgainst("certificates/copier", copier).results.at(1).confirmed);
    expect(verify("certificates/cover", {"models/lamp.fsp"}).refusal.has_value());
}

void useStateSpacesAndExports() {
    const Model list = Model::load({"models/chiron.fsp"}, {.system = "ORDERED"});
    const Model bits = Model::load({"models/chiron.fsp"}, {.system = "BITS"});
    const StateSpace space = measure(list, MeasureOptions{true});
    expect(space.states == 16 && space.minimalStates == 8U && space.transitions > 0 && !space.deadlock && !space.error);
    expect(space.processes.at(0).name == "ORDERED" && findRedundancy(bits).empty());
    for (const Relation relation : {Relation::Strong, Relation::Weak, Relation::Trace}) {
        const Comparison comparison = compare(list, bits, relation);
        expect(comparison.equivalent && !comparison.trace && comparison.onlyInSecond.empty());
    }
    for (const Format format :
         {Format::Fsp, Format::Dot, Format::Promela, Format::Aiger, Format::Dimacs, Format::Aut}) {
        expect(!exportModel(bits, {format}).text.empty());
    }
    const ExportOptions lifted{Format::Fsp, "", Fairness::Choice, {}, {}, {}, true, false, {}};
    const Exported exported = exportModel(buildLink(), lifted);
    expect(Model::parse({{"lifted.fsp", exported.text}}).system() == "LINK");

    const Cnf cnf = encodeRuns(buildLink(), {"deadlock", 2, Encoding::Binary, Steps::Interleaving, Fairness::None});
    expect(cnf.variables > 1 && cnf.clauses.at(0) == std::vector{1} && cnf.takes.size() == 2 && cnf.violation != -1);
    expect(cnf.processes.at(0).at.size() == 3 && cnf.actions.size() == cnf.takes[0].size());
    const Cnf designs = encodeDesigns(buildLink());
    expect(designs.decisions.at(1).above.size() == 2 && designs.design([](int) { return true; }).at("SIZE") == 3);
}

void useEdits() {
    const Resolution resolution = resolve(Model::load({"models/copier.arch"}), {{"deadlock"}, Fairness::Choice});
    expect(!resolution.obstacle && resolution.changed.size() == 1 && resolution.takenOut.empty());
    const Model mended = Model::parse({{"copier.arch", resolution.text}});
    expect(check(mended, {{"deadlock"}}).results.at(0).verdict == Verdict::True);
    const Merger merger = merge({Model::load({"models/lamp.fsp"}), Model::load({"models/fuse.fsp"})});
    expect(listDecisions(Model::parse({{"both.fsp", merger.text}})).at(0).name == merger.decision);
}

void useJava() {
    const Model model = Model::load({"models/door.arch"});
    const JavaCode code{{"java"}, {}, {{"door", "Door"}}};
    const Conformance good = conform(model, code, Control{}, PARTIALMODEL_JAVA_HELPER);
    expect(good.status == ConformanceStatus::Conforms && good.designs == "2" && good.implementedDesigns == "1");
    expect(good.implements.size() == 1 && good.implementsComplete && !good.assumptions.empty() && good.restricted);
    expect(findFreedom(restrictToCode(good)).designs == "1");
    const Conformance bad = conform(model, {{"java/Door.java"}});
    expect(toString(bad.status) == "violates" && bad.problems.at(0).kind == CodeProblem::Kind::Missing);
    expect(toDiagnostic(bad.problems.at(0)).severity == Severity::Error && toSarif(bad).starts_with('{'));
    const Extraction extraction = extract(code, ExtractOptions{{"Door"}, {"Visitor.visit"}});
    expect(!extraction.text.empty() && extraction.conformance.status == ConformanceStatus::Conforms);
}

} // namespace

/// The arguments are a folder to write to, and `--without-java` if there is no JDK.
int main(int argc, char** argv) {
    useModels();
    useChecks();
    useStoredFiles(argv[1]);
    useStateSpacesAndExports();
    useEdits();
    if (argc == 2) {
        useJava();
    }
    return failures == 0 ? 0 : 1;
}
