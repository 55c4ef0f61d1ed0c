#pragma once

#include "support/hash.hpp"

#include <string>
#include <vector>

namespace partialmodel::syntax {

/// Numbers strings in the order of their first mention.
struct WordTable {
    std::uint32_t add(const std::string& word) {
        const auto fresh = static_cast<std::uint32_t>(words.size());
        const std::uint32_t number = index.findOrAdd(std::hash<std::string>()(word), fresh,
                                                     [&](std::uint32_t known) { return words[known] == word; });
        if (number == fresh) {
            words.push_back(word);
        }
        return number;
    }

    std::vector<std::string> words;
    IndexTable index;
};

} // namespace partialmodel::syntax
