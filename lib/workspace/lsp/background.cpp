#include "workspace/lsp/background.hpp"

#include <sys/eventfd.h>

#include <utility>

namespace partialmodel::lsp {

Background::Background() : wake_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void Background::start(std::function<void()> work) {
    const auto own = threads_.emplace(threads_.end());
    *own = std::jthread([this, own, work = std::move(work)]() mutable {
        std::exchange(work, nullptr)();
        post([this, own] { threads_.erase(own); });
    });
}

void Background::post(std::function<void()> action) {
    const std::scoped_lock lock(mutex_);
    posted_.push_back(std::move(action));
    eventfd_write(descriptor(), 1);
}

void Background::deliver() {
    std::vector<std::function<void()>> actions;
    {
        const std::scoped_lock lock(mutex_);
        eventfd_t count = 0;
        eventfd_read(descriptor(), &count);
        actions.swap(posted_);
    }
    for (const std::function<void()>& action : actions) {
        action();
    }
}

void Job::post(std::function<void()> action) const {
    background.post([stop = stop, action = std::move(action)] {
        if (!stop.stop_requested()) {
            action();
        }
    });
}

void Lane::cancel() {
    stop_.request_stop();
    const std::scoped_lock lock(shared_->mutex);
    shared_->next = nullptr;
}

void Lane::submit(std::function<void(const Job&)> work) {
    cancel();
    stop_ = std::stop_source();
    const std::scoped_lock lock(shared_->mutex);
    shared_->next = [job = Job{background_, stop_.get_token()}, work = std::move(work)] { work(job); };
    if (shared_->isRunning) {
        return;
    }
    background_.start([shared = shared_] {
        const auto take = [&] {
            const std::scoped_lock taking(shared->mutex);
            shared->isRunning = shared->next != nullptr;
            return std::exchange(shared->next, nullptr);
        };
        while (const std::function<void()> next = take()) {
            next();
        }
    });
    shared_->isRunning = true;
}

} // namespace partialmodel::lsp
