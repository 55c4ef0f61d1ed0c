#include "support/files.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace partialmodel::testing {
namespace {

void expectShardsToAgree(const std::vector<std::string>& model, const std::vector<std::string>& flags) {
    const ScratchDir scratch;
    const auto run = [&](const std::string& command, const std::vector<std::string>& first,
                         const std::vector<std::string>& second) {
        std::vector<std::string> words{command, "--json"};
        for (const std::vector<std::string>* more : {&model, &first, &second}) {
            words.insert(words.end(), more->begin(), more->end());
        }
        return runPmSat(words, scratch.path());
    };
    const auto gist = [](const Output& output) {
        nlohmann::json all{output.exitCode};
        nlohmann::json document = nlohmann::json::parse(output.out);
        for (const nlohmann::json& result : document["results"]) {
            all.push_back({result["property"], result["verdict"], result["holds_in"], result["fix"]});
        }
        return all;
    };
    std::vector<std::string> files{"--shards"};
    for (const char* shard : {"1/3", "2/3", "9/12", "10/12", "6/6"}) {
        files.push_back(scratch.write(std::to_string(files.size()), run("explain", flags, {"--shard", shard}).out));
    }
    const Output whole = run("explain", flags, {});
    const Output combined = run("combine", files, {});
    EXPECT_EQ(whole.exitCode, 3) << whole.err;
    EXPECT_EQ(gist(combined), gist(whole)) << combined.err;
}

TEST(ShardsOfPromela, AProductLineGetsTheWholeAnswer) {
    const std::vector<std::string> link{sourceDir() / "examples/promela/link.pml", "-D", "MESSAGES=1", "--assume",
                                        "!Confirms && !Trusts && !Shields "};
    expectShardsToAgree(link, {});
    expectShardsToAgree(link, {"--ltl", "[](sent == 1 -> <>(delivered == 1))", "--fairness", "weak"});
    expectShardsToAgree(link, {"--ltl", "<>(delivered == 1)", "--fairness", "choice"});
}

TEST(ShardsOfPromela, AVariableThatIsMadeADecisionIsDividedAndCertified) {
    const ScratchDir scratch;
    const std::string file =
        scratch.write("m.pml", "byte limit = 1; byte n;\n"
                               "active proctype p() { do :: n < limit -> n++ :: else -> break od; assert(n < 6) }");
    expectShardsToAgree({file, "--decide", "limit=0..9"}, {"--property", "safety", "--certificate", "proof"});
}

} // namespace
} // namespace partialmodel::testing
