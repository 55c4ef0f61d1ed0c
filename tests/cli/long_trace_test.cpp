#include "support/files.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace partialmodel::testing {
namespace {

TEST(LongTrace, IsWholeInTheResultAndInTheJointAnswer) {
    const ScratchDir scratch;
    const std::string file =
        scratch.write("m.fsp", "P = C[0], C[i:0..12000] = (when (i < 12000) up[i % 2] -> C[i+1]).");
    const auto json = nlohmann::json::parse(runPmSat({"check", file, "--property", "deadlock", "--json"}).out);
    const nlohmann::json& trace = json["results"][0]["counterexample"]["trace"];
    ASSERT_EQ(trace.size(), 12000);
    EXPECT_EQ(trace.front(), "up.0");
    EXPECT_EQ(trace.back(), "up.1");
    EXPECT_EQ(json["overall"]["counterexample"]["trace"], trace);
}

} // namespace
} // namespace partialmodel::testing
