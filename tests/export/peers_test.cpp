// SPIN and ABC find an error in an export exactly if some design fails.

#include "peer_cases.hpp"
#include "support/files.hpp"
#include "support/random_model.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

namespace partialmodel::testing {
namespace {

using ::testing::HasSubstr;

std::string exported(const PeerCase& question, Format format, ExportOptions options = {}) {
    options.format = format;
    options.property = question.property;
    options.fairness = Fairness::None;
    return exportModel(question.model, options).text;
}

std::vector<PeerCase> casesOfSeeds(std::uint64_t usualCount) {
    std::vector<PeerCase> cases;
    forEachSeed(usualCount,
                [&](std::uint64_t seed) { std::ranges::move(randomCases(seed), std::back_inserter(cases)); });
    return cases;
}

class Spin : public ::testing::Test {
protected:
    void SetUp() override {
        if (!isInstalled("spin") || !isInstalled("cc")) {
            GTEST_SKIP() << "spin or cc is not installed";
        }
    }

    /// What the verifier prints.
    std::string verify(const std::string& promela, const std::string& flag = "-c1") const {
        folder_.write("model.pml", promela);
        const Output generated = run({"spin", "-a", "model.pml"});
        EXPECT_EQ(generated.out + generated.err, "");
        EXPECT_EQ(run({"cc", "-O0", "-w", "-o", "pan", "pan.c"}).exitCode, 0);
        std::string report = run({"./pan", "-w18", "-n", flag}).out;
        EXPECT_THAT(report, ::testing::Not(::testing::ContainsRegex("too small|invalid end state .at")));
        return report;
    }

    void expectAnswer(const PeerCase& question) const {
        const std::string text = exported(question, Format::Promela);
        SCOPED_TRACE(question.description + '\n' + text);
        EXPECT_THAT(verify(text), HasSubstr(question.fails ? "pan:1: assertion violated" : "errors: 0"));
    }

    /// Compiling a verifier is slow, so one serves many cases. Each becomes a process with its variables inside and
    /// a mark in its assertions, and the verifier runs one process or another.
    void expectAnswers(std::span<const PeerCase> cases) const {
        const std::string heading = "active proctype network() {";
        const auto mark = [](std::size_t index) { return std::to_string(1000 + index) + "==0"; };
        std::string processes;
        std::string choices;
        for (std::size_t index = 0; index < cases.size(); ++index) {
            std::string text = exported(cases[index], Format::Promela);
            text.erase(text.find(heading), heading.size());
            boost::replace_all(text, "assert(", "assert(" + mark(index) + " || ");
            processes += fmt::format("proctype case{}() {{\n{}", index, text);
            choices += fmt::format(":: run case{}()\n", index);
        }
        const std::string report = verify(processes + "init { if\n" + choices + "fi }\n", "-c0");
        for (std::size_t index = 0; index < cases.size(); ++index) {
            EXPECT_EQ(report.find(mark(index)) != std::string::npos, cases[index].fails)
                << cases[index].description << exported(cases[index], Format::Promela);
        }
    }

