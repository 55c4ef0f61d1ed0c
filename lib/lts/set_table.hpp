#pragma once

#include "support/hash.hpp"

#include <algorithm>
#include <span>

namespace partialmodel::lts {

/// Numbers sets of integers from 0, in the order in which they are first seen.
template <class Item>
class SetTable {
public:
    /// `items` must be ascending, without repeats.
    std::uint32_t number(std::span<const Item> items) {
        std::uint64_t hash = items.size();
        for (const Item item : items) {
            hash = mix(hash, item);
        }
        const std::uint32_t found =
            table_.findOrAdd(hash, size(), [&](std::uint32_t set) { return std::ranges::equal((*this)[set], items); });
        if (found == size()) {
            items_.insert(items_.end(), items.begin(), items.end());
            first_.push_back(items_.size());
        }
        return found;
    }

    /// Valid until the next call of `number`.
    std::span<const Item> operator[](std::uint32_t set) const {
        return {items_.data() + first_[set], items_.data() + first_[set + 1]};
    }
    std::uint32_t size() const { return static_cast<std::uint32_t>(first_.size() - 1); }
    std::size_t itemCount() const { return items_.size(); }

    void clear() {
        items_.clear();
        first_.resize(1);
        table_ = {};
    }

private:
    std::vector<Item> items_;
    std::vector<std::size_t> first_{0};
    IndexTable table_;
};

/// Sorts and drops repeats.
template <class Item>
void makeSet(std::vector<Item>& items) {
    std::sort(items.begin(), items.end());
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

} // namespace partialmodel::lts
