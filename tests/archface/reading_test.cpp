#include "archface/architecture.hpp"
#include "archface/loaded.hpp"

#include <fmt/format.h>

namespace partialmodel::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

archface::Architecture architectureOf(const Loaded& loaded) {
    return archface::architectureOf(loaded.model.sources, 1, {}, Budget());
}

TEST(Signatures, AreJavas) {
    const auto architecture = architectureOf(Loaded(R"(interface component C {
        @Override public static <K extends Comparable<K> & Cloneable, V> java.util.Map<K, List<? extends V>>
            index(final int[] keys, @Named("x") Set<Set<K>> sets, byte raw[][], String... rest)
            throws java.io.IOException, Oops;
        C(int);
    } T = (C.index);)"));
    const archface::Signature& index = architecture.components.at(0).methods.at(0).overloads.at(0);
    EXPECT_THAT(index.modifiers, ElementsAre("public", "static"));
    EXPECT_THAT(index.typeParameters, ElementsAre("K", "V"));
    EXPECT_EQ(index.returnType, "java.util.Map<K,List<? extends V>>");
    EXPECT_THAT(index.parameterTypes, ElementsAre("int[]", "Set<Set<K>>", "byte[][]", "String..."));
    EXPECT_THAT(index.exceptions, ElementsAre("java.io.IOException", "Oops"));
    EXPECT_EQ(architecture.components[0].methods.at(1).overloads.at(0).returnType, "");
}

TEST(Architecture, TellsEntriesRoundsAndWhatProtocolsGovern) {
    const Loaded loaded(connectorOf("a.y = (b.x -> [b.y] -> a.y); b = (b.x -> b.z -> b);"));
    const auto architecture = architectureOf(loaded);
    const auto& thread = architecture.threads.at(0);
    EXPECT_EQ(thread.behaviours.at(0).entry, (archface::Architecture::Callee{0, 1}));
    logic::Formulas formulas = loaded.model.network.formulas;
    EXPECT_THAT(thread.betweenRounds, ElementsAre(logic::always, formulas.equals(0, 0)));
    EXPECT_THAT(architecture.instances.at(1).governed, ElementsAre(0, 2));
    EXPECT_EQ(architecture.calls.at(1)->callee, (archface::Architecture::Callee{1, 1}));
}

TEST(Extension, InheritsAndReplacesAcrossFiles) {
    const Names files{"uncertain connector U extends S (C b, C c) { H = ({b.y, c.y}); }",
                      connectorOf("H = (a.y); T = (a.x -> H);")};
    const Loaded extended(files, {.assumptions = {"T.H == 2"}});
    EXPECT_EQ(extended.model.system, "U");
    EXPECT_THAT(extended.model.systems, ElementsAre("U", "S"));
    EXPECT_THAT(extended.runs(9), ElementsAre("T.a.x T.c.y END"));
    EXPECT_THAT(Loaded(files, {.system = "S"}).runs(9), ElementsAre("T.a.x T.a.y END"));
}

TEST(Annotations, ChangeNothing) {
    EXPECT_THAT(
        Loaded(connectorOf("T = (@ExecRatio(0.875) a.x -> @ExecForce (a.y -> a.z) -> @Exec(a = \"(\") b.x);")).runs(9),
        ElementsAre("T.a.x T.a.y T.a.z T.b.x END"));
}

TEST(Files, ReadAlikeHoweverTheyAreSaved) {
    const Loaded loaded("\xEF\xBB\xBF// caf\xE9\r\ninterface component A {\r\n\tvoid x(); /* \x83\x5C */\r\n}\r\n"
                        "T = (A.x);\r\n/* open");
    EXPECT_THAT(loaded.runs(9), ElementsAre("T.A.x END"));
    EXPECT_THAT(loaded.warnings(), ElementsAre(HasSubstr("never closed")));
}

