#include "progress_log.hpp"

#include <partialmodel/text.hpp>

#include <fmt/format.h>

#include <condition_variable>
#include <iostream>

namespace pmsat {

ProgressLog::ProgressLog(const std::string& command) : activity_("running " + command) {
    std::cerr << "[0 s] " + activity_ + '\n';
    thread_ = std::jthread([this](const std::stop_token& done) { keepPrinting(done); });
}

void ProgressLog::note(std::string_view activity) {
    const std::scoped_lock lock(mutex_);
    activity_ = partialmodel::withoutControls(std::string(activity));
}

void ProgressLog::keepPrinting(const std::stop_token& done) {
    using std::chrono::seconds;
    // The pause doubles up to this, so that a run of hours leaves a log that can still be read.
    constexpr seconds longestPause(10);
    const auto start = std::chrono::steady_clock::now();
    std::condition_variable_any sleeper;
    std::unique_lock lock(mutex_);
    for (seconds due(1); !sleeper.wait_until(lock, done, start + due, [&] { return done.stop_requested(); });
         due += std::min(due, longestPause)) {
        std::cerr << fmt::format("[{} s] {}\n", due.count(), activity_);
    }
}

} // namespace pmsat
