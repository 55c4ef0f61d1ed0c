#include "workspace/changes/snapshot.hpp"

#include "workspace/symbols/grouping.hpp"
#include "workspace/temporary_folder.hpp"

#include <set>

namespace partialmodel::changes {

Snapshot::Snapshot(const Repository& repository, const std::string& commit, const Paths& paths) {
    std::set<std::string> seen(paths.begin(), paths.end());
    std::vector<SourceText>* into = &files;
    for (Paths wanted = paths; !wanted.empty(); into = &imports) {
        const std::map<std::string, std::string> found = repository.list(commit, wanted);
        for (const std::string& path : std::exchange(wanted, {})) {
            if (!found.contains(path)) {
                continue;
            }
            into->push_back({path, repository.read(found.at(path))});
            // A file that is included can have any extension.
            const symbols::Language named = symbols::languageOf(path);
            const symbols::Index index(into->back().text,
                                       named == symbols::Language::None ? symbols::Language::Promela : named);
            readsDisk = readsDisk || !index.imports.empty() || named == symbols::Language::Aut;
            for (const std::string& import : index.imports) {
                const std::string other = symbols::importedPath(path, import);
                if (!other.empty() && !other.starts_with('/') && !(other + '/').starts_with("../") &&
                    other.find('\0') == std::string::npos && seen.insert(other).second) {
                    importPaths.push_back(wanted.emplace_back(other));
                }
            }
        }
    }
}

bool Snapshot::has(const std::string& path) const {
    return std::any_of(files.begin(), files.end(), [&](const SourceText& file) { return file.name == path; });
}

Model Snapshot::load(const std::string& label, const LoadOptions& options, const Control& control) const {
    std::vector<SourceText> texts = files;
    if (!readsDisk) {
        for (SourceText& text : texts) {
            // Some systems are named after their file, and the label must not become part of that.
            text.name = label + (text.name.find('/') == std::string::npos ? ":./" : ":") + text.name;
        }
        return Model::parse(texts, options, control);
    }
    // The loaders read imports from disk, where the work tree may have other versions of them.
    const TemporaryFolder folder;
    for (const SourceText& import : imports) {
        folder.write(import.name, import.text);
    }
    for (SourceText& text : texts) {
        text.name = folder.write(text.name, text.text);
    }
    try {
        return Model::parse(texts, options, control);
    } catch (const InputError& error) {
        std::vector<Diagnostic> diagnostics = error.diagnostics();
        const std::string prefix = folder.path().lexically_normal().string() + '/';
        for (Diagnostic& diagnostic : diagnostics) {
            for (std::string* text : {&diagnostic.position.file, &diagnostic.message}) {
                if (const std::size_t at = text->find(prefix); at != std::string::npos) {
                    text->replace(at, prefix.size(), label + ':');
                }
            }
        }
        throw InputError(std::move(diagnostics));
    }
}

} // namespace partialmodel::changes
