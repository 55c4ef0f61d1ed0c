#include "certify/folder.hpp"
#include "support/files.hpp"

#include <partialmodel/certificate.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;

class Certificate : public ::testing::Test {
protected:
    Output run(std::vector<std::string> arguments) const { return runPmSat(std::move(arguments), dir.path()); }

    Output certifyExample(const std::string& example, std::vector<std::string> flags = {}) {
        model = fs::path(example).filename();
        dir.write(model, readFile(sourceDir() / "examples" / example));
        flags.insert(flags.begin(), {"check", model, "--certificate", "proof"});
        return run(flags);
    }

    void expectRefusal(const std::string& reason) const {
        const Output output = run({"verify", "proof"});
        EXPECT_EQ(output.exitCode, 1);
        EXPECT_THAT(output.err, HasSubstr(reason));
        EXPECT_EQ(output.out, "");
    }

    std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

    ScratchDir dir;
    fs::path folder = dir.path() / "proof";
    std::string model;
};

TEST_F(Certificate, ConfirmsWhatItCanAndNamesTheRest) {
    const Output checked = certifyExample("copier.arch");
    EXPECT_EQ(checked.exitCode, 3);
    EXPECT_THAT(checked.out, HasSubstr("progress: Maybe, certified"));
    const Output output = runPmSat({"verify", folder}, "/");
    EXPECT_EQ(output.exitCode, 0) << output.err;
    EXPECT_THAT(output.out, HasSubstr("consistency: Maybe, confirmed"));
    EXPECT_THAT(output.out, HasSubstr("deadlock: Maybe, confirmed (3 obligations, 1 trace replayed)"));
    EXPECT_THAT(output.out, HasSubstr("progress: Maybe, confirmed (4 obligations, 1 trace replayed)"));
    EXPECT_EQ(run({"verify", "proof", "--strict"}).exitCode, 0);

    dir.write("lamp.fsp", "LAMP = (on -> off -> LAMP).\npossible LIT = {on}\n");
    EXPECT_THAT(run({"check", "lamp.fsp", "--certificate", "proof"}).out, HasSubstr("LIT: True, no certificate"));
    EXPECT_THAT(run({"verify", "proof"}).out, HasSubstr("LIT: said to be True, no certificate"));
    EXPECT_EQ(run({"verify", "proof", "--strict"}).exitCode, 4);
    EXPECT_THAT(run({"verify", "proof", "--json"}).out, HasSubstr("\"partly\""));
}

TEST_F(Certificate, RecordsNoPathOfTheMachine) {
    dir.write("lamp.fsp", "LAMP = (on -> off -> LAMP).\n");
    ASSERT_EQ(run({"check", dir.path() / "lamp.fsp", "--certificate", "proof"}).exitCode, 0);
    EXPECT_THAT(readFile(folder / "certificate.json"), Not(HasSubstr(dir.path().string())));
    EXPECT_EQ(runPmSat({"verify", folder}, "/").exitCode, 0);
}

TEST_F(Certificate, CoversLivenessWithoutASearchAndNamesItsFairness) {
    const std::string file = sourceDir() / "examples/families/bystanders.fsp";
    for (const std::string fairness : {"choice", "weak"}) {
        run({"check", file, "-D", "N=70", "--property", "LIVE", "--property", "ACK", "--fairness", fairness,
             "--certificate", "proof"});
        const Output output = run({"verify", "proof", "--strict"});
        EXPECT_EQ(output.exitCode, 0) << output.out;
        EXPECT_THAT(output.out, HasSubstr(fairness == "weak" ? "LIVE: True with --fairness weak, confirmed"
                                                             : "LIVE: True, confirmed"));
    }
}

TEST_F(Certificate, CoversTheFamilies) {
    const std::vector<std::vector<std::string>> cases{
        {"philosophers", "-D", "N=12", "-D", "MIXED=1"},
        {"philosophers", "-D", "N=12", "--ltl", "[](diner[0].eat -> X !diner[1].eat)"},
        {"pipeline", "-D", "N=12", "-D", "LOSSLESS=1"},
        {"pipeline", "-D", "N=6", "--assume", "DROPS[2]"},
        {"tokenring", "-D", "N=8", "-D", "CAREFUL=1"},
        {"odometer", "-D", "N=2"},
        {"copyshop", "-D", "N=14", "--assume", "PRINTER_FIRST[1] != PRINTER_FIRST[2]"}};
    for (const std::vector<std::string>& words : cases) {
        const Output checked = certifyExample("families/" + words[0] + ".fsp", {words.begin() + 1, words.end()});
        const Output output = run({"verify", "proof", "--strict"});
        EXPECT_EQ(output.exitCode, 0) << checked.out << checked.err << output.err;
    }
}

