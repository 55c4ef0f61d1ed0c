#pragma once

#include "certify/document.hpp"

namespace partialmodel::proof {

/// DIMACS texts by the names of their files.
using ObligationFiles = std::map<std::string, std::string>;

/// A safe name for an obligation of the claim with this index.
std::string obligationFileName(std::size_t index, const std::string& property, const std::string& kind);
/// The first line of that file, by which it is known for a part of a certificate.
std::string obligationSignature(const std::string& fileName);

/// The texts of a certificate's files.
struct FolderContents {
    FolderContents(const Document& source, ObligationFiles files);

    std::string document;
    std::string seal;
    ObligationFiles obligations;
};

/// Replaces the folder's certificate, and touches no other file. Throws `InputError`.
void writeCertificate(const std::filesystem::path& folder, const FolderContents& contents);

/// Throws `Refusal` if the document has changed since it was written, and `InputError` if it is malformed.
Document readCertificate(const std::filesystem::path& folder);
/// Throws `Refusal` if there is no such file.
std::string readRequiredFile(const std::filesystem::path& file);

} // namespace partialmodel::proof
