#include "api/model_data.hpp"
#include "archface/random_steps.hpp"
#include "edit/meaning.hpp"
#include "support/files.hpp"
#include "support/random_model.hpp"

namespace partialmodel::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Resolves, and checks design by design that the result has the designs and the meaning of the source.
Resolution resolveFaithfully(const Source& source) {
    Resolution resolution = resolve(source.model());
    SCOPED_TRACE(source.file.text + "\nbecomes\n" + resolution.text);
    const Source result{{source.file.name, resolution.text}, {}};
    std::vector<Design> designs;
    for (const Design& remaining : result.designs()) {
        Design& whole = designs.emplace_back(remaining);
        whole.insert(resolution.takenOut.begin(), resolution.takenOut.end());
        const Model before = source.model(whole);
        expectSameMeaning(before, result.model(remaining), before.properties());
    }
    EXPECT_THAT(designs, ::testing::UnorderedElementsAreArray(source.designs()));
    return resolution;
}

std::string resolved(const Source& source) {
    return resolveFaithfully(source).text;
}

TEST(ResolveFsp, DropsBranchesAndKeepsTheirActionsInTheAlphabet) {
    EXPECT_EQ(resolved(fsp("// A server.\r\n"
                           "decision LOG\r\n"
                           "decision FAST // for later\r\n"
                           "P = (when (LOG) log -> P     // to disk\r\n"
                           "    |when (!LOG && FAST) go -> P\r\n"
                           "    |when (!LOG) wait -> P).\r\n",
                           {"!LOG"})),
              "// A server.\r\n"
              "decision FAST // for later\r\n"
              "P = (     // to disk\r\n"
              "    when (FAST) go -> P\r\n"
              "    |wait -> P) + {log}.\r\n");
}

TEST(ResolveFsp, SettlesConditionalsAndFormulas) {
    EXPECT_EQ(resolved(fsp("decision N : 1..3\n"
                           "P = (a -> if (N == 1) then P else if (N == 2) then (b -> P) else (c -> P)) + {z}.\n"
                           "assert BIG = (rigid(N > 1) -> <>b)\n",
                           {"N == 2"})),
              "P = (a -> (b -> P)) + {z, c}.\nassert BIG = (rigid(1) -> <>b)\n");
}

TEST(ResolveFsp, KeepsWhatIsLeftOfTheConstraints) {
    EXPECT_EQ(resolved(fsp("decision A\ndecision B : 1..3\ndecision C\nrequire (A && (B > 1 || C))\nP = (a -> P).\n",
                           {"B != 3"})),
              "decision B : 1..3\ndecision C\nrequire ((B > 1 || C))\nrequire (B != 3)\nP = (a -> P).\n");
}

TEST(ResolveFsp, TakesOutAnIndexedDecisionOnlyAsAWhole) {
    const std::string text = "decision LEFT[0..2]\nP(I=0) = (when (LEFT[I]) l[I] -> P | when (!LEFT[I]) r[I] -> P).\n"
                             "||S = (forall [i:0..2] P(i)).\n";
    EXPECT_THAT(resolved(fsp(text, {"LEFT[0] && !LEFT[1] && LEFT[2]"})),
                ::testing::AllOf(HasSubstr("I == 0 || I == 2"), Not(HasSubstr("LEFT")), HasSubstr("+ {l[I], r[I]}")));
    EXPECT_THAT(resolved(fsp(text, {"LEFT[0] && LEFT[1] && LEFT[2]"})), HasSubstr("P(I=0) = (l[I] -> P) + {r[I]}."));
    EXPECT_THAT(resolved(fsp(text, {"LEFT[1]"})), HasSubstr("decision LEFT[0..2]\nrequire (LEFT[1])\n"));
}

TEST(ResolveFsp, KeepsADecisionWhoseBranchHasAnEndThatMatters) {
    const Resolution resolution = resolveFaithfully(
        fsp("decision D\ndecision E\nP = (a -> STOP | when (D) a -> END).\nQ = (when (E) a -> END).\n||S = (P || Q).\n",
            {"!D && E"}));
    EXPECT_EQ(resolution.takenOut, (Design{{"E", 1}}));
    EXPECT_THAT(resolution.diagnostics.at(0).message, HasSubstr("D is decided, but kept"));
}

