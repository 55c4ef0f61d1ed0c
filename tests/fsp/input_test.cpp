#include "fsp/text.hpp"

#include <fmt/format.h>

#include <random>

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string repeated(const std::string& piece, int times) {
    std::string text;
    for (int time = 0; time < times; ++time) {
        text += piece;
    }
    return text;
}

/// `first`, then 40 definitions in which `{0}` is the number of each and `{1}` that of the one before.
std::string doubling(std::string first, const char* pattern) {
    for (int level = 1; level <= 40; ++level) {
        first += fmt::format(fmt::runtime(pattern), level, level - 1);
    }
    return first;
}

TEST(Input, SyntaxErrorsSayWhatWasExpected) {
    EXPECT_EQ(errorOf("P = (a -> P)\nQ = STOP."), "2:1: expected ',' or '.', but found 'Q'");
    EXPECT_EQ(errorOf("P = (a -> P.\nQ = STOP."), "1:12: expected '|' or ')', but found '.'");
    EXPECT_EQ(errorOf("P = (a b -> P)."), "1:8: expected '->', but found 'b'");
    EXPECT_EQ(errorOf("P = (a -> P"), "1:12: expected '|' or ')', but the text ends");
    EXPECT_EQ(errorOf("p = STOP."), "1:1: expected a definition, but found 'p'");
    EXPECT_THAT(errorOf("P = (a -> Get -> P)."), HasSubstr("1:11: Get is not a set"));
    EXPECT_EQ(errorOf("P = (when (1 = 1) a -> P)."), "1:14: expected ')', but found '='; to compare, write '=='");
    EXPECT_THAT(errorOf("P[i:0..1] = STOP."), HasSubstr("only a local process has indices"));
    EXPECT_THAT(errorOf("P = STOP. assert A = []a && <>b"), HasSubstr("put brackets round"));
}

TEST(Input, FaultsOfMeaningHaveAPlace) {
    EXPECT_EQ(errorOf(""), "1:1: the model defines no process");
    EXPECT_EQ(errorOf("P = STOP. P = END."), "1:11: P is defined twice");
    EXPECT_EQ(errorOf("P = Q[1], Q[0..1] = STOP, Q[1] = END."), "1:27: the local process Q is defined twice");
    EXPECT_EQ(errorOf("FORK = STOP. ||S = FROK."), "1:20: unknown process 'FROK'; did you mean 'FORK'?");
    EXPECT_EQ(errorOf("P = STOP. ||S = P(1)."), "1:17: P has 0 parameters, but is given 1");
    EXPECT_EQ(errorOf("P = (a[1..0] -> P)."), "1:7: the range 1..0 is empty");
    EXPECT_EQ(errorOf("const N = 1/0"), "1:13: division by zero");
    EXPECT_EQ(errorOf("||A = B. ||B = A."), "1:16: A is defined in terms of itself");
    EXPECT_THAT(errorOf("P = (a -> Q), Q@ = (a -> Q)."), HasSubstr("1:15: accepting states"));
    EXPECT_THAT(errorOf("P = (tau -> P)."), HasSubstr("'tau' cannot be written"));
    EXPECT_THAT(errorOf("const D = 1 decision D P = STOP."), HasSubstr("both a decision and a constant"));
}

TEST(Input, FilesAsPeopleSaveThemGiveTheSameModel) {
    for (const char* text :
         {"\xEF\xBB\xBFP = (a ->\r\n\tb -> P).\r\n", "// one\rP = (a -> b -> P).\r",
          "// caf\xE9\nP = (a /* \x95\x5C\x8E\xA6 */ -> b -> P). // end", "P\xC2\xA0=\xC2\xA0(a -> b -> P).\f"}) {
        EXPECT_TRUE(behaveAlike(text, "P = (a -> b -> P).")) << text;
    }
    EXPECT_EQ(alphabetOf("P = (café -> P)."), "café");
    EXPECT_THAT(warningsOf("P = END.\n/* Q = "), ElementsAre(HasSubstr("2:1: this comment is never closed")));
}

