#include "features/attributes.hpp"

#include <charconv>

namespace partialmodel::features {

std::map<std::string, model::Cost> numericAttributes(const Forest& forest, logic::Formulas& formulas) {
    std::map<std::string, model::Cost> totals;
    for (logic::VariableId id = 0; id < forest.features.size(); ++id) {
        for (const std::string& source : forest.features[id].attributes) {
            const bool isQuoted = source.starts_with('"');
            const std::size_t end = std::min(source.find_first_of(isQuoted ? "\"" : " \t-", 1), source.size());
            std::string value = source.substr(std::min(end + (isQuoted ? 1 : 0), source.size()));
            std::erase_if(value, [](char next) { return next == ' ' || next == '\t'; });
            double number = 0;
            const auto [last, error] =
                std::from_chars(value.data(), value.data() + value.size(), number, std::chars_format::fixed);
            if (error == std::errc() && last == value.data() + value.size()) {
                totals[isQuoted ? source.substr(1, end - 1) : source.substr(0, end)].push_back(
                    {formulas.equals(id, 1), number});
            }
        }
    }
    return totals;
}

} // namespace partialmodel::features