TEST(Errors, NameTheirPlaceAndCause) {
    for (const auto& [definitions, error] : std::vector<std::pair<std::string, std::string>>{
             {"T = (a.x -> );", "2:13: expected a step"},
             {"T = (a.x)", "3:1: expected '->', '|' or ';'"},
             {"T = (a.x());", "2:9: a call is written without brackets"},
             {"T = (a.x → a.y);", "2:10: '→' is a typeset character"},
             {"T = (a.xx);", "2:6: the component C has no method xx; did you mean 'x'?"},
             {"a.w = (b.x);", "2:1: the component C has no method w"},
             {"T = (aa.x);", "2:6: the connector has no parameter aa; did you mean 'a'?"},
             {"WORK = (a.x); T = (WROK);", "2:20: nothing is defined as WROK; did you mean 'WORK'?"},
             {"T = (C.x);", "2:6: the component C has several instances"},
             {"T = (a.x -> T -> a.y);", "2:13: T starts again here"},
             {"a = (H -> a.y); H = (a.x -> [a]);", "2:30: a starts again here"},
             {"T = (H); H = (a.x); H = (a.y);", "2:21: H is defined twice"},
             {"T = (N[1]); N[i:0..1] = (a.x); N[1] = (a.y);", "2:32: N[1] is defined twice"},
             {"T = (N); N[i:0..1] = (a.x);", "2:6: N is defined with 1 index"},
             {"T = (N[1/0]); N[i:0..1] = (a.x);", "2:10: division by zero"},
             {"A = (a.x -> B); B = (A);", "2:1: A never runs"},
             {"", "1:77: the connector S has no behaviour"}}) {
        EXPECT_THAT(errorOf(connectorOf(definitions)), StartsWith(error)) << definitions;
    }
    EXPECT_THAT(errorOf(""), HasSubstr("no connector"));
    EXPECT_THAT(errorOf("interface conector S {}"), StartsWith("1:11: expected 'component' or 'connector'"));
    EXPECT_THAT(errorOf(connectorOf("T = (a.x);"), {.system = "s"}), HasSubstr("did you mean 'S'"));
    EXPECT_THAT(errorOf("interface connector A extends B {} interface connector B extends A {}"), HasSubstr("cycle"));
    EXPECT_THAT(errorOf("interface component A extends A {} T = (null);"), HasSubstr("cycle"));
    EXPECT_THAT(errorOf("interface component A extends Z {} T = (null);"), HasSubstr("no component Z"));
}

TEST(Limits, RefuseDeepNesting) {
    for (const std::string& text : {"T = " + std::string(100'000, '('), "T = " + std::string(100'000, '{'),
                                    "T = @A" + std::string(100'000, '(')}) {
        EXPECT_THAT(errorOf(text), HasSubstr("limit of 256"));
    }
}

TEST(Limits, RefuseDefinitionsThatDouble) {
    std::string definitions = "D0 = (a.x);";
    for (int level = 1; level <= 40; ++level) {
        definitions += fmt::format("D{0} = (D{1} -> D{1});", level, level - 1);
    }
    EXPECT_THAT(errorOf(connectorOf(definitions)), HasSubstr("limit of 2000000 steps"));
}

TEST(Limits, CountOnlyTheIndicesThatAreReached) {
    EXPECT_THAT(Loaded(connectorOf("T = (N[7]); N[i:0..2000000000] = (a.x -> N[i]);")).runs(2),
                ElementsAre("T.a.x T.a.x"));
    EXPECT_THAT(errorOf(connectorOf("T = (N[0]); N[i:0..2000000000] = (a.x -> N[i+1]);")), HasSubstr("the limit of"));
}

TEST(Scale, ALongChainOfDefinitionsNeedsNoStack) {
    std::string definitions = "D50000 = (null);";
    for (int link = 0; link < 50'000; ++link) {
        definitions += fmt::format("D{} = (a.x -> D{});", link, link + 1);
    }
    EXPECT_EQ(Loaded(connectorOf(definitions)).model.network.processes.at(0).states.size(), 50'001U);
}

TEST(Scale, TheModelGrowsInStepWithThePhilosophers) {
    constexpr std::size_t count = 10'000;
    std::string parameters;
    std::string threads;
    for (std::size_t at = 0; at < count; ++at) {
        parameters += fmt::format("{}Fork f{}", at == 0 ? "" : ", ", at);
        threads +=
            fmt::format("P{0} = ({{f{0}.get -> f{1}.get, f{1}.get -> f{0}.get}} -> f{0}.put -> f{1}.put -> P{0});", at,
                        (at + 1) % count);
    }
    const Loaded loaded(
        fmt::format("interface component Fork {{ void get(); void put(); }} interface connector S ({}) {{{}}}",
                    parameters, threads));
    EXPECT_EQ(loaded.model.decisions.size(), count);
    EXPECT_EQ(loaded.model.network.processes.size(), 2 * count);
    EXPECT_LT(loaded.model.network.formulas.size(), 2 * count);
    EXPECT_EQ(loaded.model.diagnostics.size(), 1U);
}

} // namespace
} // namespace partialmodel::testing
