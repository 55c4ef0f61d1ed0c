#include <partialmodel/text.hpp>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace partialmodel {
namespace {

constexpr std::size_t longestName = 200;

bool sameLetter(char a, char b) {
    return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

/// Counts insertions, deletions, changes and swaps of neighbours. Case costs nothing.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> previous = row;
    std::vector<std::size_t> older = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t change = sameLetter(a[i - 1], b[j - 1]) ? 0 : 1;
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change});
            if (i > 1 && j > 1 && sameLetter(a[i - 1], b[j - 2]) && sameLetter(a[i - 2], b[j - 1])) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

} // namespace

std::string didYouMean(std::string_view name, const std::vector<std::string>& candidates) {
    const std::string* nearest = nullptr;
    std::size_t tooFar = name.size() / 3 + 2;
    for (const std::string& candidate : candidates) {
        if (candidate == name || std::max(name.size(), candidate.size()) > longestName) {
            continue;
        }
        const std::size_t distance = editDistance(name, candidate);
        if (distance < tooFar && distance < name.size()) {
            tooFar = distance;
            nearest = &candidate;
        }
    }
    return nearest == nullptr ? "" : "; did you mean '" + *nearest + "'?";
}

std::string withoutControls(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
    return text;
}

std::string asMarkdownCode(const std::string& text) {
    std::string fence = "`";
    while (text.find(fence) != std::string::npos) {
        fence += '`';
    }
    const char* const padding = fence.size() > 1 ? " " : "";
    return fence + padding + withoutControls(text) + padding + fence;
}

} // namespace partialmodel
