#pragma once

#include <partialmodel/java_threads.hpp>

namespace partialmodel::java {

/// What the threads of one program do to locks, queues and the like, under every schedule.
struct Observation {
    struct Step {
        std::string receiver;
        std::string method;
        std::string value;
        std::size_t to = 0;
        Position position;
    };
    struct State {
        bool mayEnd = false;
        std::vector<Step> steps;
    };
    /// A thread, or a task of an executor. It starts in its first state.
    struct Thread {
        std::string name;
        Position position;
        std::vector<State> states;
    };

    std::vector<Thread> threads;
    /// The same in Archface-U. Empty if the threads share nothing.
    std::string model;
    /// Where runs were not followed, so that the threads may do more.
    std::vector<CodeRemark> gaps;
    /// Of `deadlock`, for the code itself, and why it is not True.
    Verdict verdict = Verdict::Unknown;
    CodeRemark reason;
    std::vector<std::string> assumptions;
    std::vector<Diagnostic> warnings;
};

/// `main` may be empty if the code has only one. Throws `InputError` or `Interrupted`.
Observation observe(const JavaCode& code, const std::string& main, const Control& control,
                    const std::filesystem::path& helper);

} // namespace partialmodel::java
