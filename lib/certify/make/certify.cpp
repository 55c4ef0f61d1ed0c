#include "certify/make/certify.hpp"

#include "api/model_data.hpp"
#include "certify/digest.hpp"
#include "certify/make/search.hpp"
#include "certify/verify/claim.hpp"
#include "certify/verify/induction.hpp"
#include "certify/verify/program_claim.hpp"
#include "engine/invariants/prover.hpp"
#include "support/distinct_names.hpp"
#include "verdict/investigation.hpp"
#include "verdict/proof.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace partialmodel {
namespace {

using namespace proof;
using namespace std::chrono_literals;
namespace fs = std::filesystem;

/// Without a deadline, the evidence for one verdict may take this long, and so many times as long as the verdict did.
constexpr auto leastAllowance = 60s;
constexpr double allowancePerCheckTime = 20;

Budget::Clock::duration allowanceFor(const Result& result) {
    const std::chrono::duration<double> extra(allowancePerCheckTime * result.statistics.seconds);
    return leastAllowance + ceil<std::chrono::seconds>(extra);
}

/// The portfolio up to its round of methods that yield an invariant, which gets all the time there is.
Tuning untilAnInvariant() {
    Tuning tuning;
    while (tuning.portfolio.rows.back().allowance != schedule::Allowance::ForInvariant) {
        tuning.portfolio.rows = tuning.portfolio.rows.first(tuning.portfolio.rows.size() - 1);
    }
    tuning.portfolio.forInvariant = 24h;
    tuning.portfolio.shareForInvariant = 1;
    return tuning;
}

/// Gathers the evidence for one result, and checks it as `verify` will.
class Certifier {
public:
    Certifier(const Subject& subject, const Result& result, const std::string& name, CheckOptions options,
              const Budget& budget)
        : subject_(subject), result_(result), options_(std::move(options)), budget_(budget),
          property_(subject.property(name)),
          proof_(result.proof && result.proof->property == &property_ ? *result.proof : none_),
          claim{name, result.verdict} {
        options_.keepEvidence = false;
        claim.fairness =
            property_.as<model::Temporal>() != nullptr && isLiveness(property_) ? options_.fairness : Fairness::Choice;
    }

    void run() {
        const std::string obstacle = claim.missing = findObstacle();
        try {
            budget_.report([&] { return "certifying " + result_.property; });
            if (result_.counterexample && !property_.isPossibility && !subject_.network.hasVariables() &&
                !isBeyondProgramCertificates()) {
                addTraces(subject_, engine::Task(subject_.network, property_, options_),
                          subject_.design(stored(result_.counterexample->design)),
                          proof_.counterexample ? &*proof_.counterexample : nullptr,
                          obstacle.empty() && result_.verdict == Verdict::False, claim, budget_);
            }
            if (claim.missing.empty() && result_.witness) {
                claim.witness = stored(*result_.witness);
                addInvariant();
            } else if (obstacle.empty() && claim.missing.empty()) {
                obligations = discharged(budget_);
            }
        } catch (const Interrupted& interruption) {
            giveUp(interruption.what());
        } catch (const std::bad_alloc&) {
            giveUp("the machine ran out of memory");
        }
        claim.missing = obstacle.empty() ? claim.missing : obstacle;
    }

private:
    static Design stored(const Design& design) {
        Design result;
        for (const auto& [name, value] : design) {
            result[asStored(name)] = value;
        }
        return result;
    }

    bool isBeyondProgramCertificates() const { return subject_.network.program && !coversInProgram(property_); }

    std::string findObstacle() const {
        if (result_.verdict == Verdict::Inconsistent) {
            return "there is no design";
        }
        if (!result_.proved) {
            return result_.verdict == Verdict::Unknown ? "there is no verdict" : "the verdict rests on a bound";
        }
        if (subject_.network.hasVariables()) {
            return "certificates do not cover processes with variables";
        }
        if (isBeyondProgramCertificates()) {
            return "certificates of Promela cover only deadlock, safety and []p";
        }
        if (property_.isPossibility) {
            return "certificates do not cover 'possible'";
        }

        return "";
    }

    void giveUp(const std::string& reason) {
        claim.missing = "the search for evidence stopped: " + reason;
        claim.invariant.reset();
        claim.traces.resize(std::min<std::size_t>(claim.traces.size(), 1));
    }

    std::vector<Obligation> discharged(const Budget& budget) const {
        std::vector<Obligation> all = obligationsOf(subject_, claim, budget);
        for (const Obligation& obligation : all) {
            discharge(obligation, budget);
        }
        return all;
    }

    /// Whether the claim is complete with this invariant.
    bool accept(std::optional<Invariant> invariant, const Budget& budget) {
        claim.invariant = std::move(invariant);
        try {
            obligations = claim.invariant ? discharged(budget) : obligations;
        } catch (const Refusal& refusal) {
            lastFault_ = fmt::format(" (one was refused, as {})", refusal.what());
            claim.invariant.reset();
        }
        return claim.invariant.has_value();
    }

