#pragma once

#include "model/partial_model.hpp"

#include <array>

namespace partialmodel::fsp {

/// What stands before a definition, with its space.
inline std::string_view keywordOf(model::Modifier modifier) {
    return std::array{"", "minimal ", "deterministic ", "property "}.at(static_cast<std::size_t>(modifier));
}

} // namespace partialmodel::fsp