TEST(ResolveArchface, UnwrapsBracketsAndKeepsTheNamesOfTheOthers) {
    EXPECT_EQ(
        resolved(arch(connector("  H = (b.z);\n"
                                "  T = (@Label(\"q\") {@Label(\"fast\") a.x /* cheap */, H} -> [b.x] -> [b.y]);\n"),
                      {"q == fast && !T"})),
        connector("  T = (a.x /* cheap */ -> @Label(\"T#2\") [b.y]);\n"));
}

TEST(ResolveArchface, CopiesADefinitionWhoseUsersDecideDifferently) {
    EXPECT_EQ(resolved(arch(connector("  H = ({a.x, a.y});\n  T = (H -> T);\n  U = (H -> U);\n"), {"T.H == 2"})),
              connector("  H = ({a.x, a.y});\n  H_T = (a.y);\n  T = (H_T -> T);\n  U = (H -> U);\n"));
}

TEST(ResolveArchface, LeavesABaseConnectorAsItIs) {
    const std::string base = connector("  H = (a.x);\n  T = (H -> T);\n  U = (H -> U);\n");
    EXPECT_EQ(resolved(arch(base + "uncertain connector V extends S {\n  H = ([a.x] -> a.y);\n}\n", {"T.H && !U.H"})),
              base + "uncertain connector V extends S {\n  H = (a.x -> a.y);\n  H_U = (a.y);\n  U = (H_U -> U);\n}\n");
}

TEST(ResolveArchface, DecidesMethodsAndKeepsWhatTheirCallsMustSatisfy) {
    EXPECT_EQ(resolved(arch(connector("T = ({a.p, a.q});\n", "[void o();] { void p();, void q(); }"), {"C.q && !C.o"})),
              connector("T = (a.q);\n", "void q();"));
    EXPECT_THAT(resolved(arch(connector("T = ([a.o] -> [b.o]);\n", "[void o();]"), {"C.o"})),
                ::testing::AllOf(HasSubstr("void y(); void o(); }"), HasSubstr("require (")));
}

TEST(ResolveArchface, KeepsAProtocolsHoldOnAMethod) {
    EXPECT_THAT(resolved(arch(connector("a = (a.x -> [a.y] -> a);\nT = (a.x -> a.y);\n"), {"!a"})),
                HasSubstr("[a.y] -> a);\nT = (a.x -> a.y);\nrequire (!a);"));
}

TEST(Resolve, RefusesAssumptionsThatClash) {
    EXPECT_THROW(resolve(fsp("decision D\nP = STOP.", {"D", "!D"}).model()), InputError);
}

void assumeSomeOfOneDesign(Source& source, std::mt19937_64& random) {
    const std::vector<Design> designs = source.designs();
    for (const auto& [name, value] : designs[random() % designs.size()]) {
        if (random() % 3 != 0) {
            source.assumptions.push_back(name + (random() % 4 == 0 ? " <= " : " == ") + std::to_string(value));
        }
    }
}

TEST(ResolveFsp, KeepsTheMeaningOfRandomModels) {
    std::size_t takenOut = 0;
    forEachSeed(100, [&](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const std::vector<std::string> conditions{"A", "!A", "B == 1", "B > 1 && A", "C[0] || B == 3", "C[1] != A"};
        Source source = fsp("decision A\ndecision B : 1..3\ndecision C[0..1]\nrequire (A || B != 2)\n" +
                            randomProcess(random, "P", conditions));
        source.file.text += randomProcess(random, "Q", conditions);
        source.file.text += std::array{"||S = (P || Q).", "||S = (P || Q) << {a}.", "||S = (P || Q) \\ {b}."}[seed % 3];
        assumeSomeOfOneDesign(source, random);
        takenOut += resolveFaithfully(source).takenOut.size();
    });
    EXPECT_GT(takenOut, 0U);
}

