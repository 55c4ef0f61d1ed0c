#include "workspace/changes/matching.hpp"

#include "workspace/symbols/tokens.hpp"

#include <algorithm>

namespace partialmodel::changes {
namespace {

using logic::VariableId;
using ValueNames = std::map<int, std::string>;

/// For each decision that is a bracket of Archface-U, the tokens of each branch.
std::vector<ValueNames> branchTexts(const model::PartialModel& model) {
    std::vector<ValueNames> texts(model.decisions.size());
    std::map<model::FileId, symbols::Tokens> files;
    for (VariableId id = 0; model.notation == Notation::Archface && id < texts.size(); ++id) {
        const model::Location where = model.decisions[id].where;
        if (where.file == model::Location::noFile) {
            continue;
        }
        const symbols::Tokens& tokens =
            files.try_emplace(where.file, model.sources.text(where.file), symbols::Language::Archface).first->second;
        const std::size_t open = tokens.bracketAt(where.offset);
        int value = 1;
        for (std::size_t at = open + 1; at < tokens[open].partner;) {
            value += tokens[at].is(",") ? 1 : 0;
            for (const std::size_t end = tokens.after(at); at < end; ++at) {
                texts[id][value].append(tokens[at].is(",") ? "" : tokens[at].text);
            }
        }
    }
    return texts;
}

/// Only if the names of one version are all among the other's. Otherwise some were edited, and numbers are safer.
std::optional<std::map<int, int>> renumber(const ValueNames& before, const ValueNames& now) {
    std::map<std::string_view, int> numbers;
    for (const auto& [value, name] : now) {
        numbers.emplace(name, value);
    }
    std::map<int, int> renumbered;
    for (const auto& [value, name] : before) {
        if (const auto found = numbers.extract(name)) {
            renumbered.emplace(value, found.mapped());
        }
    }
    return renumbered.size() == std::min(before.size(), now.size()) ? std::optional(renumbered) : std::nullopt;
}

bool namesAllValues(const model::PartialModel& model, VariableId id, const ValueNames& names) {
    return std::ssize(names) == model.network.formulas.domains()[id].size();
}

} // namespace

std::optional<int> Successor::valueFor(int earlier) const {
    return !renumbered                     ? earlier
           : renumbered->contains(earlier) ? std::optional(renumbered->at(earlier))
                                           : std::nullopt;
}

std::optional<int> Successor::earlierValue(int value) const {
    if (!renumbered) {
        return value;
    }
    for (const auto& [earlier, later] : *renumbered) {
        if (later == value) {
            return earlier;
        }
    }
    return std::nullopt;
}

Matching matchDecisions(const model::PartialModel& before, const model::PartialModel& now) {
    const std::array texts{branchTexts(before), branchTexts(now)};
    // `P.copy`, `P.copy#2` and so on are one family. Any other decision is a family by itself.
    std::map<std::string_view, std::array<std::vector<VariableId>, 2>> families;
    for (const std::size_t side : {0, 1}) {
        const std::vector<model::Decision>& decisions = (side == 0 ? before : now).decisions;
        for (VariableId id = 0; id < decisions.size(); ++id) {
            const std::string_view name = decisions[id].name;
            families[texts[side][id].empty() ? name : name.substr(0, name.rfind('#'))][side].push_back(id);
        }
    }
    Matching matching(before.decisions.size());
    for (auto& family : families) {
        std::vector<VariableId>& earlier = family.second[0];
        std::vector<VariableId>& later = family.second[1];
        const auto pairUp = [&](const std::function<bool(VariableId, VariableId)>& fits) {
            std::erase_if(earlier, [&](VariableId id) {
                const auto other =
                    std::find_if(later.begin(), later.end(), [&](VariableId next) { return fits(id, next); });
                if (other != later.end()) {
                    matching[id] = Successor{*other};
                    later.erase(other);
                }
                return matching[id].has_value();
            });
        };
        const auto sameText = [&](VariableId a, VariableId b) { return texts[0][a] == texts[1][b]; };
        const auto sameName = [&](VariableId a, VariableId b) {
            return before.decisions[a].name == now.decisions[b].name;
        };
        pairUp([&](VariableId a, VariableId b) { return sameName(a, b) && sameText(a, b); });
        pairUp(sameText);
        pairUp(sameName);
    }
    for (VariableId id = 0; id < matching.size(); ++id) {
        for (const bool byLabel : {true, false}) {
            if (std::optional<Successor>& next = matching[id]; next && !next->renumbered) {
                const ValueNames& earlier = byLabel ? before.decisions[id].valueNames : texts[0][id];
                const ValueNames& later = byLabel ? now.decisions[next->id].valueNames : texts[1][next->id];
                if (namesAllValues(before, id, earlier) && namesAllValues(now, next->id, later)) {
                    next->renumbered = renumber(earlier, later);
                }
            }
        }
    }
    return matching;
}

} // namespace partialmodel::changes
