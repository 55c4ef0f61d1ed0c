#include "engine/portfolio/race.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace partialmodel::engine {
namespace {

using Clock = Budget::Clock;

/// Lets a number of threads run at once, in the order in which they ask.
class Turns {
public:
    explicit Turns(std::size_t places) : admitted_(places) {}

    void enter() {
        std::unique_lock lock(mutex_);
        const std::size_t ticket = tickets_++;
        changed_.wait(lock, [&] { return ticket < admitted_; });
    }
    void leave() {
        const std::scoped_lock lock(mutex_);
        ++admitted_;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t tickets_ = 0;
    std::size_t admitted_;
};

class Race {
public:
    Race(const std::vector<Racer>& racers, DesignSet designs, const Budget& budget, CoreLease& cores,
         Clock::duration turn)
        : racers_(racers), designs_(designs), budget_(budget), turnLength_(turn), firstHasOwnThread_(cores.limit() > 1),
          turns_(std::max(cores.limit(), 2) - 1), answers_(racers.size()), faults_(racers.size()),
          essentialLeft_(std::ranges::count_if(racers, &Racer::essential)), cores_(cores),
          racing_(static_cast<int>(racers.size())) {
        cores_.claim(std::min<int>(racing_, cores_.limit()) - 1);
    }

    Answer run() {
        {
            std::vector<std::jthread> others;
            for (std::size_t index = 1; index < racers_.size(); ++index) {
                try {
                    others.emplace_back([this, index] { compete(index); });
                } catch (const std::system_error&) {
                    // Where the system grants no more threads, fewer engines race.
                    essentialLeft_ -= racers_[index].essential ? 1 : 0;
                }
            }
            compete(0);
        }
        for (const std::exception_ptr& fault : faults_) {
            if (fault) {
                std::rethrow_exception(fault);
            }
        }
        return outcome();
    }

private:
    void compete(std::size_t index) {
        for (const auto start = Clock::now() + racers_[index].lateBy;
             Clock::now() < start && !over_ && !budget_.expired() && !budget_.turnIsOver();) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        Turns alone(1);
        Turns& turns = index == 0 && firstHasOwnThread_ ? alone : turns_;
        turns.enter();
        Clock::time_point turnEnd = Clock::now() + turnLength_;
        try {
            answers_[index] = racers_[index].worker->solve(designs_, budget_.withHook([&] {
                if (!over_ && Clock::now() >= turnEnd) {
                    turns.leave();
                    turns.enter();
                    turnEnd = Clock::now() + turnLength_;
                }
                if (over_) {
                    throw Interrupted("another engine ended the race");
                }
            }));
        } catch (...) {
            faults_[index] = std::current_exception();
        }
        if (!answers_[index].settled() && !over_ && !budget_.expired() && !budget_.turnIsOver()) {
            racers_[index].worker->reset();
        }
        if (answers_[index].settled() || faults_[index] || (racers_[index].essential && --essentialLeft_ == 0)) {
            over_ = true;
        }
        if (const int left = --racing_; left > 0 && left < cores_.limit()) {
            cores_.release(1);
        }
        turns.leave();
    }

    Answer outcome() {
        const auto winner = std::ranges::find_if(answers_, &Answer::settled);
        if (winner == answers_.end()) {
            return std::move(answers_.front());
        }
        for (const Answer& other : answers_) {
            if (other.settled() && (other.kind == Answer::Kind::Violated) != (winner->kind == Answer::Kind::Violated)) {
                throw std::logic_error("the engines " + winner->engine + " and " + other.engine + " disagree");
            }
        }
        const Racer& racer = racers_[winner - answers_.begin()];
        winner->row = racer.row;
        return racer.worker->bringOut(std::move(*winner));
    }

    const std::vector<Racer>& racers_;
    DesignSet designs_;
    const Budget& budget_;
    Clock::duration turnLength_;
    bool firstHasOwnThread_;
    Turns turns_;
    std::vector<Answer> answers_;
    std::vector<std::exception_ptr> faults_;
    std::atomic<std::ptrdiff_t> essentialLeft_;
    CoreLease& cores_;
    std::atomic<int> racing_;
    std::atomic<bool> over_ = false;
};

} // namespace

Answer race(const std::vector<Racer>& racers, DesignSet designs, const Budget& budget, CoreLease& cores,
            Clock::duration turn) {
    return Race(racers, designs, budget, cores, turn).run();
}

} // namespace partialmodel::engine
