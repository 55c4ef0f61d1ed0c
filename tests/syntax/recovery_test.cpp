#include <partialmodel/model.hpp>

#include <gmock/gmock.h>

namespace partialmodel::testing {
namespace {

/// The lines that have an error, with a space between them.
std::string faultyLines(const std::vector<SourceText>& texts) {
    std::string lines;
    try {
        Model::parse(texts);
    } catch (const InputError& error) {
        for (const Diagnostic& diagnostic : error.diagnostics()) {
            lines += (lines.empty() ? "" : " ") + std::to_string(diagnostic.position.line);
        }
    }
    return lines;
}

TEST(SyntaxErrors, AreAllReportedInFsp) {
    EXPECT_EQ(faultyLines({{"a.fsp", "const N = *\n"
                                     "P = (a -> -> Q),\n"
                                     "Q = (b -> R),\n"
                                     "R[i:0..1] = (c → P).\n"
                                     "GOOD = (a -> GOOD).\n"
                                     "assert A = [](a ->)\n"
                                     "||S(N=1, M=2) = (P || ).\n"
                                     "LAST = (a -> LAST)"},
                           {"b.fsp", "T = (a -> T).\nU = (a b).\n"}}),
              "1 2 4 6 7 2");
    EXPECT_EQ(faultyLines({{"a.fsp", "P = (a -> P)\nQ = (b -> Q).\n||S = (P || Q)."}}), "2");
}

TEST(SyntaxErrors, AreAllReportedInArchface) {
    EXPECT_EQ(faultyLines({{"a.arch", "interface component C {\n"
                                      "  void x(;\n"
                                      "  void y();\n"
                                      "  void 3(); }\n"
                                      "interface component { void z(); }\n"
                                      "interface connector S (C a) {\n"
                                      "  T = (a.x -> {a.y, } -> T);\n"
                                      "  U = (a.x -> U);\n"
                                      "  V = (a.x ->\n"
                                      "}\n"}}),
              "2 4 5 7 10");
}

TEST(SyntaxErrors, StopAtTheLimit) {
    for (const auto& [name, line] : {std::pair("a.fsp", "P = (.\n"), std::pair("a.arch", "T = (;\n")}) {
        std::string text;
        for (int count = 0; count < 500; ++count) {
            text += line;
        }
        EXPECT_THAT(faultyLines({{name, text}}), ::testing::EndsWith(" 99 100 0"));
    }
}

} // namespace
} // namespace partialmodel::testing
