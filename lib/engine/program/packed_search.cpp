// A cycle of ample steps could put the other processes off for ever. So each state has a level, which counts the chains
// of ample steps on the way to it. A state whose ample step leads to too low a level takes all its steps.

#include "engine/program/packed_search.hpp"
#include "engine/cores.hpp"
#include "engine/program/runs.hpp"
#include "engine/program/step_chains.hpp"

#include <fmt/format.h>

#include <thread>

namespace partialmodel::engine {

using model::Word;
using program::none;

struct PackedSearch::Thread {
    /// A successor on its way to its owner is its hash, its source and its least level, and then its words.
    static constexpr std::size_t header = 2;

    explicit Thread(PackedSearch& search)
        : budget(Budget({.memoryLimit = search.caller_->memoryLimit()}).withHook([&search] {
              if (search.caller_->expired()) {
                  throw Interrupted("the time limit was reached");
              }
          })),
          machine(*search.program_, search.truth_, budget),
          chains(machine, search.ample_ ? &*search.ample_ : nullptr, search.tuning_), store(machine.words()),
          outgoing(search.threadCount_) {
        machine.reportsLimits = true;
    }

    Budget budget;
    program::Machine machine;
    StepChains chains;
    model::StateStore store;
    std::vector<StateId> parents;
    std::vector<std::uint16_t> levels;
    std::deque<Work> work;
    std::vector<std::vector<Word>> outgoing;
    std::array<StateId, 2> found{none, none};
    program::FaultId limit = none;
    /// An interruption leaves the state in hand to be expanded again. A lack of memory may leave a store half written.
    std::exception_ptr interruption;
    bool isOutOfMemory = false;
};

/// The threads besides the caller's. They wait at the barrier between rounds. Unlike in a `Team`, each keeps to its own
/// store, which stays in its cache, and a round is never abandoned half way.
class PackedSearch::Crew {
public:
    explicit Crew(PackedSearch& search) : search_(search), barrier_(static_cast<std::ptrdiff_t>(search.threadCount_)) {
        for (std::size_t index = 1; index < search.threadCount_; ++index) {
            try {
                helpers_.emplace_back([this, index] {
                    while (barrier_.arrive_and_wait(), batch_ > 0) {
                        work(index);
                    }
                });
            } catch (const std::system_error&) {
                barrier_.arrive_and_drop();
            }
        }
    }
    ~Crew() {
        batch_ = 0;
        barrier_.arrive_and_wait();
    }

    /// False if the system granted too few threads.
    bool play(std::size_t batch) {
        if (helpers_.size() + 1 < search_.threadCount_) {
            return false;
        }
        batch_ = batch;
        barrier_.arrive_and_wait();
        work(0);
        return true;
    }

private:
    void work(std::size_t index) {
        Thread& own = *search_.threads_[index];
        search_.expandSome(own, batch_);
        barrier_.arrive_and_wait();
        search_.storeIncoming(index, own);
        barrier_.arrive_and_wait();
    }

