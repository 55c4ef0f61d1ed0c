#include "lts/partition.hpp"

namespace partialmodel::lts {

Partition::Partition(State size, std::optional<State> apart)
    : states_(Classes::discrete(size).of), position_(states_), blockOf_(size), ranges_{{0, size}} {
    if (apart && mark(*apart)) {
        split(0);
    }
}

bool Partition::mark(State state) {
    Range& range = ranges_[blockOf_[state]];
    const State boundary = range.begin + range.marked;
    if (range.end - range.begin == 1 || position_[state] < boundary) {
        return false;
    }
    const State other = states_[boundary];
    std::swap(states_[boundary], states_[position_[state]]);
    std::swap(position_[other], position_[state]);
    return ++range.marked == 1;
}

void Partition::split(Block block, std::span<const State> grouped, std::span<const State> sizes) {
    const Range whole = ranges_[block];
    for (State at = 0; at < grouped.size(); ++at) {
        states_[whole.begin + at] = grouped[at];
        position_[grouped[at]] = whole.begin + at;
    }
    const Block firstNew = count();
    Range largest{whole.begin + whole.marked, whole.end};
    State begin = whole.begin;
    for (const State size : sizes) {
        Range part{begin, begin + size};
        begin += size;
        if (size > largest.end - largest.begin) {
            std::swap(part, largest);
        }
        if (part.begin != part.end) {
            ranges_.push_back(part);
        }
    }
    ranges_[block] = largest;
    for (Block fresh = firstNew; fresh < count(); ++fresh) {
        for (const State state : members(fresh)) {
            blockOf_[state] = fresh;
        }
    }
}

void Partition::split(Block block) {
    const State size = ranges_[block].marked;
    split(block, {}, {&size, 1});
}

Classes Partition::classes() const {
    Classes result;
    result.of.reserve(blockOf_.size());
    std::vector<State> numberOf(count(), noState);
    for (const Block block : blockOf_) {
        if (numberOf[block] == noState) {
            numberOf[block] = result.count++;
        }
        result.of.push_back(numberOf[block]);
    }
    return result;
}

} // namespace partialmodel::lts
