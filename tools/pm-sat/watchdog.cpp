#include "watchdog.hpp"

#include "support/budget.hpp"

#include <condition_variable>
#include <cstdlib>

namespace pmsat {
namespace {

using namespace std::chrono_literals;

constexpr auto betweenLooks = 50ms;
constexpr auto grace = 500ms;

std::recursive_mutex mutex;
bool dismissed = false;
std::function<ExitCode()> commandsWords;

void watch(const std::stop_token& done, const partialmodel::Control& control,
           const std::function<ExitCode()>& usualWords) {
    const partialmodel::Budget budget(control);
    std::condition_variable_any sleeper;
    std::unique_lock lock(mutex);
    const auto staysFor = [&](std::chrono::milliseconds time) {
        return !sleeper.wait_for(lock, done, time, [&] { return dismissed || done.stop_requested(); });
    };
    while (!budget.expired()) {
        if (!staysFor(betweenLooks)) {
            return;
        }
    }
    if (staysFor(grace)) {
        try {
            std::_Exit(static_cast<int>(commandsWords ? commandsWords() : usualWords()));
        } catch (const std::exception&) {
            std::_Exit(static_cast<int>(usualWords()));
        }
    }
}

} // namespace

Watchdog::Watchdog(const partialmodel::Control& control, std::function<ExitCode()> lastWords) {
    try {
        thread_ = std::jthread(watch, control, std::move(lastWords));
    } catch (const std::system_error&) {
        // The system grants no thread, and the library's own checks must do.
        return;
    }
}

void Watchdog::dismiss() {
    const std::scoped_lock lock(mutex);
    dismissed = dismissed || !commandsWords;
}

LastWords::LastWords(std::function<ExitCode()> words) {
    const std::scoped_lock lock(mutex);
    commandsWords = std::move(words);
}

LastWords::~LastWords() {
    const std::scoped_lock lock(mutex);
    commandsWords = nullptr;
    dismissed = true;
}

std::unique_lock<std::recursive_mutex> LastWords::hold() {
    return std::unique_lock(mutex);
}

} // namespace pmsat
