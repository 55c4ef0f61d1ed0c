#include "api/saved_json.hpp"

#include "model/source.hpp"
#include "support/disk.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace partialmodel::api {

void readSavedJson(
    const std::filesystem::path& file, const std::string& expected, const std::string& shape,
    const std::function<void(const nlohmann::json&, const std::function<void(std::string)>& refuse)>& read) {
    constexpr std::size_t maxSavedBytes = std::size_t{1} << 30U;
    model::Sources sources;
    const model::FileId text = sources.add(file.string(), readFile(file, maxSavedBytes));
    try {
        read(nlohmann::json::parse(sources.text(text)), [&](std::string message) {
            sources.fail({text, 0}, std::move(message));
        });
    } catch (const nlohmann::json::parse_error& error) {
        const auto offset =
            static_cast<std::uint32_t>(std::min(std::max<std::size_t>(error.byte, 1) - 1, sources.text(text).size()));
        sources.fail({text, offset}, expected + ", and this is not JSON in UTF-8");
    } catch (const nlohmann::json::exception&) {
        sources.fail({text, 0}, expected + ", " + shape);
    }
}

} // namespace partialmodel::api
