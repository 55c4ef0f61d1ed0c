#pragma once

#include "certify/folder.hpp"

#include <partialmodel/certificate.hpp>

namespace partialmodel::proof {

struct Draft {
    std::vector<Evidence> evidence;
    FolderContents contents;
};

/// All of `certify` but the writing. It changes no file, so a program may end in the middle of it.
Draft draftCertificate(const Model& model, const Results& results, const std::filesystem::path& folder,
                       const CheckOptions& options, const Control& control);

} // namespace partialmodel::proof
