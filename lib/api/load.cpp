#include "archface/load.hpp"
#include "api/model_data.hpp"
#include "features/files.hpp"
#include "fsp/load.hpp"
#include "promela/load.hpp"
#include "promela/tokens.hpp"
#include "support/disk.hpp"
#include "verdict/overflows.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel {
namespace {

constexpr std::size_t maxFileBytes = std::size_t{256} << 20U;

[[noreturn]] void refuse(const std::string& file, std::string message) {
    throw InputError(std::vector{Diagnostic{.position = {file}, .message = std::move(message)}});
}

model::Notation notationOf(const std::string& name) {
    if (promela::isPromela(name)) {
        return model::Notation::Promela;
    }
    std::string extension = std::filesystem::path(name).extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
    if (extension != ".arch" && extension != ".fsp" && extension != ".lts" && extension != ".aut" &&
        features::formatOf(name) == features::Format::None) {
        refuse(name, "cannot tell the notation: the name must end in .arch for Archface-U, or in .fsp or .lts for FSP, "
                     "or in .pml for Promela, or in .aut, or in .uvl, .dimacs or .cnf for a feature model");
    }
    return extension == ".arch" ? model::Notation::Archface : model::Notation::Fsp;
}

} // namespace

bool isPromelaFile(const std::string& name) {
    return promela::isPromela(name);
}

Model Model::load(const std::vector<std::filesystem::path>& files, const LoadOptions& options, const Control& control) {
    std::vector<SourceText> texts;
    texts.reserve(files.size());
    for (const std::filesystem::path& file : files) {
        texts.push_back({file.string(), readFile(file, maxFileBytes)});
    }
    return parse(texts, options, control);
}

Model Model::parse(const std::vector<SourceText>& texts, const LoadOptions& options, const Control& control) {
    if (texts.empty()) {
        throw InputError("a model needs at least one file");
    }
    const bool isPromela = std::ranges::any_of(texts, promela::isPromela, &SourceText::name);
    const model::Notation notation = isPromela ? model::Notation::Promela : notationOf(texts.front().name);
    if (!isPromela && (!options.macros.empty() || !options.decisions.empty() || options.processes > 0)) {
        throw InputError("--decide, --processes and macros apply only to Promela");
    }
    model::Sources sources;
    for (const SourceText& text : texts) {
        if (notationOf(text.name) != notation &&
            (!isPromela || features::formatOf(text.name) == features::Format::None)) {
            refuse(text.name, "the files of one model must all be Archface-U, or all be FSP and feature models, or all "
                              "be Promela and feature models");
        }
        if (text.text.size() > maxFileBytes) {
            refuse(text.name, fmt::format("the text is larger than the limit of {} MB", maxFileBytes >> 20U));
        }
        sources.add(text.name, text.text);
    }
    const Budget budget(control);
    auto data = std::make_shared<Data>(Data{isPromela ? promela::load(std::move(sources), options, budget)
                                            : notation == model::Notation::Archface
                                                ? archface::load(std::move(sources), options, budget)
                                                : fsp::load(std::move(sources), options, budget),
                                            texts.size(), options});
    validate(data->model.network);
    if (options.strict) {
        verdict::clearUnreachableOverflows(data->model, control);
        refuseWarnings(data->model.diagnostics);
    }
    return Model(std::move(data));
}

} // namespace partialmodel
