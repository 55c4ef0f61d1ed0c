#pragma once

#include <partialmodel/check.hpp>

/// Runs as people read them.
namespace pmsat {

/// "  (file:line)", or nothing if the position is not known.
std::string place(const partialmodel::Position& position);
/// A numbered line for each step. A long run loses its middle.
std::string stepsOf(const partialmodel::Counterexample& run);
/// Where a process is, and what it waits for.
std::string describe(const partialmodel::StuckProcess& process, bool isArchface);

} // namespace pmsat
