#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string_view>

namespace partialmodel {

/// How a caller limits, cancels and watches a long call.
struct Control {
    /// Request a stop from any thread.
    std::stop_token stop;
    std::optional<std::chrono::steady_clock::time_point> deadline;
    /// The bytes by which the process may grow during the call.
    std::size_t memoryLimit = std::size_t{4} << 30U;
    /// Receives a line about the work in hand, at most ten times a second, from one thread at a time.
    std::function<void(std::string_view)> onProgress;
    /// If given, growth counts from this size and not from the call's start, so that several calls share one limit.
    std::optional<std::size_t> memoryAtStart;
};

/// The memory that the process has now.
std::size_t residentBytes();

/// A call was stopped by its `Control`, or by a limit, before it had anything to return.
class Interrupted : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace partialmodel
