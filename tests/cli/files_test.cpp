#include "support/files.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

namespace partialmodel::testing {
namespace {

class OutputFile : public ::testing::Test {
protected:
    /// Runs a line of shell in the folder, in which `$0` is pm-sat.
    Output shell(const std::string& line) const {
        return runProgram({"bash", "-c", line, binaryDir() / "bin/pm-sat"}, folder.path());
    }
    Output exportTo(const std::string& target) const { return shell("\"$0\" export p.fsp --format aut -o " + target); }
    std::string textOf(const std::string& name) const { return readFile(folder.path() / name); }

    const ScratchDir folder;
    const std::string model = folder.write("p.fsp", "P = (a -> P).");
    const std::string exported = "des (0, 1, 1)\n(0, \"a\", 0)\n";
};

TEST_F(OutputFile, IsNeverAnInput) {
    folder.write("q.aut", exported);
    folder.write("q.fsp", "import Q = \"q.aut\"");
    shell("ln -s q.aut soft && ln q.fsp hard");
    for (const std::string command : {"export --format dot", "resolve", "report", "merge"}) {
        for (const char* target : {"p.fsp", "./q.aut", "soft", "hard", "/dev/stdout >> p.fsp"}) {
            const Output output = shell("\"$0\" " + command + " p.fsp q.fsp -o " + target);
            EXPECT_EQ(output.exitCode, 2) << command << ' ' << target;
            EXPECT_THAT(output.err, ::testing::HasSubstr("which is an input"));
        }
    }
    EXPECT_EQ(textOf("p.fsp") + textOf("q.fsp") + textOf("q.aut"), "P = (a -> P).import Q = \"q.aut\"" + exported);
}

TEST_F(OutputFile, IsAppendedToThroughADescriptor) {
    folder.write("log", "before\n");
    exportTo("/dev/stdout >> log");
    exportTo("/dev/fd/5 5>> log");
    EXPECT_EQ(textOf("log"), "before\n" + exported + exported);
    EXPECT_EQ(exportTo("/dev/stdout | cat").out, exported);
}

TEST_F(OutputFile, IsLeftAloneIfReadOnly) {
    std::filesystem::permissions(folder.write("kept", "old"), std::filesystem::perms::owner_read);
    EXPECT_THAT(exportTo("kept").err, ::testing::HasSubstr("read-only"));
    EXPECT_EQ(textOf("kept"), "old");
}

TEST_F(OutputFile, KeepsItsLinks) {
    for (const std::string& old : {std::string("short"), std::string(100, 'x')}) {
        folder.write("first", old);
        shell("ln -f first second");
        exportTo("first");
        EXPECT_EQ(textOf("second"), exported);
    }
    shell("ln -s absent dangling && ln -s loop loop");
    exportTo("dangling");
    EXPECT_TRUE(std::filesystem::is_symlink(folder.path() / "dangling"));
    EXPECT_EQ(textOf("absent"), exported);
    EXPECT_EQ(exportTo("loop").exitCode, 2);
}

TEST_F(OutputFile, KeepsItsOwnerAndPermissions) {
    const std::string file = folder.write("theirs", "old");
    const uid_t owner = geteuid() == 0 ? 12345 : geteuid();
    ASSERT_EQ(chown(file.c_str(), owner, getegid()), 0);
    chmod(file.c_str(), 0640);
    exportTo("theirs");
    struct stat status {};
    stat(file.c_str(), &status);
    EXPECT_EQ(textOf("theirs"), exported);
    EXPECT_EQ(status.st_uid, owner);
    EXPECT_EQ(status.st_mode & 0777U, 0640U);
}

using CommandLine = OutputFile;

TEST_F(CommandLine, TakesAValueForASwitch) {
    folder.write("warns.fsp", "P = (a -> P). assert A = []!b");
    EXPECT_EQ(shell("\"$0\" check warns.fsp --strict=false").exitCode, 0);
    EXPECT_EQ(shell("\"$0\" check warns.fsp --strict=true").exitCode, 2);
    EXPECT_THAT(shell("\"$0\" check p.fsp --json --json=false").out, ::testing::StartsWith("System"));
    EXPECT_THAT(shell("\"$0\" check absent.fsp --json=true").out, ::testing::StartsWith("{"));
    EXPECT_THAT(shell("\"$0\" check p.fsp --json=perhaps").err, ::testing::HasSubstr("true or false"));
}

TEST_F(CommandLine, LogsProgressInPlainLines) {
    const Output output =
        shell("mkfifo slow.fsp; (sleep 1.5; cat p.fsp > slow.fsp) & \"$0\" check slow.fsp --progress");
    EXPECT_EQ(output.exitCode, 0);
    EXPECT_THAT(output.err, ::testing::StartsWith("[0 s] running check\n[1 s] "));
}

TEST_F(CommandLine, StopsForABrokenAssertOnlyIfItIsAskedFor) {
    folder.write("left.fsp", "P = (on[1] -> off[1] -> P). fluent ON[i:1..1] = <on[i], off[i]>\n"
                             "assert LIT[i:1..2] = []<>ON[i]");
    for (const std::string asked : {"--property deadlock", "--property LIT.1", "--ltl '<>ON[1]'"}) {
        const Output output = shell("\"$0\" check left.fsp " + asked);
        EXPECT_EQ(output.exitCode, 0) << asked;
        EXPECT_THAT(output.err, ::testing::HasSubstr("warning: the assert LIT.2 cannot be checked"));
    }
    for (const std::string asked : {"", "--property LIT", "--property LIT.2", "--property deadlock --strict"}) {
        const Output output = shell("\"$0\" check left.fsp " + asked);
        EXPECT_EQ(output.exitCode, 2) << asked;
        EXPECT_THAT(output.err, ::testing::ContainsRegex("left.fsp:2:[0-9]+: error: .*ON.2 does not fit"));
    }
}

TEST_F(CommandLine, ReadsDeepNestingUnderASmallStackLimit) {
    std::string text = "P = ";
    for (int depth = 0; depth < 250; ++depth) {
        text += "(a -> ";
    }
    folder.write("deep.fsp", text + 'P' + std::string(250, ')') + '.');
    EXPECT_EQ(shell("ulimit -s 256; \"$0\" check deep.fsp").exitCode, 0);
}

} // namespace
} // namespace partialmodel::testing
