#include "api/model_data.hpp"

#include <algorithm>

namespace partialmodel {
namespace {

std::vector<std::string> namesOf(const model::Network& network, model::Role role) {
    std::vector<std::string> names;
    for (const model::Process& process : network.processes) {
        if (process.role == role) {
            names.push_back(process.name);
        }
    }
    return names;
}

} // namespace

Notation Model::notation() const {
    return data_->model.notation;
}

const std::string& Model::system() const {
    return data_->model.system;
}

const std::vector<std::string>& Model::systems() const {
    return data_->model.systems;
}

std::vector<std::string> Model::properties() const {
    std::vector<std::string> names;
    for (const model::Property& property : data_->model.properties) {
        names.push_back(property.name);
    }
    return names;
}

std::vector<std::string> Model::threads() const {
    return namesOf(data_->model.network, model::Role::Thread);
}

std::vector<std::string> Model::protocols() const {
    return namesOf(data_->model.network, model::Role::Protocol);
}

std::vector<std::filesystem::path> Model::files() const {
    const model::Sources& sources = data_->model.sources;
    std::vector<std::filesystem::path> paths;
    for (model::FileId file = 0; file < data_->fileCount; ++file) {
        paths.emplace_back(sources.name(file));
    }
    paths.insert(paths.end(), sources.imports.begin(), sources.imports.end());
    return paths;
}

const std::vector<Diagnostic>& Model::diagnostics() const {
    return data_->model.diagnostics;
}

} // namespace partialmodel