TEST_F(Certificate, AnotherSolverFindsTheObligationsUnsatisfiable) {
    if (!isInstalled("cryptominisat5")) {
        GTEST_SKIP() << "the cryptominisat5 program is not installed";
    }
    certifyExample("families/pipeline.fsp", {"--assume", "DROPS[2]"});
    int solved = 0;
    for (const fs::path& file : files()) {
        if (file.extension() == ".cnf") {
            EXPECT_THAT(runProgram({"cryptominisat5", "--verb=0", file}).out, HasSubstr("s UNSATISFIABLE")) << file;
            ++solved;
        }
    }
    EXPECT_EQ(solved, 4);
}

TEST_F(Certificate, BoundsAndUnknownsAreNeverConfirmed) {
    const std::vector<std::vector<std::string>> cases{
        {"the verdict rests on a bound", "--bound", "1"},
        {"there is no verdict", "--engine", "ic3", "--property", "progress"}};
    for (std::vector<std::string> words : cases) {
        if (words[1] == "--bound") {
            words.insert(words.end(), {"--property", "deadlock"});
        }
        EXPECT_THAT(certifyExample("copier.arch", {words.begin() + 1, words.end()}).out, HasSubstr(words[0]));
        const Output output = run({"verify", "proof"});
        EXPECT_EQ(output.exitCode, 4);
        EXPECT_THAT(output.out, HasSubstr(words[0]));
    }
}

TEST_F(Certificate, ACancelledSearchLeavesTheVerdictUnconfirmed) {
    const Model loaded = Model::load({sourceDir() / "examples/families/philosophers.fsp"});
    std::stop_source stop;
    stop.request_stop();
    const auto evidence = certify(loaded, check(loaded), folder, {}, {.stop = stop.get_token()});
    EXPECT_THAT(evidence.at(0).missing, HasSubstr("cancelled"));
    EXPECT_FALSE(verify(folder).results.at(0).confirmed);
}

TEST_F(Certificate, AnyChangedOrMissingFileIsRefused) {
    certifyExample("copier.arch");
    ASSERT_EQ(files().size(), 12U);
    for (const fs::path& file : files()) {
        const std::string text = readFile(file);
        dir.write("proof/" + file.filename().string(), text + "\n");
        expectRefusal(file.filename());
        fs::remove(file);
        expectRefusal("is missing");
        dir.write("proof/" + file.filename().string(), text);
    }
}

TEST_F(Certificate, AForgeryWithANewDigestIsRefused) {
    certifyExample("copier.arch", {"--property", "deadlock"});
    const proof::Document genuine = proof::readCertificate(folder);
    proof::ObligationFiles obligations;
    for (const std::string& name : std::vector(verify(folder).results.at(0).obligations)) {
        obligations[name] = readFile(folder / name);
    }
    const auto forge = [&](const std::string& reason, const std::function<void(proof::Claim&)>& change) {
        proof::Document document = genuine;
        change(document.claims[0]);
        proof::writeCertificate(folder, {document, obligations});
        expectRefusal(reason);
    };
    forge("does not fit the verdict", [](proof::Claim& c) { c.verdict = Verdict::True; });
    forge("does not fit the verdict", [](proof::Claim& c) { c.traces.clear(); });
    forge("is not the obligation", [](proof::Claim& c) { c.witness = c.traces[0].design; });
    forge("is not the obligation", [](proof::Claim& c) { c.invariant.emplace(); });
    forge("not an earlier node", [](proof::Claim& c) { c.invariant->nodes.push_back({.operands = {INT_MIN}}); });
    forge("does not violate", [](proof::Claim& c) { c.traces[0].steps.pop_back(); });
    forge("is not possible", [](proof::Claim& c) { c.traces[0].design = *c.witness; });
    forge("has no value", [](proof::Claim& c) { c.witness->begin()->second = 9; });
    forge("has no property", [](proof::Claim& c) { c.property = "../other"; });
}

TEST_F(Certificate, IsTiedToTheTextOfItsModel) {
    certifyExample("copier.arch");
    const std::string text = readFile(dir.path() / model);
    EXPECT_EQ(run({"verify", "proof", dir.write("same.arch", text)}).exitCode, 0);
    EXPECT_EQ(run({"verify", "proof", sourceDir() / "examples/airlock.fsp"}).exitCode, 1);
    EXPECT_EQ(run({"verify", "proof", "absent.arch"}).exitCode, 2);
    EXPECT_THAT(verifyAgainst(folder, Model::load({dir.path() / model}, {.assumptions = {"P.copy.GET == 1"}})).refusal,
                ::testing::Optional(HasSubstr("another model")));
    dir.write(model, text + "// changed\n");
    expectRefusal("another model");
    fs::remove(dir.path() / model);
    expectRefusal("is missing");
}

