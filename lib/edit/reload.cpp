#include "edit/reload.hpp"

#include "archface/load.hpp"
#include "fsp/load.hpp"

namespace partialmodel::edit {

model::Sources filesOf(const model::Sources& sources, std::size_t fileCount) {
    model::Sources files;
    for (model::FileId file = 0; file < fileCount; ++file) {
        files.add(sources.name(file), sources.text(file));
    }
    return files;
}

model::PartialModel reload(model::Notation notation, model::Sources files, const LoadOptions& options,
                           const Budget& budget) {
    return notation == model::Notation::Fsp ? fsp::load(std::move(files), options, budget)
                                            : archface::load(std::move(files), options, budget);
}

} // namespace partialmodel::edit