TEST(ResolveArchface, KeepsTheMeaningOfRandomModels) {
    std::size_t takenOut = 0;
    forEachSeed(100, [&](std::uint64_t seed) {
        std::string definitions = seed % 2 == 0 ? "U = (H -> b.x -> G);\n" : "a = (a.x -> [a.y] -> a);\n";
        for (const auto& [name, items] : RandomSteps(seed, "T", 1).definitions) {
            definitions += name + " = (" + print(items) + ");\n";
        }
        Source source = arch(connector(definitions, seed % 3 == 0 ? "[void z();]" : "void z();"));
        if (source.model().data().model.decisions.size() <= 5) {
            std::mt19937_64 random(seed);
            assumeSomeOfOneDesign(source, random);
            takenOut += resolveFaithfully(source).takenOut.size();
        }
    });
    EXPECT_GT(takenOut, 0U);
}

TEST(ResolveCommand, MakesAMaybeTrueAndReplacesOnlyOnRequest) {
    const ScratchDir folder;
    const std::string original = readFile(sourceDir() / "examples/copier.arch");
    const std::string file = folder.write("copier.arch", original);
    const Output printed = runPmSat({"resolve", file, "--to-hold", "deadlock"});
    EXPECT_EQ(printed.exitCode, 0);
    EXPECT_THAT(printed.out, HasSubstr("  require (P.copy.GET == Q.copy.GET);\n"));
    EXPECT_EQ(readFile(file), original);

    EXPECT_EQ(runPmSat({"resolve", file, "--to-hold", "deadlock", "--assume", "P.copy.GET != Q.copy.GET", "--in-place"})
                  .exitCode,
              1);
    EXPECT_EQ(readFile(file), original);

    EXPECT_EQ(runPmSat({"resolve", file, "--to-hold", "deadlock", "--in-place"}).exitCode, 0);
    EXPECT_EQ(readFile(file), printed.out);
    EXPECT_EQ(runPmSat({"check", file, "--property", "deadlock"}).exitCode, 0);
}

TEST(ResolveCommand, ReplacesNoFileUnlessItCanReplaceAll) {
    const ScratchDir folder;
    const std::string declaring = folder.write("a.fsp", "decision D\n");
    const std::string text = "P = (when (D) a -> P). // " + std::string(100'000, '.');
    const std::string testing = folder.write("b.fsp", text);
    // The limit on a file's size stands in for a full disk.
    const Output output =
        runProgram({"sh", "-c", R"(trap "" XFSZ; ulimit -f 8; exec "$0" "$@")", binaryDir() / "bin/pm-sat", "resolve",
                    declaring, testing, "--assume", "D", "--in-place"});
    EXPECT_EQ(output.exitCode, 2);
    EXPECT_THAT(output.err, HasSubstr("b.fsp: error: cannot write"));
    EXPECT_EQ(readFile(declaring), "decision D\n");
    EXPECT_EQ(readFile(testing), text);
}

TEST(Resolve, KeepsAnEditThatWasSavedMeanwhile) {
    const ScratchDir folder;
    const std::string file = folder.write("p.fsp", "decision D P = (when (D) a -> P).");
    const Model model = Model::load({file}, {.assumptions = {"D"}});
    const Resolution resolution = resolve(model);
    folder.write("p.fsp", "decision D P = (when (D) b -> P).");
    EXPECT_THROW(replaceSources(model, resolution), InputError);
    EXPECT_EQ(readFile(file), "decision D P = (when (D) b -> P).");
}

TEST(Resolve, ClosesNoCommentButAnOpenOne) {
    const Model model = Model::parse({{"a.fsp", "P = (a -> P). // one\vtwo\n"}, {"b.fsp", "Q = STOP.\n"}});
    EXPECT_EQ(resolve(model).text, "P = (a -> P). // one\vtwo\nQ = STOP.\n");
}

TEST(Resolve, RewritesEachOfSeveralFilesAndJoinsThem) {
    const Resolution resolution =
        resolve(Model::parse({{"a.fsp", "P = (a -> P). /* open"}, {"b.fsp", "decision D\nQ = (when (D) a -> Q).\n"}},
                             {.assumptions = {"D"}}));
    ASSERT_EQ(resolution.changed.size(), 1U);
    EXPECT_EQ(resolution.changed[0].name, "b.fsp");
    EXPECT_EQ(resolution.text, "P = (a -> P). /* open */\nQ = (a -> Q).\n");
}

} // namespace
} // namespace partialmodel::testing
