#pragma once

#include "model/program/machine.hpp"

#include <set>

namespace partialmodel::program {

/// Partial-order reduction (Peled, 1993). The steps of one process are ample if no other process can, before it moves,
/// do anything that fails to commute with them, and no proposition sees them. A search may then take those alone,
/// provided that it does not do so all round a cycle. Several threads may use it at once.
///
/// A send commutes with a receive on the same channel. A process counts as a threat only while it can still reach the
/// command in question, and its parameters allow that command. So no `xr` or `xs` is needed.
class AmpleSets {
public:
    /// With `onlyPrivate`, a step must not even change what others can do, as fairness requires.
    AmpleSets(const Program& program, bool onlyPrivate, const Budget& budget);

    /// Expands a state by the ample steps of one process, and returns that process. If there is none that moves in
    /// all the designs, it returns `none`, and the caller must expand the state in full. It can be told to
    /// pass over a process that has a choice in which it may close a loop.
    ProcessId expand(Machine& machine, const Word* state, DesignSet designs,
                     std::span<const model::Successor>& successors, bool avoidsLoopsWithChoice = false) const;
    bool isHopeless() const { return hopeful_.empty(); }

private:
    /// Cells that are used together, an end of a channel, or the readiness to accept on it.
    using Resource = std::uint32_t;
    using Places = std::vector<bool>;
    struct Footprint {
        std::set<Resource> reads;
        std::set<Resource> writes;
    };
    /// The part of a guard that reads only what the process was started with.
    struct FixedTest {
        TermId term = trueTerm;
        /// If it only compares one cell with one value.
        CellId cell = none;
        Integer value = 0;
    };
    struct Threat {
        ProcessId process;
        FixedTest test;
        bool isDeath;
        /// Those from which it can still happen.
        Places from;
    };
    struct Use {
        FixedTest test;
        bool isNeverAmple = false;
        /// Lists in `threats_`.
        std::vector<std::uint32_t> conflicts;
        /// For a send or a receive: the length at which it is blocked, and the list of those who could end that.
        CellId length = none;
        Integer blockedAt = 0;
        std::uint32_t unblockers = 0;
    };
    struct Candidate {
        bool isPossible = false;
        bool closesLoop = false;
        std::vector<Use> uses;
    };
    class Builder;

    bool passes(const FixedTest& test, const Machine& machine, const Word* state) const;
    bool canBeStarted(std::uint32_t kind, ProcessId without, const Machine& machine, const Word* state) const;
    bool isThreatened(std::uint32_t list, ProcessId process, const Machine& machine, const Word* state) const;
    bool isAmple(ProcessId process, const Machine& machine, const Word* state) const;

    const Program& program_;
    /// For each resource, its readers and then its writers.
    std::vector<std::vector<Threat>> threats_;
    /// By process and place.
    std::vector<std::vector<Candidate>> candidates_;
    /// The processes that have a possible candidate.
    std::vector<ProcessId> hopeful_;
    /// For each kind of process, who can start one and from where, and whether there can be more than there is room
    /// for.
    std::vector<std::vector<std::pair<ProcessId, Places>>> starters_;
    std::vector<bool> isUnbounded_;
};

} // namespace partialmodel::program
