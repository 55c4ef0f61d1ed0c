#pragma once

#include "model/partial_model.hpp"

#include <partialmodel/shards.hpp>

/// One check in many runs.
///
/// The work is divided in two again and again, so the shards are the leaves of a tree. An odd count divides it
/// unevenly, and each doubling of the count then halves every shard.
namespace partialmodel::shard {

/// One division, in the ratio of two numbers of shards, and the side that is taken.
struct Fork {
    unsigned firstShare;
    unsigned secondShare;
    bool takesSecond;
};

/// From the whole down to the shard.
std::vector<Fork> pathTo(Shard shard);

inline std::array<Shard, 2> halvesOf(Shard shard) {
    return {{{2 * shard.index - 1, 2 * shard.count}, {2 * shard.index, 2 * shard.count}}};
}
/// Its count must be even.
inline Shard parentOf(Shard shard) {
    return {(shard.index + 1) / 2, shard.count / 2};
}
/// Shards fit together if this is the same for their counts.
unsigned oddPartOf(unsigned count);

/// Some of the selected properties, by their places in the selection.
class Share {
public:
    Share(const model::PartialModel& model, const std::vector<const model::Property*>& selected);

    /// Keeps one side's properties. If they cannot be divided it keeps them all, and returns false.
    bool divide(const Fork& fork);
    /// Ascending.
    std::vector<std::size_t> properties() const;

private:
    std::vector<std::size_t> heavy_;
    /// Those that need no engine are not worth a shard, and go along with the first of the others.
    std::vector<std::size_t> light_;
};

/// "shard-3-of-16"
std::string stemOf(Shard shard);

} // namespace partialmodel::shard
