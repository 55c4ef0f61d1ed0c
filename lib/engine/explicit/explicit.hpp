#pragma once

#include "engine/engine.hpp"

namespace partialmodel::engine {

struct SearchStyle {
    /// Independent steps are not tried in every order, so runs need not be shortest.
    bool anyOrder = false;
    /// The search gives up when its states take this much.
    std::size_t bytes = ~std::size_t{0};
    std::string whenFull = "the state space does not fit within the memory limit";
    /// Is told the size of the search from time to time.
    std::function<void(const Statistics&)> watch;
};

std::unique_ptr<Engine> makeExplicit(const Context& context, SearchStyle style);

/// A violation that begins with a run, if a search of so many states from the run's end finds one. It makes a fair
/// violation of a loop that a walk or a SAT engine has found.
std::optional<Trace> violationAfter(const Context& context, const Trace& prefix, std::size_t states);

/// For deadlock and safety: searches one of each set of symmetric states, in so much memory. It only ever proves.
std::unique_ptr<Engine> makeSymmetricSearch(const Context& context, std::size_t bytes);

/// Searches for a while, and then goes on in a network whose processes are merged in groups, where that is smaller.
std::unique_ptr<Engine> makeCompositional(const Context& context, SearchStyle style);

} // namespace partialmodel::engine
