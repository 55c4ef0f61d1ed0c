// A model that is a pipe which nobody writes to stands for any step that cannot look at the clock.

#include "support/files.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

namespace partialmodel::testing {
namespace {

using ::testing::HasSubstr;

class Stopping : public ::testing::Test {
protected:
    void SetUp() override { ASSERT_EQ(mkfifo((scratch.path() / "silent.fsp").c_str(), S_IRUSR | S_IWUSR), 0); }

    ScratchDir scratch;
};

TEST_F(Stopping, ATimeoutEndsAStepThatCannotLookAtTheClock) {
    const std::string kept = scratch.write("kept.dot", "as before");
    const Output output =
        runPmSat({"export", "silent.fsp", "--format", "dot", "-o", kept, "--timeout", "0.1", "--json"}, scratch.path());
    EXPECT_EQ(output.exitCode, 4);
    EXPECT_THAT(output.out, HasSubstr(R"("message": "stopped without a result: the time limit was reached")"));
    EXPECT_EQ(readFile(kept), "as before");
}

TEST_F(Stopping, SoDoesCtrlC) {
    // Opening the pipe's other end waits until the program reads it, and so has its signal handler.
    const Output output = runProgram(
        {"sh", "-c", R"("$0" check silent.fsp & exec 3>silent.fsp; kill -INT $!; wait $!)", binaryDir() / "bin/pm-sat"},
        scratch.path());
    EXPECT_EQ(output.exitCode, 4);
    EXPECT_THAT(output.err, HasSubstr("stopped without a result: cancelled"));
}

} // namespace
} // namespace partialmodel::testing
