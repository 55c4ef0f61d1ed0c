#pragma once

#include <string>
#include <unordered_map>

namespace partialmodel {

/// Tells apart things that share a name, such as a progress property and an assertion: the second gets `#2`, and so on.
class DistinctNames {
public:
    std::string operator()(const std::string& name) {
        const unsigned copy = ++seen_[name];
        return copy == 1 ? name : name + '#' + std::to_string(copy);
    }

private:
    std::unordered_map<std::string, unsigned> seen_;
};

} // namespace partialmodel
