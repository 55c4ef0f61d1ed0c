#pragma once

#include "command.hpp"

namespace pmsat {

/// Throws `InputError` if the output file is one of the FILE arguments, by any name. `product` is such as "export".
void refuseToReplaceModel(const Invocation& invocation, std::string_view product, const std::string& flag = "--output");

/// "1 state" or "2 states".
std::string counted(std::size_t count, const char* noun);

} // namespace pmsat
