#include "support/files.hpp"

#include <partialmodel/export.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string autOf(const std::string& text, const std::string& file = "model.fsp") {
    return exportModel(Model::parse({{file, text}}), {.format = Format::Aut}).text;
}

TEST(AutExport, ListsTheOnlyDesignsTransitions) {
    const std::string source = "decision D P = (a -> b -> P | when (D) c -> END) \\ {b}.";
    EXPECT_EQ(autOf(source + " require (D)"), "des (0, 3, 3)\n(0, \"a\", 1)\n(0, \"c\", 2)\n(1, \"tau\", 0)\n");
    EXPECT_THAT([&] { autOf(source); }, ThrowsMessage<InputError>(HasSubstr("still open: D")));
}

TEST(AutExport, KeepsAnImportedLabelWholeOrRefusesIt) {
    const ScratchDir folder;
    const auto exportImported = [&](const std::string& label) {
        folder.write("p.aut", "des (0, 1, 1)\n(0, " + label + ", 0)\n");
        return autOf(R"(import P = "p.aut" ||S = (P).)", folder.path() / "model.fsp");
    };
    EXPECT_EQ(exportImported("\"send(1, 2)\""), "des (0, 1, 1)\n(0, \"send(1, 2)\", 0)\n");
    EXPECT_EQ(exportImported(R"("LOG !"a", "b"")"), "des (0, 1, 1)\n(0, \"LOG !\"a\", \"b\"\", 0)\n");
    EXPECT_THAT([&] { exportImported("\"two\nlines\""); }, ThrowsMessage<InputError>(HasSubstr("a line end")));
}

TEST(AutExport, RefusesAnActionThatWouldBeReadAsInternal) {
    EXPECT_THAT([&] { autOf("P = (i -> P)."); }, ThrowsMessage<InputError>(HasSubstr("its internal action")));
}

} // namespace
} // namespace partialmodel::testing
