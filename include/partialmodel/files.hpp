// Writes a result to disk without losing a file.
//
//     const Model model = Model::load({"table.fsp"});
//     refuseToReplace("table.pml", model.files());
//     replaceFile("table.pml", exportModel(model, {.format = Format::Promela}).text);

#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace partialmodel {

/// Throws an `InputError` if `output` is one of the inputs, by any name or link.
void refuseToReplace(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs);

/// Leaves the file either as it was or wholly replaced, and keeps its links, its owner and its permissions. A device, a
/// pipe or a name such as /dev/stdout is written to, and never emptied. Throws `InputError`, also for a read-only file.
void replaceFile(const std::filesystem::path& path, std::string_view text);

} // namespace partialmodel
