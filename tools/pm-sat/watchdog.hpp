#pragma once

#include "command.hpp"

#include <mutex>
#include <thread>

namespace pmsat {

/// The library stops at a deadline or a cancellation, but a few steps cannot, such as freeing gigabytes or waiting for
/// a pipe. While a watchdog lives, it ends the program if that takes half a second. `onExit` prints why.
class Watchdog {
public:
    Watchdog(const partialmodel::Control& control, std::function<ExitCode()> onExit);

    /// The command has its result, and is left to write it whole. This does nothing while an `ExitHandler` lives.
    static void disarm();

private:
    std::jthread thread_;
};

/// While it lives, the watchdog calls this handler in place of `onExit`, on its own thread. Its end disarms the
/// watchdog.
class ExitHandler {
public:
    explicit ExitHandler(std::function<ExitCode()> handler);
    ExitHandler(const ExitHandler&) = delete;
    ExitHandler& operator=(const ExitHandler&) = delete;
    ~ExitHandler();

    /// Keeps the watchdog waiting, while what the handler reads is changed.
    static std::unique_lock<std::recursive_mutex> hold();
};

} // namespace pmsat
