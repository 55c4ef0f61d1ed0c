#pragma once

#include "support/draws.hpp"

#include <map>
#include <string>
#include <vector>

namespace partialmodel::testing {

struct Item;
using Items = std::vector<Item>;

/// A call, a name or `null`, or else a bracket that opens with `text`.
struct Item {
    std::string text;
    std::vector<Items> parts;
    bool labelled = false;
};

/// The root and L may jump to each other, and H and G to each other. The first two may call the others anywhere.
class RandomSteps {
public:
    RandomSteps(std::uint64_t seed, const std::string& root, int depth) : RandomSteps(Draws(seed), root, depth) {}
    RandomSteps(Draws source, const std::string& root, int depth) : draws(std::move(source)) {
        for (const std::string& name : std::vector<std::string>{root, "L", "H", "G"}) {
            isHelper_ = name == "H" || name == "G";
            jumps_ = isHelper_ ? std::vector<std::string>{"H", "G"} : std::vector<std::string>{root, "L", "H"};
            definitions[name] = sequence(depth, true);
        }
    }

    std::map<std::string, Items> definitions;
    Draws draws;

private:
    std::size_t below(std::size_t bound) { return draws.below(bound); }

    Items sequence(int depth, bool isLast) {
        Items items;
        for (std::size_t left = 1 + below(3); left-- > 0;) {
            items.push_back(item(depth, isLast && left == 0));
        }
        return items;
    }

    Item item(int depth, bool isLast) {
        if (isLast && below(isHelper_ ? 6 : 2) == 1) {
            return {jumps_[below(jumps_.size())]};
        }
        if (depth > 0 && below(3) == 1) {
            Item bracket{std::string(1, "[{("[below(3)])};
            bracket.labelled = bracket.text == "[" && below(3) == 1;
            for (std::size_t left = bracket.text == "[" ? 1 : 2; left-- > 0;) {
                bracket.parts.push_back(sequence(depth - 1, isLast));
            }
            return bracket;
        }
        return {std::vector<std::string>{"a.x", "a.y", "a.z", "null", "H", "G"}[below(isHelper_ ? 4 : 6)]};
    }

    bool isHelper_ = false;
    std::vector<std::string> jumps_;
};

inline std::string print(const Items& items) {
    std::string text;
    for (const Item& item : items) {
        text += (text.empty() ? "" : " -> ") + std::string(item.labelled ? "@Label(\"d\") " : "") + item.text;
        for (const Items& part : item.parts) {
            const char* closing = item.text == "[" ? "]" : item.text == "{" ? "}" : ")";
            text += print(part) + (&part == &item.parts.back() ? closing : item.text == "{" ? ", " : " | ");
        }
    }
    return text;
}

} // namespace partialmodel::testing
