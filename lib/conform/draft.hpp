#pragma once

#include "conform/call_automaton.hpp"

namespace partialmodel::java {

/// The text of an Archface-U model that has a behaviour for each entry method. It declares only what they use.
std::string draft(const Cast& cast, const std::map<Callee, std::vector<CallState>>& behaviours);

} // namespace partialmodel::java
