#pragma once

#include "model/program/program.hpp"
#include "support/budget.hpp"
#include <set>

namespace partialmodel::program {

/// An array or record that one process uses alone, with the scalars that serve it, as a small process of its own.
/// The rest of its process's data is its environment.
struct Part {
    std::string name;
    std::uint32_t group = 0;
    /// Those that it can be in between steps, and how many of them behave differently.
    std::size_t states = 0;
    std::size_t minimalStates = 0;
    /// Leads from each state to the first that is strongly bisimilar to it.
    Table table;
};

/// Splits the processes of a prepared program into parts, and minimises each. It returns those that it can finish
/// within equal shares of the work, but for the `known` groups. The steps from a replaced state may have other
/// commands, but they have the same effects.
std::vector<Part> findParts(const Program& program, bool showsMessages, std::size_t work, const Budget& budget,
                            const std::set<std::uint32_t>& known = {});

} // namespace partialmodel::program
