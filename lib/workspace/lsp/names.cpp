#include "workspace/lsp/names.hpp"

#include <fmt/format.h>

namespace partialmodel::lsp {
namespace {

/// The files that the settings name come first, if they do.
std::vector<FilePointer> filesAround(Files& files, const Project* project, const FilePointer& file) {
    std::vector<FilePointer> all;
    for (const std::string& path : project != nullptr ? project->setup.files : std::vector<std::string>()) {
        all.push_back(path == file->path ? file : files.at(path));
    }
    std::erase(all, nullptr);
    for (const FilePointer& other : files.relativesOf(file)) {
        if (std::find(all.begin(), all.end(), other) == all.end()) {
            all.push_back(other);
        }
    }
    return all;
}

std::vector<const symbols::Index*> indicesOf(const std::vector<FilePointer>& files) {
    std::vector<const symbols::Index*> indices;
    for (const FilePointer& file : files) {
        indices.push_back(&file->index());
    }
    return indices;
}

/// A quick test, since thousands of processes can have a local of the same name.
bool mayMean(const symbols::Declaration& declared, const symbols::Index& file, const symbols::Use& use) {
    return !declared.symbol->scope || declared.symbol->kind == symbols::Field || use.qualifier != symbols::none ||
           (use.owner != symbols::none && file.symbols[use.owner].kind == symbols::Macro) ||
           (&file == declared.file &&
            (use.owner == declared.symbol->parent || declared.symbol->scope->touches(use.at.begin)));
}

bool startsWithCapital(std::string_view name) {
    return !name.empty() && name[0] >= 'A' && name[0] <= 'Z';
}

} // namespace

Names::Names(Files& files, const Project* project, FilePointer cursorFile, std::size_t cursor)
    : file(std::move(cursorFile)), offset(cursor), relatives(filesAround(files, project, file)),
      resolver(indicesOf(relatives)), use(file->index().useAt(offset)),
      declarations(use != nullptr ? resolver.declarationsOf(file->index(), *use) : symbols::Declarations()) {}

const TextFile& Names::fileOf(const symbols::Index* index) const {
    return **std::find_if(relatives.begin(), relatives.end(),
                          [&](const FilePointer& other) { return &other->index() == index; });
}

void Names::forEachUse(const Visitor& visit) const {
    for (const FilePointer& other : declarations.empty() ? std::vector<FilePointer>() : relatives) {
        for (const symbols::Use& candidate : other->index().uses) {
            if (candidate.name != use->name || !mayMean(declarations[0], other->index(), candidate)) {
                continue;
            }
            const symbols::Declarations found = resolver.declarationsOf(other->index(), candidate);
            if (!found.empty() && found[0].symbol == declarations[0].symbol) {
                visit(*other, candidate);
            }
        }
    }
}

Json Names::definitions() const {
    // In Archface-U, `printer.get` leads to the instance, and a jump to `printer` to the behaviour of that name.
    const symbols::Tokens& tokens = file->index().tokens;
    const std::size_t at = tokens.from(use != nullptr ? use->at.begin : 0);
    const bool isJump = use != nullptr && use->declares == symbols::none && tokens[at - 1].isIn(" -> ( | ") &&
                        use->behaviour != symbols::none && !tokens[tokens.pastIndices(at + 1)].is(".");
    Json wanted = Json::array();
    Json others = Json::array();
    for (const symbols::Declaration& found : declarations) {
        ((found.symbol->kind == symbols::Definition) == isJump ? wanted : others)
            .push_back(locationOf(fileOf(found.file), found.symbol->at));
    }
    return wanted.empty() ? others : wanted;
}

Json Names::references(bool withDeclarations) const {
    Json locations = Json::array();
    forEachUse([&](const TextFile& other, const symbols::Use& found) {
        // An action has no declaration of its own, and a behaviour only borrows the name of its instance.
        const symbols::Kind kind = declarations[0].symbol->kind;
        if (withDeclarations || found.declares == symbols::none || kind == symbols::Action ||
            other.index().symbols[found.declares].kind != kind) {
            locations.push_back(locationOf(other, found.at));
        }
    });
    return locations;
}

Json Names::highlights() const {
    Json ranges = Json::array();
    forEachUse([&](const TextFile& other, const symbols::Use& found) {
        if (&other == file.get()) {
            ranges.push_back(object({{"range", rangeOf(other, found.at)}}));
        }
    });
    return ranges;
}

Json Names::prepareRename() const {
    if (declarations.empty()) {
        return nullptr;
    }
    const Language language = declarations[0].file->language;
    const auto declaresFeature = [&](const FilePointer& other) {
        return (other->language == Language::Uvl || other->language == Language::Dimacs) &&
               other->index().named.contains(use->name);
    };
    if ((declarations[0].symbol->kind & (symbols::Decision | symbols::Field)) != 0 &&
        std::any_of(relatives.begin(), relatives.end(), declaresFeature)) {
        throw RequestError(ErrorCode::RequestFailed,
                           "a feature is named by its feature model, and is not renamed from here");
    }
    if (language == Language::Promela && symbols::Token{.text = use->name}.isIn(symbols::keywordsOf(language))) {
        return nullptr;
    }
    return rangeOf(*file, use->at);
}

bool Names::isSharedThroughMacro() const {
    const auto isLocal = [](const symbols::Declaration& found) {
        return found.symbol->scope && found.file->language == Language::Promela &&
               found.file->symbols[found.symbol->parent].kind == symbols::Process;
    };
    std::size_t locals = 0;
    bool isInMacro = false;
    for (const FilePointer& other : isLocal(declarations[0]) ? relatives : std::vector<FilePointer>()) {
        const symbols::Index& index = other->index();
        for (const symbols::Use& found : index.uses) {
            if (found.name == use->name && found.declares != symbols::none) {
                locals += isLocal({&index, &index.symbols[found.declares]}) ? 1 : 0;
            } else if (found.name == use->name && found.owner != symbols::none &&
                       index.symbols[found.owner].kind == symbols::Macro) {
                const symbols::Declarations meant = resolver.declarationsOf(index, found);
                isInMacro = isInMacro || (!meant.empty() && isLocal(meant[0]));
            }
        }
    }
    return isInMacro && locals > 1;
}

bool Names::clashesWith(const std::string& fresh) const {
    constexpr symbols::Kinds members = symbols::Method | symbols::Field;
    const symbols::Symbol& own = *declarations[0].symbol;
    const symbols::Index& home = *declarations[0].file;
    bool clashes = false;
    if ((own.kind & members) != 0) {
        for (const symbols::Declaration& sibling : resolver.siblingsOf(declarations[0])) {
            clashes = clashes || sibling.symbol->name == fresh;
        }
        return clashes;
    }
    // Either a use would come to mean the other thing, or a use of that would come to mean this.
    for (const FilePointer& other : relatives) {
        const auto entry = other->index().named.find(fresh);
        for (const int number : entry != other->index().named.end() ? entry->second : std::vector<int>()) {
            const symbols::Symbol& rival = other->index().symbols[number];
            if ((rival.kind & members) == 0 && !rival.scope) {
                clashes = clashes || !own.scope;
            } else if ((rival.kind & members) == 0 && !clashes) {
                forEachUse([&](const TextFile& user, const symbols::Use& found) {
                    clashes = clashes || (&user == other.get() && rival.scope->touches(found.at.begin));
                });
            }
        }
    }
    return clashes ||
           (own.scope && std::any_of(home.uses.begin(), home.uses.end(), [&](const symbols::Use& other) {
                return other.name == fresh && other.qualifier == symbols::none && own.scope->touches(other.at.begin);
            }));
}

Json Names::rename(const std::string& fresh) const {
    const auto refuse = [](const std::string& reason) { throw RequestError(ErrorCode::RequestFailed, reason); };
    if (prepareRename().is_null()) {
        refuse("there is no name here that the model declares");
    }
    const symbols::Tokens tokens(fresh, file->language);
    if (tokens[0].text != fresh || !tokens[0].isWord() || tokens[0].isIn(symbols::keywordsOf(file->language))) {
        refuse(fmt::format("'{}' is not a name, or is a keyword", fresh));
    }
    const symbols::Kinds byCase =
        file->language == Language::Fsp ? ~(symbols::Value | symbols::Variable)
        : file->language == Language::Archface
            ? symbols::Constant | symbols::Collection | symbols::Fluent | symbols::Property | symbols::Decision
            : 0;
    const symbols::Symbol& own = *declarations[0].symbol;
    const bool isLabel = own.at.begin > 0 && declarations[0].file->text[own.at.begin - 1] == '"';
    if ((own.kind & byCase) != 0 && !isLabel && startsWithCapital(fresh) != startsWithCapital(use->name)) {
        refuse(fmt::format("this name must {}start with a capital", startsWithCapital(use->name) ? "" : "not "));
    }
    if (isSharedThroughMacro()) {
        refuse(fmt::format("a macro uses {}, and several processes have their own", use->name));
    }
    if (fresh != use->name && clashesWith(fresh)) {
        refuse(fmt::format("the model already has something named {}", fresh));
    }
    Json changes = Json::object();
    forEachUse([&](const TextFile& other, const symbols::Use& found) {
        changes[other.uri].push_back(editOf(other, found.at, fresh));
    });
    return object({{"changes", changes}});
}

} // namespace partialmodel::lsp
