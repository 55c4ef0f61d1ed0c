#include "shard/report.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace partialmodel::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

/// SAFE holds everywhere, NO_B fails where B is set, and NO_A fails everywhere.
constexpr const char* threeVerdicts = R"(decision B  decision C  decision D : 0..3
P = (a -> P | when (B) b -> P | when (C) c -> P | when (D > 1) d -> P).
assert SAFE = [](b -> X(a || b || c || d))
assert NO_B = []!b
assert NO_A = []!a
)";

class Combine : public ::testing::Test {
protected:
    Output run(Words words, const Words& more = {}) const {
        words.insert(words.end(), more.begin(), more.end());
        return runPmSat(words, scratch.path());
    }
    Words shards(const std::string& command, unsigned count, const Words& flags) const {
        Words files;
        for (unsigned index = 1; index <= count; ++index) {
            const Output output = run({command, "m.fsp", "--json", "--shard", toString(Shard{index, count})}, flags);
            EXPECT_NE(output.exitCode, 2) << output.err;
            files.push_back(scratch.write(std::to_string(++written) + ".json", output.out));
        }
        return files;
    }
    Output combined(const Words& files, Words flags = {}) const {
        flags.insert(flags.begin(), {"combine", "m.fsp", "--json"});
        flags.emplace_back("--shards");
        return run(flags, files);
    }
    void expectOpen(const Words& files, const Words& again, const std::string& warning) const {
        const Output output = combined(files);
        EXPECT_EQ(output.exitCode, 4) << output.err;
        const json document = json::parse(output.out);
        EXPECT_EQ(document["results"][0]["verdict"], "Unknown");
        EXPECT_EQ(document["run_again"], json(again));
        EXPECT_THAT(document["results"][0]["reason"].get<std::string>(), HasSubstr(again.at(0)));
        EXPECT_THAT(output.err, HasSubstr(warning));
    }
    void expectRefused(const Words& files, const Words& flags, const std::string& why) const {
        const Output output = combined(files, flags);
        EXPECT_EQ(output.exitCode, 2);
        EXPECT_THAT(output.err, HasSubstr(why));
    }
    /// Changes a shard and seals it again, as a faulty build would have written it.
    void forge(const std::string& file, const std::function<void(json& results, shard::Report&)>& change) const {
        shard::Report report = shard::readReport(file, nullptr);
        json document = json::parse(readFile(file));
        document.erase("shard");
        change(document["results"], report);
        scratch.write(file, shard::withReport(document.dump(1), report));
    }

    ScratchDir scratch;
    std::string model = scratch.write("m.fsp", threeVerdicts);
    mutable int written = 0;
};

TEST_F(Combine, PrintsWhatOneWholeRunPrints) {
    for (const char* example : {"copier.arch", "payment.fsp", "whole/clash.fsp"}) {
        const std::string file = sourceDir() / "examples" / example;
        Words files;
        for (const char* shard : {"1/5", "2/5", "3/5", "4/5", "5/5"}) {
            files.push_back(
                scratch.write(std::to_string(files.size()), run({"explain", file, "--shard", shard, "--json"}).out));
        }
        const auto gist = [](const Output& output) {
            json document = json::parse(output.out);
            document["results"].push_back(document["overall"]);
            for (json& result : document["results"]) {
                for (const char* varying : {"stats", "engine", "witness", "counterexample"}) {
                    result.erase(varying);
                }
            }
            return std::tuple(output.exitCode, document["designs"], document["results"], document["sets"]["decisions"]);
        };
        EXPECT_EQ(gist(run({"combine", file, "--json", "--together", "--shards"}, files)),
                  gist(run({"explain", file, "--json", "--together"})));
    }
}

