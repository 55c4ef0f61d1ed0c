// Rings of aliases and of optional steps, whose guards are path conditions and not diagrams.

#include "api/lts_compare.hpp"
#include "api/model_data.hpp"
#include "certify/digest.hpp"
#include "support/files.hpp"
#include "support/random_model.hpp"

#include <partialmodel/certificate.hpp>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

namespace partialmodel::testing {
namespace {

SourceText aliasRing(int size) {
    return {"ring.fsp", fmt::format("const N = {} decision D[0..N-1] decision K : 0..2\n"
                                    "P = (go -> Q[0]), Q[i:0..N-1] = if (i == 5 && K == 1) then ERROR\n"
                                    "  else if (D[i]) then Q[(i+1)%N] else (a[i] -> Q[(i+1)%N]).",
                                    size)};
}

SourceText optionalLoop(int size) {
    std::string steps;
    for (int step = 0; step < size; ++step) {
        steps += step == 7   ? "{[x.m], [x.n]} -> "
                 : step == 9 ? "[(x.m | x.n -> x.n)] -> "
                 : step % 3  ? "[x.m] -> "
                             : "[x.n -> x.m] -> ";
    }
    return {"loop.arch", "interface component cX { void m(); void n(); } interface component cP { void run(); }\n"
                         "interface connector cS (cP P, cX x) { P.run = (" +
                             steps + "P.run); }"};
}

TEST(LongPaths, NeedFormulasInProportionToTheirTransitions) {
    for (const SourceText& text : {aliasRing(150), optionalLoop(150)}) {
        EXPECT_LT(Model::parse({text}).data().model.network.formulas.size(), 3U * 150 * 150) << text.name;
    }
}

TEST(LongPaths, BehaveAsTheirDiagramsDo) {
    for (const SourceText& text : {aliasRing(50), optionalLoop(50)}) {
        const Model paths = Model::parse({text});
        const Model diagrams = Model::parse({text}, {.asFirstRelease = true});
        const logic::Formulas& formulas = paths.data().model.network.formulas;
        ASSERT_LT(formulas.size(), diagrams.data().model.network.formulas.size());
        EXPECT_EQ(paths.diagnostics().size(), diagrams.diagnostics().size());
        forEachSeed(6, [&](std::uint64_t seed) {
            // Most designs take nearly every shortcut, or nearly none.
            std::mt19937_64 random(seed);
            logic::Valuation design;
            for (const logic::Interval domain : formulas.domains()) {
                design.push_back((seed % 2 == 0) == (seed < 3 || random() % 10 != 0) ? domain.low : domain.low + 1);
            }
            EXPECT_TRUE(api::compareOneDesign(paths.data().model, diagrams.data().model, {design, design},
                                              {Relation::Strong}, Budget())
                            .equivalent)
                << text.name;
        });
    }
}

TEST(LongPaths, KeepCertificatesForTheirDiagramsValid) {
    const ScratchDir folder;
    const std::string file = folder.write("loop.arch", optionalLoop(50).text);
    const Model model = Model::load({file}, {.asFirstRelease = true});
    const CheckOptions options{.properties = {"safety"}};
    certify(model, check(model, options), folder.path() / "proof", options);
    const Verification verification = verify(folder.path() / "proof");
    EXPECT_EQ(verification.refusal, std::nullopt);
    EXPECT_EQ(verification.results.size(), 1U);
}

TEST(LongPaths, KeepCertificatesForTheEarlierOrderOfActionsValid) {
    const ScratchDir folder;
    const std::string file =
        folder.write("alias.fsp", "P = (a -> ALIAS | b -> R), ALIAS = Q, Q = (c -> P), R = (d -> P).");
    const Model model = Model::load({file}, {.asFirstRelease = true});
    ASSERT_NE(proof::fingerprint(model.data().model), proof::fingerprint(Model::load({file}).data().model));
    certify(model, check(model), folder.path() / "proof", {});
    EXPECT_EQ(verify(folder.path() / "proof").refusal, std::nullopt);
}

} // namespace
} // namespace partialmodel::testing
