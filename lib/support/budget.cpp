#include "support/budget.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <mutex>

namespace partialmodel {
namespace {

using namespace std::chrono_literals;

} // namespace

std::size_t residentBytes() {
    std::size_t mapped = 0;
    std::size_t resident = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    return resident * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

struct Budget::Shared {
    Control control;
    std::size_t residentAtStart = 0;
    std::mutex reporting;
    Clock::time_point nextReport = Clock::now() + 100ms;
};

Budget::Budget(const Control& control) : shared_(std::make_shared<Shared>()), nextMemoryCheck_(Clock::now() + 10ms) {
    shared_->control = control;
    shared_->residentAtStart = control.memoryAtStart ? *control.memoryAtStart : residentBytes();
}

void Budget::check() const {
    workLeft_ -= workBetweenChecks - untilCheck_;
    untilCheck_ = workBetweenChecks;
    if (expired()) {
        throw Interrupted(shared_->control.stop.stop_requested() ? "cancelled" : "the time limit was reached");
    }
    if (workLeft_ < 0) {
        throw Interrupted("the work set aside for it ran out");
    }
    if (hook_) {
        hook_();
    }
    if (const auto now = Clock::now(); now >= nextMemoryCheck_) {
        nextMemoryCheck_ = now + 10ms;
        reserve(0);
    }
}

bool Budget::expired() const {
    const Control& control = shared_->control;
    return control.stop.stop_requested() || (control.deadline && Clock::now() >= *control.deadline);
}

Budget::Clock::duration Budget::timeLeft() const {
    return shared_->control.deadline ? *shared_->control.deadline - Clock::now() : Clock::duration::max();
}

void Budget::reserve(std::size_t bytes) const {
    const auto fits = [&] {
        const std::size_t needed = residentBytes() + bytes;
        return needed <= shared_->residentAtStart || needed - shared_->residentAtStart <= memoryLimit();
    };
    // What an earlier search has freed counts until the allocator hands it back.
    if (!fits() && (malloc_trim(0) == 0 || !fits())) {
        throw Interrupted(fmt::format("the memory limit of {} MB was reached", memoryLimit() >> 20U));
    }
}

void Budget::reserveIfLarge(std::size_t bytes) const {
    // Looking at the memory costs about as much as copying 100 kB.
    if (constexpr std::size_t large = 2U << 20U; bytes > large) {
        reserve(bytes);
    }
}

std::size_t Budget::memoryLimit() const {
    return shared_->control.memoryLimit;
}

void Budget::report(const std::function<std::string()>& describe) const {
    if (!shared_->control.onProgress) {
        return;
    }
    const std::scoped_lock lock(shared_->reporting);
    if (const auto now = Clock::now(); now >= shared_->nextReport) {
        shared_->nextReport = now + 100ms;
        shared_->control.onProgress(describe());
    }
}

Budget Budget::withHook(std::function<void()> hook) const {
    Budget copy = *this;
    copy.hook_ = [outer = hook_, inner = std::move(hook)] {
        if (outer) {
            outer();
        }
        inner();
    };
    return copy;
}

Budget Budget::withTimeLimit(Clock::duration limit) const {
    return withHook([end = Clock::now() + limit] {
        if (Clock::now() >= end) {
            throw Interrupted("the time set aside for it ran out");
        }
    });
}

Budget Budget::withTurn(Clock::duration length) const {
    Budget copy = *this;
    copy.turnEnd_ = Clock::now() + length;
    return copy;
}

Budget Budget::withinTurn() const {
    return turnEnd_ ? withTimeLimit(*turnEnd_ - Clock::now()) : *this;
}

Budget Budget::withWorkLimit(std::size_t work) const {
    Budget copy = *this;
    copy.workLeft_ = std::min(workLeft_, static_cast<std::int64_t>(work));
    copy.untilCheck_ = workBetweenChecks;
    return copy;
}

} // namespace partialmodel
