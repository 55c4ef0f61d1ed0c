#pragma once

#include "command.hpp"

namespace pmsat {

struct Arguments {
    const Command* command;
    Invocation::Values values;
};

/// Null if the user asked for the help or the version, which is then printed. Throws `InputError` for bad usage.
std::optional<Arguments> parseArguments(int count, const char* const* words, const std::string& version);

} // namespace pmsat
