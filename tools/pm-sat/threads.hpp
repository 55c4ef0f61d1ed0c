#pragma once

#include "command.hpp"

#include <partialmodel/java_threads.hpp>

/// `check --code` without a model.
namespace pmsat {

/// `--main`, `--decide` and the other flags that have no meaning beside a model.
std::vector<Flag> threadFlags();

/// Checks the code, and prints all but the JSON document, whose own fields are put in `json`.
partialmodel::ThreadReport checkCode(const Invocation& invocation, Json& json);

std::string toText(const partialmodel::ThreadReport& report);

} // namespace pmsat