TEST_F(Combine, DividesByPropertyFirst) {
    std::multiset<std::string> properties;
    for (const std::string& file : shards("check", 2, {})) {
        const json document = json::parse(readFile(file));
        EXPECT_EQ(document["shard"]["designs"], "1");
        for (const json& result : document["results"]) {
            properties.insert(result["property"].get<std::string>());
        }
    }
    EXPECT_THAT(properties, ::testing::UnorderedElementsAre("deadlock", "safety", "SAFE", "NO_B", "NO_A"));
}

TEST_F(Combine, DividesOnTheDecisionThatMostAffectsTheBehaviour) {
    scratch.write("m.fsp", "decision IDLE  decision SMALL  decision LARGE\n"
                           "P = (when (SMALL) s -> P | when (LARGE) a -> b -> c -> d -> P | z -> P).");
    EXPECT_THAT(run({"check", "m.fsp", "--shard", "1/2"}).out,
                ::testing::AllOf(HasSubstr("LARGE == 1"), Not(HasSubstr("IDLE =="))));
}

TEST_F(Combine, AShardThatIsMissingOrDamagedYieldsNoProof) {
    for (const char* property : {"SAFE", "NO_A"}) {
        Words files = shards("check", 3, {"--property", property});
        const std::string whole = readFile(files[1]);
        EXPECT_EQ(combined(files).exitCode, property == std::string("SAFE") ? 0 : 1);
        expectOpen({files[0], files[2], files[0]}, {"2/3"}, "");
        expectOpen({files[0], "absent.json", files[2]}, {"2/3"}, "absent.json");
        for (const std::string& damaged :
             {std::string(), whole.substr(0, whole.size() / 2), std::string(100'000, '[')}) {
            scratch.write(files[1], damaged);
            expectOpen(files, {"2/3"}, "not used");
        }
        scratch.write(
            files[1],
            run({"check", "m.fsp", "--property", property, "--shard", "2/3", "--timeout", "0", "--json"}).out);
        expectOpen(files, {"2/3"}, "");
    }
    EXPECT_EQ(combined({"absent.json"}).exitCode, 4);
}

TEST_F(Combine, AnUnknownShardYieldsNoProof) {
    scratch.write("m.fsp", "decision A  P = (a -> P | when (A) b -> P).  progress GO = {a}");
    expectOpen(shards("check", 2, {"--property", "GO", "--engine", "ic3"}), {"1/2", "2/2"}, "");
}

TEST_F(Combine, AMaybeNeedsOnlyItsTwoExamples) {
    const Words files = shards("check", 8, {"--property", "NO_B"});
    Words some;
    for (const char* column : {"holds", "fails"}) {
        some.push_back(*std::ranges::find_if(files, [&](const std::string& file) {
            return json::parse(readFile(file))["results"][0]["table"][column] == "SAT";
        }));
    }
    const Output output = combined(some);
    EXPECT_EQ(output.exitCode, 3);
    EXPECT_EQ(json::parse(output.out)["run_again"], json::array());
}

TEST_F(Combine, AnEditedShardIsNotUsedButAnotherLayoutIs) {
    const Words files = shards("check", 2, {"--property", "NO_A"});
    json document = json::parse(readFile(files[0]));
    scratch.write(files[0], "\xEF\xBB\xBF" + document.dump(4) + "\r\n");
    EXPECT_EQ(combined(files).exitCode, 1);
    document["results"][0]["verdict"] = "True";
    scratch.write(files[0], document.dump());
    expectOpen(files, {"1/2"}, "has been changed");
}

TEST_F(Combine, ARunMustReplayAndViolateTheProperty) {
    const Words files = shards("check", 2, {"--property", "NO_A"});
    forge(files[1], [](json& results, shard::Report& report) {
        report.findings[0].run->run.truncate(0);
        results[0]["counterexample"]["trace"] = json::array();
    });
    expectOpen(files, {"2/2"}, "does not replay");
    forge(files[1], [](json&, shard::Report& report) { report.findings[0].run->run.append(1'000'000, {}); });
    expectOpen(files, {"2/2"}, "does not replay");
    forge(files[1], [](json&, shard::Report& report) { report.nodes.push_back({7, 1, 99}); });
    expectOpen(files, {"2/2"}, "does not fit");
}

TEST_F(Combine, ShardsThatLeaveDesignsOutYieldNoProof) {
    const Words files = shards("check", 2, {"--property", "SAFE"});
    forge(files[1], [](json&, shard::Report& report) {
        report.part.region.clear();
        report.findings.clear();
    });
    const Output output = combined(files);
    EXPECT_EQ(output.exitCode, 4);
    EXPECT_THAT(output.out, HasSubstr("leave some designs out"));
}

TEST_F(Combine, RefusesShardsOfAnotherRun) {
    const Words plain = shards("check", 2, {});
    expectRefused({plain[0], shards("explain", 2, {})[1]}, {}, "from `explain`");
    expectRefused({plain[0], shards("check", 2, {"--fairness", "none"})[1]}, {},
                  "--fairness 'none' in place of no --fairness");
    expectRefused({plain[0], shards("check", 3, {})[1]}, {}, "one of 3");
    expectRefused(shards("check", 1, {"--assume", "!B"}), {}, "--assume '!B'");
    expectRefused(plain, {"--property", "SAFE"}, "other options");
    expectRefused({scratch.write("whole.json", run({"check", "m.fsp", "--json"}).out)}, {}, "not a shard");
    const Words old = shards("check", 1, {});
    forge(old[0], [](json&, shard::Report& report) { report.identity.version = "0.0.1"; });
    expectRefused(old, {}, "version 0.0.1");

    std::string text = threeVerdicts;
    scratch.write("m.fsp", text.replace(text.find('\n'), 1, "\r\n"));
    EXPECT_EQ(combined(plain).exitCode, 1);
    scratch.write("m.fsp", text.replace(text.find("[]!a"), 4, "[]!d"));
    expectRefused(plain, {}, "another model");
}

TEST_F(Combine, VerifiesTheCertificates) {
    const Words files = shards("check", 2, {"--property", "SAFE", "--certificate", "proof"});
    EXPECT_EQ(json::parse(combined(files).out)["certificate"]["results"][0]["confirmed"], true);
    EXPECT_EQ(run({"verify", "proof/shard-2-of-2"}).exitCode, 0);
    namespace fs = std::filesystem;
    const fs::path first = scratch.path() / "proof/shard-1-of-2";
    fs::remove_all(first);
    expectOpen(files, {"1/2"}, "certificate");
    fs::copy(scratch.path() / "proof/shard-2-of-2", first);
    expectOpen(files, {"1/2"}, "certificate");
    expectRefused(shards("check", 1, {}), {"--certificate", "proof"}, "no --certificate");
}

TEST_F(Combine, WarnsOfAPremiseOnlyIfItHappensInNoShard) {
    const auto warns = [&](const std::string& formula) {
        return combined(shards("check", 8, {"--strict=false", "--ltl", formula})).err.find("never happens") !=
               std::string::npos;
    };
    EXPECT_FALSE(warns("[](b -> X(a || b || c || d))"));
    EXPECT_TRUE(warns("[]((b && c) -> X a)"));
}

TEST_F(Combine, RefusesBadUsage) {
    for (const char* shard : {"0/2", "3/2", "1", "1/", "/2", "1/2x", "-1/2", "1/0", "1/99999999999", ""}) {
        EXPECT_EQ(run({"check", "m.fsp", "--shard", shard}).exitCode, 2) << shard;
    }
    const Words files = shards("check", 1, {});
    EXPECT_THAT(run({"check", "m.fsp", "--baseline", files[0]}).err, HasSubstr("one shard"));
    EXPECT_THAT(run({"check", "m.fsp", "--shard", "1/2", "--baseline", files[0]}).err, HasSubstr("combine"));
}

} // namespace
} // namespace partialmodel::testing
