#pragma once

#include "logic/scope.hpp"
#include "lts/lts.hpp"
#include "model/network.hpp"

namespace partialmodel::lts {

/// The process without the guards on which a scope's designs agree, or nothing if it has none. States keep their
/// numbers.
std::optional<model::Process> simplified(const model::Process& process, logic::Scope& scope);

/// The classes of a process's states under strong bisimulation, with guards as part of the labels. They are numbered
/// in the order of their lowest states. In a process with variables, each location is a class.
Classes bisimilarStates(const model::Process& process, const Budget& budget);

/// The process with only the lowest state of each of those classes.
model::Process merged(const model::Process& process, const Classes& classes, logic::Formulas& formulas);

/// The starts, moved to their states' classes, with one start for each class.
std::vector<model::Start> mergedStarts(const model::Process& process, const Classes& classes,
                                       logic::Formulas& formulas);

/// A process's name, role, alphabet and place, without states.
model::Process outlineOf(const model::Process& process);

} // namespace partialmodel::lts
