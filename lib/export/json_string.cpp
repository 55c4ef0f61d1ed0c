#include "export/json_string.hpp"

#include <nlohmann/json.hpp>

namespace partialmodel::exporting {

std::string jsonString(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace partialmodel::exporting
