#include "archface/inheritance.hpp"

#include <algorithm>

namespace partialmodel::archface {

std::optional<std::size_t> Inheritance::find(const std::string& name) const {
    const auto found = indexOf_.find(name);
    return found == indexOf_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::size_t> Inheritance::lineage(std::size_t declaration) const {
    std::vector<std::size_t> result{declaration};
    while (const auto base = bases_[result.back()]) {
        result.push_back(*base);
    }
    std::ranges::reverse(result);
    return result;
}

std::vector<std::size_t> Inheritance::family(std::size_t declaration) const {
    std::vector<std::size_t> result{declaration};
    for (std::size_t at = 0; at < result.size(); ++at) {
        const std::vector<std::size_t>& more = extensions_[result[at]];
        result.insert(result.end(), more.begin(), more.end());
    }
    return result;
}

std::optional<std::size_t> Inheritance::findRoots() {
    const std::size_t count = names_.size();
    roots_.assign(count, count);
    for (std::size_t root = 0; root < count; ++root) {
        if (!bases_[root]) {
            for (const std::size_t member : family(root)) {
                roots_[member] = root;
            }
        }
    }
    std::size_t rootless = std::ranges::find(roots_, count) - roots_.begin();
    if (rootless == count) {
        return std::nullopt;
    }
    // Its bases lead into a cycle, within this many steps.
    for (std::size_t step = 0; step < count; ++step) {
        rootless = *bases_[rootless];
    }
    return rootless;
}

} // namespace partialmodel::archface
