#pragma once

#include "logic/design_queries.hpp"

#include <map>

namespace partialmodel::logic {

/// The designs in which each listed variable has one of its listed values.
using Cube = std::map<VariableId, ValueSet>;

struct Cover {
    std::vector<Cube> cubes;
    /// False if the limit was reached first.
    bool complete = true;
};

DesignSet designsOf(DesignSpace& space, const Cube& cube);

/// At most `limit` cubes that together include `inside`, each as large as it can be without meeting `outside`.
Cover cover(DesignSpace& space, DesignSet inside, DesignSet outside, std::size_t limit);

} // namespace partialmodel::logic
