#include "engine/team.hpp"

#include <utility>

namespace partialmodel::engine {

Team::~Team() {
    abandon();
    const std::scoped_lock lock(mutex_);
    ends_ = true;
    wanted_.notify_all();
}

void Team::start(std::size_t helpers, std::size_t items, Job job) {
    {
        const std::scoped_lock lock(mutex_);
        job_ = std::move(job);
        helpers_ = helpers;
        items_ = items;
        next_ = 0;
    }
    wanted_.notify_all();
    try {
        while (threads_.size() < helpers) {
            threads_.emplace_back([this, member = threads_.size() + 1] { serve(member); });
        }
    } catch (const std::system_error&) {
        // Where the system grants no more threads, fewer do the work.
        return;
    }
}

void Team::doNext(std::size_t member, std::unique_lock<std::mutex>& lock) {
    const std::size_t item = next_++;
    ++busy_;
    lock.unlock();
    std::exception_ptr fault;
    try {
        job_(member, item);
    } catch (...) {
        fault = std::current_exception();
    }
    lock.lock();
    if (fault && !fault_) {
        fault_ = fault;
        next_ = items_;
        abandoning_ = true;
    }
    if (--busy_ == 0 && next_ == items_) {
        done_.notify_one();
    }
}

void Team::serve(std::size_t member) {
    std::unique_lock lock(mutex_);
    while (true) {
        wanted_.wait(lock, [&] { return ends_ || (member <= helpers_ && next_ < items_); });
        if (ends_) {
            return;
        }
        doNext(member, lock);
    }
}

void Team::finish(const Budget& budget) {
    try {
        std::unique_lock lock(mutex_);
        while (next_ < items_) {
            doNext(0, lock);
        }
        while (!done_.wait_for(lock, std::chrono::milliseconds(10), [&] { return busy_ == 0; })) {
            lock.unlock();
            budget.check();
            lock.lock();
        }
        if (fault_) {
            std::rethrow_exception(fault_);
        }
    } catch (...) {
        abandon();
        throw;
    }
}

void Team::abandon() {
    std::unique_lock lock(mutex_);
    next_ = items_;
    abandoning_ = true;
    done_.wait(lock, [&] { return busy_ == 0; });
    abandoning_ = false;
    fault_ = nullptr;
}

} // namespace partialmodel::engine
