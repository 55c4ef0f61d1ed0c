#include "code.hpp"

namespace pmsat {
namespace {

using namespace partialmodel;

ExitCode runExtract(const Invocation& invocation) {
    ExtractOptions options{invocation.values("--class"), invocation.values("--entry"), invocation.text("--main")};
    const Extraction result = extract(javaCode(invocation), options, invocation.control());
    std::vector<Diagnostic> diagnostics = result.diagnostics;
    diagnostics.insert(diagnostics.end(), result.conformance.diagnostics.begin(), result.conformance.diagnostics.end());
    for (const CodeProblem& problem : result.conformance.problems) {
        diagnostics.push_back({Severity::Warning, problem.position, problem.message});
    }
    invocation.warn(diagnostics);
    invocation.deliver(result.text);
    return exitCodeOf(result.conformance.status);
}

const Registration extractCommand({
    .name = "extract",
    .summary = "Write a first Archface-U model of Java code, to which the code conforms",
    .examples = {"pm-sat extract --code examples/copyshop-java/src/main/java",
                 "pm-sat extract --code src --class Printer --class Scanner --entry Clerk.copy -o first.arch"},
    .flags = requiredCodeFlags({{"--class", Flag::Kind::Texts, "CLASS",
                                 "a class that becomes a component; repeatable; by default all that others call"},
                                {"--entry", Flag::Kind::Texts, "CLASS.METHOD",
                                 "a method that starts a thread; repeatable; by default all that only main calls"},
                                {"--main", Flag::Kind::Text, "CLASS",
                                 "model this program's threads and Java's own locks, and not its classes"},
                                {"-o,--output", Flag::Kind::Text, "FILE",
                                 "write the model here, not to standard output"}}),
    .run = runExtract,
    .readsModel = false,
});

} // namespace
} // namespace pmsat
