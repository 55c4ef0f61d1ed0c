#pragma once

#include <partialmodel/control.hpp>

#include <cstdint>
#include <limits>
#include <memory>
#include <string>

namespace partialmodel {

/// One thread's view of a caller's `Control`. Long loops call `tick` or `check`, which throw `Interrupted`.
/// Give each thread its own copy.
class Budget {
public:
    using Clock = std::chrono::steady_clock;
    static constexpr std::int64_t workBetweenChecks = 4096;

    explicit Budget(const Control& control = {});

    /// For inner loops: as cheap as a subtraction. `work` is in units of roughly ten nanoseconds.
    void tick(std::size_t work = 1) const {
        untilCheck_ -= static_cast<std::int64_t>(work);
        if (untilCheck_ < 0) {
            check();
        }
    }
    void check() const;
    /// Whether the caller cancelled or the deadline passed. Other limits end only the attempt that met them.
    bool expired() const;
    /// Until the caller's deadline, or the longest duration if there is none.
    Clock::duration timeLeft() const;
    /// Throws unless this much more memory fits within the limit.
    void reserve(std::size_t bytes) const;
    /// The same before a copy, which is cheap to call where most copies are small.
    void reserveIfLarge(std::size_t bytes) const;
    std::size_t memoryLimit() const;

    /// Passes `describe()` to the caller, if one listens and it is time to.
    void report(const std::function<std::string()>& describe) const;

    /// A copy whose `check` also calls `hook`, which may wait or throw.
    Budget withHook(std::function<void()> hook) const;
    /// A copy that also runs out after this long.
    Budget withTimeLimit(Clock::duration limit) const;
    /// A copy that also runs out after about this much work, which unlike time is the same in every run.
    Budget withWorkLimit(std::size_t work) const;

    /// A copy that takes turns with other work. The end of a turn interrupts nothing but the copies from `withinTurn`,
    /// so that work which cannot be resumed is not lost.
    Budget withTurn(Clock::duration length) const;
    Budget withinTurn() const;
    bool turnIsOver() const { return turnEnd_ && Clock::now() >= *turnEnd_; }

private:
    struct Shared;
    std::shared_ptr<Shared> shared_;
    std::function<void()> hook_;
    std::optional<Clock::time_point> turnEnd_;
    mutable std::int64_t untilCheck_ = 0;
    mutable std::int64_t workLeft_ = std::numeric_limits<std::int64_t>::max();
    mutable Clock::time_point nextMemoryCheck_;
};

} // namespace partialmodel
