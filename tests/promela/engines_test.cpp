// Every engine and reduction against a plain search of one design at a time, on random programs.

#include "api/model_data.hpp"
#include "engine/explicit/explicit.hpp"
#include "engine/program/engines.hpp"
#include "engine/worker.hpp"
#include "promela/random_program.hpp"
#include "promela/valuations.hpp"
#include "support/files.hpp"
#include "verdict/checker.hpp"

#include <partialmodel/certificate.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

namespace partialmodel::testing {
namespace {

/// For each property, the designs in which it fails.
using Failures = std::map<std::string, std::set<Design>>;

bool hasAtMost(const Model& model, std::size_t states) {
    return std::ranges::all_of(RandomProgram::designs(), [&](const Design& design) {
        return reachedValuations(model, design, {}, states).has_value();
    });
}

CheckOptions askingAll(const Model& model, std::uint64_t seed) {
    constexpr std::array kinds{Fairness::None, Fairness::Weak, Fairness::None, Fairness::Strong, Fairness::Choice};
    return {
        .properties = model.properties(), .fairness = kinds.at(seed % 5), .threads = 1, .fairChoiceInPromela = true};
}

/// By the search for any network, which shares only the meaning of a step with the searches for programs.
Failures plainFailures(const RandomProgram& program, CheckOptions options) {
    options.reduce = false;
    Failures failures;
    for (const Design& design : RandomProgram::designs()) {
        const Model model = program.load(design);
        verdict::Checker checker(model.data().model, options, {});
        for (const model::Property& property : model.data().model.properties) {
            const engine::Task task(checker.network(), property, options);
            const engine::Answer answer = engine::makeExplicit(checker.contextOf(task))->ask(checker.designs().all);
            std::set<Design>& failing = failures[property.name];
            if (answer.kind == engine::Answer::Kind::Violated) {
                failing.insert(design);
            } else if (answer.kind != engine::Answer::Kind::Proved) {
                throw std::runtime_error("the plain search leaves " + property.name + " open: " + answer.reason);
            }
        }
    }
    return failures;
}

/// Thresholds so low that small programs meet what only large ones do.
Tuning loweredForPrograms(std::uint64_t seed) {
    Tuning tuning;
    tuning.programs.workBeforeReview = 1 + seed % 7 * 20;
    tuning.programs.looksInTrial = seed % 3 == 0 ? 3 : 4000;
    tuning.programs.looksPerFind = 1;
    tuning.programs.memoryPerEdges = seed % 4 == 1 ? ~std::size_t{0} : 5;
    tuning.programs.memoryPerFamily = seed % 9 == 4 ? Budget().memoryLimit() / 2000 : 2;
    tuning.programs.visitsBeforeLoops = seed % 3 * 5;
    tuning.programs.loopGrowth = 2;
    tuning.programs.worthwhileShare = 1;
    tuning.programs.statesBreadthFirst = seed % 3 * 4;
    tuning.programs.largestBatch = 2 + seed % 11;
    tuning.programs.statesPerBatched = 1;
    tuning.programs.roundsPerBatch = 1 + seed % 3;
    tuning.programs.leastSharedBatch = 1;

    tuning.programs.statesInOneOfMany = seed % 4 * 10;
    tuning.programs.visitsPerProbed = 1;
    tuning.programs.deepPerShallow = 2 + seed % 2;
    tuning.search.statesPerTurn = 2;
    tuning.search.workBeforeMerging = 0;
    tuning.threads.statesBeforeHelpers = 0;
    tuning.threads.statesPerTransition = 0;
    tuning.threads.leastBatch = 1;
    return tuning;
}

class EngineComparison {
public:
    /// A SAT engine may give up, or stop at its bound, but what it says must be so.
    std::string run(const Model& model, const Failures& truth, const CheckOptions& options,
                    const Tuning& tuning = usualTuning) {
        const model::PartialModel& source = model.data().model;
        const bool mustSettle = options.engine == EngineKind::Auto || options.engine == EngineKind::Explicit;
        std::string fault;
        for (const model::Property& property : source.properties) {
            const auto patience = std::chrono::milliseconds(mustSettle ? 60'000 : 300);
            verdict::Checker checker(source, options, {.deadline = std::chrono::steady_clock::now() + patience},
                                     tuning);
            const verdict::Checker::Outcome outcome = checker.run(property, verdict::Depth::Exact);
            const Result& result = outcome.result;
            const std::set<Design>& failing = truth.at(property.name);
            bool isRight = (!mustSettle || result.explanation) &&
                           (!result.counterexample || failing.contains(result.counterexample->design)) &&
                           (!result.witness || !result.proved || !failing.contains(*result.witness));
            for (const Design& design : RandomProgram::designs()) {
                const bool fails = checker.designs().space.contains(outcome.failing, valuationOf(model, design));
                isRight = isRight && (fails == failing.contains(design) || (!fails && !result.explanation));
            }
            ++verdicts[result.verdict];
            if (!isRight && fault.empty()) {
                fault = fmt::format("{} fails in {}, but is {} {}(engine {}, fairness {}, reduce {}, threads {})",
                                    property.name, failing, toString(result.verdict), result.reason,
                                    int(options.engine), int(options.fairness), options.reduce, options.threads);
            }
        }
        return fault;
    }

    void expectEveryVerdict() {
        for (const Verdict verdict : {Verdict::True, Verdict::Maybe, Verdict::False}) {
            EXPECT_GT(verdicts[verdict], 0) << toString(verdict);
        }
    }

    std::map<Verdict, std::size_t> verdicts;
};

void compareSearches(std::uint64_t count, RandomProgram (*generate)(Draws&)) {
    EngineComparison comparison;
    const auto test = [&](const RandomProgram& program, std::uint64_t seed) {
        const Model model = program.load();
        if (!hasAtMost(model, 2000)) {
            return std::string();
        }
        CheckOptions options = askingAll(model, seed);
        const Failures truth = plainFailures(program, options);
        std::string fault = comparison.run(model, truth, options);
        options.engine = EngineKind::Explicit;
        options.threads = 1 + seed % 2;
        options.reduce = seed % 7 != 0;
        return fault.empty() ? comparison.run(model, truth, options, loweredForPrograms(seed)) : fault;
    };
    forEachProgram(count, test, generate);
    comparison.expectEveryVerdict();
}

TEST(RandomPrograms, SearchesFindExactlyTheDesignsThatFail) {
    compareSearches(80, randomProgram);
}

TEST(RandomPrograms, SearchesFindExactlyTheDesignsWithFairLoops) {
    compareSearches(300, loopingProgram);
}

/// The designs that fail, by a search that is interrupted after each little work.
logic::DesignSet failingDespiteInterruptions(const engine::Context& context, std::uint64_t seed) {
    engine::Worker search(context, engine::makeProgramSearch);
    logic::DesignSpace& space = context.space;
    logic::DesignSet left = context.universe;
    for (std::int64_t work = 1 + seed % 9; left != logic::noDesigns; work += 1 + work / 16) {
        bool isArmed = false;
        const Budget budget = Budget().withHook([&] {
            if (isArmed) {
                throw Interrupted("the turn is over");
            }
        });
        budget.check();
        budget.tick(std::max<std::int64_t>(Budget::workBetweenChecks - work, 0));
        isArmed = work < Budget::workBetweenChecks;
        const engine::Answer answer = search.ask(left, budget);
        if (answer.kind == engine::Answer::Kind::Violated) {
            left = space.minus(left, space.either(answer.failing, space.only(answer.trace.design)));
        } else if (answer.settled() || !isArmed) {
            break;
        }
    }
    return space.minus(context.universe, left);
}

TEST(RandomPrograms, InterruptedSearchesLoseNothing) {
    const auto test = [](const RandomProgram& program, std::uint64_t seed) {
        const Model model = program.load();
        if (!hasAtMost(model, 500)) {
            return std::string();
        }
        const CheckOptions options = askingAll(model, seed);
        const Failures truth = plainFailures(program, options);
        verdict::Checker checker(model.data().model, options, {}, loweredForPrograms(seed));
        for (const model::Property& property : model.data().model.properties) {
            const engine::Task task(checker.network(), property, options);
            const logic::DesignSet failing = failingDespiteInterruptions(checker.contextOf(task), seed);
            for (const Design& design : RandomProgram::designs()) {
                if (checker.designs().space.contains(failing, valuationOf(model, design)) !=
                    truth.at(property.name).contains(design)) {
                    return fmt::format("{} is wrong in {}", property.name, design);
                }
            }
        }
        return std::string();
    };
    forEachProgram(60, test, loopingProgram);
}

TEST(ProgramSearches, FindADeepViolationInAnEndlessFamily) {
    const Model model = Model::parse({{"deep.pml", R"(typedef features { bool A } features f; int n[4];
active [4] proctype p() { do :: n[_pid]++; assert(n[0] + n[1] + n[2] + n[3] < 500 + f.A) od })"}});
    const Result result =
        check(model, {.properties = {"safety"}, .engine = EngineKind::Explicit, .threads = 1}).results.at(0);
    EXPECT_EQ(result.verdict, Verdict::False);
    EXPECT_LT(result.statistics.states, 1'000'000U);
}

TEST(ProgramSearches, FindAShortRunThatADepthFirstSearchWouldPass) {
    const Model model = Model::parse({{"wide.pml", R"(int a; byte n; bit left;
active proctype p() { do :: left = 1; a++ :: atomic { !left -> n++ } :: left = 1; a-- od }
ltl low { [] (n < 2) })"}});
    const Result result = check(model, {.properties = {"low"}, .engine = EngineKind::Explicit}).results.at(0);
    EXPECT_EQ(result.counterexample.value().trace.size(), 2U);
}

TEST(ProgramSearches, TakeDesignsInPiecesIfTheyDoNotFitTogether) {
    // Each design has 256 states, and no two share one.
    const Model model = Model::parse({{"apart.pml", R"(byte k, a, sum;
active proctype p() { sum = k; do :: atomic { a++; sum++ } od }
ltl kept { [] (a == 0 || sum == ((k + a) & 255)) })"}},
                                     {.decisions = {"k=0..39"}});
    const model::PartialModel& source = model.data().model;
    const CheckOptions options{.properties = {"kept"}, .engine = EngineKind::Explicit, .threads = 1};
    const Tuning cramped{.programs = {.memoryPerFamily = Budget().memoryLimit() / 50'000}};
    const Result result = verdict::Checker(source, options, {}, cramped)
                              .run(*verdict::selectProperties(source, options).at(0), verdict::Depth::Table)
                              .result;
    EXPECT_EQ(result.verdict, Verdict::True) << result.reason;
    EXPECT_LT(result.statistics.states, 40U * 256);
}

TEST(ProgramSearches, SplitBothOfChironsLists) {
    const auto statesOf = [](const std::string& name) {
        const Model model = Model::load({sourceDir() / "examples/promela" / name}, {.constants = {{"N", 4}}});
        return check(model, {.properties = {"deadlock"}, .engine = EngineKind::Explicit, .threads = 1})
            .results.at(0)
            .statistics.states;
    };
    EXPECT_EQ(statesOf("chiron_lists.pml"), statesOf("chiron_bits.pml"));
}

TEST(RandomPrograms, SatEnginesAgreeWithTheSearch) {
    EngineComparison comparison;
    forEachProgram(24, [&](const RandomProgram& program, std::uint64_t seed) {
        const Model model = program.load();
        if (!hasAtMost(model, 60)) {
            return std::string();
        }
        CheckOptions options = askingAll(model, seed);
        const Failures truth = plainFailures(program, options);
        options.engine = std::array{EngineKind::Ic3, EngineKind::Induction, EngineKind::Bmc}.at(seed % 3);
        options.bound = options.engine == EngineKind::Bmc ? std::optional(12U) : std::nullopt;
        options.encoding = static_cast<Encoding>(seed % 2);
        options.reduce = seed % 7 != 0;
        return comparison.run(model, truth, options);
    });
    comparison.expectEveryVerdict();
}

TEST(RandomPrograms, CertificatesVerify) {
    std::set<Verdict> confirmed;
    forEachProgram(30, [&](const RandomProgram& program, std::uint64_t seed) {
        const Model model = program.load();
        if (!hasAtMost(model, 60)) {
            return std::string();
        }
        const ScratchDir folder;
        const CheckOptions options{
            .properties = {"deadlock", "safety", "one"}, .threads = 1, .keepEvidence = seed % 2 == 0};
        const Results results = check(model, options);
        certify(model, results, folder.path(), options);
        const Verification verification = verifyAgainst(folder.path(), model);
        for (const Evidence& evidence : verification.results) {
            if (evidence.confirmed) {
                confirmed.insert(evidence.verdict);
            } else if (evidence.property != "one") {
                return evidence.property + " is not confirmed: " + evidence.missing;
            }
        }
        return verification.refusal.value_or("");
    });
    EXPECT_TRUE(confirmed.contains(Verdict::True) && confirmed.contains(Verdict::False));
}

} // namespace
} // namespace partialmodel::testing