    void addInvariant() {
        if (property_.as<model::Consistency>() != nullptr) {
            if (!accept(Invariant{}, budget_)) {
                throw std::logic_error("the verifier refuses a verdict on consistency");
            }
            return;
        }
        // The reached states can be far harder to check than IC3's lemmas are to find, so they get only half the time.
        const Budget firstHalf = budget_.withTimeLimit(std::min(budget_.timeLeft(), allowanceFor(result_)) / 2);
        const auto attempt = [&](const Budget& budget, const std::function<engine::SharedInvariant()>& find) {
            try {
                const engine::SharedInvariant found = find();
                return found && accept(restate(subject_, taskFor(EngineKind::Auto), *found, budget), budget);
            } catch (const Interrupted& interruption) {
                budget_.check();
                lastFault_ = fmt::format(" ({})", interruption.what());
                return false;
            }
        };
        if (isLiveness(property_)) {
            const auto carried = [&] { return proof_.invariant ? proof_.invariant : proveLiveness(false, firstHalf); };
            if (!attempt(firstHalf, carried) && !attempt(budget_, [&] { return proveLiveness(true, budget_); })) {
                giveUp("the rules for liveness do not prove it" + lastFault_);
            }
            return;
        }
        const auto carried = [&] {
            return proof_.invariant           ? proof_.invariant
                   : subject_.network.program ? nullptr
                                              : prove(EngineKind::Auto, firstHalf);
        };
        if (!attempt(firstHalf, carried) && !attempt(budget_, [&] { return prove(EngineKind::Ic3, budget_); })) {
            giveUp("no invariant was found" + lastFault_);
        }
    }

    engine::Task taskFor(EngineKind kind) const {
        return {subject_.network,
                property_,
                {.engine = kind,
                 .fairness = options_.fairness,
                 .solver = options_.solver,
                 .threads = options_.threads,
                 .keepEvidence = true}};
    }

    engine::SharedInvariant proveLiveness(bool searches, const Budget& budget) const {
        const engine::Task task = taskFor(EngineKind::Auto);
        model::Designs designs(subject_.model, task.network(), budget, model::Holder::Either);
        if (result_.verdict == Verdict::True && designs.solver() != nullptr) {
            designs.tighten();
        }
        const logic::DesignSet asked =
            result_.verdict == Verdict::True ? designs.all : designs.space.only(subject_.design(*claim.witness));
        return engine::livenessEvidence({task, designs.space, asked}, asked, searches);
    }

    /// For a result that came without an invariant: the check did not keep evidence, or only a method that has none
    /// finished in time.
    engine::SharedInvariant prove(EngineKind kind, const Budget& budget) const {
        const engine::Task task = taskFor(kind);
        model::Designs designs(subject_.model, task.network(), budget, model::Holder::Either);
        const bool isForAll = result_.verdict == Verdict::True;
        const logic::DesignSet asked = isForAll ? designs.all : designs.space.only(subject_.design(*claim.witness));
        const auto shared = std::make_shared<engine::Shared>(untilAnInvariant());
        const verdict::Finding finding = verdict::investigate({task, designs.space, asked, shared},
                                                              verdict::Depth::Refute, isForAll ? &designs : nullptr);
        if (finding.counterexample) {
            throw std::logic_error("the search for a certificate found a violation of a property that was proved");
        }
        if (!finding.invariant) {
            budget.check();
        }
        return finding.invariant;
    }

    const Subject& subject_;
    const Result& result_;
    CheckOptions options_;
    const Budget& budget_;
    const model::Property& property_;
    const Proof none_;
    const Proof& proof_;
    std::string lastFault_;

public:
    Claim claim;
    std::vector<Obligation> obligations;
};

Document describe(const Model::Data& data, const fs::path& folder) {
    Document document{.options = data.options, .fingerprint = fingerprint(data.model)};
    for (model::FileId file = 0; file < data.fileCount; ++file) {
        std::error_code ignored;
        const fs::path path = fs::relative(fs::absolute(data.model.sources.name(file)), folder, ignored);
        document.files.push_back({path, path, digest(data.model.sources.text(file))});
    }
    return document;
}

} // namespace

Draft proof::draftCertificate(const Model& model, const Results& results, const fs::path& folder,
                              const CheckOptions& options, const Control& control) {
    Document document = describe(model.data(), folder);
    const Subject subject(model.data().model);
    const Budget whole(control);
    ObligationFiles files;
    std::vector<Evidence> evidence(results.results.size());
    document.claims.resize(evidence.size());
    std::vector<std::string> names;
    DistinctNames distinct;
    std::ranges::transform(results.results, std::back_inserter(names),
                           [&](const Result& result) { return distinct(asStored(result.property)); });
    // Evidence for liveness is the hardest to find, and must not use up the time that the other needs.
    std::vector<std::size_t> order(evidence.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_partition(order,
                                  [&](std::size_t index) { return !isLiveness(subject.property(names[index])); });
    for (const std::size_t index : order) {
        const Result& result = results.results[index];
        const Budget budget = control.deadline ? whole : whole.withTimeLimit(allowanceFor(result));
        Certifier certifier(subject, result, names[index], options, budget);
        certifier.run();
        ObligationFiles own = filesOf(index, certifier.claim, certifier.obligations);
        evidence[index] = summarise(subject, certifier.claim, own);
        files.merge(own);
        document.claims[index] = std::move(certifier.claim);
    }
    return {std::move(evidence), {document, std::move(files)}};
}

std::vector<Evidence> certify(const Model& model, const Results& results, const fs::path& folder,
                              const CheckOptions& options, const Control& control) {
    prepareCertificateFolder(folder);
    Draft draft = draftCertificate(model, results, folder, options, control);
    writeCertificate(folder, draft.contents);
    return std::move(draft.evidence);
}

} // namespace partialmodel
