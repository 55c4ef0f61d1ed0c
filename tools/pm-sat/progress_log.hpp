#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace pmsat {

/// For `--progress`: while it lives, it prints the work in hand on standard error, a whole line at a time.
class ProgressLog {
public:
    explicit ProgressLog(const std::string& command);

    /// May be called from any thread.
    void note(std::string_view activity);

private:
    void keepPrinting(const std::stop_token& done);

    std::mutex mutex_;
    std::string activity_;
    std::jthread thread_;
};

} // namespace pmsat
