#include "api/model_data.hpp"
#include "support/disk.hpp"

#include <partialmodel/edit.hpp>

#include <limits>

namespace partialmodel {

void replaceSources(const Model& model, const Resolution& resolution) {
    const model::Sources& sources = model.data().model.sources;
    std::map<std::string_view, std::string_view> originals;
    for (model::FileId file = 0; file < model.data().fileCount; ++file) {
        originals.emplace(sources.name(file), sources.text(file));
    }
    for (const SourceText& file : resolution.changed) {
        if (readFile(file.name, std::numeric_limits<std::size_t>::max()) != originals.at(file.name)) {
            throw InputError(std::vector{Diagnostic{
                .position = {file.name}, .message = "the file was edited after it was read, so nothing is replaced"}});
        }
    }
    // Half of the edits would leave no model: one file may have lost a decision that another still tests.
    std::size_t replaced = 0;
    try {
        for (; replaced < resolution.changed.size(); ++replaced) {
            replaceFile(resolution.changed[replaced].name, resolution.changed[replaced].text);
        }
    } catch (const InputError&) {
        for (const SourceText& file : std::span(resolution.changed).first(replaced)) {
            replaceFile(file.name, originals.at(file.name));
        }
        throw;
    }
}

} // namespace partialmodel
