#include "cases.hpp"

#include "conform/checker.hpp"

#include <fmt/format.h>

#include <regex>

namespace partialmodel::testing {
namespace {

constexpr std::string_view components = R"(
interface component cPrinter { void get(); void put(); void print(); }
interface component cScanner { void get(); void put(); void scan(); }
interface component cClerk { void copy(); }
)";

bool contains(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

std::string numbered(const std::string& text, std::size_t number) {
    static const std::regex names("(Printer|Scanner|Clerk|Account)\\b");
    return std::regex_replace(text, names, "$1_" + std::to_string(number));
}

std::string javaOf(const Case& test, std::size_t number) {
    static const std::regex declaresPrinter("(class|interface) c?Printer\\b");
    std::string text = fmt::format("package case{}; import java.io.*; import java.util.*; import java.util.function.*; "
                                   "import java.util.concurrent.*; import java.util.concurrent.locks.*;\n",
                                   number);
    text += contains(test.java, "class Clerk")
                ? test.java
                : "class Clerk { Printer printer; Scanner scanner; boolean b; int n;\n" + test.java + "\n}";
    if (!std::regex_search(test.java, declaresPrinter)) {
        text += "\nclass Printer { boolean get(int x) { return true; } void get() {} void put() {} void print() {} "
                "boolean put(int x) { return true; } boolean print(Object... all) { return true; } }";
    }
    if (!contains(test.java, "class Scanner")) {
        text += "\nclass Scanner { void get() {} void put() {} void scan() {} }";
    }
    return numbered(text, number);
}

std::string modelOf(const Case& test) {
    if (contains(test.model, "connector")) {
        return test.model;
    }
    return fmt::format(
        "{}interface connector cShop (cClerk P, cPrinter printer, cScanner scanner) {{ {} }}", components,
        test.model.empty() ? "P.copy = (printer.get -> printer.print -> printer.put -> P.copy);" : test.model);
}

void expectResult(const Case& test, const std::string& java, const Conformance& result) {
    std::string report;
    std::vector<unsigned> lines;
    for (const CodeProblem& problem : result.problems) {
        report += fmt::format("line {}: {}\n", problem.position.line, problem.message);
        lines.push_back(problem.position.line);
    }
    SCOPED_TRACE(test.name + '\n' + report);
    EXPECT_EQ(toString(result.status), toString(test.status));
    EXPECT_EQ(report.empty(), test.status == conforms && test.says.empty());
    EXPECT_THAT(report, ::testing::HasSubstr(test.says));
    for (std::size_t at = java.find("/*!*/"); at != std::string::npos; at = java.find("/*!*/", at + 1)) {
        EXPECT_THAT(lines, ::testing::Contains(1 + std::ranges::count(java.substr(0, at), '\n')));
    }
    if (test.implements) {
        EXPECT_THAT(result.implements, ::testing::UnorderedElementsAreArray(*test.implements));
    }
}

} // namespace

bool hasJdk() {
    return std::filesystem::exists(PARTIALMODEL_JAVA_HELPER) &&
           runProgram({"sh", "-c", "command -v java"}).exitCode == 0;
}

std::string jdkTool(const std::string& name) {
    const char* home = std::getenv("JAVA_HOME");
    return home != nullptr && *home != '\0' ? fmt::format("{}/bin/{}", home, name) : name;
}

int jdkVersion() {
    const std::string text = runProgram({jdkTool("java"), "--full-version"}).out;
    return std::stoi(text.substr(text.find(' ')));
}

void WithJdk::SetUp() {
    if (!hasJdk()) {
        GTEST_SKIP() << "there is no JDK";
    }
}

void expectAll(const std::vector<Case>& cases) {
    const ScratchDir folder;
    std::vector<std::string> wanted{"*", "java.util.concurrent.locks.ReentrantLock"};
    for (std::size_t number = 0; number < cases.size(); ++number) {
        folder.write(fmt::format("Case{}.java", number), javaOf(cases[number], number));
    }
    const Budget budget;
    const java::Program program({.paths = {folder.path()}}, wanted, PARTIALMODEL_JAVA_HELPER, budget);
    for (const java::Program::Fault& fault : program.faults) {
        FAIL() << program.position(fault.at).file << ':' << fault.at.line << ": " << fault.message;
    }
    const java::Hierarchy hierarchy(program);
    for (std::size_t number = 0; number < cases.size(); ++number) {
        const Case& test = cases[number];
        std::map<std::string, std::string> bindings;
        for (const auto& [name, value] : test.bindings) {
            bindings.emplace(numbered(name, number), numbered(value, number));
        }
        try {
            const Model model = Model::parse({{"case.arch", numbered(modelOf(test), number)}});
            const java::Architecture architecture = java::architectureOf(model, budget);
            expectResult(test, javaOf(test, number),
                         java::check(model, java::Cast(architecture, hierarchy, bindings), budget));
        } catch (const InputError& error) {
            ADD_FAILURE() << test.name << ": " << error.what();
        }
    }
}

} // namespace partialmodel::testing
