#pragma once

#include <partialmodel/model.hpp>

namespace partialmodel::java {

/// A static field that is a decision.
struct Flag {
    std::string name;
    /// An enum's constants, whose values count from 1. A boolean has none, and is 0 or 1.
    std::vector<std::string> constants;
};

/// A model that has the flags as its decisions, and deadlocks in exactly the designs that match one of `failing`.
Model flagModel(const std::vector<Flag>& flags, const std::vector<Design>& failing,
                const std::vector<std::string>& assumptions);

} // namespace partialmodel::java
