#pragma once

#include "logic/design_space.hpp"

#include <random>
#include <string>

namespace partialmodel::logic {

/// Ascending intervals that neither overlap nor touch.
using ValueSet = std::vector<Interval>;

/// The exact number of members, in decimal.
std::string count(const DesignSpace& space, DesignSet set);

/// A member of a set that is not empty. From the root down, it keeps each preferred value where it still can.
Valuation nearest(const DesignSpace& space, DesignSet set, Valuation preferred);
/// The member that has the lowest values.
Valuation first(const DesignSpace& space, DesignSet set);
Valuation sample(const DesignSpace& space, DesignSet set, std::mt19937_64& random);

/// For each variable, the values that it has in some member.
std::vector<ValueSet> possibleValues(const DesignSpace& space, DesignSet set);
/// For each variable, whether membership depends on it.
std::vector<bool> support(const DesignSpace& space, DesignSet set);

/// Variables that suffice to tell two disjoint sets apart, with none to spare.
std::vector<bool> separatingVariables(DesignSpace& space, DesignSet a, DesignSet b);

ValueSet unite(ValueSet intervals);
ValueSet complement(const ValueSet& values, Interval domain);
bool overlap(const ValueSet& values, Interval other);

} // namespace partialmodel::logic
