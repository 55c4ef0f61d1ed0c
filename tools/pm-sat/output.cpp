#include "output.hpp"

#include <fmt/core.h>

namespace pmsat {

void refuseToReplaceModel(const Invocation& invocation, std::string_view product, const std::string& flag) {
    for (const std::string& file : invocation.values("FILE")) {
        if (std::error_code absent; std::filesystem::equivalent(file, invocation.text(flag), absent)) {
            throw partialmodel::InputError(fmt::format("the {} would replace the model's file '{}'", product, file));
        }
    }
}

std::string counted(std::size_t count, const char* noun) {
    return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

} // namespace pmsat
