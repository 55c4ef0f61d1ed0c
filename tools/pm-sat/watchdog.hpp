#pragma once

#include "command.hpp"

#include <mutex>
#include <thread>

namespace pmsat {

/// The library stops at a deadline or a cancellation, but a few steps cannot, such as freeing gigabytes or waiting for
/// a pipe. While a watchdog lives, it ends the program if that takes half a second, after the last words.
class Watchdog {
public:
    Watchdog(const partialmodel::Control& control, std::function<ExitCode()> lastWords);

    /// The command has its result, and is left to write it whole. This does nothing while a `LastWords` lives.
    static void dismiss();

private:
    std::jthread thread_;
};

/// While it lives, the watchdog says these instead, on its own thread. Its end dismisses the watchdog.
class LastWords {
public:
    explicit LastWords(std::function<ExitCode()> words);
    LastWords(const LastWords&) = delete;
    LastWords& operator=(const LastWords&) = delete;
    ~LastWords();

    /// Keeps the watchdog waiting, while what the words read is changed.
    static std::unique_lock<std::recursive_mutex> hold();
};

} // namespace pmsat
