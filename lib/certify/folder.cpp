#include "certify/folder.hpp"

#include "certify/digest.hpp"
#include "support/disk.hpp"

#include <partialmodel/certificate.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace partialmodel {
namespace proof {
namespace {

namespace fs = std::filesystem;

constexpr const char* documentName = "certificate.json";
constexpr const char* sealName = "certificate.digest";
constexpr std::string_view sealSignature = "pm-sat digest ";
constexpr std::size_t maxCertificateFileBytes = std::size_t{1} << 30U;
constexpr std::size_t longestNameInFileName = 40;

[[noreturn]] void fail(const fs::path& path, std::string message) {
    throw InputError(std::vector{Diagnostic{.position = {path.string()}, .message = std::move(message)}});
}

std::string sealOf(const std::string& text) {
    return fmt::format("{}{}\n", sealSignature, digest(text));
}

bool isFile(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool startsWith(const fs::path& file, std::string_view signature) {
    std::string start(signature.size(), '\0');
    return isFile(file) && std::ifstream(file).read(start.data(), std::ssize(start)) && start == signature;
}

void requireReplaceable(const fs::path& file, std::string_view signature) {
    std::error_code ignored;
    if (fs::exists(fs::symlink_status(file, ignored)) && !startsWith(file, signature)) {
        fail(file, "this is not part of a certificate, and would be overwritten; choose another folder");
    }
}

void removeOtherObligations(const fs::path& folder, const ObligationFiles& kept) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename();
        if (name.ends_with(".cnf") && !kept.contains(name) && startsWith(entry, obligationSignature(name))) {
            fs::remove(entry, ignored);
        }
    }
}

} // namespace

std::string obligationFileName(std::size_t index, const std::string& property, const std::string& kind) {
    std::string name = property.substr(0, longestNameInFileName);
    std::ranges::replace_if(
        name, [](unsigned char c) { return c >= 0x80 || std::isalnum(c) == 0; }, '_');
    return fmt::format("{}-{}.{}.cnf", index + 1, name, kind);
}

std::string obligationSignature(const std::string& fileName) {
    return fmt::format("c pm-sat obligation {}\n", fileName);
}

FolderContents::FolderContents(const Document& source, ObligationFiles files)
    : document(toText(source)), seal(sealOf(document)), obligations(std::move(files)) {}

void writeCertificate(const fs::path& folder, const FolderContents& contents) {
    const ObligationFiles& files = contents.obligations;
    prepareCertificateFolder(folder);
    for (const auto& [name, text] : files) {
        requireReplaceable(folder / name, obligationSignature(name));
    }
    for (const auto& [name, text] : files) {
        replaceFile(folder / name, text);
    }
    replaceFile(folder / documentName, contents.document);
    replaceFile(folder / sealName, contents.seal);
    removeOtherObligations(folder, files);
}

std::string readRequiredFile(const fs::path& file) {
    if (!isFile(file)) {
        throw Refusal(file.string() + " is missing");
    }
    return readFile(file, maxCertificateFileBytes);
}

Document readCertificate(const fs::path& folder) {
    if (!isFile(folder / documentName) && !isFile(folder / sealName)) {
        fail(folder, "this is not a folder with a certificate; `pm-sat check --certificate DIR` writes one");
    }
    const std::string text = readRequiredFile(folder / documentName);
    if (!isJson(text)) {
        fail(folder / documentName, "the certificate is malformed: it is not JSON");
    }
    if (readRequiredFile(folder / sealName) != sealOf(text)) {
        throw Refusal(fmt::format("{} does not match {}: one has been changed", documentName, sealName));
    }
    try {
        return parseDocument(text);
    } catch (const std::invalid_argument& fault) {
        fail(folder / documentName, fmt::format("the certificate is malformed: {}", fault.what()));
    }
}

} // namespace proof

void prepareCertificateFolder(const std::filesystem::path& folder) {
    using namespace proof;
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) {
        fail(folder, "cannot make the certificate's folder: " + error.message());
    }
    requireReplaceable(folder / documentName, documentSignature);
    requireReplaceable(folder / sealName, sealSignature);
}

} // namespace partialmodel
