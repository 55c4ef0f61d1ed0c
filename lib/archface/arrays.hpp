#pragma once

#include "archface/tree.hpp"

namespace partialmodel::archface {

/// The most instances that the arrays may have, and the most steps that their behaviours may have together.
inline constexpr std::size_t maxArrayInstances = 100'000;
inline constexpr std::size_t maxArraySteps = 2'000'000;

/// Writes out the arrays of the system that the options choose, so that the later stages meet none. An element is an
/// instance with a name such as `fork[2]`, and a definition for several elements becomes one for each. So does an
/// indexed definition that picks an element: it is written out for each value that it is reached with.
Tree expandArrays(Tree tree, const LoadOptions& options, model::PartialModel& model, const Budget& budget);

/// `phil.0.fork.1.get` for `phil[0].fork[1].get`, and back.
std::string asLabel(std::string name);
std::string withBrackets(const std::string& label);

} // namespace partialmodel::archface
