#pragma once

#include "lts/lts.hpp"

namespace partialmodel::lts {

/// Blocks of states that can be split in time proportional to the states that are marked.
class Partition {
public:
    using Block = std::uint32_t;

    /// One block, or two if a state is to stand `apart`.
    Partition(State size, std::optional<State> apart);

    Block count() const { return static_cast<Block>(ranges_.size()); }
    Block blockOf(State state) const { return blockOf_[state]; }
    /// The marked members come first.
    std::span<const State> members(Block block) const {
        return {states_.data() + ranges_[block].begin, states_.data() + ranges_[block].end};
    }
    std::span<const State> marked(Block block) const { return members(block).first(ranges_[block].marked); }
    bool isMarked(State state) const {
        const Range& range = ranges_[blockOf_[state]];
        return position_[state] - range.begin < range.marked;
    }

    /// Returns whether this is the first mark in its block. A state that is alone in its block is never marked.
    bool mark(State state);
    /// Splits a block into its unmarked states and groups of marked ones, and clears the marks. `grouped` lists the
    /// marked states group by group, and `sizes` gives the groups' sizes. The largest part keeps the block's number,
    /// so a state changes its number only a logarithmic number of times.
    void split(Block block, std::span<const State> grouped, std::span<const State> sizes);
    /// Splits a block into its marked and its unmarked states.
    void split(Block block);

    /// Numbered in the order of their lowest states.
    Classes classes() const;

private:
    struct Range {
        State begin = 0;
        State end = 0;
        State marked = 0;
    };

    std::vector<State> states_;
    std::vector<State> position_;
    std::vector<Block> blockOf_;
    std::vector<Range> ranges_;
};

} // namespace partialmodel::lts
