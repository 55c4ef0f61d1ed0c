#include "archface/owned_lock.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace partialmodel::archface {
namespace {

enum class LockOp : std::uint8_t {
    Lock,
    TryLock,
    Unlock,
    ReadLock,
    TryReadLock,
    ReadUnlock,
    Wait,
    Resume,
    Timeout,
    Notify,
    NotifyAll
};

/// In the order of `LockOp`.
constexpr std::array<std::string_view, 11> lockMethods{"lock",        "tryLock",    "unlock",   "readLock",
                                                       "tryReadLock", "readUnlock", "wait",     "resume",
                                                       "timeout",     "notify",     "notifyAll"};

/// What one thread has of a lock. It keeps its count of holds while it waits.
struct Stake {
    static constexpr int running = -1;
    static constexpr int notified = -2;

    int holds = 0;
    int reads = 0;
    /// One of the above, or the number of a wait set.
    int waitsOn = running;

    bool owns() const { return holds > 0 && waitsOn == running; }
    auto operator<=>(const Stake&) const = default;
};

class OwnedLockBuilder {
public:
    OwnedLockBuilder(const Architecture& architecture, const model::Network& network,
                     const std::vector<model::ActionId>& actions, model::Location where, const Budget& budget)
        : architecture_(architecture), budget_(budget),
          process_{.role = model::Role::Protocol, .alphabet = actions, .where = where} {
        std::map<std::size_t, std::size_t> users;
        std::map<std::string, int> waitSets;
        for (const model::ActionId action : actions) {
            const Architecture::Call& call = *architecture.calls[action];
            const Architecture::Instance& instance = architecture.instances[call.callee.instance];
            const std::string& method = architecture.components[instance.component].methods[call.callee.method].name;
            if (users.try_emplace(call.thread, threads_.size()).second) {
                threads_.push_back(call.thread);
            }
            calls_[action] = {users[call.thread],
                              static_cast<LockOp>(std::ranges::find(lockMethods, method) - lockMethods.begin()),
                              waitSets.try_emplace(call.value, waitSets.size()).first->second, &call};
        }
        for (const std::size_t thread : threads_) {
            const model::Process& process = network.processes[architecture.threads[thread].process];
            deepest_.push_back({deepest(process, LockOp::Lock), deepest(process, LockOp::ReadLock)});
        }
    }

    std::optional<model::Process> build(std::size_t limit) && {
        numberOf(Stakes(threads_.size()));
        for (model::StateId from = 0; from < states_.size(); ++from) {
            for (const auto& [action, call] : calls_) {
                budget_.tick(20 + threads_.size());
                for (const model::StateId to : targets(*states_[from], call)) {
                    process_.transitions.push_back({from, action, to, logic::always, process_.where});
                }
            }
            if (process_.transitions.size() > limit) {
                return std::nullopt;
            }
        }
        return std::move(process_);
    }

private:
    using Stakes = std::vector<Stake>;
    using Targets = std::vector<model::StateId>;
    struct LockCall {
        std::size_t user = 0;
        LockOp op = LockOp::Lock;
        int waitSet = 0;
        const Architecture::Call* call = nullptr;
    };

    /// How often a thread can hold the lock, in any design. `take` is followed in `LockOp` by its attempt and its
    /// release.
    int deepest(const model::Process& thread, LockOp take) const {
        std::set<std::pair<model::StateId, int>> seen{{0, 0}};
        int most = 0;
        for (std::vector open(seen.begin(), seen.end()); !open.empty();) {
            const auto [state, holds] = open.back();
            open.pop_back();
            most = std::max(most, holds);
            for (const model::Transition& transition : thread.leaving(state)) {
                budget_.tick(10);
                const auto call = calls_.find(transition.action);
                const int kind = call == calls_.end() ? -1 : static_cast<int>(call->second.op) - static_cast<int>(take);
                const int next = holds + (kind == 0 || (kind == 1 && call->second.call->fits("true")) ? 1
                                          : kind == 2                                                 ? -1
                                                                                                      : 0);
                if (transition.to != model::errorState && next >= 0 && next <= maxHolds &&
                    seen.emplace(transition.to, next).second) {
                    open.emplace_back(transition.to, next);
                }
            }
        }
        return most;
    }

