#include "checking.hpp"

#include "code.hpp"

#include <algorithm>

namespace pmsat {
namespace {

using namespace partialmodel;
using Kind = Flag::Kind;

/// A flag whose choices stand in the order of an enumeration.
template <class Enumeration>
std::optional<Enumeration> chosen(const Invocation& invocation, const std::string& name) {
    if (!invocation.has(name)) {
        return std::nullopt;
    }
    const std::vector<Flag> flags = checkingFlags();
    const std::vector<std::string>& choices = std::ranges::find(flags, name, &Flag::names)->choices;
    return static_cast<Enumeration>(std::ranges::find(choices, invocation.text(name)) - choices.begin());
}

} // namespace

std::vector<Flag> checkingFlagsWithoutCode() {
    return {
        {"--property", Kind::Texts, "NAME", "check this and not the default list; repeatable"},
        {"--ltl", Kind::Texts, "FORMULA", "check this formula of fluent LTL, as ltl1, ltl2, ...; repeatable"},
        {"--possible", Kind::Texts, "GOAL",
         "ask whether some run does one of these actions or makes this true, as possible1, ...; repeatable"},
        {"--engine", Kind::Text, "", "by default auto", {"auto", "bmc", "induction", "ic3", "explicit"}},
        {"--bound", Kind::Count, "K", "ask only about violations within K steps"},
        {"--encoding", Kind::Text, "", "how states become SAT variables", {"onehot", "binary"}},
        {"--steps", Kind::Text, "", "one action in a step, or several", {"interleaving", "parallel"}},
        {"--fairness",
         Kind::Text,
         "",
         "for formulas; by default choice, and none in Promela",
         {"choice", "none", "weak", "strong"}},
        {"--solver", Kind::Text, "", "by default cryptominisat", {"cryptominisat", "cadical"}},
        {"--threads", Kind::Count, "N", "by default all cores"},
        {"--no-reduce", Kind::Switch, "", "do not minimise the processes first"},
        {"--count-seconds", Kind::Count, "SECONDS", "how long to count a large design space, after the verdicts"},
    };
}

std::vector<Flag> checkingFlags() {
    std::vector<Flag> flags = checkingFlagsWithoutCode();
    std::ranges::copy(codeFlags(), std::back_inserter(flags));
    return flags;
}

Fairness fairnessOf(const Invocation& invocation) {
    return chosen<Fairness>(invocation, "--fairness").value_or(Fairness::Choice);
}

CheckOptions checkOptions(const Invocation& invocation) {
    CheckOptions options;
    options.properties = invocation.values("--property");
    for (std::size_t index = 1; index <= invocation.values("--ltl").size(); ++index) {
        options.properties.push_back("ltl" + std::to_string(index));
    }
    for (std::size_t index = 1; index <= invocation.values("--possible").size(); ++index) {
        options.properties.push_back("possible" + std::to_string(index));
    }
    options.engine = chosen<EngineKind>(invocation, "--engine").value_or(options.engine);
    options.bound = invocation.count("--bound");
    options.encoding = chosen<Encoding>(invocation, "--encoding").value_or(options.encoding);
    options.steps = chosen<Steps>(invocation, "--steps");
    options.fairness = fairnessOf(invocation);
    options.fairChoiceInPromela = invocation.hasPromela() && invocation.text("--fairness") == "choice";
    options.solver = chosen<SatSolver>(invocation, "--solver").value_or(options.solver);
    options.threads = invocation.count("--threads").value_or(options.threads);
    options.together = invocation.has("--together");
    options.counterexamples = invocation.count("--counterexamples").value_or(options.counterexamples);
    options.reduce = !invocation.has("--no-reduce");
    if (const std::optional<unsigned> seconds = invocation.count("--count-seconds")) {
        options.countAllowance = std::chrono::seconds(*seconds);
    }
    return options;
}

Model loadForChecking(const Invocation& invocation) {
    if (invocation.has("--certificate") && invocation.has("--code")) {
        throw InputError("a certificate cannot record --code; say which designs are left with --assume");
    }
    return restrictToCode(invocation, invocation.load());
}

ExitCode exitCodeOf(const Results& results, bool explained, bool together) {
    const auto some = [&](auto test) {
        return together && results.overall ? test(results.overall->result) : std::ranges::any_of(results.results, test);
    };
    if (!results.clash.empty() || some([](const Result& result) { return result.verdict == Verdict::Inconsistent; })) {
        return ExitCode::BadInput;
    }
    if (some([](const Result& result) { return result.verdict == Verdict::False; })) {
        return ExitCode::Refuted;
    }
    if (some([&](const Result& result) { return !result.proved || (explained && !result.explanation); })) {
        return ExitCode::Unknown;
    }
    return some([](const Result& result) { return result.verdict == Verdict::Maybe; }) ? ExitCode::Maybe
                                                                                       : ExitCode::Success;
}

} // namespace pmsat
