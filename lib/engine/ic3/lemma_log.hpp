#pragma once

#include "engine/ic3/queries.hpp"

#include <mutex>

namespace partialmodel::engine::ic3 {

/// The lemmas of several searches of one question, in the order in which they were learnt.
///
/// A lemma rests on its author's frames, and so only on lemmas that stand before it here. A search that reads the log
/// in order therefore keeps frames that are as sound as if it had learnt all of them itself.
class LemmaLog {
public:
    struct Entry {
        Cube cube;
        std::size_t level;
        std::size_t author;
    };

    void add(Entry entry) {
        const std::scoped_lock lock(mutex_);
        entries_.push_back(std::move(entry));
    }
    std::vector<Entry> from(std::size_t first) const {
        const std::scoped_lock lock(mutex_);
        return {entries_.begin() + static_cast<std::ptrdiff_t>(first), entries_.end()};
    }

private:
    mutable std::mutex mutex_;
    std::vector<Entry> entries_;
};

} // namespace partialmodel::engine::ic3
