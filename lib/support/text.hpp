#pragma once

#include <algorithm>
#include <string>

namespace partialmodel {

/// With a space for each control character, so that a user's text stays on its line and cannot act on a terminal.
inline std::string withoutControls(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
    return text;
}

} // namespace partialmodel