TEST(Input, OtherEncodingsAndPastedTextAreNamed) {
    EXPECT_THAT(errorOf("P = (a → P)."), HasSubstr("1:8: '→' is a typeset character"));
    EXPECT_THAT(errorOf("import P = “p.aut”"), HasSubstr("word processor"));
    EXPECT_THAT(errorOf(std::string("\xFF\xFEP\0=\0", 6)), HasSubstr("UTF-16"));
    EXPECT_THAT(errorOf(std::string("P\0 \0=\0", 6)), HasSubstr("UTF-16"));
    EXPECT_THAT(errorOf("P = (caf\xE9 -> P)."), HasSubstr("1:9: the byte 0xE9 is not UTF-8"));
    EXPECT_THAT(errorOf("P = (a\u200B -> P)."), HasSubstr("(U+200B)"));
    EXPECT_THAT(errorOf("\177ELF"), HasSubstr("binary"));
}

TEST(Input, ACommentThatHidesWhatLooksLikeTheNextLineIsAWarning) {
    for (const std::string softBreak : {"\v", "\u0085", "\u2028", "\u2029"}) {
        EXPECT_THAT(warningsOf("P = END. // one" + softBreak + "assert A = a\n// two" + softBreak + "Q = STOP."),
                    ElementsAre(HasSubstr("1:10: this comment goes on past a soft line break"), HasSubstr("2:1: ")));
        EXPECT_THAT(warningsOf("P = END. // one" + softBreak + "\n"), ElementsAre());
    }
}

TEST(Input, DeepNestingIsRefused) {
    for (const std::string& text :
         {"P = " + repeated("(a -> ", 100'000), "P = " + repeated("if 1 then ", 100'000),
          "||S = " + repeated("(", 100'000), "set S = " + repeated("{", 100'000),
          "const N = " + repeated("D[", 100'000), "const N = " + repeated("#[", 100'000),
          "assert A = " + repeated("X ", 100'000), "P = STOP / " + repeated("{forall [1..2] ", 100'000),
          std::string("P = STOP. ||R(N=0) = (P || R(N+1))."), std::string("P(N=0) = P(N+1); END.")}) {
        EXPECT_THAT(errorOf(text), HasSubstr("than the limit of")) << text.substr(0, 40);
    }
}

TEST(Input, LongFlatTextIsNotNesting) {
    EXPECT_EQ(sizeOf("P = (" + repeated("a -> ", 20'000) + "P)."), "20000/20000");
    EXPECT_EQ(sizeOf("P = " + repeated("if 0 then STOP else ", 20'000) + "END."), "1/0");
    EXPECT_EQ(sizeOf("P = Q[0], Q[i:0..20000] = if (i < 20000) then Q[i+1] else END."), "1/0");
}

TEST(Input, HugeExpansionsAreRefused) {
    for (const std::string& text :
         {std::string("P = (a[0..2000000000] -> P)."), std::string("decision D[0..2000000000] P = STOP."),
          std::string("decision D : 0..2000000000 P = STOP."), doubling("P0 = STOP.", "||P{0} = (P{1} || P{1})."),
          doubling("const L0 = 'a ", "const L{0} = '[L{1}][L{1}] ")}) {
        EXPECT_THAT(errorOf(text), HasSubstr("the limit of")) << text.substr(0, 40);
    }
}

TEST(Input, DamagedTextGivesAModelOrAnError) {
    const std::string text =
        R"(const N = 2 range R = 0..N set S = {a, b[R]} decision D[i:R] : 0..1 require (D[0] | D[1])
        A = (x -> END). P(K=1) = Q[0], Q[i:R] = if (D[i]) then A; P else (when (i < K) S -> Q[i+1]) + {z} / {y/x}.
        minimal ||C = (forall [i:R] p[i]:P(i) || S::A) << {a} \ {b}. fluent F = <a, z> assert G = [](F -> <>a))";
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < 1000; ++round) {
        std::string damaged = text;
        const std::size_t at = random() % text.size();
        damaged.replace(at, random() % 3, text.substr(random() % text.size(), random() % 3));
        accepted += errorOf(damaged) == "no error" ? 1 : 0;
    }
    EXPECT_GT(accepted, 100);
    EXPECT_LT(accepted, 900);
}

} // namespace
} // namespace partialmodel::testing
