#include "engine/invariants/store.hpp"

#include "engine/invariants/linear.hpp"

#include <thread>

namespace partialmodel::engine {
namespace {

/// Racers take turns on a core inside `check`, so one that waits must go on calling it.
std::unique_lock<std::mutex> lockWithin(std::mutex& mutex, const Budget& budget) {
    std::unique_lock lock(mutex, std::try_to_lock);
    while (!lock.owns_lock() && !lock.try_lock()) {
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        budget.check();
    }
    return lock;
}

/// The guards as the scope reads them, and the whole of each observer.
std::vector<std::uint32_t> signatureOf(const Task& task, logic::Scope& scope) {
    std::vector<std::uint32_t> signature;
    for (model::ProcessId id = 0; id < task.network().processes.size(); ++id) {
        const model::Process& process = task.network().processes[id];
        const bool isObserver = id >= task.plainNetwork().processes.size();
        scope.space().budget().tick(process.transitions.size());
        if (isObserver) {
            signature.push_back(process.starts.size());
            signature.push_back(process.transitions.size());
        }
        for (const model::Start& start : process.starts) {
            signature.insert(signature.end(), {start.state, scope.simplify(start.guard).code()});
        }
        for (const model::Transition& t : process.transitions) {
            if (isObserver) {
                signature.insert(signature.end(), {t.action, t.to});
            } else if (t.guard != logic::always) {
                signature.push_back(scope.simplify(t.guard).code());
            }
        }
    }
    return signature;
}

} // namespace

const StructuralFacts& KnownInvariants::basic(logic::Scope& scope) {
    const auto lock = lockWithin(computing_, scope.space().budget());
    if (!basic_) {
        StructuralFacts facts{LiveParts(task_.network(), scope)};
        facts.sums = findLinearInvariants(facts.live, tuning_, scope.space().budget());
        basic_.emplace(std::move(facts));
    }
    return *basic_;
}

const StructuralFacts& KnownInvariants::withPairs(logic::Scope& scope) {
    const StructuralFacts& first = basic(scope);
    const auto lock = lockWithin(computing_, scope.space().budget());
    if (!withPairs_) {
        StructuralFacts facts{first.live};
        facts.couplings = facts.live.refineByPairs(scope, tuning_);
        // Only a dropped transition can uncover another sum.
        if (facts.live.transitionCount() < first.live.transitionCount()) {
            facts.sums = findLinearInvariants(facts.live, tuning_, scope.space().budget());
        }
        withPairs_.emplace(std::move(facts));
    }
    return *withPairs_;
}

std::vector<Trap> KnownInvariants::trapsFrom(std::size_t first) const {
    const std::scoped_lock lock(trapsMutex_);
    return {traps_.begin() + static_cast<std::ptrdiff_t>(first), traps_.end()};
}

void KnownInvariants::addTrap(Trap trap) {
    const std::scoped_lock lock(trapsMutex_);
    traps_.push_back(std::move(trap));
}

std::shared_ptr<KnownInvariants> InvariantStore::of(const Task& task, logic::Scope& scope) {
    Key key{&task.plainNetwork(), signatureOf(task, scope)};
    const std::scoped_lock lock(mutex_);
    for (const auto& [other, invariants] : known_) {
        if (other == key) {
            return invariants;
        }
    }
    // The first is about all designs, which is where every property starts.
    if (known_.size() > tuning_.mostKept) {
        known_.erase(std::next(known_.begin()));
    }
    return known_.emplace_back(std::move(key), std::make_shared<KnownInvariants>(task, tuning_)).second;
}

} // namespace partialmodel::engine
