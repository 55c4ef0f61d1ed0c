#include "archface/loaded.hpp"
#include "support/files.hpp"

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string copier() {
    return readFile(sourceDir() / "examples/copier.arch");
}

TEST(Copier, DeadlocksWhereTheClerksDiffer) {
    const Loaded loaded(copier());
    EXPECT_THAT(loaded.decisions(), ElementsAre("P.copy.GET", "Q.copy.GET", "cPrinter.utility", "cScanner.utility"));
    EXPECT_THAT(loaded.threads(), ElementsAre("P", "Q"));
    EXPECT_THAT(loaded.protocols(), ElementsAre("printer", "scanner"));
    EXPECT_THAT(loaded.defaultProperties(), ElementsAre("consistency", "deadlock", "progress"));
    EXPECT_THAT(loaded.warnings(), IsEmpty());
    EXPECT_EQ(loaded.designs(), 16U);
    EXPECT_EQ(loaded.holdsIn("deadlock"), 8U);
    EXPECT_EQ(loaded.holdsIn("consistency"), 4U);
    EXPECT_EQ(Loaded(copier(), {.assumptions = {"P.copy.GET != Q.copy.GET"}}).holdsIn("deadlock"), 0U);
}

TEST(Copier, IsSafeWithOneLabel) {
    std::string text = copier();
    const Loaded loaded(text.insert(text.find("{printer.get"), "@Label(\"order\") "));
    EXPECT_EQ(loaded.designs(), 8U);
    EXPECT_EQ(loaded.holdsIn("deadlock"), 8U);
}

TEST(Corpus, GivesTheKnownFigures) {
    if (!std::filesystem::exists(corpusDir() / "iarch")) {
        GTEST_SKIP() << "no corpus";
    }
    struct Expected {
        const char* file;
        std::size_t designs, consistent, deadlockFree, progressing;
        const char* warning;
    };
    for (const Expected& expected : std::vector<Expected>{{"student.arch", 1, 1, 1, 1, nullptr},
                                                          {"student_alternative.arch", 2, 2, 2, 2, nullptr},
                                                          {"student_auto.arch", 1, 1, 1, 1, "forces"},
                                                          {"observer.arch", 1, 0, 1, 1, nullptr},
                                                          {"printer_scanner.arch", 24, 0, 24, 3, "forces"},
                                                          {"generated.arch", 1, 1, 1, 1, "not a declared"}}) {
        SCOPED_TRACE(expected.file);
        const Loaded loaded(readFile(corpusDir() / "iarch" / expected.file));
        EXPECT_EQ(loaded.designs(), expected.designs);
        EXPECT_EQ(loaded.holdsIn("consistency"), expected.consistent);
        EXPECT_EQ(loaded.holdsIn("deadlock"), expected.deadlockFree);
        EXPECT_EQ(loaded.holdsIn("progress"), expected.progressing);
        if (expected.warning == nullptr) {
            EXPECT_THAT(loaded.warnings(), IsEmpty());
        } else {
            EXPECT_THAT(loaded.warnings(), ::testing::Contains(HasSubstr(expected.warning)));
        }
    }
}

} // namespace
} // namespace partialmodel::testing
