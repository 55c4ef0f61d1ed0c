// Random programs against SPIN, design by design: the values that the globals reach, and every kind of verdict.

#include "promela/random_program.hpp"
#include "promela/valuations.hpp"
#include "support/files.hpp"

#include <partialmodel/check.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <iostream>
#include <sstream>

namespace partialmodel::testing {
namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to, std::size_t end = -1) {
    std::string rest = text.substr(std::min(end, text.size()));
    text.resize(text.size() - rest.size());
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text + rest;
}

/// One of SPIN's verifiers. It takes the design from its environment, so it is compiled only once.
class Pan {
public:
    Pan(std::string text, const std::string& flag) {
        text = replaced(text, "bool A }", "bool A = c_expr { DECIDED_A } }");
        folder_.write("model.pml", replaced(text, "byte k;", "byte k = c_expr { DECIDED_K };"));
        // SPIN complains of an `else` beside a transfer, but still writes the verifier.
        runProgram({"spin", "-o1", "-o2", "-o3", "-a", "model.pml"}, folder_.path());
        static const char* const compiler = isInstalled("tcc") ? "tcc" : "gcc";
        isBuilt = runProgram({compiler, "-w", "-DNOREDUCE", "-DNFAIR=4", flag, "-DDECIDED_A=atoi(getenv(\"A\"))",
                              "-DDECIDED_K=atoi(getenv(\"K\"))", "-o", "pan", "pan.c"},
                             folder_.path())
                      .exitCode == 0;
    }

    /// Nothing if SPIN refuses the model, or once a search has been cut short.
    std::optional<std::string> run(const Design& design, const std::vector<std::string>& flags) {
        if (isCutShort) {
            return std::nullopt;
        }
        std::vector<std::string> command{"env",
                                         fmt::format("A={}", design.at("A")),
                                         fmt::format("K={}", design.at("k")),
                                         "timeout",
                                         "3",
                                         "./pan",
                                         "-n",
                                         "-w12",
                                         "-m10000"};
        command.insert(command.end(), flags.begin(), flags.end());
        const std::string out = runProgram(command, folder_.path()).out;
        isCutShort = out.find("errors: ") == std::string::npos || out.find("too small") != std::string::npos;
        return isCutShort ? std::nullopt : std::optional(out);
    }

    bool isBuilt = false;
    bool isCutShort = false;

private:
    ScratchDir folder_;
};

struct SpinTally {
    std::size_t programs = 0;
    std::size_t valuations = 0;
    /// With -f, SPIN misses a few fair runs in which a process is blocked for good. Ours have been replayed.
    std::size_t fairRunsMissed = 0;
    std::map<std::string, std::array<std::size_t, 2>> answers;
};

class SpinComparison {
public:
    SpinComparison(const RandomProgram& program, SpinTally& tally)
        : program_(program), model_(program.load()), tally_(tally) {}

