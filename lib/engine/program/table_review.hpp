#pragma once

#include "model/program/machine.hpp"
#include "model/state_store.hpp"
#include "program/parts.hpp"
#include "support/tuning.hpp"

#include <deque>
#include <set>

namespace partialmodel::engine {

/// The tables that a search for deadlocks and faults applies to its states. The longer it lasts, the more work goes
/// into finding dead cells and into splitting processes into parts.
class TableReview {
public:
    TableReview(const program::Program& program, const Tuning::Programs& tuning, bool reduces);

    /// They last as long as this object does.
    std::vector<program::Machine::TableUse> tables() const;
    /// `work` is that of the search since its last start.
    bool isDue(std::size_t work) const { return earlierWork_ + work >= next_; }
    /// Says whether it has found tables that change so many of the stored states that a fresh start pays.
    bool review(std::size_t work, const model::StateStore& store, program::Machine& machine, const Budget& budget);
    /// A run through the minimised states of a part is none of the program's own. Says whether there were parts.
    bool giveUpParts();

private:
    using Sample = std::vector<std::vector<model::Word>>;

    bool adoptIfUseful(program::Table& table, std::vector<const program::Table*>& list, Sample& sample,
                       program::Machine& machine);

    const program::Program& program_;
    Tuning::Programs tuning_;
    std::size_t next_;
    std::size_t earlierWork_ = 0;
    bool maySplit_ = true;
    std::deque<program::Table> found_;
    std::vector<const program::Table*> ofDeadCells_;
    std::vector<const program::Table*> ofParts_;
    std::set<std::uint32_t> minimisedGroups_;
    /// The parts that have not yet changed enough states.
    std::vector<program::Table> spareParts_;
};

} // namespace partialmodel::engine
