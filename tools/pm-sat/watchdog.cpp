#include "watchdog.hpp"

#include <condition_variable>
#include <cstdlib>

namespace pmsat {
namespace {

using namespace std::chrono_literals;

constexpr auto pollInterval = 50ms;
constexpr auto grace = 500ms;

std::recursive_mutex mutex;
bool disarmed = false;
std::function<ExitCode()> commandHandler;

void watch(const std::stop_token& done, const partialmodel::Control& control,
           const std::function<ExitCode()>& defaultHandler) {
    std::condition_variable_any sleeper;
    std::unique_lock lock(mutex);
    const auto staysArmedFor = [&](std::chrono::milliseconds time) {
        return !sleeper.wait_for(lock, done, time, [&] { return disarmed || done.stop_requested(); });
    };
    while (!control.stop.stop_requested() &&
           (!control.deadline || std::chrono::steady_clock::now() < *control.deadline)) {
        if (!staysArmedFor(pollInterval)) {
            return;
        }
    }
    if (staysArmedFor(grace)) {
        try {
            std::_Exit(static_cast<int>(commandHandler ? commandHandler() : defaultHandler()));
        } catch (const std::exception&) {
            std::_Exit(static_cast<int>(defaultHandler()));
        }
    }
}

} // namespace

Watchdog::Watchdog(const partialmodel::Control& control, std::function<ExitCode()> onExit) {
    try {
        thread_ = std::jthread(watch, control, std::move(onExit));
    } catch (const std::system_error&) {
        // The system grants no thread, and the library's own checks must do.
        return;
    }
}

void Watchdog::disarm() {
    const std::scoped_lock lock(mutex);
    disarmed = disarmed || !commandHandler;
}

ExitHandler::ExitHandler(std::function<ExitCode()> handler) {
    const std::scoped_lock lock(mutex);
    commandHandler = std::move(handler);
}

ExitHandler::~ExitHandler() {
    const std::scoped_lock lock(mutex);
    commandHandler = nullptr;
    disarmed = true;
}

std::unique_lock<std::recursive_mutex> ExitHandler::hold() {
    return std::unique_lock(mutex);
}

} // namespace pmsat
