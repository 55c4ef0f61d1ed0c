#include "support/files.hpp"

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::HasSubstr;

TEST(ExportCommand, RefusesWhatAFormatCannotExpress) {
    const ScratchDir folder;
    const std::string file = folder.write("m.fsp", "decision D\nP = (a[0..1] -> P).\nassert A[i:0..1] = []!a[i]\n"
                                                   "progress MOVES = {a[0]}\n");
    const std::vector<std::pair<std::vector<std::string>, std::string>> refusals{
        {{"promela", "--property", "MOVES"}, "progress property"},
        {{"aiger", "--ltl", "[]<>a[0]"}, "--fairness none"},
        {{"promela", "--property", "deadlock", "--property", "safety"}, "one property"},
        {{"promela", "--property", "dedlock"}, "deadlock"},
        {{"promela", "--bound", "3"}, "--bound applies only to --format dimacs"},
        {{"dimacs", "--property", "deadlock"}, "give --bound K"},
        {{"dimacs", "--assume", "D && !D"}, "no design"},
        {{"aiger", "--assume", "D && !D"}, "no design"},
        {{"dot", "--lifted"}, "--lifted applies only"},
        {{"aiger", "--property", "A"}, "such as A.0"},
    };
    for (auto [arguments, message] : refusals) {
        arguments.insert(arguments.begin(), {"export", file, "--format"});
        const Output output = runPmSat(arguments);
        EXPECT_EQ(output.exitCode, 2) << message;
        EXPECT_THAT(output.err, HasSubstr(message));
        EXPECT_EQ(output.out, "");
    }
}

TEST(ExportCommand, NeverReplacesTheModel) {
    const ScratchDir folder;
    const std::string model = folder.write("p.fsp", "P = (a -> P).");
    const Output output = runPmSat({"export", model, "--format", "dot", "-o", "./p.fsp"}, folder.path());
    EXPECT_EQ(output.exitCode, 2);
    EXPECT_THAT(output.err, HasSubstr("which is an input"));
    EXPECT_EQ(readFile(model), "P = (a -> P).");
}

} // namespace
} // namespace partialmodel::testing
