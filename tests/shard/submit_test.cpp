// `pm-sat submit` against a stand-in for Slurm. scripts/test-slurm uses the real one.

#include "support/files.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace partialmodel::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Submit : public ::testing::Test {
protected:
    Submit() {
        scratch.write("slurm/log", "");
        for (const char* name : {"sbatch", "squeue", "scancel"}) {
            std::filesystem::create_symlink(sourceDir() / "tests/shard/mock-slurm", scratch.path() / "slurm" / name);
        }
    }

    /// `before` may name a program that runs the rest.
    Output submit(const std::vector<std::string>& flags, const std::vector<std::string>& before = {}) const {
        std::vector<std::string> command{"env", "PATH=" + (scratch.path() / "slurm").string() + ":/usr/bin:/bin"};
        command.insert(command.end(), before.begin(), before.end());
        command.insert(command.end(), {binaryDir() / "bin/pm-sat", "submit", model, "--shards", "4", "--json"});
        command.insert(command.end(), flags.begin(), flags.end());
        return runProgram(command, scratch.path());
    }
    static nlohmann::json resultOf(const Output& output) { return nlohmann::json::parse(output.out)["results"][0]; }
    std::string log() const { return readFile(scratch.path() / "slurm/log"); }

    ScratchDir scratch;
    std::string model =
        scratch.write("m.fsp", "decision A  decision B  decision C  decision D\n"
                               "P = (z -> P | when (A) a -> P | when (B) b -> P | when (C) c -> P | when (D) d -> P).");
};

TEST_F(Submit, RunsTheShardsAndCombinesThem) {
    const Output output = submit({"--explain", "--ltl", "[]!(a || b)"});
    EXPECT_EQ(output.exitCode, 3) << output.err;
    EXPECT_EQ(resultOf(output)["holds_in"], "4");
    EXPECT_THAT(output.err, HasSubstr("shards: 4 finished, 0 running, 0 waiting"));
    EXPECT_EQ(log(), "ran 1-4\nran 2-4\nran 3-4\nran 4-4\n");
}

TEST_F(Submit, CancelsTheRestOnceCheckHasItsVerdict) {
    EXPECT_EQ(submit({"--ltl", "[]!d"}).exitCode, 3);
    EXPECT_EQ(log(), "ran 1-4\ncancelled 100_2\ncancelled 100_3\ncancelled 100_4\n");
}

TEST_F(Submit, SplitsAShardThatRunsOutOfTimeAndRepeatsOneThatIsLost) {
    scratch.write("slurm/fates/2-4", "TIMEOUT\n");
    scratch.write("slurm/fates/3-4", "NODE_FAIL\n");
    EXPECT_EQ(submit({}).exitCode, 0);
    EXPECT_EQ(log(), "ran 1-4\nran 4-4\nran 3-8\nran 4-8\nran 3-4\n");
}

TEST_F(Submit, GivesUpWithoutAProof) {
    scratch.write("slurm/fates/2-4", "TIMEOUT\n");
    const Output output = submit({"--splits", "0"});
    EXPECT_EQ(output.exitCode, 4);
    EXPECT_THAT(resultOf(output)["reason"].get<std::string>(), HasSubstr("shard 2/4"));
}

TEST_F(Submit, AKilledRunGoesOnFromItsFolderAndItsJobs) {
    scratch.write("slurm/runs", "2");
    const std::string killer = R"sh("$@" & until grep -qx 0 slurm/runs; do sleep 0.05; done; kill -KILL $!; wait)sh";
    EXPECT_EQ(submit({}, {"sh", "-c", killer, "sh"}).out, "");
    scratch.write("slurm/runs", "100");
    EXPECT_EQ(submit({}).exitCode, 0);
    EXPECT_EQ(submit({}).exitCode, 0);
    EXPECT_EQ(log(), "ran 1-4\nran 2-4\nran 3-4\nran 4-4\n");
}

TEST_F(Submit, ADeadlineCancelsTheJobs) {
    scratch.write("slurm/runs", "0");
    const Output output = submit({"--timeout", "1.5"});
    EXPECT_EQ(output.exitCode, 4);
    EXPECT_EQ(resultOf(output)["verdict"], "Unknown");
    EXPECT_THAT(log(), HasSubstr("cancelled 100_4"));
}

TEST_F(Submit, NamesAndAssumptionsStayText) {
    const std::string odd = "$(touch made) `touch made`; 'a\" %j\n";
    model = scratch.write(odd + ".fsp", readFile(model));
    const Output output =
        submit({"--folder", odd, "--assume", "A && (B || !C) && D < 1 /* " + odd + " */", "--ltl", "[]!d"});
    EXPECT_EQ(output.exitCode, 0) << output.err;
    EXPECT_EQ(nlohmann::json::parse(output.out)["designs"], "3");
    EXPECT_FALSE(std::filesystem::exists(scratch.path() / "made"));
}

TEST_F(Submit, RefusesAFolderOfAnotherRunAndReportsSlurmsErrors) {
    EXPECT_THAT(submit({"--sbatch=--partition=absent"}).err,
                HasSubstr("sbatch failed: sbatch: error: invalid partition"));
    EXPECT_THAT(submit({}, {"env", "PATH=" + scratch.path().string()}).err, HasSubstr("needs Slurm"));
    EXPECT_EQ(submit({"--folder", "run"}).exitCode, 0);
    const Output other = submit({"--folder", "run", "--assume", "A"});
    EXPECT_EQ(other.exitCode, 2);
    EXPECT_THAT(other.err, ::testing::AllOf(HasSubstr("refused"), Not(HasSubstr("waiting"))));
}

} // namespace
} // namespace partialmodel::testing
