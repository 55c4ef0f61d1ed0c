#pragma once

#include "engine/engine.hpp"
#include "engine/program/table_review.hpp"
#include "program/ample_sets.hpp"

#include <barrier>
#include <deque>
#include <mutex>

namespace partialmodel::engine {

/// The search of one design of a program, for a deadlock and for a fault at once.
///
/// It begins breadth first, so that small models give short runs, and then goes deep. Each thread owns the states whose
/// hashes fall to it. In a round, the threads first expand some states each, and then store the successors that they
/// own. So nothing is locked.
class PackedSearch {
public:
    enum Goal : std::uint8_t { Deadlock, Fault };

    PackedSearch(const Context& context, logic::Valuation design);
    ~PackedSearch();

    /// Goes on until the goal is reached or ruled out, or it has so many states. After `Interrupted` it can be called
    /// again.
    std::optional<Answer> proceed(Goal goal, std::size_t mostStates, const Budget& budget);
    bool serves(const Context& context, const logic::Valuation& design) const;
    /// Whether it has both answers, and has freed its states.
    bool isOver() const { return answers_[Deadlock] && answers_[Fault]; }
    std::size_t states() const { return states_; }

private:
    /// Its index in its owner's store, times the number of threads, plus its owner.
    using StateId = std::uint32_t;
    struct Work {
        StateId state;
        /// Whether its ample steps have closed a cycle.
        bool needsAllSteps;
    };
    struct Thread;
    class Crew;

    void restart();
    const model::Word* stored(StateId state) const;
    void expandSome(Thread& thread, std::size_t count);
    void expand(Thread& thread, Work work);
    void storeIncoming(std::size_t owner, Thread& worker);
    void playAlone(std::size_t count);
    void shareWork();
    std::size_t work() const;
    void reviewTables(const Budget& budget);
    void collectFindings();
    Trace traceTo(StateId last, Goal goal);

    std::shared_ptr<const program::Program> program_;
    logic::Valuation design_;
    logic::Evaluation truth_;
    Tuning::Programs tuning_;
    std::size_t threadCount_;
    std::optional<program::AmpleSets> ample_;
    bool canFail_;
    TableReview review_;

    std::mutex inUse_;
    const Budget* caller_ = nullptr;
    std::vector<std::unique_ptr<Thread>> threads_;
    std::size_t states_ = 0;
    std::size_t rounds_ = 0;
    std::string limitMet_;
    std::array<std::optional<Answer>, 2> answers_;
};

/// Lets the questions about deadlock and about safety share their search.
class PackedSearches {
public:
    std::shared_ptr<PackedSearch> of(const Context& context, const logic::Valuation& design);
    /// Keeps the last search that is over, which takes no more memory.
    void keep(std::shared_ptr<PackedSearch> search);

private:
    std::mutex mutex_;
    std::weak_ptr<PackedSearch> running_;
    std::shared_ptr<PackedSearch> over_;
};

} // namespace partialmodel::engine
