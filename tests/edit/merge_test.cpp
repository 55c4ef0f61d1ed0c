#include "archface/random_steps.hpp"
#include "edit/meaning.hpp"
#include "support/files.hpp"
#include "support/random_model.hpp"

#include <partialmodel/lts.hpp>

#include <regex>

namespace partialmodel::testing {
namespace {

using ::testing::HasSubstr;

/// Merges, and checks that the designs of the result are the inputs.
Merger mergeFaithfully(const std::vector<Source>& sources, const std::vector<std::string>& properties = {"deadlock"}) {
    std::vector<Model> models;
    std::string inputs;
    for (const Source& source : sources) {
        models.push_back(source.model());
        inputs += source.file.text + "\n----\n";
    }
    SCOPED_TRACE(inputs);
    Merger merger = merge(models);
    SCOPED_TRACE(merger.text);
    const Source merged{{sources.front().file.name, merger.text}, {}};
    EXPECT_EQ(merged.designs().size(), sources.size());
    for (std::size_t input = 0; input < models.size(); ++input) {
        expectSameMeaning(models[input], merged.model({{merger.decision, input + 1}}), properties);
    }
    return merger;
}

TEST(MergeFsp, WritesCommonPartsOnce) {
    const std::string rest = "Q = (start -> stop -> Q).\n||S = (P || Q).\nassert STOPS = []<>stop\n";
    const Merger merger = mergeFaithfully({fsp("P = (start -> fast -> stop -> P).\n" + rest),
                                           fsp("P = (start -> fine -> stop -> P | idle -> P).\n" + rest)},
                                          {"deadlock", "STOPS"});
    EXPECT_THAT(merger.text, HasSubstr("decision VARIANT : 1..2\n\n"
                                       "P = (start -> (when (VARIANT == 1) fast -> P_1\n"
                                       "        | when (VARIANT == 2) fine -> P_1)\n"
                                       "    | when (VARIANT == 2) idle -> P),\n"
                                       "P_1 = (stop -> P).\n\n"
                                       "Q = (start -> stop -> Q).\n"));
    EXPECT_THAT(merger.diagnostics, ::testing::IsEmpty());
}

TEST(MergeFsp, BlocksNothingWhereAlphabetsOrProcessesDiffer) {
    mergeFaithfully({fsp("P = (a -> P). LOG = (log -> LOG). ||S = (P || LOG). progress LOGS = {log}"),
                     fsp("P = (a -> log -> P). LOG = (log -> LOG). ||S = (P || LOG)."),
                     fsp("P = (a -> P) + {log}. R = (log -> R). ||T = (P || R).")});
    mergeFaithfully({fsp("P = (a -> END). Q = (b -> END). ||S = (P || Q)."), fsp("P = (a -> b -> STOP).")});
    mergeFaithfully({fsp("const N = 1 P = C[0], C[i:0..N] = (up -> C[i+1])."),
                     fsp("const N = 2 P = C[0], C[i:0..N] = (up -> C[i+1]).")},
                    {"safety"});
}

const std::vector<std::string> standard{"consistency", "deadlock", "progress"};

TEST(MergeArchface, PutsAnAlternativeWhereStepsDiffer) {
    const Merger merger = mergeFaithfully({arch(connector("H = (a.x -> b.x); T = (H -> a.y -> a.z -> T);")),
                                           arch(connector("H = (b.x -> a.x); T = (H -> b.y -> a.y -> T); U = (b.z);"))},
                                          standard);
    EXPECT_THAT(
        merger.text,
        HasSubstr("  H = (@Label(\"variant\") {a.x -> b.x, b.x -> a.x});\n"
                  "  T = (H -> @Label(\"variant\") {null, b.y} -> a.y -> @Label(\"variant\") {a.z, null} -> T);\n"
                  "  U = (@Label(\"variant\") {null, b.z});\n"));
}

TEST(MergeArchface, MakesMethodsOptional) {
    mergeFaithfully({arch(connector("T = (a.x -> a.y -> a.z);", "void z(); void spare();")),
                     arch(connector("T = (a.x -> a.y -> a.z -> a.log);", "void z(); void log();")),
                     arch(connector("T = (a.x -> a.y -> a.z);"))},
                    standard);
    mergeFaithfully({arch(connector("T = (a.x);")), arch(connector("T = (a.x);"))}, standard);
}

TEST(MergeArchface, BlocksNothingWhereProtocolsDiffer) {
    const std::string thread = "T = (a.x -> a.x -> a.y -> a.z);";
    mergeFaithfully({arch(connector(thread)), arch(connector(thread + "a = (a.x -> a.y -> a);")),
                     arch(connector(thread + "a = (a.x -> a | a.z);"))},
                    standard);
}

TEST(Merge, RefusesWhatItCannotExpress) {
    const auto errorOf = [](const std::vector<Model>& models) -> std::string {
        try {
            return merge(models).text;
        } catch (const InputError& error) {
            return error.what();
        }
    };
    const Model plain = fsp("P = (a -> P).").model();
    EXPECT_THAT(errorOf({plain}), HasSubstr("from 2"));
    EXPECT_THAT(errorOf({plain, fsp("decision D P = STOP.").model()}), HasSubstr("only certain models"));
    EXPECT_THAT(errorOf({plain, arch(connector("T = (a.x);")).model()}), HasSubstr("must all be"));
    EXPECT_THAT(errorOf({arch(connector("a = (a.x);")).model(), arch(connector("T = (a.y);")).model()}),
                HasSubstr("a would be a thread in one design and a protocol in another"));
}

TEST(MergeFsp, NeedsNoPairOfEveryTwoStatesToSeeThatModelsDiffer) {
    const auto ring = [](const std::string& size) {
        return fsp("const N = " + size + " P = C[0], C[i:0..N-1] = (up -> C[(i+1) % N] | when (i == 0) zero -> P).")
            .model();
    };
    const Merger merger = merge({ring("4000"), ring("4001")}, {.memoryLimit = std::size_t{1} << 30U});
    EXPECT_THAT(merger.diagnostics.at(0).message, HasSubstr("merged state by state"));
}

TEST(Merge, WritesOutTheValuesThatConstantsWereGiven) {
    const auto mergedWithN2 = [](const Source& first, const Source& second) {
        const LoadOptions options{.constants = {{"N", 2}}};
        return merge({Model::parse({first.file}, options), Model::parse({second.file}, options)}).text;
    };
    const std::string common = "const N = 1 assert LOW = []!a[N]\n";
    for (const char* other : {"P = (a[N] -> b -> P).", "Q = (a[N] -> Q). R = (b -> R). ||P = (Q || R)."}) {
        const std::string text = mergedWithN2(fsp(common + "P = (a[N] -> P)."), fsp(common + other));
        EXPECT_EQ(check(fsp(text).model(), {.properties = {"LOW"}}).results.at(0).verdict, Verdict::False) << text;
    }
    EXPECT_THAT(mergedWithN2(arch(connector("const N = 1; T = (when (N == 2) a.x);")),
                             arch(connector("const N = 0; T = (when (N == 2) a.y);"))),
                HasSubstr("  const N = 2;\n"));
}

TEST(MergeFsp, QuotesAnImportedActionThatFspWouldMisread) {
    const ScratchDir folder;
    for (const std::string label : {"a -> b", "{a, b}", "a.Set", "set", "x[\"y\"]"}) {
        folder.write("p.aut", "des (0, 1, 1)\n(0, \"" + label + "\", 0)\n");
        const Model imported = Model::load({folder.write("model.fsp", R"(import P = "p.aut" ||S = (P).)")});
        const Merger merger = merge({imported, fsp("P = (a -> P).").model()});
        EXPECT_TRUE(compare(imported, fsp(merger.text).model({{merger.decision, 1}}), Relation::Strong).equivalent)
            << merger.text;
    }
}

TEST(MergeFsp, KeepsTheMeaningOfRandomModels) {
    forEachSeed(100, [](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const std::string shared = randomProcess(random, "Q", {});
        const std::array systems{"||S = (P || Q).", "||S = (P || Q) \\ {b}.", "||S = (P || Q) << {a}.", "||S = (P)."};
        std::vector<Source> sources;
        while (sources.size() < 2 + seed % 2) {
            std::string text = randomProcess(random, "P", {}) + shared + systems[seed % 3 == 0 ? random() % 4 : 0];
            sources.push_back(fsp(seed % 5 < 3 ? std::regex_replace(text, std::regex("END"), "ERROR") : text));
        }
        mergeFaithfully(sources, {"deadlock", "safety"});
    });
}

TEST(MergeArchface, KeepsTheMeaningOfRandomModels) {
    forEachSeed(100, [](std::uint64_t seed) {
        std::mt19937_64 random(seed);
        const std::array extras{"", "U = (b.x -> a.y);", "a = (a.x -> a.y -> a); V = (a.x);",
                                "a = (a.z -> a); V = (a.y);"};
        std::vector<Source> sources;
        while (sources.size() < 2 + seed % 2) {
            std::string text;
            for (const auto& [name, items] : RandomSteps(seed, "T", 1).definitions) {
                const RandomSteps other(random(), "T", 1);
                text += name + " = (" + print(random() % 3 == 0 ? other.definitions.at(name) : items) + ");\n";
            }
            // Each bracket becomes a group or a run-time choice.
            for (const auto& [uncertain, certain] :
                 {std::pair(R"((@Label\("d"\) )?[\[{])", "("), std::pair(R"([\]}])", ")"), std::pair(",", " |")}) {
                text = std::regex_replace(text, std::regex(uncertain), certain);
            }
            sources.push_back(arch(connector(text + extras[random() % 4])));
        }
        mergeFaithfully(sources, {"deadlock", "progress"});
    });
}

TEST(MergeCommand, WritesAModelThatCanBeChecked) {
    const ScratchDir folder;
    const std::string merged = (folder.path() / "both.fsp").string();
    EXPECT_EQ(runPmSat({"merge", folder.write("loop.fsp", "P = (a -> P)."),
                        folder.write("stop.fsp", "P = (a -> STOP)."), "-o", merged})
                  .exitCode,
              0);
    EXPECT_EQ(runPmSat({"check", merged, "--property", "deadlock"}).exitCode, 3);
}

TEST(MergeCommand, NeverReplacesAnInput) {
    const ScratchDir folder;
    const std::string first = folder.write("loop.fsp", "P = (a -> P).");
    EXPECT_EQ(runPmSat({"merge", first, folder.write("stop.fsp", "P = (a -> STOP)."), "-o", first}).exitCode, 2);
    EXPECT_EQ(readFile(first), "P = (a -> P).");
}

} // namespace
} // namespace partialmodel::testing
