#include "evidence.hpp"
#include "result_text.hpp"
#include "terminal.hpp"

#include <partialmodel/text.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace pmsat {
namespace {

using namespace partialmodel;

/// What the verdicts are about, since an assumption or a constant changes what they mean.
std::string describeSubject(const Verification& verification) {
    std::string text = "Certificate for " + verification.options.system + "\n";
    for (const std::string& file : verification.files) {
        text += fmt::format("  in {}\n", withoutControls(file));
    }
    for (const auto& [name, value] : verification.options.constants) {
        text += fmt::format("  with {} = {}\n", name, value);
    }
    for (const auto& [name, value] : verification.options.macros) {
        text += withoutControls(fmt::format("  with {} = {}", name, value)) + '\n';
    }
    for (const std::string& decision : verification.options.decisions) {
        text += fmt::format("  deciding {}\n", withoutControls(decision));
    }
    for (const std::string& assumption : verification.options.assumptions) {
        text += fmt::format("  assuming {}\n", withoutControls(assumption));
    }
    for (std::size_t index = 0; index < verification.options.formulas.size(); ++index) {
        text += fmt::format("  where ltl{} is {}\n", index + 1, withoutControls(verification.options.formulas[index]));
    }
    return text;
}

ExitCode runVerify(const Invocation& invocation) {
    const std::vector<std::string>& paths = invocation.values("PATH");
    const Verification verification = verify(paths[0], {paths.begin() + 1, paths.end()}, invocation.control());
    if (verification.refusal) {
        printDiagnostics({{.position = {paths[0]},
                           .message = "the certificate is refused: " + withoutControls(*verification.refusal)}});
        if (invocation.wantsJson()) {
            printJson({{"status", "refused"}, {"reason", *verification.refusal}});
        }
        return ExitCode::Refuted;
    }
    const std::vector<Evidence>& results = verification.results;
    const std::size_t confirmed = std::ranges::count(results, true, &Evidence::confirmed);
    if (invocation.wantsJson()) {
        const LoadOptions& options = verification.options;
        printJson({{"status", confirmed == 0               ? "unconfirmed"
                              : confirmed < results.size() ? "partly"
                                                           : "confirmed"},
                   {"files", verification.files},
                   {"system", options.system},
                   {"constants", options.constants},
                   {"macros", options.macros},
                   {"decide", options.decisions},
                   {"assumptions", options.assumptions},
                   {"formulas", options.formulas},
                   {"results", pmsat::toJson(results)},
                   {"omitted", verification.omitted}});
    } else {
        printText(fmt::format("{}\n{}\nConfirmed {} of {}.\n", describeSubject(verification),
                              pmsat::describe(results, "confirmed", "said to be "), confirmed,
                              counted(results.size(), "verdict")));
        if (!verification.omitted.empty()) {
            printText(fmt::format("The certificate says nothing of {}.\n", listed(verification.omitted)));
        }
    }
    const bool enough = confirmed > 0 && (confirmed == results.size() || !invocation.has("--strict"));
    return enough ? ExitCode::Success : ExitCode::Unknown;
}

const Registration verifyCommand({
    .name = "verify",
    .summary = "Check a certificate against its model, without the engines",
    .examples = {"pm-sat check copier.arch --certificate proof && pm-sat verify proof",
                 "pm-sat verify proof copier.arch"},
    .flags = {{.names = "PATH",
               .kind = Flag::Kind::Texts,
               .help = "the certificate's folder, then the model's files if not those that it names",
               .required = true}},
    .run = runVerify,
    .readsModel = false,
});

} // namespace

std::string describe(const std::vector<Evidence>& evidence, const std::string& success, const std::string& doubt) {
    std::string text;
    for (const Evidence& item : evidence) {
        std::string checked = item.obligations.empty() ? "" : counted(item.obligations.size(), "obligation");
        if (item.traces > 0) {
            checked += fmt::format("{}{} replayed", checked.empty() ? "" : ", ", counted(item.traces, "trace"));
        }
        text += fmt::format("  {}: {}{}, {}{}\n", item.property, item.confirmed ? "" : doubt,
                            toString(item.verdict) + (item.fairness.empty() || item.fairness == "choice"
                                                          ? ""
                                                          : " with --fairness " + item.fairness),
                            item.confirmed ? success : "no certificate: " + withoutControls(item.missing),
                            checked.empty() ? "" : " (" + checked + ")");
    }
    return text;
}

Json toJson(const std::vector<Evidence>& evidence) {
    Json list = Json::array();
    for (const Evidence& item : evidence) {
        list.push_back({{"property", item.property},
                        {"verdict", toString(item.verdict)},
                        {"confirmed", item.confirmed},
                        {"fairness", item.fairness.empty() ? Json() : Json(item.fairness)},
                        {"missing", item.confirmed ? Json() : Json(item.missing)},
                        {"obligations", item.obligations},
                        {"traces", item.traces}});
    }
    return list;
}

} // namespace pmsat
