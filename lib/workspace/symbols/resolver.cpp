#include "workspace/symbols/resolver.hpp"

#include <algorithm>
#include <functional>

namespace partialmodel::symbols {
namespace {

/// Longer chains of qualifiers or of bases are cut off. A half-typed file can even have a circle.
constexpr int longestChain = 32;
constexpr Kinds memberKinds = Method | Field | State | Variable | Channel;

Declarations only(Declarations declarations, const std::function<bool(const Declaration&)>& test) {
    std::erase_if(declarations, std::not_fn(test));
    return declarations;
}

Declarations ofKinds(const Declarations& declarations, Kinds kinds) {
    return only(declarations, [&](const Declaration& found) { return (found.symbol->kind & kinds) != 0; });
}

Declarations innermost(const Index& file, std::size_t offset, const Declarations& candidates) {
    Declarations found;
    for (const Declaration& candidate : candidates) {
        const std::optional<Span>& scope = candidate.symbol->scope;
        if (candidate.file != &file || !scope || !scope->touches(offset)) {
            continue;
        }
        if (!found.empty() && scope->begin > found[0].symbol->scope->begin) {
            found.clear();
        }
        if (found.empty() || scope->begin == found[0].symbol->scope->begin) {
            found.push_back(candidate);
        }
    }
    return found;
}

} // namespace

Declarations Resolver::named(std::string_view name, Kinds kinds) const {
    Declarations found;
    for (const Index* file : files_) {
        if (const auto entry = file->named.find(name); entry != file->named.end()) {
            for (const int number : entry->second) {
                if ((file->symbols[number].kind & kinds) != 0) {
                    found.push_back({file, &file->symbols[number]});
                }
            }
        }
    }
    return found;
}

std::string_view Resolver::familyOf(std::string_view name) const {
    for (int step = 0; step < longestChain; ++step) {
        const Declarations found = named(name, Component | Connector);
        if (found.empty() || found[0].symbol->type.empty()) {
            break;
        }
        name = found[0].symbol->type;
    }
    return name;
}

std::string_view Resolver::familyAround(const Index& file, int parent) const {
    return parent == none ? "" : familyOf(file.symbols[parent].name);
}

std::string_view Resolver::familyAfter(const Index& file, const Use& use, int depth) const {
    const Declarations found = depth < longestChain ? find(file, use, depth + 1) : Declarations();
    if (found.empty()) {
        return "";
    }
    const Symbol& symbol = *found[0].symbol;
    return familyOf((symbol.kind & (Process | Component)) != 0 ? symbol.name : symbol.type);
}

Declarations Resolver::within(std::string_view family, Declarations candidates) const {
    return only(std::move(candidates), [&](const Declaration& found) {
        return !family.empty() && familyAround(*found.file, found.symbol->parent) == family;
    });
}

Declarations Resolver::find(const Index& file, const Use& use, int depth) const {
    const Declarations candidates = named(use.name, use.kinds);
    if (use.qualifier != none) {
        Declarations own = within(familyAfter(file, file.uses[use.qualifier], depth), ofKinds(candidates, memberKinds));
        if (!own.empty()) {
            return own;
        }
    }
    if (Declarations locals = innermost(file, use.at.begin, candidates); !locals.empty()) {
        return locals;
    }
    if (file.language == Language::Archface) {
        return findInArchface(file, use, candidates, depth);
    }
    Declarations globals = only(candidates, [&](const Declaration& found) {
        return !found.symbol->scope && (file.language != Language::Promela || found.file->language == file.language);
    });
    if (!globals.empty()) {
        // A formula can name a process, but means a fluent or a set of that name first.
        const Declarations others = ofKinds(globals, (use.kinds & State) != 0 ? Process : ~(Process | Action));
        globals = others.empty() ? ofKinds(globals, globals[0].symbol->kind) : ofKinds(others, others[0].symbol->kind);
        const Declarations own = only(globals, [&](const Declaration& found) { return found.file == &file; });
        return own.empty() || own[0].symbol->kind == Action ? globals : own;
    }
    if (file.language != Language::Promela || use.owner == none) {
        return {};
    }
    // The body of a macro sees the variables of whoever uses it.
    const bool inMacro = file.symbols[use.owner].kind == Macro;
    Declarations guesses = only(candidates, [&](const Declaration& found) {
        return found.symbol->parent == none ? false
               : inMacro                    ? found.file->symbols[found.symbol->parent].kind != Macro
                                            : (found.file == &file && found.symbol->parent == use.owner) ||
                               (found.symbol->kind == Field && use.qualifier == none);
    });
    std::stable_partition(guesses.begin(), guesses.end(),
                          [](const Declaration& found) { return found.symbol->kind != Field; });
    guesses.resize(std::min<std::size_t>(guesses.size(), 1));
    return guesses;
}

Declarations Resolver::findInArchface(const Index& file, const Use& use, const Declarations& candidates,
                                      int depth) const {
    std::string_view family = familyAround(file, use.owner);
    if (use.kinds == Method) {
        return within(family, candidates);
    }
    // What stands outside any connector is about the system, which is the last.
    for (const Declaration& found : use.owner == none ? candidates : Declarations()) {
        if (!found.symbol->scope && found.symbol->kind != Method) {
            family = familyAround(*found.file, found.symbol->parent);
        }
    }
    const Declarations visible = only(candidates, [&](const Declaration& found) {
        const int parent = found.symbol->parent;
        return !found.symbol->scope && found.symbol->kind != Method &&
               (parent == none || familyAround(*found.file, parent) == family);
    });
    // A behaviour has the name of its instance or its component, and is renamed with it.
    for (const Kinds kinds : {Kinds{Instance}, Kinds{Component}, anyKind}) {
        Declarations found = ofKinds(visible, kinds);
        for (const Declaration& behaviour :
             found.empty() || kinds == anyKind ? Declarations() : ofKinds(visible, Definition)) {
            found.push_back(behaviour);
        }
        if (!found.empty()) {
            return found;
        }
    }
    // A protocol names the methods of its receiver without it.
    Declarations methods = use.qualifier == none ? ofKinds(candidates, Method) : Declarations();
    if (!methods.empty() && use.behaviour != none) {
        if (Declarations own = within(familyAfter(file, file.uses[use.behaviour], depth), methods); !own.empty()) {
            return own;
        }
    }
    return methods.empty() ? methods : within(familyAround(*methods[0].file, methods[0].symbol->parent), methods);
}

Declarations Resolver::members() const {
    Declarations found;
    for (const Index* other : files_) {
        for (const Symbol& symbol : other->symbols) {
            if ((symbol.kind & memberKinds) != 0) {
                found.push_back({other, &symbol});
            }
        }
    }
    return found;
}

Declarations Resolver::membersOf(const Index& file, const Use& use) const {
    return within(familyAfter(file, use, 0), members());
}

Declarations Resolver::siblingsOf(const Declaration& member) const {
    return within(familyAround(*member.file, member.symbol->parent), members());
}

Declarations Resolver::visibleAt(const Index& file, std::size_t offset) const {
    std::string_view family;
    for (const Symbol& symbol : file.symbols) {
        family = symbol.kind == Connector && symbol.extent.touches(offset) ? familyOf(symbol.name) : family;
    }
    Declarations visible;
    for (const Index* other : files_) {
        for (const Symbol& symbol : other->symbols) {
            // A declaration that is being typed has no end yet, so its locals reach to the next token.
            const bool isVisible = symbol.scope
                                       ? other == &file && symbol.scope->begin <= offset &&
                                             offset <= file.tokens[file.tokens.from(symbol.scope->end)].span.begin
                                       : family.empty() || symbol.parent == none || symbol.kind == Method ||
                                             familyAround(*other, symbol.parent) == family;
            if (isVisible) {
                visible.push_back({other, &symbol});
            }
        }
    }
    return visible;
}

} // namespace partialmodel::symbols
