#include "command.hpp"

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
};

const std::map<std::string, NamedRelation> relations{{"strong", {Relation::Strong, "strongly bisimilar"}},
                                                     {"weak", {Relation::Weak, "weakly bisimilar"}},
                                                     {"trace", {Relation::Trace, "trace equivalent"}}};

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

ExitCode runCompare(const Invocation& invocation) {
    LoadOptions options = invocation.loadOptions();
    const Model first = invocation.load(options);
    options.system = invocation.text("--against");
    const std::vector<std::string>& files = invocation.values("FILE");
    const Model second = Model::load({files.begin(), files.end()}, options, invocation.control());
    invocation.warn(newDiagnostics(first, second));

    const std::string name = invocation.text("--relation", "weak");
    const Comparison result = compare(first, second, relations.at(name).relation, invocation.control());
    if (invocation.wantsJson()) {
        printJson({{"system", first.system()},
                   {"against", second.system()},
                   {"relation", name},
                   {"equivalent", result.equivalent},
                   {"trace", result.trace ? Json(*result.trace) : Json()},
                   {"explanation", result.equivalent ? Json() : Json(result.explanation)},
                   {"only_in_system", result.onlyInFirst},
                   {"only_in_against", result.onlyInSecond}});
    } else {
        printText(fmt::format("{} and {} are {}{}.\n{}", first.system(), second.system(),
                              result.equivalent ? "equivalent: " : "not ", relations.at(name).adjective,
                              result.equivalent
                                  ? alphabetNote(first, result.onlyInFirst) + alphabetNote(second, result.onlyInSecond)
                                  : result.explanation + '\n'));
    }
    return result.equivalent ? ExitCode::Success : ExitCode::Refuted;
}

const Registration compareCommand({
    .name = "compare",
    .summary = "Tell whether two systems of one design behave alike, and if not, what tells them apart",
    .examples =
        {"pm-sat compare examples/families/chiron.fsp --system ORDERED --against BITS",
         "pm-sat compare examples/families/pumpqueue.fsp --system CIRCULAR --against SHIFTING --relation strong"},
    .flags = {{.names = "--against",
               .kind = Flag::Kind::Text,
               .placeholder = "NAME",
               .help = "The system to compare with",
               .required = true},
              {.names = "--relation",
               .kind = Flag::Kind::Text,
               .placeholder = "RELATION",
               .help = "Strong or weak bisimulation, or the same traces (default: weak)",
               .choices = {"strong", "weak", "trace"}}},
    .run = runCompare,
});

} // namespace
} // namespace pmsat
