#include "output.hpp"

#include <fmt/core.h>

namespace pmsat {

void refuseToReplaceModel(const Invocation& invocation, std::string_view product) {
    for (const std::string& file : invocation.values("FILE")) {
        if (std::error_code absent; std::filesystem::equivalent(file, invocation.text("--output"), absent)) {
            throw partialmodel::InputError(fmt::format("the {} would replace the model's file '{}'", product, file));
        }
    }
}

} // namespace pmsat
