// Evidence for verdicts, which can be checked without trusting the engines. Link partialmodel::certify.
//
//     const Model model = Model::load({"copier.arch"});
//     certify(model, check(model, {.keepEvidence = true}), "proof");
//     const Verification verification = verify("proof");
//     if (verification.refusal) {
//         std::cout << *verification.refusal << '\n';
//     }

#pragma once

#include <partialmodel/check.hpp>

namespace partialmodel {

/// What a certificate holds for one property.
struct Evidence {
    std::string property;
    Verdict verdict = Verdict::Unknown;
    /// Whether the evidence establishes both columns of the verdict's table. If not, `missing` says why.
    bool confirmed = false;
    std::string missing;
    /// The DIMACS files in the folder. Each has been solved, and is unsatisfiable.
    std::vector<std::string> obligations;
    /// The number of traces, each of which has been replayed.
    std::size_t traces = 0;
    /// For a liveness property, the fairness that the verdict is about, as `--fairness` spells it. Otherwise empty.
    std::string fairness;
};

/// Makes the folder if need be. Throws `InputError` if it cannot, or if a certificate would overwrite a file that is
/// not part of one. `certify` does this too, but calling it first saves a long check from being wasted.
void prepareCertificateFolder(const std::filesystem::path& folder);

/// Checks the evidence for what `check` or `explain` answered with these options, and writes it to the folder in place
/// of any earlier certificate. A result that has no evidence is proved again. A limit or a cancellation leaves a
/// verdict unconfirmed. Throws `InputError`.
std::vector<Evidence> certify(const Model& model, const Results& results, const std::filesystem::path& folder,
                              const CheckOptions& options = {}, const Control& control = {});

struct Verification {
    /// If given, the certificate is wrong or is for another model, and there are no results.
    std::optional<std::string> refusal;
    /// What the results are about.
    std::vector<std::string> files;
    LoadOptions options;
    std::vector<Evidence> results;
    /// The properties that `check` takes by default, and that the certificate says nothing of.
    std::vector<std::string> omitted;
};

/// Checks a certificate against the files that it names or, if there are any, against these, with the options that it
/// records. Both throw `InputError` if the folder holds no readable certificate, and may throw `Interrupted`.
Verification verify(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files = {},
                    const Control& control = {});
Verification verifyAgainst(const std::filesystem::path& folder, const Model& model, const Control& control = {});

/// `certify` in two steps, for a program that may have to end in the middle of the first, which changes no file.
struct CertificateDraft {
    std::vector<Evidence> evidence;
    /// Writes the certificate to its folder. Throws `InputError`.
    std::function<void()> write;
};
CertificateDraft gatherEvidence(const Model& model, const Results& results, const std::filesystem::path& folder,
                                const CheckOptions& options = {}, const Control& control = {});

} // namespace partialmodel
