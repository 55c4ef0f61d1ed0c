#include "export/fsp_labels.hpp"

#include "export/fsp_layout.hpp"
#include "export/fsp_names.hpp"
#include "syntax/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>
#include <unordered_set>

namespace partialmodel::exporting {
namespace {

using model::ActionId;
using model::Visibility;

bool isNumber(const std::string& part) {
    int value = 0;
    std::from_chars(part.data(), part.data() + part.size(), value);
    return std::to_string(value) == part;
}

std::string exactly(const std::string& part) {
    return syntax::isWord(part) && !syntax::startsWithCapital(part) && !isReserved(part) ? part
                                                                                         : syntax::inQuotes(part);
}

/// The dotted names as a tree of their parts. Only siblings need different spellings.
class LabelTree {
public:
    std::size_t add(const std::string& name) {
        std::size_t node = 0;
        std::istringstream parts(name + '.');
        for (std::string part; std::getline(parts, part, '.');) {
            const auto [child, fresh] = nodes_[node].children.try_emplace(part, nodes_.size());
            node = child->second;
            if (fresh) {
                nodes_.emplace_back();
            }
        }
        return node;
    }

    /// Parts that are fine as they are choose first. Returns the names that first parts took.
    NameTable spell(Spelling spelling, const Budget& budget) {
        NameTable firstParts;
        for (const Node& parent : nodes_) {
            NameTable later;
            NameTable& names = parent.label.empty() ? firstParts : later;
            for (const bool fine : {true, false}) {
                for (const auto& [part, child] : parent.children) {
                    budget.tick(30);
                    if (isNumber(part)) {
                        nodes_[child].label = fmt::format("{}[{}]", parent.label, part);
                    } else if ((lowerName(part) == part && !isReserved(part)) == fine) {
                        const std::string renamed = names.claim(lowerName(part));
                        nodes_[child].label = parent.label + (parent.label.empty() ? "" : ".") +
                                              (spelling == Spelling::Exact ? exactly(part) : renamed);
                    }
                }
            }
        }
        return firstParts;
    }

    const std::string& label(std::size_t node) const { return nodes_[node].label; }

private:
    struct Node {
        std::map<std::string, std::size_t> children;
        std::string label;
    };
    std::vector<Node> nodes_{1};
};

/// Shortest first, and the whole label last.
std::vector<std::string_view> prefixesOf(std::string_view label) {
    std::vector<std::string_view> prefixes;
    bool isQuoted = false;
    for (std::size_t end = 0; end < label.size(); ++end) {
        isQuoted = isQuoted != (label[end] == '"');
        if (end > 0 && !isQuoted && (label[end] == '.' || label[end] == '[')) {
            prefixes.push_back(label.substr(0, end));
        }
    }
    prefixes.push_back(label);
    return prefixes;
}

} // namespace

FspLabels::FspLabels(const model::Network& network, bool shareInternals, Spelling spelling, const Budget& budget)
    : actions_(network.actions), private_(actions_.size()) {
    LabelTree tree;
    std::vector<std::size_t> nodes;
    nodes.reserve(actions_.size());
    for (const model::Action& action : actions_) {
        budget.tick(100);
        nodes.push_back(action.visibility == Visibility::Internal ? 0 : tree.add(action.name));
    }
    NameTable firstParts = tree.spell(spelling, budget);
    privatePrefix_ = firstParts.claim("internal");
    sharedPrefix_ = firstParts.claim("inner");
    unused_ = firstParts.claim("never");

    const auto participants = network.participants();
    NameTable sharedNames;
    for (ActionId action = 0; action < actions_.size(); ++action) {
        budget.tick(20);
        const std::string& name = actions_[action].name;
        if (actions_[action].visibility != Visibility::Internal) {
            labels_.push_back(tree.label(nodes[action]));
        } else if (shareInternals || participants[action].size() > 1) {
            hasShared_ = true;
            labels_.push_back(sharedPrefix_ + '.' + sharedNames.claim(lowerName(name)));
        } else {
            private_[action] = true;
            const bool nameless = name.empty() || name == "tau" || name.ends_with(".tau");
            labels_.push_back(nameless ? privatePrefix_ : privatePrefix_ + '.' + NameTable().claim(lowerName(name)));
        }
    }
}

std::string FspLabels::choice(std::span<const ActionId> actions, std::string_view indent) const {
    std::vector<std::string> members;
    for (const ActionId action : actions) {
        members.push_back(labels_[action]);
    }
    if (members.empty()) {
        return unused_;
    }
    // After an operator of LTL or a guard, a label that starts with a bracket would be read as an index.
    return members.size() == 1 && !members[0].starts_with('[') ? members[0]
                                                               : '{' + wrapped(members, ", ", indent) + '}';
}

std::string FspLabels::set(std::span<const ActionId> actions) const {
    const std::string text = choice(actions);
    return text.starts_with('{') ? text : '{' + text + '}';
}

std::optional<std::string> FspLabels::prefixSet(const std::function<bool(const model::Action&)>& chosen,
                                                bool withInternals) const {
    std::unordered_set<std::string_view> barred;
    std::vector<ActionId> wanted;
    for (ActionId action = 0; action < actions_.size(); ++action) {
        if (actions_[action].visibility == Visibility::Internal && !withInternals) {
            continue;
        }
        if (chosen(actions_[action])) {
            wanted.push_back(action);
        } else {
            std::ranges::copy(prefixesOf(labels_[action]), std::inserter(barred, barred.end()));
        }
    }
    std::unordered_set<std::string_view> seen;
    std::vector<std::string> members;
    for (const ActionId action : wanted) {
        const std::vector<std::string_view> prefixes = prefixesOf(labels_[action]);
        const auto free = std::ranges::find_if(prefixes, [&](auto prefix) { return !barred.contains(prefix); });
        if (free == prefixes.end()) {
            return std::nullopt;
        }
        if (seen.insert(*free).second) {
            members.emplace_back(*free);
        }
    }
    return '{' + (members.empty() ? unused_ : wrapped(members, ", ", "    ")) + '}';
}

} // namespace partialmodel::exporting
