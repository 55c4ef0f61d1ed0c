// Can a Java program deadlock? No model is needed. Link `partialmodel::conform`.
//
//     const ThreadReport report = checkThreads({.paths = {"src/main/java"}}, {.flags = {"Service.AUDIT"}});
//     for (const JavaDeadlock& deadlock : report.deadlocks) {
//         for (const JavaDeadlock::Thread& thread : deadlock.threads) {
//             std::cout << thread.name << " waits for " << thread.waitsFor << '\n';
//         }
//     }
//
// The code is compiled in memory, and its bytecode is interpreted under every schedule. It never runs on a real JVM.

#pragma once

#include <partialmodel/check.hpp>
#include <partialmodel/conform.hpp>

namespace partialmodel {

struct ThreadOptions {
    /// The class whose `main` runs or, if it has none, whose methods are called. If empty, each `main` in turn.
    std::string main;
    /// Whether made-up threads call the public methods, although there is a `main`.
    bool asLibrary = false;
    /// `Class.FIELD` of static boolean or enum fields. Each becomes a decision of that name.
    std::vector<std::string> flags;
    /// Expressions that the flags satisfy.
    std::vector<std::string> assumptions;
    /// What `main` gets. Without them, a program that reads its arguments is not proved.
    std::optional<std::vector<std::string>> arguments;
    /// Multiplies the work that the search may do.
    unsigned effort = 1;
};

/// Some words about a line of code. Outside the given sources, the position is empty.
struct CodeRemark {
    Position position;
    std::string text;
};

struct JavaDeadlock {
    struct Thread {
        std::string name;
        /// Such as "the monitor of Bank.LEDGER".
        std::string waitsFor;
        /// The threads without which that wait cannot end.
        std::vector<std::string> heldBy;
        /// Each lock, where it was taken.
        std::vector<CodeRemark> holds;
        /// Methods, from the innermost.
        std::vector<CodeRemark> stack;
        Position position;
    };
    struct Step : CodeRemark {
        std::string thread;
    };

    /// The class with the `main`. Empty for a library.
    std::string program;
    /// The flags that the run depends on.
    Design settings;
    std::vector<Thread> threads;
    /// The last steps of a run that leads there, and how many came before them.
    std::vector<Step> trace;
    std::size_t earlierSteps = 0;
    /// The steps that rest on a value that is not known. Unless this is empty, the run may not be real.
    std::vector<Step> guesses;
};

struct ThreadReport {
    /// It has the flags as its decisions, and serves to list them and to write the results.
    Model model;
    /// The one property `deadlock`, explained.
    Results results;
    std::vector<std::string> files;
    /// The classes whose `main` was run.
    std::vector<std::string> programs;
    /// At most one for each program and setting of the flags, the certain ones first.
    std::vector<JavaDeadlock> deadlocks;
    /// What was not followed and could hide a deadlock, so that nothing is proved there.
    std::vector<CodeRemark> gaps;
    /// Arithmetic whose results were taken to be any number. That hides no deadlock.
    std::vector<Position> abstracted;
    std::vector<std::string> assumptions;
    std::vector<Diagnostic> diagnostics;
};

/// Throws `InputError`, also with javac's errors. A limit or a cancellation makes the result Unknown.
ThreadReport checkThreads(const JavaCode& code, const ThreadOptions& options = {}, const Control& control = {},
                          const std::filesystem::path& helper = PARTIALMODEL_JAVA_HELPER);

/// The deadlocks and the gaps as a SARIF 2.1.0 log.
std::string toSarif(const ThreadReport& report);

} // namespace partialmodel
