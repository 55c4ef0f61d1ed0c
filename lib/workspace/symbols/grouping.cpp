#include "workspace/symbols/grouping.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>

namespace partialmodel::symbols {
namespace {

using Names = decltype(Summary::declared);

bool hasName(const Names& names, std::string_view name, Kinds kinds) {
    const auto found = names.find(name);
    return found != names.end() && (found->second & kinds) != 0;
}

std::size_t countCommon(const Names& few, const Names& many, Kinds kinds = anyKind) {
    std::size_t count = 0;
    for (const auto& [name, wanted] : few) {
        count += hasName(many, name, wanted & kinds) ? 1 : 0;
    }
    return count;
}

std::string_view folderOf(const Summary& file) {
    return std::string_view(file.path).substr(0, file.path.rfind('/') + 1);
}

bool isAmong(const Summaries& files, const Summary* file) {
    return std::find(files.begin(), files.end(), file) != files.end();
}

Rank rankOf(const Summaries& files) {
    Rank rank = Rank::Declarations;
    for (const Summary* file : files) {
        rank = std::max(rank, file->rank);
    }
    return rank;
}

bool canJoin(const Summaries& group, const Summary& other) {
    return std::all_of(group.begin(), group.end(), [&](const Summary* member) {
        return (member->language == Language::Archface) == (other.language == Language::Archface) &&
               other.language != Language::Promela && countCommon(member->owned, other.owned) == 0;
    });
}

Names unmetIn(const Summaries& group) {
    Names unmet;
    for (const Summary* file : group) {
        for (const auto& need : file->needed) {
            if (std::none_of(group.begin(), group.end(),
                             [&](const Summary* other) { return hasName(other->declared, need.first, need.second); })) {
                unmet.insert(need);
            }
        }
    }
    return unmet;
}

/// The file, after those that it needs.
Summaries withProviders(const Summary& file, const Summaries& others) {
    Summaries group{&file};
    for (Names unmet = file.needed; !unmet.empty(); unmet = unmetIn(group)) {
        const Summary* best = nullptr;
        std::tuple<std::size_t, bool, std::ptrdiff_t, bool, std::ptrdiff_t> bestScore;
        for (const Summary* other : others) {
            // A misspelt name must not draw in some other model from far away.
            const bool isNear = folderOf(*other) == folderOf(file);
            const std::size_t met = countCommon(unmet, other->declared);
            if (met == 0 || (!isNear && other->rank == Rank::System) || isAmong(group, other)) {
                continue;
            }
            const decltype(bestScore) score{met, other->rank == Rank::Declarations,
                                            std::ranges::mismatch(file.path, other->path).in1 - file.path.begin(),
                                            other->language != Language::Dimacs, -std::ssize(other->path)};
            if (score > bestScore && canJoin(group, *other)) {
                best = other;
                bestScore = score;
            }
        }
        if (best == nullptr) {
            break;
        }
        group.insert(group.begin(), best);
    }
    return group;
}

Summaries withImports(Summaries group, const Summaries& others) {
    for (std::size_t next = 0; next < group.size(); ++next) {
        for (const std::string& path : group[next]->imports) {
            for (const Summary* other : others) {
                if (other->path == path && !isAmong(group, other)) {
                    group.push_back(other);
                }
            }
        }
    }
    return group;
}

/// The files that `user` needs, if one of the group is among them, and most of its names are then declared.
Summaries dependent(const Summary& user, const Summaries& group, const Summaries& others) {
    const auto isUsed = [&](const Summary* member) { return countCommon(user.needed, member->declared) > 0; };
    Summaries files{&user};
    if (std::any_of(group.begin(), group.end(), isUsed)) {
        files = withProviders(user, others);
    }
    const Summaries reached = withImports(files, others);
    const bool depends =
        !isAmong(group, &user) && 2 * unmetIn(files).size() <= user.needed.size() &&
        std::any_of(group.begin(), group.end(), [&](const Summary* member) { return isAmong(reached, member); });
    return depends ? files : Summaries();
}

/// Promela needs no feature model, so only the same name shows that one is meant for it.
const Summary* featureModelFor(const Summary& program, const Summaries& others) {
    const Summary* found = nullptr;
    for (const Summary* other : others) {
        if ((other->language == Language::Uvl || (other->language == Language::Dimacs && found == nullptr)) &&
            other->path.substr(0, other->path.rfind('.')) == program.path.substr(0, program.path.rfind('.'))) {
            found = other;
        }
    }
    return found;
}

Summaries promelaModelOf(const Summary& file, const Summaries& others) {
    const auto includer = std::find_if(others.begin(), others.end(), [&](const Summary* other) {
        return file.rank != Rank::System && other->language == Language::Promela && other->rank == Rank::System &&
               isAmong(withImports({other}, others), &file);
    });
    Summaries files{includer != others.end() ? *includer : &file};
    if (const Summary* features = featureModelFor(*files[0], others)) {
        files.push_back(features);
    }
    return files;
}

/// Constants, ranges and sets must come before their uses.
void placeAfterItsValues(const Summary* file, Summaries& waiting, Summaries& ordered) {
    std::erase(waiting, file);
    for (const Summary* other : Summaries(waiting)) {
        if (isAmong(waiting, other) && countCommon(file->needed, other->declared, Constant | Collection) > 0) {
            placeAfterItsValues(other, waiting, ordered);
        }
    }
    ordered.push_back(file);
}

} // namespace

std::string importedPath(const std::string& file, const std::string& import) {
    return (std::filesystem::path(file).parent_path() / import).lexically_normal();
}

Summary::Summary(std::string file, const Index& index)
    : path(std::move(file)), language(index.language), rank(index.rank) {
    for (const Symbol& symbol : index.symbols) {
        if (!symbol.scope && language != Language::Promela) {
            declared[std::string(symbol.name)] |= symbol.kind;
            if (symbol.parent == none && symbol.kind != Action) {
                owned[std::string(symbol.name)] |= symbol.kind;
            }
        }
    }
    for (const Use& use : index.uses) {
        // Only a file without processes shows by its actions where it belongs.
        if (!use.isNeeded || (use.kinds == Action && rank != Rank::Declarations)) {
            continue;
        }
        const auto known = index.named.find(use.name);
        if (known == index.named.end() || std::none_of(known->second.begin(), known->second.end(), [&](int number) {
                const Symbol& symbol = index.symbols[number];
                // A behaviour only borrows the name of its instance or its component.
                return (symbol.kind & use.kinds) != 0 && (!symbol.scope || symbol.scope->touches(use.at.begin)) &&
                       (symbol.kind != Definition ||
                        index.text[std::min<std::size_t>(use.at.end, index.text.size() - 1)] != '.');
            })) {
            needed[std::string(use.name)] |= use.kinds & ~(known == index.named.end() ? 0U : Kinds{Definition});
        }
    }
    for (const std::string& import : index.imports) {
        imports.push_back(importedPath(path, import));
    }
}

Summaries modelOf(const Summary& file, const Summaries& others) {
    if (file.language == Language::Promela) {
        return promelaModelOf(file, others);
    }
    Summaries group = withProviders(file, others);
    for (const Summary* other : others) {
        const Summaries files = dependent(*other, {&file}, others);

        Summaries added = files;
        std::erase_if(added, [&](const Summary* member) { return isAmong(group, member); });
        // From another folder comes only a system that lacks nothing else. Any other may be a broken model of its own.
        const bool isNear = folderOf(*other) == folderOf(file);
        const bool adds = rankOf(added) > rankOf(group) ? isNear || unmetIn(files).empty()
                                                        : isNear && rankOf(added) == Rank::Declarations;
        if (adds && isAmong(files, &file) &&
            std::all_of(added.begin(), added.end(), [&](const Summary* member) { return canJoin(group, *member); })) {
            group.insert(group.end(), added.begin(), added.end());
        }
    }
    Summaries ordered;
    while (!group.empty()) {
        placeAfterItsValues(group.front(), group, ordered);
    }
    return ordered;
}

Summaries relativesOf(const Summary& file, const Summaries& others) {
    const Summaries model = withImports(modelOf(file, others), others);
    Summaries relatives = model;
    for (const Summary* other : others) {
        for (const Summary* member : withImports(dependent(*other, model, others), others)) {
            if (!isAmong(relatives, member)) {
                relatives.push_back(member);
            }
        }
    }
    return relatives;
}

} // namespace partialmodel::symbols
