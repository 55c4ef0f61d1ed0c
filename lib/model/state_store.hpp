#pragma once

#include "support/budget.hpp"
#include "support/hash.hpp"

#include <algorithm>
#include <bit>

namespace partialmodel::model {

using Word = std::uint64_t;

/// Numbers packed states in the order in which they are first added. A stored state never moves.
class StateStore {
public:
    struct Added {
        std::uint32_t index;
        bool isNew;
    };

    explicit StateStore(std::size_t words)
        : words_(words), chunkBits_(std::bit_width(std::max<std::size_t>(wordsInChunk / words, 1)) - 1) {}

    std::uint64_t hash(const Word* state) const {
        std::uint64_t result = mix(0, state[0]);
        for (std::size_t i = 1; i < words_; ++i) {
            result = mix(result, state[i]);
        }
        return result;
    }
    /// Hashing and prefetching all successors of a state before adding any hides most of the memory's latency.
    void prefetch(std::uint64_t hash) const { table_.prefetch(hash); }

    Added add(const Word* state) { return add(state, hash(state)); }
    Added add(const Word* state, std::uint64_t hash) {
        const std::uint32_t index =
            table_.findOrAdd(hash, size_, [&](std::uint32_t other) { return isAt(state, other); });
        if (index != size_) {
            return {index, false};
        }
        if ((size_ >> chunkBits_) == chunks_.size()) {
            if (size_ >= maxStates) {
                throw Interrupted("the limit of 2,000,000,000 states was reached");
            }
            chunks_.emplace_back().reserve(words_ << chunkBits_);
        }
        chunks_.back().insert(chunks_.back().end(), state, state + words_);
        return {size_++, true};
    }

    /// Several threads may call it at once, while none adds.
    std::optional<std::uint32_t> find(const Word* state, std::uint64_t hash) const {
        return table_.find(hash, [&](std::uint32_t other) { return isAt(state, other); });
    }

    const Word* operator[](std::uint32_t index) const {
        return chunks_[index >> chunkBits_].data() + (index & ((1U << chunkBits_) - 1)) * words_;
    }
    std::uint32_t size() const { return size_; }
    std::size_t bytes() const { return table_.bytes() + std::size_t{size_} * words_ * sizeof(Word); }

private:
    static constexpr std::size_t wordsInChunk = std::size_t{1} << 15U;
    static constexpr std::uint32_t maxStates = 2'000'000'000;

    bool isAt(const Word* state, std::uint32_t index) const {
        const Word* stored = (*this)[index];
        return stored[0] == state[0] && (words_ == 1 || std::equal(state, state + words_, stored));
    }

    std::size_t words_;
    unsigned chunkBits_;
    std::uint32_t size_ = 0;
    std::vector<std::vector<Word>> chunks_;
    IndexTable table_;
};

} // namespace partialmodel::model
