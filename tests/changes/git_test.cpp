#include "support/files.hpp"

#include <partialmodel/changes.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Long enough for git to know the file again after a rename.
const std::string shop = "// The shop waits for ever unless it retries.\n"
                         "P = (order -> ASK),\nASK = (reply -> P | lose -> LOST),\n";
const std::string openShop = "decision R\n" + shop + "LOST = (when (R) retry -> ASK).\n";
const std::string madeShop = shop + "LOST = (retry -> ASK).\n";

class Git : public ::testing::Test {
protected:
    void SetUp() override { git({"init", "--quiet", "--initial-branch=main"}); }

    std::string git(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                                             "-c", "commit.gpgsign=false"});
        const Output output = runProgram(arguments, folder_.path());
        EXPECT_EQ(output.exitCode, 0) << output.err;
        return output.out;
    }

    std::string commit(const std::string& subject, const std::string& file = "", const std::string& text = "") const {
        if (!file.empty()) {
            folder_.write(file, text);
        }
        git({"add", "--all"});
        git({"commit", "--quiet", "--message", subject});
        const std::string id = git({"rev-parse", "HEAD"});
        return id.substr(0, id.size() - 1);
    }

    /// Commits go by their subjects.
    std::vector<std::string> story(const std::vector<std::string>& files) const {
        std::vector<std::filesystem::path> paths;
        for (const std::string& file : files) {
            paths.push_back(folder_.path() / file);
        }
        const History found = history(paths, {.checking = {.properties = {"deadlock"}, .threads = 1}});
        std::vector<std::string> lines;
        for (const History::Life& life : found.decisions) {
            lines.push_back(fmt::format("{} {}..{}{}", life.name, life.opened.subject,
                                        life.resolved ? life.resolved->subject : "",
                                        life.value ? fmt::format(" = {}", *life.value) : ""));
        }
        for (const History::Turn& turn : found.verdicts) {
            lines.push_back(toString(turn.verdict) + " at " + turn.commit.subject);
        }
        for (const History::Skipped& skipped : found.skipped) {
            lines.push_back("skipped " + skipped.commit.subject);
        }
        return lines;
    }

    Output run(const std::vector<std::string>& arguments) const { return runPmSat(arguments, folder_.path()); }

    ScratchDir folder_;
};

TEST_F(Git, HistoryFollowsRenamesAndPassesOverBrokenRevisions) {
    const std::string opened = commit("open", "-a b*.fsp", openShop);
    commit("break", "-a b*.fsp", openShop + "Q = (");
    commit("mend", "-a b*.fsp", openShop + "// mended\n");
    std::filesystem::remove(folder_.path() / "-a b*.fsp");
    commit("move", "design/é.fsp", openShop);
    commit("unrelated", "-a b*.fsp", "decision OTHER Q = STOP.");
    const std::string resolved = commit("resolve", "design/é.fsp", madeShop);
    folder_.write("design/é.fsp", "not committed");
    const std::string status = git({"status", "--porcelain"});

    EXPECT_THAT(story({"design/é.fsp"}),
                ElementsAre("R open..resolve = 1", "Maybe at open", "True at resolve", "skipped break"));
    const Output output = run({"history", "design/é.fsp", "--json"});
    EXPECT_EQ(output.exitCode, 0);
    EXPECT_THAT(output.out, HasSubstr(fmt::format("\"opened\": \"{}\",\n   \"resolved\": \"{}\",\n   \"value\": 1",
                                                  opened, resolved)));
    EXPECT_THAT(output.err, HasSubstr("is passed over"));
    EXPECT_EQ(git({"status", "--porcelain"}), status);
    EXPECT_EQ(readFile(folder_.path() / "design/é.fsp"), "not committed");
}

TEST_F(Git, HistoryListsADecisionAgainWhenItIsReopened) {
    commit("open", "m.fsp", openShop);
    commit("force", "rules.fsp", "require (!R)");
    commit("clash", "rules.fsp", "require (R && !R)");
    commit("reopen", "rules.fsp", "");
    EXPECT_THAT(story({"m.fsp", "rules.fsp"}), ElementsAre("R open..force = 0", "R reopen..", "Maybe at open",
                                                           "False at force", "Maybe at reopen", "skipped clash"));
}

