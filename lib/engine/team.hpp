#pragma once

#include "support/budget.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace partialmodel::engine {

/// Threads that share out the items of one job after another. The owner is member 0. It can do other work between
/// `start` and `finish`, and then takes the items that are left, so a helper that gets no core holds nothing up.
class Team {
public:
    using Job = std::function<void(std::size_t member, std::size_t item)>;

    Team() = default;
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team();

    /// Members 1 to `helpers` begin. The last job must have been finished or abandoned.
    void start(std::size_t helpers, std::size_t items, Job job);
    /// Returns when all items are done. If a member or the budget throws, it abandons the job and throws that.
    void finish(const Budget& budget);
    /// Waits only for the items that have been begun.
    void abandon();
    /// An item that can take long should look at this, and throw.
    bool isAbandoning() const { return abandoning_; }

private:
    void serve(std::size_t member);
    void doNext(std::size_t member, std::unique_lock<std::mutex>& lock);

    std::mutex mutex_;
    std::condition_variable wanted_;
    std::condition_variable done_;
    Job job_;
    std::size_t helpers_ = 0;
    std::size_t items_ = 0;
    std::size_t next_ = 0;
    std::size_t busy_ = 0;
    bool ends_ = false;
    std::atomic<bool> abandoning_ = false;
    std::exception_ptr fault_;
    std::vector<std::jthread> threads_;
};

} // namespace partialmodel::engine
