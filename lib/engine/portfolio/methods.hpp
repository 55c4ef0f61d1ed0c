#pragma once

#include "engine/engine.hpp"

namespace partialmodel::engine {

/// The engine for a method of the portfolio's schedule.
std::unique_ptr<Engine> makeMethod(schedule::Method method, const Context& context);

} // namespace partialmodel::engine
