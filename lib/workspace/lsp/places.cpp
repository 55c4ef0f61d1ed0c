#include "workspace/lsp/places.hpp"

namespace partialmodel::lsp {

Place Places::of(const Position& position) const {
    FilePointer file;
    for (const FilePointer& text : project_.texts) {
        file = text->path == position.file ? text : file;
    }
    file = file ? file : files_.at(position.file);
    return {file, file ? file->wordFrom(file->offsetOf(position)) : Span()};
}

Place Places::ofOrStart(const Position& position) const {
    Place place = of(position);
    for (const FilePointer& text : project_.texts) {
        if (!place.file && text->version) {
            place = {text, text->wordFrom(0)};
        }
    }
    return place.file || project_.texts.empty() ? place : Place{project_.texts.back()};
}

std::pair<FilePointer, const symbols::Symbol*> Places::system() const {
    std::pair<FilePointer, const symbols::Symbol*> found;
    for (const FilePointer& text : project_.texts) {
        for (const symbols::Symbol& symbol : text->index().symbols) {
            // Promela's system has no name. It starts with `init`, or else with its first process.
            const bool fits = text->language == Language::Promela ? found.second == nullptr || symbol.name == "init"
                                                                  : symbol.name == project_.loaded->model->system();
            if (fits && (symbol.kind == symbols::Process || symbol.kind == symbols::Connector)) {
                found = {text, &symbol};
            }
        }
    }
    return found;
}

Place Places::ofProperty(std::size_t index) const {
    const Position& position = project_.loaded->properties[index].position;
    if (position.line == 0) {
        if (const auto [file, symbol] = system(); symbol != nullptr) {
            return {file, symbol->at};
        }
    }
    return ofOrStart(position);
}

} // namespace partialmodel::lsp
