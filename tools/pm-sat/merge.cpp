#include "command.hpp"

#include <partialmodel/edit.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

ExitCode runMerge(const Invocation& invocation) {
    std::vector<Model> models;
    for (const std::string& file : invocation.values("FILE")) {
        models.push_back(Model::load({file}, invocation.loadOptions(), invocation.control()));
        invocation.protect(models.back().files());
        invocation.warn(models.back().diagnostics());
    }
    const Merger merger = merge(models, invocation.control());
    invocation.warn(merger.diagnostics);
    invocation.deliver(merger.text);
    return ExitCode::Success;
}

const Registration mergeCommand({
    .name = "merge",
    .summary = "Make one partial model whose designs are the given certain ones, one to a file",
    .examples = {"pm-sat merge draft.arch final.arch -o both.arch"},
    .flags = {{"-o,--output", Flag::Kind::Text, "FILE", "write the model to this file"}},
    .run = runMerge,
});

} // namespace
} // namespace pmsat
