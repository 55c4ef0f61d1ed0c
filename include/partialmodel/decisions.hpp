#pragma once

#include <partialmodel/model.hpp>

namespace partialmodel {

struct Decision {
    std::string name;
    /// The declared range, whatever the constraints say.
    int lowest = 0;
    int highest = 1;
    /// For some values, their `@Label`, or the call that only they lead to.
    std::map<int, std::string> meanings;
    Position position;
};

/// In the order of the source.
std::vector<Decision> listDecisions(const Model& model);

/// What the constraints leave open.
struct Freedom {
    /// The number of designs, in decimal.
    std::string designs;
    /// The values that each decision has in some design. A decision with just one is forced.
    DesignPattern possibleValues;
};

/// If there is no design, throws an `InputError` that names the constraints that clash. May throw `Interrupted`.
Freedom findFreedom(const Model& model, const Control& control = {});

} // namespace partialmodel
