#include "cases.hpp"

namespace partialmodel::testing {
namespace {

using Extract = WithJdk;
using ::testing::HasSubstr;
using ::testing::Not;

TEST_F(Extract, FindsTheClassesAndEntriesOfTheExample) {
    const Extraction result = extract({.paths = {sourceDir() / "examples/copyshop-java/src/main/java"}});
    EXPECT_EQ(result.conformance.status, conforms);
    EXPECT_THAT(result.text, HasSubstr("String scan(String original);"));
    EXPECT_THAT(result.text,
                HasSubstr("clerk.copy = (printer.get -> scanner.get -> scanner.scan -> printer.print -> printer.put"));
    EXPECT_THAT(result.text, Not(HasSubstr("main")));
}

TEST_F(Extract, CodeConformsToWhatIsExtracted) {
    const ScratchDir folder;
    folder.write("All.java", R"(import java.util.*;
        class Account { void get() throws InterruptedException {} void put() {} void add(long cents) {} void add(String... texts) {} }
        interface Store<T> { <U> Map<T, List<? extends U>> save(T item, U[] keys); }
        class Disk implements Store<String> { public <U> Map<String, List<? extends U>> save(String item, U[] keys) { return null; } }
        class Range { static void open() {} static void close() {} void note(Missing<String> m) {} }
        class Audit { void line() {} void check(Teller t) { t.count(); if (t == null) throw new Error(); } }
        class Teller {
            Account checking, savings; Store<String> store; Audit audit; Range range; boolean b;
            void move() throws InterruptedException {
                checking.get();
                try { savings.get(); try { while (b) savings.add(1); if (b) return; store.save("", null); } finally { savings.put(); } }
                finally { checking.put(); }
            }
            void nest() { Range.open(); if (b) nest(); Range.close(); (b ? checking : savings).add(); }
            void each() { List.of(1).forEach(x -> audit.line()); range.note(null); try { audit.check(this); } catch (Error e) { Range.open(); } }
            void serve() { Range.open(); while (true) { Range.close(); range.note(null); } }
            void count() {}
            void idle() {}
        })");
    const Extraction result = extract({.paths = {folder.path()}});
    SCOPED_TRACE(result.text);
    EXPECT_EQ(result.conformance.status, conforms);
    EXPECT_THAT(result.text, HasSubstr("cAccount checking, cAccount savings"));
    for (const char* entry : {"teller.move = ", "teller.nest = ", "teller.each = ", "teller.serve = "}) {
        EXPECT_THAT(result.text, HasSubstr(entry));
    }
    EXPECT_THAT(result.text, Not(HasSubstr("idle")));
    ASSERT_EQ(result.diagnostics.size(), 1U);
    EXPECT_THAT(result.diagnostics[0].message, HasSubstr("no call of audit.line"));
}

TEST_F(Extract, KeepsToTheChosenClassesAndEntries) {
    const ScratchDir folder;
    const std::string code = sourceDir() / "examples/copyshop-java/src/main/java";
    const Output output = runPmSat(
        {"extract", "--code", code, "--class", "Printer", "--entry", "Clerk.copy", "-o", "first.arch"}, folder.path());
    ASSERT_EQ(output.exitCode, 0) << output.err;
    EXPECT_THAT(readFile(folder.path() / "first.arch"),
                HasSubstr("clerk.copy = (printer.get -> printer.print -> printer.put -> clerk.copy);"));
    EXPECT_EQ(runPmSat({"check", "first.arch"}, folder.path()).exitCode, 0);
}

TEST_F(Extract, RefusesAnEntryThatIsNotThere) {
    const JavaCode code{.paths = {sourceDir() / "examples/copyshop-java/src/main/java"}};
    EXPECT_THAT([&] { extract(code, {.entries = {"Clerk.cpoy"}}); },
                ::testing::ThrowsMessage<InputError>(HasSubstr("did you mean 'copy'")));
}

} // namespace
} // namespace partialmodel::testing
