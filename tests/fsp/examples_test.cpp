#include "support/files.hpp"

#include <partialmodel/check.hpp>
#include <partialmodel/lts.hpp>

#include <gtest/gtest.h>

namespace partialmodel::testing {
namespace {

Model example(const std::string& name, const LoadOptions& options = {}) {
    return Model::load({sourceDir() / "examples" / name}, options);
}

/// `HOLDING of ALL` designs.
std::string holdsIn(const std::string& name, const std::string& property, std::map<std::string, int> constants = {}) {
    const Results results = explain(example(name, {.constants = std::move(constants)}), {.properties = {property}});
    return results.results.at(0).explanation.value().holdsIn + " of " + results.designs;
}

/// The states of two systems, which must be strongly bisimilar.
std::string statesOf(const std::string& name, const std::string& first, const std::string& second, int size) {
    const Model one = example(name, {.system = first, .constants = {{"N", size}}});
    const Model other = example(name, {.system = second, .constants = {{"N", size}}});
    EXPECT_TRUE(compare(one, other, Relation::Strong).equivalent);
    return std::to_string(measure(one).states) + " and " + std::to_string(measure(other).states);
}

TEST(Examples, GiveTheAnswersInTheirHeaders) {
    EXPECT_EQ(holdsIn("payment.fsp", "deadlock"), "2 of 4");
    EXPECT_EQ(holdsIn("payment.fsp", "safety"), "3 of 4");
    EXPECT_EQ(holdsIn("airlock.fsp", "SEALED"), "3 of 6");
    EXPECT_EQ(holdsIn("airlock.fsp", "NO_BLAST"), "4 of 6");
    EXPECT_EQ(holdsIn("airlock.fsp", "USED"), "6 of 6");
}

TEST(Examples, FamiliesHoldInTheDesignsThatTheirHeadersCount) {
    EXPECT_EQ(holdsIn("families/copyshop.fsp", "deadlock"), "16 of 64");
    EXPECT_EQ(holdsIn("families/odometer.fsp", "safety"), "1 of 2");
    EXPECT_EQ(holdsIn("families/philosophers.fsp", "deadlock"), "30 of 32");
    EXPECT_EQ(holdsIn("families/philosophers.fsp", "deadlock", {{"MIXED", 1}}), "16 of 16");
    EXPECT_EQ(holdsIn("families/pipeline.fsp", "deadlock"), "27 of 216");
    EXPECT_EQ(holdsIn("families/pipeline.fsp", "deadlock", {{"LOSSLESS", 1}}), "27 of 27");
    EXPECT_EQ(holdsIn("families/tokenring.fsp", "safety"), "16 of 256");
    EXPECT_EQ(holdsIn("families/tokenring.fsp", "safety", {{"CAREFUL", 1}}), "16 of 16");
}

TEST(Examples, FamiliesHaveTheStatesThatTheirHeadersCount) {
    EXPECT_EQ(statesOf("families/chiron.fsp", "ORDERED", "BITS", 3), "16 and 8");
    EXPECT_EQ(statesOf("families/chiron.fsp", "ORDERED", "BITS", 5), "326 and 32");
    EXPECT_EQ(statesOf("families/pumpqueue.fsp", "SHIFTING", "CIRCULAR", 2), "7 and 21");
    EXPECT_EQ(statesOf("families/pumpqueue.fsp", "SHIFTING", "CIRCULAR", 8), "511 and 4599");
}

} // namespace
} // namespace partialmodel::testing