    model::StateId numberOf(const Stakes& stakes) {
        const auto [entry, isNew] = numbers_.try_emplace(stakes, states_.size());
        if (isNew) {
            states_.push_back(&entry->first);
            process_.states.push_back({describe(stakes), logic::never, process_.where});
        }
        return entry->second;
    }

    std::string describe(const Stakes& stakes) const {
        std::vector<std::string> parts;
        for (std::size_t user = 0; user < stakes.size(); ++user) {
            const Stake& stake = stakes[user];
            const std::string_view role = stake.owns()                      ? "held"
                                          : stake.waitsOn != Stake::running ? "awaited"
                                          : stake.reads > 0                 ? "read"
                                                                            : "";
            if (!role.empty()) {
                parts.push_back(fmt::format("{} by {}", role, architecture_.threads[threads_[user]].name));
            }
        }
        return parts.empty() ? "free" : fmt::format("{}", fmt::join(parts, ", "));
    }

    Targets targets(Stakes stakes, const LockCall& call) {
        Stake& own = stakes[call.user];
        const bool hasOwner = std::ranges::any_of(stakes, &Stake::owns);
        const bool isFree =
            !hasOwner && std::ranges::all_of(stakes, [](const Stake& other) { return other.reads == 0; });
        if (call.op == LockOp::Resume || call.op == LockOp::Timeout) {
            const int waitsOn = std::exchange(own.waitsOn, Stake::running);
            const bool wakes = call.op == LockOp::Resume ? waitsOn == Stake::notified : waitsOn != Stake::running;
            return isFree && wakes ? Targets{numberOf(stakes)} : Targets{};
        }
        if (own.waitsOn != Stake::running) {
            return {};
        }
        switch (call.op) {
        case LockOp::Lock:
        case LockOp::TryLock:
            return take(stakes, call, &Stake::holds, isFree || own.owns());
        case LockOp::ReadLock:
        case LockOp::TryReadLock:
            return take(stakes, call, &Stake::reads, !hasOwner || own.owns());
        case LockOp::ReadUnlock:
            return {own.reads-- > 0 ? numberOf(stakes) : model::errorState};
        default:
            return own.owns() ? asOwner(stakes, call) : Targets{model::errorState};
        }
    }

    Targets take(Stakes& stakes, const LockCall& call, int Stake::*count, bool isPossible) {
        const bool isAttempt = call.op == LockOp::TryLock || call.op == LockOp::TryReadLock;
        if (!isPossible) {
            return isAttempt && call.call->fits("false") ? Targets{numberOf(stakes)} : Targets{};
        }
        if (isAttempt && !call.call->fits("true")) {
            return {};
        }
        return {++(stakes[call.user].*count) > deepest_[call.user].*count ? model::errorState : numberOf(stakes)};
    }

    Targets asOwner(Stakes& stakes, const LockCall& call) {
        Targets woken;
        stakes[call.user].holds -= call.op == LockOp::Unlock ? 1 : 0;
        for (Stake& stake : stakes) {
            if (stake.waitsOn == call.waitSet && (call.op == LockOp::Notify || call.op == LockOp::NotifyAll)) {
                stake.waitsOn = Stake::notified;
                if (call.op == LockOp::Notify) {
                    woken.push_back(numberOf(stakes));
                    stake.waitsOn = call.waitSet;
                }
            }
        }
        stakes[call.user].waitsOn = call.op == LockOp::Wait ? call.waitSet : Stake::running;
        return woken.empty() ? Targets{numberOf(stakes)} : woken;
    }

    const Architecture& architecture_;
    const Budget& budget_;
    model::Process process_;
    std::map<model::ActionId, LockCall> calls_;
    /// For each user of the lock, its thread and the most that it holds.
    std::vector<std::size_t> threads_;
    Stakes deepest_;
    std::map<Stakes, model::StateId> numbers_;
    std::vector<const Stakes*> states_;
};

} // namespace

bool isLockMethod(std::string_view name) {
    return std::ranges::find(lockMethods, name) != lockMethods.end();
}

std::optional<model::Process> ownedLock(const Architecture& architecture, const model::Network& network,
                                        const std::vector<model::ActionId>& calls, model::Location where,
                                        std::size_t limit, const Budget& budget) {
    return OwnedLockBuilder(architecture, network, calls, where, budget).build(limit);
}

} // namespace partialmodel::archface
