#pragma once

#include <chrono>
#include <cstddef>

namespace partialmodel {

struct WorkspaceTuning {
    using Time = std::chrono::milliseconds;
    /// The value for which a decision was taken out is read off so many designs of the new version. A branch usually
    /// shows in the first.
    std::size_t trialDesigns = 32;
    /// Two versions of a process are followed together through so many pairs of states, nearest to the start first.
    std::size_t pairsInLockstep = 20'000;

    /// A request waits this long for a model that is being read.
    Time waitForLoad{3000};
    /// It waits a moment for a check that has just begun, since most end at once.
    Time waitForVerdicts{25};
    Time youngCheck{100};
    /// While verdicts trickle in, the editor hears of them this often.
    Time betweenUpdates{150};
    /// Java takes a second to start, so it waits for a pause in the typing.
    Time pauseBeforeJava{400};
    Time forCounting{3000};
    Time forCodeAction{10'000};
    /// The hover tries each value of so many decisions, if they have no more values than this.
    std::size_t mostWhatIfs = 32;
    /// The search for a model's other files and its Java code reads so many entries of folders, and so many bytes.
    std::size_t entriesSearched = 20'000;
    std::size_t bytesSearched = 4'000'000;
};

inline constexpr WorkspaceTuning workspaceTuning;

} // namespace partialmodel
