#include "command.hpp"
#include "result_text.hpp"

#include <partialmodel/lts.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <set>
#include <span>

namespace pmsat {
namespace {

using namespace partialmodel;

constexpr std::size_t mostListedActions = 10;

struct NamedRelation {
    Relation relation;
    const char* adjective;
    const char* observed = "";
};

const std::map<std::string, NamedRelation> relations{
    {"strong", {Relation::Strong, "strongly bisimilar"}},
    {"weak", {Relation::Weak, "weakly bisimilar"}},
    {"trace", {Relation::Trace, "trace equivalent", "traces"}},
    {"failures", {Relation::Failures, "stable-failures equivalent", "stable failures"}}};

/// Both systems come from the same files, so most of their notes and warnings are the same.
std::vector<Diagnostic> newDiagnostics(const Model& first, const Model& second) {
    std::set<std::string> shown;
    for (const Diagnostic& diagnostic : first.diagnostics()) {
        shown.insert(toString(diagnostic));
    }
    std::vector<Diagnostic> fresh = second.diagnostics();
    std::erase_if(fresh, [&](const Diagnostic& diagnostic) { return shown.contains(toString(diagnostic)); });
    return fresh;
}

std::string alphabetNote(const Model& model, std::span<const std::string> actions) {
    if (actions.empty()) {
        return "";
    }
    return fmt::format("Only {} has {}{} in its alphabet, so they may differ beside other processes.\n", model.system(),
                       fmt::join(actions.first(std::min(actions.size(), mostListedActions)), ", "),
                       actions.size() > mostListedActions ? ", ..." : "");
}

std::string headline(const Model& first, const Model& second, const NamedRelation& relation, bool refines, bool holds) {
    if (refines) {
        return fmt::format("{} {} {} by {}", first.system(), holds ? "refines" : "does not refine", second.system(),
                           relation.observed);
    }
    return fmt::format("{} and {} are {}{}", first.system(), second.system(), holds ? "equivalent: " : "not ",
                       relation.adjective);
}

std::string comparisonText(const Model& first, const Model& second, const NamedRelation& relation, bool refines,
                           const DesignComparison& result) {
    const Comparison& shown = result.comparison;
    const Explanation& why = result.explanation;
    const std::string line = headline(first, second, relation, refines, result.verdict != Verdict::False);
    std::string text = line + ".\n";
    if (result.verdict == Verdict::Maybe) {
        const std::string share = why.holdsIn.empty() || result.designs.empty()
                                      ? "some designs"
                                      : rounded(why.holdsIn) + " of " + countOfDesigns(result.designs);
        text = fmt::format("Maybe. In {}, {}It depends on {}.\n", share, text, listed(why.dependsOn));
    } else if (result.designs != "1") {
        text = fmt::format("{}. In all {}, {}", toString(result.verdict),
                           result.designs.empty() ? "designs" : countOfDesigns(result.designs), text);
    }
    if (shown.related) {
        return text + alphabetNote(first, shown.onlyInFirst) + alphabetNote(second, shown.onlyInSecond);
    }
    if (result.designs != "1") {
        std::vector<std::string> settings;
        for (const auto& [decision, value] : *result.counterexample) {
            if (why.dependsOn.empty() || std::ranges::count(why.dependsOn, decision) != 0) {
                settings.push_back(fmt::format("{} = {}", decision, value));
            }
        }
        text += fmt::format("A design that fails has {}:\n  ", listed(settings));
    }
    text += shown.explanation + '\n';
    return why.fix ? text + fmt::format("To make it True, add:\n  require ({})\n", *why.fix) : text;
}

Json comparisonJson(const DesignComparison& result, bool refines) {
    const Comparison& shown = result.comparison;
    const Explanation& why = result.explanation;
    const auto jsonOf = [](const std::optional<Design>& design) {
        return design ? Json{{"design", Json::object_t(design->begin(), design->end())}} : Json();
    };
    return {{"equivalent", refines ? Json() : Json(shown.equivalent)},
            {"trace", shown.trace ? Json(*shown.trace) : Json()},
            {"explanation", shown.related ? Json() : Json(shown.explanation)},
            {"only_in_system", shown.onlyInFirst},
            {"only_in_against", shown.onlyInSecond},
            {"refinement", refines},
            {"verdict", toString(result.verdict)},
            {"designs", result.designs.empty() ? Json() : Json(result.designs)},
            {"holds_in", why.holdsIn.empty() ? Json() : Json(why.holdsIn)},
            {"depends_on", why.dependsOn},
            {"fails_when", why.failsWhen},
            {"fails_when_complete", why.failsWhenComplete},
            {"fix", why.fix ? Json(*why.fix) : Json()},
            {"witness", jsonOf(result.witness)},
            {"counterexample", jsonOf(result.counterexample)}};
}

ExitCode runCompare(const Invocation& invocation) {
    LoadOptions options = invocation.loadOptions();
    const Model first = invocation.load(options);
    const std::string against = invocation.text("--against");
    std::vector<std::string> files = invocation.values("FILE");
    // A Promela file is one system, so the other comes in a file of its own.
    options.system = isPromelaFile(against) ? "" : against;
    if (isPromelaFile(against)) {
        std::erase_if(files, isPromelaFile);
        files.push_back(against);
    }
    const Model second = Model::load({files.begin(), files.end()}, options, invocation.control());
    invocation.warn(newDiagnostics(first, second));

    const bool refines = invocation.has("--refines");
    const std::string name = invocation.text("--relation", refines ? "trace" : "weak");
    const NamedRelation& relation = relations.at(name);
    const DesignComparison result = compareDesigns(first, second, {relation.relation, refines}, invocation.control());
    if (invocation.wantsJson()) {
        Json fields{{"system", first.system()}, {"against", second.system()}, {"relation", name}};
        fields.update(comparisonJson(result, refines));
        printJson(fields);
    } else {
        printText(comparisonText(first, second, relation, refines, result));
    }
    return result.verdict == Verdict::True    ? ExitCode::Success
           : result.verdict == Verdict::Maybe ? ExitCode::Maybe
                                              : ExitCode::Refuted;
}

const Registration compareCommand({
    .name = "compare",
    .summary = "Tell whether two systems behave alike, or one refines the other, and if not, what tells them apart",
    .examples =
        {"pm-sat compare examples/families/chiron.fsp --system ORDERED --against BITS",
         "pm-sat compare examples/families/pumpqueue.fsp --system CIRCULAR --against SHIFTING --relation strong",
         "pm-sat compare examples/choices/vending.fsp --system TEA_ONLY --against ASKS --refines"},
    .flags = {{.names = "--against",
               .kind = Flag::Kind::Text,
               .placeholder = "NAME",
               .help = "The system to compare with, or a Promela file",
               .required = true},
              {.names = "--refines", .help = "Ask whether --system does only what --against allows"},
              {.names = "--relation",
               .kind = Flag::Kind::Text,
               .placeholder = "RELATION",
               .help = "A bisimulation, traces or stable failures (default: weak; with --refines, trace)",
               .choices = {"strong", "weak", "trace", "failures"}}},
    .run = runCompare,
});

} // namespace
} // namespace pmsat
