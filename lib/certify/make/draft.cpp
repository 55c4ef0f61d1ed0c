#include "certify/make/certify.hpp"

namespace partialmodel {

CertificateDraft gatherEvidence(const Model& model, const Results& results, const std::filesystem::path& folder,
                                const CheckOptions& options, const Control& control) {
    proof::Draft draft = proof::draftCertificate(model, results, folder, options, control);
    return {std::move(draft.evidence),
            [folder, contents = std::move(draft.contents)] { proof::writeCertificate(folder, contents); }};
}

} // namespace partialmodel