TEST_F(Git, HistoryCreditsTheCommitOnABranchAndNotTheMerge) {
    commit("open", "m.fsp", openShop);
    git({"checkout", "--quiet", "-b", "side"});
    commit("resolve", "m.fsp", openShop + "require (R)\n");
    git({"mv", "m.fsp", "n.fsp"});
    commit("move");
    git({"checkout", "--quiet", "main"});
    commit("comment", "m.fsp", "// A note.\n" + openShop);
    git({"merge", "--quiet", "--message", "merge", "side"});
    EXPECT_THAT(story({"n.fsp"}), ElementsAre("R open..resolve = 1", "Maybe at open", "True at resolve"));
}

TEST_F(Git, HistoryReadsImportsFromEachRevision) {
    folder_.write("m/m.fsp", "import P = \"../p.aut\"");
    commit("loops", "p.aut", "des (0, 1, 1)\n(0, \"a\", 0)\n");
    commit("stops", "p.aut", "des (0, 1, 2)\n(0, \"a\", 1)\n");
    folder_.write("p.aut", "not committed");
    EXPECT_THAT(story({"m/m.fsp"}), ElementsAre("True at loops", "False at stops"));
}

TEST_F(Git, HistoryReadsIncludesFromEachRevision) {
    folder_.write("m.pml", "#include \"parts/go.h\"\nactive proctype p() { GO }\n");
    commit("goes", "parts/go.h", "#define GO true\n");
    commit("blocks", "parts/go.h", "#define GO false\n");
    folder_.write("parts/go.h", "not committed");
    EXPECT_THAT(story({"m.pml"}), ElementsAre("True at goes", "False at blocks"));
}

TEST_F(Git, DiffTakesRevisionsInEveryForm) {
    commit("empty", "README", "");
    commit("open", "old.fsp", openShop);
    git({"mv", "old.fsp", "m.fsp"});
    commit("resolve", "m.fsp", madeShop);
    for (const std::vector<std::string>& arguments :
         std::vector<std::vector<std::string>>{{"diff", "HEAD~1", "HEAD"},
                                               {"diff", "HEAD~1", "main", "m.fsp"},
                                               {"diff", "HEAD~1", "HEAD", "--", "m.fsp"},
                                               {"diff", "HEAD~1:old.fsp", "HEAD:./m.fsp"},
                                               {"diff", "HEAD~1", "m.fsp"}}) {
        const Output output = run(arguments);
        EXPECT_EQ(output.exitCode, 0) << output.err;
        EXPECT_THAT(output.out, HasSubstr("R is resolved to 1\n\nVerdicts:\n  deadlock is True, and was Maybe\n"));
    }
    EXPECT_THAT(run({"diff", "HEAD~2", "HEAD~1"}).out, HasSubstr("R is added"));
    EXPECT_EQ(run({"diff", "HEAD", "HEAD~1"}).exitCode, 1);
}

TEST_F(Git, DiffFindsTheFilesOfTheModelThatChanged) {
    folder_.write("other.fsp", "P = STOP.");
    folder_.write("rules.fsp", "require (R || !R)");
    commit("open", "m.fsp", "R2 = STOP." + openShop);
    commit("force", "rules.fsp", "require (R)");
    EXPECT_THAT(run({"diff", "HEAD~1", "HEAD"}).out, HasSubstr("R is resolved to 1"));
    commit("another", "other.fsp", "P = END.");
    EXPECT_THAT(run({"diff", "HEAD~2", "HEAD"}).err, HasSubstr("several models changed"));
}

TEST_F(Git, BadArgumentsAreErrorsAndNeverOptions) {
    commit("open", "m.fsp", openShop);
    folder_.write("untracked.fsp", openShop);
    for (const std::vector<std::string>& arguments :
         std::vector<std::vector<std::string>>{{"diff", "--", "--output=made", "HEAD", "m.fsp"},
                                               {"diff", "nowhere", "HEAD", "m.fsp"},
                                               {"diff", "HEAD", "HEAD", "misspelt.fsp"},
                                               {"diff", "HEAD:misspelt.fsp", "m.fsp"},
                                               {"history", "m.fsp", "--revision=--output=made"},
                                               {"history", "m.fsp", "--property", "misspelt"},
                                               {"history", "*.fsp"},
                                               {"history", "untracked.fsp"},
                                               {"history", "."}}) {
        EXPECT_EQ(run(arguments).exitCode, 2) << arguments[1];
    }
    EXPECT_FALSE(std::filesystem::exists(folder_.path() / "made"));
}

} // namespace
} // namespace partialmodel::testing