    PackedSearch& search_;
    std::barrier<> barrier_;
    std::size_t batch_ = 0;
    std::vector<std::jthread> helpers_;
};

PackedSearch::PackedSearch(const Context& context, logic::Valuation design)
    : program_(context.task.network().program), design_(std::move(design)),
      truth_(context.task.network().formulas, design_), tuning_(context.tuning().programs),
      threadCount_(std::min<std::size_t>(1 + std::max(CoreLease(context).spare(), 0), tuning_.mostThreads)),
      canFail_(program_->canFail()), review_(*program_, tuning_, context.task.options().reduce) {
    if (context.task.options().reduce) {
        ample_.emplace(*program_, false, context.budget());
    }
    if (ample_ && ample_->isHopeless()) {
        ample_.reset();
    }

    if (!canFail_) {
        answers_[Fault] = {.kind = Answer::Kind::Proved, .engine = "static"};
    }
}

PackedSearch::~PackedSearch() = default;

bool PackedSearch::serves(const Context& context, const logic::Valuation& design) const {
    return program_ == context.task.network().program && design_ == design;
}

/// Half a start would look like a finished search, so a failure leaves no threads.
void PackedSearch::restart() {
    std::vector<std::unique_ptr<Thread>> fresh;
    while (fresh.size() < threadCount_) {
        fresh.emplace_back(std::make_unique<Thread>(*this))->machine.tables = review_.tables();
    }
    Thread& first = *fresh[0];
    first.machine.forEachStart(logic::allDesigns, [&](const Word* state, DesignSet) {
        const std::uint64_t hash = first.store.hash(state);
        std::vector<Word>& box = first.outgoing[(hash >> 32U) * threadCount_ >> 32U];
        box = {hash, Word{none} << 32U};
        box.insert(box.end(), state, state + first.machine.words());
    });
    threads_ = std::move(fresh);
    playAlone(0);
    states_ = 1;
}

const Word* PackedSearch::stored(StateId state) const {
    return threads_[state % threadCount_]->store[state / threadCount_];
}

void PackedSearch::expand(Thread& thread, Work work) {
    program::Machine& machine = thread.machine;
    const Thread& owner = *threads_[work.state % threadCount_];
    const Word* state = owner.store[work.state / threadCount_];
    const Word ownLevel = canFail_ ? owner.levels[work.state / threadCount_] : 0;
    std::span<const model::Successor> successors;
    const bool looks = thread.chains.isWorthLooking();
    const bool mayReduce = looks && !work.needsAllSteps && ownLevel < UINT16_MAX;
    const program::ProcessId alone = mayReduce ? ample_->expand(machine, state, logic::allDesigns, successors) : none;
    Word level = 0;
    if (alone == none) {
        successors = machine.expand(state, logic::allDesigns);
        if (machine.moving() == logic::noDesigns && thread.found[Deadlock] == none && !machine.finished(state)) {
            thread.found[Deadlock] = work.state;
        }
    } else if (canFail_) {
        level = ownLevel + 1;
    }
    const auto send = [&, words = machine.words()](const Word* target) {
        const std::uint64_t hash = thread.store.hash(target);
        std::vector<Word>& box = thread.outgoing[(hash >> 32U) * threadCount_ >> 32U];
        box.push_back(hash);
        box.push_back(Word{work.state} << 32U | level);
        for (std::size_t word = 0; word < words; ++word) {
            box.push_back(target[word]);
        }
    };
    for (std::size_t index = 0; index < successors.size(); ++index) {
        if (!successors[index].failing) {
            if (!looks) {
                send(machine.target(index));
            }
        } else if (program_->faults[machine.fault(index)].kind == program::Fault::Kind::Limit) {
            thread.limit = machine.fault(index);
        } else if (thread.found[Fault] == none) {
            thread.found[Fault] = work.state;
        }
    }
    if (looks) {
        thread.chains.follow(successors, alone != none);
        for (std::size_t index = 0; index < thread.chains.links().size(); ++index) {
            if (thread.chains.links()[index].isEnd) {
                send(thread.chains.state(index));
            }
        }
    }
}

void PackedSearch::expandSome(Thread& thread, std::size_t count) {
    const bool goesDeep = states_ > tuning_.statesBreadthFirst;
    if (goesDeep) {
        // The deepest state comes last, so that its successors end up on top.
        std::reverse(thread.work.end() - std::min(count, thread.work.size()), thread.work.end());
    }
    try {
        for (; count > 0 && !thread.work.empty(); --count) {
            expand(thread, goesDeep ? thread.work.back() : thread.work.front());
            goesDeep ? thread.work.pop_back() : thread.work.pop_front();
        }
    } catch (const std::bad_alloc&) {
        thread.isOutOfMemory = true;
    } catch (...) {
        thread.interruption = std::current_exception();
    }
}

void PackedSearch::storeIncoming(std::size_t ownerIndex, Thread& worker) {
    constexpr std::size_t lookAhead = 12;
    Thread& owner = *threads_[ownerIndex];
    const std::size_t size = Thread::header + owner.machine.words();
    try {
        for (const std::unique_ptr<Thread>& sender : threads_) {
            std::vector<Word>& box = sender->outgoing[ownerIndex];
            for (std::size_t at = 0; at < box.size(); at += size) {
                owner.store.prefetch(box[std::min(at + lookAhead * size, box.size() - size)]);
                const auto source = static_cast<StateId>(box[at + 1] >> 32U);
                const auto level = static_cast<std::uint16_t>(box[at + 1]);
                const auto [index, isNew] = owner.store.add(&box[at + Thread::header], box[at]);
                if (isNew) {
                    owner.parents.push_back(source);
                    if (canFail_) {
                        owner.levels.push_back(level);
                    }
                    worker.work.push_back({static_cast<StateId>(index * threadCount_ + ownerIndex), false});
                } else if (level > 0 && owner.levels[index] < level) {
                    worker.work.push_back({source, true});
                }
            }
            box.clear();
        }
    } catch (...) {
        worker.isOutOfMemory = true;
    }
}

void PackedSearch::playAlone(std::size_t count) {
    Thread& busiest = **std::ranges::max_element(threads_, {}, [](const auto& thread) { return thread->work.size(); });
    expandSome(busiest, count);
    for (std::size_t owner = 0; owner < threadCount_; ++owner) {
        storeIncoming(owner, busiest);
    }
}

void PackedSearch::shareWork() {
    const auto [idlest, busiest] =
        std::ranges::minmax_element(threads_, {}, [](const auto& own) { return own->work.size(); });
    std::deque<Work>& from = (*busiest)->work;
    std::deque<Work>& to = (*idlest)->work;
    for (; to.size() < tuning_.largestBatch && to.size() + 1 < from.size(); from.pop_front()) {
        to.push_back(from.front());
    }
}

std::size_t PackedSearch::work() const {
    std::size_t sum = 0;
    std::ranges::for_each(threads_, [&](const auto& thread) { sum += thread->machine.work(); });
    return sum;
}

/// A table that has changed no state so far is not worth its time.
void PackedSearch::reviewTables(const Budget& budget) {
    for (std::size_t index = threads_[0]->machine.tables.size(); index-- > 0;) {
        if (std::ranges::none_of(threads_,
                                 [&](const auto& own) { return own->machine.tables[index].hasChangedState; })) {
            std::ranges::for_each(threads_,
                                  [&](auto& own) { own->machine.tables.erase(own->machine.tables.begin() + index); });
        }
    }
    if (review_.review(work(), threads_[0]->store, threads_[0]->machine, budget)) {
        threads_.clear();
    }
}

void PackedSearch::collectFindings() {
    states_ = 0;
    for (const std::unique_ptr<Thread>& thread : threads_) {
        states_ += thread->store.size();
        limitMet_ = thread->limit != none ? program_->faults[thread->limit].text : limitMet_;
    }
    if (std::ranges::any_of(threads_, [](const auto& thread) { return thread->isOutOfMemory; })) {
        threads_.clear();
        throw std::bad_alloc();
    }
    std::exception_ptr interruption;
    for (const std::unique_ptr<Thread>& thread : threads_) {
        interruption = thread->interruption ? std::exchange(thread->interruption, nullptr) : interruption;
    }
    if (interruption) {
        std::rethrow_exception(interruption);
    }
    for (const std::unique_ptr<Thread>& thread : threads_) {
        for (const Goal goal : {Deadlock, Fault}) {
            if (thread->found[goal] != none && !answers_[goal] && review_.giveUpParts()) {
                threads_.clear();
                return;
            }
            if (thread->found[goal] != none && !answers_[goal]) {
                answers_[goal] = Answer::violated(traceTo(thread->found[goal], goal));
            }
        }
    }
    if (std::ranges::all_of(threads_, [](const auto& thread) { return thread->work.empty(); })) {
        for (std::optional<Answer>& answer : answers_) {
            answer = answer ? answer : limitMet_.empty() ? Answer{Answer::Kind::Proved} : Answer::unknown(limitMet_);
        }
    }
}

std::optional<Answer> PackedSearch::proceed(Goal goal, std::size_t mostStates, const Budget& budget) {
    const std::scoped_lock lock(inUse_);
    caller_ = &budget;
    std::optional<Crew> crew;
    while (!answers_[goal]) {
        if (threads_.empty()) {
            restart();
        }
        if (states_ > mostStates) {
            return std::nullopt;
        }
        std::size_t bytes = 0;
        std::size_t waiting = 0;
        for (const std::unique_ptr<Thread>& thread : threads_) {
            bytes += thread->store.bytes() + sizeof(StateId) * thread->parents.capacity() +
                     sizeof(Work) * thread->work.size();
            waiting += thread->work.size();
        }
        // A table that grows is there twice for a moment.
        if (bytes > budget.memoryLimit() / 3 * 2 || states_ > none / 2) {
            threads_.clear();
            Answer full = Answer::unknown("the state space does not fit within the memory limit");
            full.statistics.states = states_;
            return answers_[goal] = full;
        }

        const bool dives = ++rounds_ % tuning_.roundsPerBatch != 0;
        const std::size_t batch =
            dives ? 1 : std::clamp<std::size_t>(states_ / tuning_.statesPerBatched, 1, tuning_.largestBatch);
        budget.tick(20 * std::min(batch, waiting));
        if (batch >= tuning_.leastSharedBatch) {
            budget.report([&] { return fmt::format("{} states", states_); });
        }
        const bool isWide = threadCount_ > 1 && std::min(batch, waiting / threadCount_) >= tuning_.leastSharedBatch;
        if (isWide) {
            shareWork();
        }
        if (!isWide || !(crew ? *crew : crew.emplace(*this)).play(batch)) {
            playAlone(batch);
        }
        collectFindings();
        if (!threads_.empty() && !answers_[goal] && review_.isDue(work())) {
            reviewTables(budget);
        }
    }
    if (isOver()) {
        threads_.clear();
    }
    Answer answer = *answers_[goal];
    answer.statistics.states = answer.engine.empty() ? states_ : 0;
    return answer;
}

Trace PackedSearch::traceTo(StateId last, Goal goal) {
    program::Machine& machine = threads_[0]->machine;
    model::StateStore path(machine.words());
    for (StateId state = last; state != none; state = threads_[state % threadCount_]->parents[state / threadCount_]) {
        path.add(stored(state));
    }
    Trace trace{design_, runAlong(path, machine, threads_[0]->chains, ample_ ? &*ample_ : nullptr)};
    if (goal == Fault) {
        appendFailingStep(trace.run, *program_, machine, path[0]);
    }
    return trace;
}

std::shared_ptr<PackedSearch> PackedSearches::of(const Context& context, const logic::Valuation& design) {
    const std::scoped_lock lock(mutex_);
    for (std::shared_ptr<PackedSearch> known : {over_, running_.lock()}) {
        if (known && known->serves(context, design)) {
            return known;
        }
    }
    auto search = std::make_shared<PackedSearch>(context, design);
    running_ = search;
    return search;
}

void PackedSearches::keep(std::shared_ptr<PackedSearch> search) {
    const std::scoped_lock lock(mutex_);
    over_ = std::move(search);
}

} // namespace partialmodel::engine
