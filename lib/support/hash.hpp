#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace partialmodel {

/// Folds one more word into a hash.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15ULL;
    hash ^= hash >> 32U;
    hash *= 0xD6E8FEB86659FD93ULL;
    return hash ^ (hash >> 29U);
}

/// Finds items that live in the caller's own arrays, by open addressing over their numbers.
class IndexTable {
public:
    /// Returns the item for which `matches(item)` holds. If there is none, records `fresh` and returns it.
    template <class Matches>
    std::uint32_t findOrAdd(std::uint64_t hash, std::uint32_t fresh, Matches matches) {
        if (4 * (used_ + 1) > 3 * slots_.size()) {
            grow();
        }
        const auto tag = static_cast<std::uint32_t>(hash);
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t at = tag & mask;; at = (at + 1) & mask) {
            Slot& slot = slots_[at];
            if (slot.item == vacant) {
                slot = {tag, fresh};
                ++used_;
                return fresh;
            }
            if (slot.tag == tag && matches(slot.item)) {
                return slot.item;
            }
        }
    }

    /// The same without a change, so that several threads can look at once.
    template <class Matches>
    std::optional<std::uint32_t> find(std::uint64_t hash, Matches matches) const {
        const auto tag = static_cast<std::uint32_t>(hash);
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t at = tag & mask; slots_[at].item != vacant; at = (at + 1) & mask) {
            if (slots_[at].tag == tag && matches(slots_[at].item)) {
                return slots_[at].item;
            }
        }
        return std::nullopt;
    }

    /// Starts to load the memory that a later `findOrAdd` of this hash will read.
    void prefetch(std::uint64_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }
    std::size_t bytes() const { return slots_.size() * sizeof(Slot); }

private:
    static constexpr std::uint32_t vacant = std::numeric_limits<std::uint32_t>::max();
    struct Slot {
        std::uint32_t tag = 0;
        std::uint32_t item = vacant;
    };

    void grow() {
        std::vector<Slot> larger(2 * slots_.size());
        const std::size_t mask = larger.size() - 1;
        for (const Slot& slot : slots_) {
            if (slot.item != vacant) {
                std::size_t at = slot.tag & mask;
                while (larger[at].item != vacant) {
                    at = (at + 1) & mask;
                }
                larger[at] = slot;
            }
        }
        slots_ = std::move(larger);
    }

    std::vector<Slot> slots_ = std::vector<Slot>(64);
    std::size_t used_ = 0;
};

} // namespace partialmodel
