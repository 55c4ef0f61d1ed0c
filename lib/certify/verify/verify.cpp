#include "api/model_data.hpp"
#include "certify/digest.hpp"
#include "certify/verify/claim.hpp"

// When the library is one unit, this must come before the directive below makes `Decision` ambiguous.
#include <partialmodel/decisions.hpp>

#include <fmt/format.h>

#include <set>

namespace partialmodel {
namespace {

using namespace proof;
namespace fs = std::filesystem;

Model loadRecorded(const Document& document, const fs::path& folder, const std::vector<fs::path>& given,
                   const Control& control) {
    if (document.files.empty() || (!given.empty() && given.size() != document.files.size())) {
        throw Refusal(fmt::format("it is for another model, which has {} files", document.files.size()));
    }
    std::vector<SourceText> texts;
    for (const Document::File& file : document.files) {
        std::error_code ignored;
        fs::path path = given.empty() ? folder / file.path : given[texts.size()];
        // In a copy of a project, an absolute path still leads to the original.
        if (given.empty() && fs::is_regular_file(folder / file.relativePath, ignored) &&
            !fs::equivalent(path, folder / file.relativePath, ignored)) {
            path = folder / file.relativePath;
        }
        if (!given.empty() && !fs::is_regular_file(path, ignored)) {
            throw InputError("cannot read the model's file " + path.string());
        }
        texts.push_back({path.string(), readRequiredFile(path)});
        if (digest(texts.back().text) != file.digest) {
            throw Refusal(fmt::format("it is for another model: {} is not the text that was checked", path.string()));
        }
    }
    return Model::parse(texts, document.options, control);
}

Evidence confirm(const Subject& subject, const Claim& claim, std::size_t index, const fs::path& folder,
                 const Budget& budget) {
    budget.report([&] { return "verifying " + claim.property; });
    const std::vector<Obligation> obligations = obligationsOf(subject, claim, budget);
    const ObligationFiles files = filesOf(index, claim, obligations);
    for (const auto& [name, text] : files) {
        if (readRequiredFile(folder / name) != text) {
            throw Refusal(name + " is not the obligation that follows from the model and the evidence");
        }
    }
    for (const Obligation& obligation : obligations) {
        discharge(obligation, budget);
    }
    return summarise(subject, claim, files);
}

/// Version 0.1.0 had another order of actions, and other guards on long paths. Its certificates need the model that
/// way.
Model withFingerprint(const Model& model, const std::string& expected, const Control& control) {
    const Model::Data& data = model.data();
    if (fingerprint(data.model) == expected) {
        return model;
    }
    if (data.fileCount == 0 || data.options.asFirstRelease) {
        throw Refusal("it is for another model: the processes, the constraints or the properties differ");
    }
    std::vector<SourceText> texts;
    for (model::FileId file = 0; file < data.fileCount; ++file) {
        texts.push_back({data.model.sources.name(file), data.model.sources.text(file)});
    }
    LoadOptions options = data.options;
    options.asFirstRelease = true;
    return withFingerprint(Model::parse(texts, options, control), expected, control);
}

Verification verifyWith(const fs::path& folder, const std::function<Model(const Document&)>& load,
                        const Control& control) {
    std::string context;
    try {
        const Document document = readCertificate(folder);
        const Model model = withFingerprint(load(document), document.fingerprint, control);
        const Model::Data& data = model.data();
        Verification verification{.options = data.options};
        verification.options.system = model.system();
        for (model::FileId file = 0; file < data.fileCount; ++file) {
            verification.files.push_back(data.model.sources.name(file));
        }
        const Budget budget(control);
        const Subject subject(data.model);
        std::set<std::string> claimed;
        for (const Claim& claim : document.claims) {
            context = claim.property + ": ";
            claimed.insert(claim.property);
            verification.results.push_back(confirm(subject, claim, verification.results.size(), folder, budget));
        }
        for (std::size_t id = 0; id < subject.properties.size(); ++id) {
            if (data.model.properties[id].byDefault && !claimed.contains(subject.properties[id])) {
                verification.omitted.push_back(subject.properties[id]);
            }
        }
        return verification;
    } catch (const Refusal& refusal) {
        return {context + refusal.what()};
    }
}

} // namespace

Verification verify(const fs::path& folder, const std::vector<fs::path>& files, const Control& control) {
    const auto load = [&](const Document& document) { return loadRecorded(document, folder, files, control); };
    return verifyWith(folder, load, control);
}

Verification verifyAgainst(const fs::path& folder, const Model& model, const Control& control) {
    const auto given = [&](const Document&) { return model; };
    return verifyWith(folder, given, control);
}

} // namespace partialmodel
