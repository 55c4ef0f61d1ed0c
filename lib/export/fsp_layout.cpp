#include "export/fsp_layout.hpp"

#include "support/text.hpp"

namespace partialmodel::exporting {

std::string wrapped(const std::vector<std::string>& items, std::string_view separator, std::string_view indent) {
    constexpr std::size_t lineWidth = 100;
    std::string text;
    std::size_t lineStart = 0;
    for (const std::string& item : items) {
        if (!text.empty()) {
            text += separator;
            if (text.size() - lineStart + item.size() > lineWidth) {
                text.back() = '\n';
                lineStart = text.size();
                text += indent;
            }
        }
        text += item;
    }
    return text;
}

std::string comment(std::string_view text) {
    return "// " + withoutControls(std::string(text)) + '\n';
}

} // namespace partialmodel::exporting