    std::string run() {
        constexpr std::size_t mostStates = 4000;
        for (const Design& design : RandomProgram::designs()) {
            if (auto reached = reachedValuations(model_, design, RandomProgram::globals(), mostStates)) {
                reached_[design] = std::move(*reached);
            } else {
                return "";
            }
        }
        const std::size_t claims = program_.text.find("ltl one");
        const std::string processes = program_.text.substr(0, claims);
        Pan plain(processes, "-DNOCLAIM");
        if (!plain.isBuilt) {
            return "";
        }
        ++tally_.programs;
        compare("safety", Fairness::None, plain, {"-E"});
        if (program_.mayErr || plain.isCutShort) {
            return fault_;
        }
        compare("deadlock", Fairness::None, plain, {"-A"});
        // A claim adds to _nr_pr, and these two comparisons have a claim on one side only.
        const bool countsProcesses = program_.text.find("_nr_pr") != std::string::npos;
        if (!countsProcesses && std::ranges::count(model_.properties(), "acceptance") > 0) {
            compare("acceptance", Fairness::None, plain, {"-a", "-A", "-E"});
        }
        // A claim fails by an assertion, so -A would hide that too.
        const std::string quiet = replaced(program_.text, "assert(", "printf(\"%d\", ", claims);
        Pan claimed(fmt::format("{}never look {{ do :: printf(\"\\n@{}\\n\", {}) od }}\n", quiet,
                                fmt::join(std::vector<std::string>(RandomProgram::globals().size(), " %d"), ""),
                                fmt::join(RandomProgram::globals(), ", ")),
                    "-DPRINTF");
        Pan cycles(processes, "-DNP");
        if (!countsProcesses) {
            compareValuations(claimed);
        }
        for (const Fairness fairness : {Fairness::None, Fairness::Weak}) {
            compare("progress", fairness, cycles, {"-l", "-A"});
            compare("never", fairness, claimed, {"-a", "-N", "never_0"});
            for (const char* name : {"one", "two"}) {
                if (!program_.accepts) {
                    compare(name, fairness, claimed, {"-a", "-N", name});
                }
            }
        }
        return fault_;
    }

private:
    void compareValuations(Pan& pan) {
        for (const auto& [design, ours] : reached_) {
            const std::optional<std::string> out = pan.run(design, {"-N", "look"});
            std::set<std::string> theirs;
            std::istringstream lines(out.value_or(""));
            for (std::string line; std::getline(lines, line);) {
                if (line.starts_with('@')) {
                    theirs.insert(line.substr(1));
                }
            }
            std::vector<std::string> differing;
            std::ranges::set_symmetric_difference(ours, theirs, std::back_inserter(differing));
            tally_.valuations += theirs.size();
            if (out && !differing.empty() && fault_.empty()) {
                fault_ = fmt::format("in {}, only {} reach{}", design, ours.contains(differing[0]) ? "we" : "SPIN can",
                                     differing[0]);
            }
        }
    }

    void compare(const std::string& property, Fairness fairness, Pan& pan, std::vector<std::string> flags) {
        const std::string name = property + (fairness == Fairness::Weak ? " -f" : "");
        if (fairness == Fairness::Weak) {
            flags.emplace_back("-f");
        }
        const Results ours = explain(model_, {.properties = {property}, .fairness = fairness, .threads = 1});
        for (const Design& design : RandomProgram::designs()) {
            const auto matches = [&](const DesignPattern& pattern) {
                return std::ranges::all_of(pattern, [&](const auto& entry) {
                    return std::ranges::count(entry.second, design.at(entry.first)) > 0;
                });
            };
            const bool holds = std::ranges::none_of(ours.results.at(0).explanation.value().failsWhen, matches);
            if (const std::optional<std::string> out = fault_.empty() ? pan.run(design, flags) : std::nullopt) {
                ++tally_.answers[name][holds ? 1 : 0];
                const bool differs = holds != (out->find("errors: 0") != std::string::npos);
                if (differs && !holds && fairness == Fairness::Weak) {
                    ++tally_.fairRunsMissed;
                } else if (differs) {
                    fault_ = fmt::format("in {}, {} {} only for us", design, name, holds ? "holds" : "fails");
                }
            }
        }
    }

    const RandomProgram& program_;
    Model model_;
    SpinTally& tally_;
    std::map<Design, std::set<std::string>> reached_;
    std::string fault_;
};

TEST(RandomPrograms, HaveSpinsAnswersInEveryDesign) {
    if (!isInstalled("spin") || !isInstalled("gcc")) {
        GTEST_SKIP() << "spin or gcc is not installed";
    }
    SpinTally tally;
    forEachProgram(5,
                   [&](const RandomProgram& program, std::uint64_t) { return SpinComparison(program, tally).run(); });
    std::cout << fmt::format("{} programs, {} valuations; answers that fail and hold: {}; {} fair runs missed\n",
                             tally.programs, tally.valuations, tally.answers, tally.fairRunsMissed);
    EXPECT_LE(tally.fairRunsMissed, tally.programs / 2);
    EXPECT_GT(tally.valuations, 0);
    EXPECT_GE(tally.answers.size(), 10);
}

} // namespace
} // namespace partialmodel::testing
