#pragma once

#include "engine/engine.hpp"
#include "engine/invariants/traps.hpp"

#include <list>
#include <mutex>

namespace partialmodel::engine {

/// What follows from a network's structure, about every state that is reached before ERROR. It belongs to no circuit
/// and no space of designs, so any engine can use it.
struct StructuralFacts {
    LiveParts live;
    std::vector<Coupling> couplings;
    std::vector<LinearInvariant> sums;
};

/// The facts of one network in one set of designs. Each is worked out once, by the first thread that asks for it.
class KnownInvariants {
public:
    KnownInvariants(Task task, const Tuning::Invariants& tuning) : task_(std::move(task)), tuning_(tuning) {}

    /// The designs in which each location is reachable, and the linear invariants.
    const StructuralFacts& basic(logic::Scope& scope);
    /// What each two neighbours allow, and the linear invariants that this uncovers.
    const StructuralFacts& withPairs(logic::Scope& scope);

    /// Traps of the network as `withPairs` leaves it, from this index on. The list only grows.
    std::vector<Trap> trapsFrom(std::size_t first) const;
    void addTrap(Trap trap);

private:
    /// It keeps the network with the observers alive.
    Task task_;
    Tuning::Invariants tuning_;
    std::mutex computing_;
    std::optional<StructuralFacts> basic_;
    std::optional<StructuralFacts> withPairs_;
    mutable std::mutex trapsMutex_;
    std::vector<Trap> traps_;
};

/// The invariants of a model, shared by all its engines and properties.
///
/// The facts depend on a set of designs only through the guards that the set settles, so all sets that settle the same
/// guards share them. A formula's fluents are processes that take part in the facts, so formulas share them if they
/// have the same fluents. The networks must outlive the store.
class InvariantStore {
public:
    explicit InvariantStore(const Tuning::Invariants& tuning) : tuning_(tuning) {}

    std::shared_ptr<KnownInvariants> of(const Task& task, logic::Scope& scope);

private:
    using Key = std::pair<const model::Network*, std::vector<std::uint32_t>>;

    Tuning::Invariants tuning_;
    std::mutex mutex_;
    /// In the order in which they were made.
    std::list<std::pair<Key, std::shared_ptr<KnownInvariants>>> known_;
};

} // namespace partialmodel::engine
