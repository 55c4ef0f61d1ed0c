#include "workspace/lsp/java.hpp"

#include "workspace/lsp/files.hpp"
#include "workspace/temporary_folder.hpp"

namespace partialmodel::lsp {
namespace {

namespace fs = std::filesystem;

/// As `conform` does, it ignores a `c` or a `u` before a capital.
std::string withoutPrefix(std::string_view name) {
    const bool hasPrefix = name.size() > 1 && (name[0] == 'c' || name[0] == 'u') && name[1] >= 'A' && name[1] <= 'Z';
    return std::string(name.substr(hasPrefix ? 1 : 0));
}

bool holdsModel(const fs::path& folder) {
    const std::vector<fs::directory_entry> files = filesBelow(folder, [](const fs::path&) { return false; });
    return std::any_of(files.begin(), files.end(), [](const fs::directory_entry& file) {
        return symbols::languageOf(file.path().native()) == Language::Archface;
    });
}

/// The Java files below the nearest folder that has one of the model's classes. Tests, the output of builds and the
/// folders of other models are left out.
std::vector<fs::path> findCode(const CodeCheck& check) {
    const auto enters = [&](const fs::path& folder) {
        const std::string name = folder.filename();
        const bool leadsToModel = (check.folder.string() + '/').starts_with(folder.string() + '/');
        return leadsToModel ||
               (name != "test" && name != "tests" && name != "build" && name != "target" && !holdsModel(folder));
    };
    for (fs::path folder = check.folder; folder.is_absolute(); folder = folder.parent_path()) {
        std::vector<fs::path> found;
        bool hasClass = false;
        for (const fs::directory_entry& file : filesBelow(folder, enters)) {
            if (isJava(file.path().native())) {
                hasClass =
                    check.classes.contains(withoutPrefix(found.emplace_back(file.path()).stem().native())) || hasClass;
            }
        }
        if (hasClass) {
            std::sort(found.begin(), found.end());
            return found;
        }
        if (folder.native().size() <= check.root.native().size() || !folder.has_relative_path()) {
            break;
        }
    }
    return {};
}

} // namespace

CodeCheck::CodeCheck(Model checked, const std::vector<FilePointer>& files, JavaCode given, std::string workspace)
    : model(std::move(checked)), code(std::move(given)), folder(fs::path(files.back()->path).parent_path()),
      root(std::move(workspace)) {
    for (const FilePointer& file : files) {
        const symbols::Index& index = file->index();
        for (const symbols::Symbol& symbol : index.symbols) {
            if (symbol.kind == symbols::Component) {
                classes.insert(withoutPrefix(symbol.name));
            }
        }
        for (std::size_t at = 0; at < index.tokens.size(); ++at) {
            if (index.tokens[at].is("program") && index.tokens[at + 1].kind == symbols::Token::Kind::Quoted) {
                const std::string_view name = file->textOf(index.tokens[at + 1].inner());
                classes.emplace(name.substr(name.rfind('.') + 1));
            }
        }
    }
}

Conformance CodeCheck::run(const Control& control, const fs::path& helper) const try {
    JavaCode read = code;
    read.paths = code.paths.empty() ? findCode(*this) : javaFiles(code);
    if (read.paths.empty()) {
        return {};
    }
    std::optional<TemporaryFolder> copies;
    std::map<std::string, std::string> originals;
    for (fs::path& path : read.paths) {
        for (const FilePointer& file : unsaved) {
            if (file->path == path.lexically_normal().native()) {
                path = (copies ? *copies : copies.emplace())
                           .write(std::to_string(originals.size()) / path.filename(), file->text);
                originals[path] = file->path;
                break;
            }
        }
    }
    Conformance found = conform(model, read, control, helper);
    const auto restore = [&](Position& position) {
        position.file = originals.contains(position.file) ? originals[position.file] : position.file;
    };
    for (CodeProblem& problem : found.problems) {
        restore(problem.position);
        for (CodeProblem::Call& call : problem.path) {
            restore(call.position);
        }
    }
    for (Diagnostic& diagnostic : found.diagnostics) {
        restore(diagnostic.position);
    }
    found.restricted.reset();
    return found;
} catch (const std::exception& error) {
    return {.diagnostics = {{Severity::Note, {}, std::string("the Java code was not checked: ") + error.what()}}};
}

} // namespace partialmodel::lsp