TEST_F(Certificate, MayMoveWithItsModel) {
    certifyExample("copier.arch");
    fs::create_directory(dir.path() / "moved");
    fs::rename(folder, dir.path() / "moved/proof");
    fs::rename(dir.path() / model, dir.path() / "moved" / model);
    EXPECT_EQ(run({"verify", "moved/proof"}).exitCode, 0);
}

TEST_F(Certificate, InACopiedProjectIsAboutTheCopy) {
    certifyExample("copier.arch");
    dir.write("copy/" + model, readFile(dir.path() / model) + "// changed\n");
    fs::copy(folder, dir.path() / "copy/proof");
    EXPECT_EQ(run({"verify", "copy/proof"}).exitCode, 1);
    EXPECT_EQ(run({"verify", "proof"}).exitCode, 0);
}

TEST_F(Certificate, CannotHideAResultOrForgeALineOfOutput) {
    certifyExample("copier.arch", {"--property", "progress", "--engine", "ic3"});
    proof::Document document = proof::readCertificate(folder);
    document.claims[0].missing = "\r\x1b[K\ndeadlock: True";
    proof::writeCertificate(folder, {document, {}});
    const Output output = run({"verify", "proof"});
    EXPECT_THAT(output.out, HasSubstr("no certificate:   [K deadlock: True"));
    EXPECT_THAT(output.out, HasSubstr("The certificate says nothing of consistency and deadlock."));
}

TEST_F(Certificate, TellsApartPropertiesThatShareAName) {
    dir.write("m.fsp", "P = (a -> P | b -> P). progress G = {a} assert G = []!a");
    EXPECT_EQ(run({"check", "m.fsp", "--certificate", "proof"}).exitCode, 1);
    EXPECT_THAT(run({"verify", "proof"}).out, HasSubstr("G#2: False, confirmed"));
}

TEST_F(Certificate, MalformedInputIsAnError) {
    EXPECT_EQ(run({"verify", "proof"}).exitCode, 2);
    certifyExample("copier.arch");
    const std::string text = readFile(folder / "certificate.json");
    for (const std::string& broken : {std::string(), text.substr(0, text.size() / 2), std::string(100'000, '[')}) {
        dir.write("proof/certificate.json", broken);
        EXPECT_EQ(run({"verify", "proof"}).exitCode, 2);
    }
    for (const char* broken : {"[]", R"({"version":2})", R"({"version":1e99})", R"({"version":1,"model":3})"}) {
        EXPECT_THROW(proof::parseDocument(broken), std::invalid_argument) << broken;
    }
}

TEST_F(Certificate, ReplacesItselfAndNoOtherFile) {
    certifyExample("copier.arch");
    const std::string copy = readFile(folder / "2-deadlock.step.cnf");
    dir.write("proof/mine.cnf", copy);
    certifyExample("copier.arch", {"--property", "progress", "--engine", "ic3"});
    EXPECT_EQ(files().size(), 3U);
    EXPECT_EQ(readFile(folder / "mine.cnf"), copy);
    for (const char* name : {"proof/2-deadlock.step.cnf", "proof/certificate.json"}) {
        const std::string file = dir.write(name, "mine");
        EXPECT_EQ(certifyExample("copier.arch").exitCode, 2);
        EXPECT_EQ(readFile(file), "mine");
    }
}

TEST(ObligationFiles, HaveSafeNames) {
    EXPECT_EQ(proof::obligationFileName(0, "../é/x", "bad"), "1-______x.bad.cnf");
    EXPECT_LT(proof::obligationFileName(0, std::string(999, 'A'), "bad").size(), 60U);
}

TEST(Verifier, IncludesNothingOfTheEnginesOrTheReductions) {
    for (const char* folder : {"lib/certify", "lib/certify/verify"}) {
        for (const fs::directory_entry& file : fs::directory_iterator(sourceDir() / folder)) {
            EXPECT_THAT(file.is_directory() ? "" : readFile(file),
                        Not(::testing::ContainsRegex("#include \"(encode|engine|verdict|lts|ltl|certify/make)/")))
                << file;
        }
    }
}

} // namespace
} // namespace partialmodel::testing
