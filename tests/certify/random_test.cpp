// Certificates of random models, and forgeries of them, judged against the oracle.

#include "certify/make/search.hpp"
#include "certify/verify/claim.hpp"
#include "certify/verify/induction.hpp"
#include "certify/verify/replay.hpp"
#include "support/files.hpp"
#include "support/oracle.hpp"
#include "support/random_model.hpp"
#include "verdict/proof.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace partialmodel::testing {
namespace {

using proof::Claim;
using proof::Subject;

/// Whether the verifier takes a claim, given the DIMACS files that a forger would make for it.
bool accepts(const Subject& subject, const Claim& claim) {
    const Budget budget;
    try {
        for (const proof::Obligation& obligation : obligationsOf(subject, claim, budget)) {
            discharge(obligation, budget);
        }
        return true;
    } catch (const proof::Refusal&) {
        return false;
    }
}

bool holdsIn(const Subject& subject, const Claim& claim, const logic::Valuation& design) {
    return Oracle(subject.network, design).holds(subject.property(claim.property), claim.fairness);
}

/// Whether all that a confirmed claim says is so.
bool isRight(const Subject& subject, const Claim& claim) {
    const std::vector<logic::Valuation> designs = listDesigns(subject.model);
    const auto holding = std::ranges::count_if(designs, [&](const auto& d) { return holdsIn(subject, claim, d); });
    const Verdict verdict = holding == 0                     ? Verdict::False
                            : holding == std::ssize(designs) ? Verdict::True
                                                             : Verdict::Maybe;
    const auto refutes = [&](const proof::Trace& t) { return !holdsIn(subject, claim, subject.design(t.design)); };
    return claim.verdict == verdict && (!claim.witness || holdsIn(subject, claim, subject.design(*claim.witness))) &&
           std::ranges::all_of(claim.traces, refutes);
}

class Forger {
public:
    Forger(const Subject& subject, std::uint64_t seed)
        : subject_(subject), designs_(listDesigns(subject.model)), random_(seed) {}

    /// Changes the verdict or the property, drops the evidence against it, and makes up what is lacking.
    Claim forge(Claim claim) {
        if (below(3) == 0) {
            claim.property = subject_.properties[below(subject_.properties.size())];
        }
        claim.verdict = static_cast<Verdict>(below(3));
        claim.fairness = below(3) == 0 ? static_cast<Fairness>(below(4)) : claim.fairness;
        claim.witness = claim.witness && below(2) == 0 ? claim.witness : someDesign();
        claim.invariant = claim.invariant.value_or(proof::Invariant{});
        alter(*claim.invariant);
        if (claim.traces.empty()) {
            claim.traces.push_back({someDesign(), {{subject_.actions[below(subject_.actions.size())]}}});
        }
        alter(claim.traces[below(claim.traces.size())]);
        if (claim.verdict == Verdict::True) {
            claim.traces.clear();
        } else if (claim.verdict == Verdict::False) {
            claim.witness.reset();
            claim.invariant.reset();
        }
        return claim;
    }

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }
    Design someDesign() { return named(subject_.model, designs_[below(designs_.size())]); }

    void alter(proof::Invariant& invariant) {
        if (invariant.ranking && below(2) == 0) {
            for (auto& [process, heights] : invariant.ranking->heights) {
                std::ranges::generate(heights, [&] { return static_cast<int>(below(3)); });
            }
        }
        if (!invariant.nodes.empty() && below(2) == 0) {
            std::vector<int>& operands = invariant.nodes[below(invariant.nodes.size())].operands;
            operands.resize(below(operands.size() + 1));
        }
        if (below(3) == 0) {
            proof::Invariant::Sum& sum = invariant.sums.emplace_back();
            for (std::size_t id = 0; id < subject_.processes.size(); ++id) {
                const auto state = static_cast<int>(below(subject_.network.processes[id].states.size()));
                sum[subject_.processes[id]][state] = static_cast<int>(below(4)) - 1;
            }
        }
    }

    void alter(proof::Trace& trace) {
        trace.design = below(2) == 0 ? trace.design : someDesign();
        trace.steps.resize(below(2) == 0 ? trace.steps.size() : below(trace.steps.size() + 1));
        if (!trace.steps.empty() && below(4) == 0) {
            trace.loopStart = below(trace.steps.size());
        }
    }

