#pragma once

#include "engine/engine.hpp"

namespace partialmodel::engine {

/// A part of the cores that `CheckOptions::threads` allows. The thread that asks the questions has one of them, and
/// all engines of a model share the rest. A race claims what it needs, and helpers use only what is then spare.
class CoreLease {
public:
    explicit CoreLease(const Context& context);
    CoreLease(const CoreLease&) = delete;
    CoreLease& operator=(const CoreLease&) = delete;
    ~CoreLease() { *inUse_ -= held_; }

    /// All the cores that may be used.
    int limit() const { return limit_; }
    /// Negative if more are claimed than there are.
    int spare() const { return limit_ - 1 - *inUse_; }

    /// Any thread may call these two.
    void claim(int cores) {
        held_ += cores;
        *inUse_ += cores;
    }
    void release(int cores) { claim(-cores); }

private:
    std::shared_ptr<std::atomic<int>> inUse_;
    int limit_;
    std::atomic<int> held_ = 0;
};

} // namespace partialmodel::engine
