#pragma once

#include "conform/cast.hpp"

namespace partialmodel::java {

/// The methods of a class that are a method of the model: by their types if it is declared, else by their name.
std::vector<MethodId> methodsFor(const Cast& cast, TypeId type, Callee callee);

/// How the classes stand to what their components declare.
struct Presence {
    /// An uncertain method that is absent.
    struct Absence {
        logic::Formula exists;
        CodeProblem problem;
    };
    /// Each makes the code violate or, if it is `Unresolved`, caps its status.
    std::vector<CodeProblem> problems;
    std::vector<Absence> absences;
    bool lacksClass = false;
};

Presence checkPresence(const Cast& cast, const model::Sources& sources);

} // namespace partialmodel::java