    const Subject& subject_;
    std::vector<logic::Valuation> designs_;
    std::mt19937_64 random_;
};

/// Each design in which a trace is taken to be a violation does fail.
void expectSoundSets(const Subject& subject, const Claim& claim) {
    logic::Formulas formulas = subject.network.formulas;
    for (const proof::Trace& trace : claim.traces) {
        const logic::Formula set =
            replay(subject, subject.property(claim.property), trace, claim.fairness, formulas, Budget());
        for (const logic::Valuation& design : listDesigns(subject.model)) {
            EXPECT_FALSE(logic::Evaluation(formulas, design)(set) && holdsIn(subject, claim, design));
        }
    }
}

TEST(RandomModels, CertificatesVerifyAndFalseClaimsAreRefused) {
    int refused = 0;
    std::set<std::pair<Fairness, Verdict>> live;
    forEachModel(
        60,
        [&](const model::PartialModel& source, std::uint64_t seed) {
            const Model model = publish(source);
            const ScratchDir folder;
            const CheckOptions options{
                .fairness = static_cast<Fairness>(seed % 5 % 4), .threads = 1, .keepEvidence = seed % 2 == 0};
            certify(model, check(model, options), folder.path(), options);
            const Verification verification = verifyAgainst(folder.path(), model);
            ASSERT_EQ(verification.refusal.value_or(""), "");
            ASSERT_EQ(verification.results.size(), source.properties.size());

            const Subject subject(source);
            Forger forger(subject, seed);
            for (const Claim& claim : proof::readCertificate(folder.path()).claims) {
                SCOPED_TRACE(claim.property + ": " + claim.missing);
                // The rules for liveness do not prove all that is true.
                const bool isLiveness = proof::isLiveness(subject.property(claim.property));
                const bool expected = isLiveness ? claim.missing.empty() : claim.verdict != Verdict::Inconsistent;
                ASSERT_EQ(claim.missing.empty(), expected);
                if (isLiveness && expected) {
                    live.emplace(claim.fairness, claim.verdict);
                }
                if (expected) {
                    EXPECT_TRUE(isRight(subject, claim));
                    expectSoundSets(subject, claim);
                }
                for (int attempt = 0; expected && attempt < 8; ++attempt) {
                    const Claim forged = forger.forge(claim);
                    const bool accepted = accepts(subject, forged);
                    EXPECT_TRUE(!accepted || isRight(subject, forged)) << "attempt " << attempt;
                    refused += accepted ? 0 : 1;
                }
            }
        },
        [](std::uint64_t seed) { return seed % 3 == 0 ? randomLiveModel(seed) : randomModel(seed); });
    EXPECT_GT(refused, 0);
    EXPECT_TRUE(live.contains({Fairness::Choice, Verdict::True}) && live.contains({Fairness::Choice, Verdict::False}));
    EXPECT_GE(live.size(), 6);
}

TEST(RandomModels, TheInvariantThatComesWithAProofIsEvidenceEnough) {
    std::set<std::string> methods;
    forEachModel(100, [&](const model::PartialModel& source, std::uint64_t seed) {
        const Model model = publish(source);
        const Subject subject(source);
        for (const EngineKind kind : {EngineKind::Auto, EngineKind::Explicit, EngineKind::Induction, EngineKind::Ic3}) {
            const CheckOptions options{
                .engine = kind, .encoding = static_cast<Encoding>(seed % 2), .threads = 1, .keepEvidence = true};
            for (const Result& result : check(model, options).results) {
                const model::Property& property = subject.property(result.property);
                // A proof by k-induction with k above 1 has no invariant.
                if (proof::isLiveness(property) || !result.witness ||
                    (kind == EngineKind::Induction && !result.proof->invariant)) {
                    continue;
                }
                SCOPED_TRACE(property.name + " by " + result.engine);
                ASSERT_TRUE(result.proof->invariant);
                Claim claim{property.name, result.verdict};
                claim.witness = result.witness;
                claim.missing = result.verdict == Verdict::True ? "" : "a trace";
                claim.invariant = restate(subject, {source.network, property, {}}, *result.proof->invariant, Budget());
                EXPECT_TRUE(accepts(subject, claim));
                methods.insert(result.engine);
            }
        }
    });
    EXPECT_EQ(methods, (std::set<std::string>{"explicit", "ic3", "induction", "static"}));
}

} // namespace
} // namespace partialmodel::testing