    Output run(const std::vector<std::string>& command) const { return runProgram(command, folder_.path()); }

private:
    ScratchDir folder_;
};

TEST_F(Spin, AgreesOnRandomModels) {
    // SPIN allows 255 kinds of process.
    constexpr std::size_t batch = 200;
    const std::vector<PeerCase> cases = casesOfSeeds(40);
    for (std::size_t first = 0; first < cases.size(); first += batch) {
        expectAnswers(std::span(cases).subspan(first, std::min(batch, cases.size() - first)));
    }
}

TEST_F(Spin, AgreesOnWrittenModels) {
    for (const PeerCase& question : writtenCases()) {
        expectAnswer(question);
    }
}

TEST_F(Spin, ReplaysTheDesignAndTheActions) {
    const Model model = Model::parse({{"m.fsp", "decision K : -2..3\nP = (go -> (when (K == -1) fall[2] -> ERROR))."}});
    expectAnswer({model, "safety", true});
    EXPECT_THAT(run({"spin", "-t", "-T", "model.pml"}).out, HasSubstr("K = -1\ngo\nfall.2\n"));
}

TEST_F(Spin, ReadsThousandsOfStepsIntoError) {
    expectAnswer({Model::parse({{"m.fsp", "P = (a[0..2099] -> ERROR | b -> P)."}}), "safety", true});
}

TEST_F(Spin, SeesThroughGroupsOfOptions) {
    const Model model = Model::parse({{"m.fsp", "P = Q[0], Q[i:0..1099] = (a[i] -> Q[(i + 1) % 1100])."}});
    EXPECT_THAT(verify(exported({model, "deadlock"}, Format::Promela)),
                ::testing::AllOf(HasSubstr("errors: 0"), HasSubstr(" 1101 states, stored")));
}

TEST_F(Spin, ReadsHundredsOfForcedDecisions) {
    const std::string text =
        "decision D[0..299] forall [i:0..299] require (D[i]) P = (when (D[7]) a -> STOP | b -> P).";
    expectAnswer({Model::parse({{"m.fsp", text}}), "deadlock", true});
}

/// SPIN takes a minute to read such a model.
TEST(Promela, HasNoSelectionThatOverflowsSpinsParser) {
    std::istringstream lines(
        exported({Model::parse({{"m.fsp", "P = (a[0..20999] -> P)."}}), "deadlock"}, Format::Promela));
    std::size_t options = 0;
    std::size_t inRow = 0;
    for (std::string line; std::getline(lines, line);) {
        inRow = line.find(":: d_step") == std::string::npos ? 0 : inRow + 1;
        options += inRow == 0 ? 0 : 1;
        ASSERT_LE(inRow, 1001U);
    }
    EXPECT_EQ(options, 21000U);
}

TEST(Promela, GrowsWithAPropertysAlphabetAndNotWithItsTransitions) {
    const auto size = [](int stations) {
        const Model model =
            Model::load({sourceDir() / "examples/families/tokenring.fsp"}, {.constants = {{"N", stations}}});
        return exported({model, "safety"}, Format::Promela).size();
    };
    EXPECT_LT(size(200), 12 * size(20));
}

class Abc : public ::testing::Test {
protected:
    void SetUp() override {
        if (!isInstalled("berkeley-abc")) {
            GTEST_SKIP() << "berkeley-abc is not installed";
        }
    }

    /// In one run of ABC, which is slow to start, and with each encoding in turn.
    static void expectAnswers(const std::vector<PeerCase>& cases) {
        const ScratchDir folder;
        std::string script;
        for (std::size_t index = 0; index < cases.size(); ++index) {
            const std::string file = std::to_string(index) + ".aig";
            folder.write(file, exported(cases[index], Format::Aiger,
                                        {.encoding = index % 3 == 0 ? Encoding::Binary : Encoding::OneHot,
                                         .steps = index % 5 < 2 ? Steps::Interleaving : Steps::Parallel}));
            script += "read " + file + "\npdr\n";
        }
        const Output output = runProgram({"berkeley-abc", "-f", folder.write("script", script)}, folder.path());
        std::istringstream lines(output.out);
        std::size_t answered = 0;
        for (std::string line; std::getline(lines, line);) {
            const bool refuted = line.find("was asserted in frame") != std::string::npos;
            if (refuted || line.starts_with("Property proved")) {
                const PeerCase& question = cases.at(answered++);
                ASSERT_EQ(refuted, question.fails) << question.description;
            }
        }
        EXPECT_EQ(answered, cases.size()) << output.out << output.err;
    }
};

TEST_F(Abc, AgreesOnRandomModels) {
    expectAnswers(casesOfSeeds(40));
}

TEST_F(Abc, AgreesOnWrittenModels) {
    expectAnswers(writtenCases());
}

TEST(PeerBenchmark, GetsTheKnownAnswerFromEveryTool) {
    if (!std::ranges::all_of(std::vector{"spin", "berkeley-abc", "cc", "python3"}, isInstalled) ||
        runProgram({"time", "true"}).exitCode != 0) {
        GTEST_SKIP() << "a tool that the benchmark needs is not installed";
    }
    const ScratchDir folder;
    const Output output =
        runProgram({"python3", "-B", sourceDir() / "bench/peers.py", "--family", "tokenring", "--largest", "3",
                    "--limit", "100", "--pm-sat", binaryDir() / "bin/pm-sat", "--output", folder.path()});
    ASSERT_EQ(output.exitCode, 0) << output.err;
    EXPECT_THAT(output.out, HasSubstr("| tokenring | 3+ | 3+ | 3+ | 3+ |"));
    EXPECT_THAT(readFile(folder.path() / "peers.svg"), HasSubstr("tokenring: seconds against N"));
}

} // namespace
} // namespace partialmodel::testing
