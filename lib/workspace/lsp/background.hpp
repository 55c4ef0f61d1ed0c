#pragma once

#include "support/descriptor.hpp"

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

namespace partialmodel::lsp {

/// The threads that work for the server, and the way back from them. It waits for them when it ends.
class Background {
public:
    Background();

    /// Readable while something has been posted.
    int descriptor() const { return wake_.number(); }
    void start(std::function<void()> work);
    /// From any thread.
    void post(std::function<void()> action);
    /// Runs what was posted.
    void deliver();

private:
    Descriptor wake_;
    std::mutex mutex_;
    std::vector<std::function<void()>> posted_;
    std::list<std::jthread> threads_;
};

/// What a piece of work in a `Lane` is given.
struct Job {
    Background& background;
    std::stop_token stop;

    /// Runs the action on the server's thread, unless the job has been cancelled by then. So the action may use
    /// whatever owns the lane.
    void post(std::function<void()> action) const;
};

/// Runs one job at a time. A new one cancels that before it, and starts when that has ended.
class Lane {
public:
    /// The background must outlive it.
    explicit Lane(Background& background) : background_(background) {}
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;
    ~Lane() { cancel(); }

    /// The work must not throw.
    void submit(std::function<void(const Job&)> work);
    void cancel();

private:
    struct Shared {
        std::mutex mutex;
        std::function<void()> next;
        bool isRunning = false;
    };

    Background& background_;
    std::stop_source stop_;
    std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

} // namespace partialmodel::lsp
