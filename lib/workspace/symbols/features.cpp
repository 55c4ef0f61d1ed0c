#include "workspace/symbols/indexer.hpp"

#include <algorithm>

namespace partialmodel::symbols {
namespace {

class UvlIndexer : Indexer {
public:
    using Indexer::Indexer;

    void read() {
        std::string_view section;
        for (std::size_t at = 0; at < tokens_.size(); at = tokens_[at].is("{") ? tokens_.after(at) : at + 1) {
            const Token& token = tokens_[at];
            if (!token.isWord() && token.kind != Token::Kind::Quoted) {
                continue;
            }
            if (token.startsLine && token.isIn(" namespace include imports features constraints ")) {
                section = token.text;
            } else if (section == "constraints") {
                use(at, Decision, false);
            } else if (section == "imports" && token.startsLine) {
                std::string& path = index_.imports.emplace_back(token.text);
                for (; tokens_[at + 1].is("."); at += 2) {
                    path.append("/").append(tokens_[at + 2].text);
                }
                std::erase(path, '"');
                path += ".uvl";
            } else if (section == "features" && token.startsLine &&
                       !token.isIn(" mandatory optional or alternative ")) {
                declare(at, Decision);
            }
        }
    }
};

} // namespace

void indexUvl(Index& index) {
    UvlIndexer(index).read();
}

/// A line such as `c 12 Credit Card` names a variable.
void indexDimacs(Index& index) {
    for (std::size_t start = 0, end = 0; start < index.text.size(); start = end + 1) {
        end = std::min(index.text.find('\n', start), index.text.size());
        const std::string_view line = index.text.substr(start, end - start);
        const std::size_t first =
            line.starts_with("c ") ? line.find_first_not_of(" \t", line.find(' ', 2)) : line.size();
        if (first < line.size() && line[2] >= '1' && line[2] <= '9') {
            const std::string_view name = line.substr(first, line.find_last_not_of(" \t\r") + 1 - first);
            const Span at{static_cast<std::uint32_t>(start + first),
                          static_cast<std::uint32_t>(start + first + name.size())};
            index.symbols.push_back({name, Decision, at, at});
        }
    }
}

} // namespace partialmodel::symbols
