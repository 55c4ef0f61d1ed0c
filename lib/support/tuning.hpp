// Which method `--engine auto` runs when, and every tuned number of the checker, each with its reason.
//
// None of them can change a proved verdict: they decide only how soon it comes. So the random tests lower them, until
// small models reach every branch. Stated limits on input are no tuning, and stand beside the code that enforces them.
// "Work" is in the units of `Budget::tick`, about ten nanoseconds, and unlike time is the same in every run.

#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <span>

namespace partialmodel {

namespace schedule {

enum class Method : std::uint8_t {
    /// Sees that no transition leads to ERROR.
    NoErrorTransition,
    /// Breadth-first search of every state.
    FullSearch,
    /// The search with partial-order reduction and merged groups of processes. Like IC3 and induction, it works on the
    /// property's slice.
    ReducedSearch,
    /// A search of one of each set of states that differ only by a swap of like processes.
    SymmetricSearch,
    /// The cheapest invariants, and random walks. For liveness, a ranking or the rules of a recurrent set.
    InvariantsAndWalks,
    /// All the network's invariants, with pairs and traps.
    AllInvariants,
    /// Those, and then k-induction.
    Induction,
    Ic3,
    Bmc,
    /// Bounded model checking for a deadlock, which refutes progress but cannot prove it.
    BmcForDeadlock,
    /// Random walks in one design after another, for all but formulas.
    Walks,
    /// Guided walks, which all the formulas of a call follow.
    FormulaWalks,
    /// One solver with the network's invariants, for all the formulas `[]p` of a call.
    SharedInvariants,
};

/// What can be true of a question. A row of the schedule names the traits that it needs, and those that rule it out.
enum Trait : unsigned {
    always = 0,
    never = 0,
    safety = 1U << 0U,
    progress = 1U << 1U,
    formula = 1U << 2U,
    /// The network's states fit in `mostBitsOfSmallNetwork`.
    smallNetwork = 1U << 3U,
    bounded = 1U << 4U,
    /// The bound counts parallel steps, which a search of single actions cannot.
    parallelBound = 1U << 5U,
    /// A certificate is to be written, and no earlier question has used up the time for that.
    wantsInvariant = 1U << 6U,
    /// A formula that no loop is needed to violate.
    safetyFormula = 1U << 7U,
    /// A formula `[]p`, with a propositional p.
    invariant = 1U << 8U,
};

enum class Allowance : std::uint8_t { Unlimited, SmallSearch, BriefWalks, QuickChecks, ForInvariant };

/// Rounds run one after another until one answers. The methods of a round race, and the first has a core to itself.
struct Row {
    int round;
    Method method;
    unsigned when;
    unsigned unless;
    Allowance allowance;
};

using enum Method;
using enum Allowance;

// clang-format off
inline constexpr std::array usualRows = std::to_array<Row>({
    // Only an unrolling counts parallel steps.
    {1, Induction,          parallelBound,  never,                         Unlimited},
    // Many models have no ERROR.
    {2, NoErrorTransition,  safety,         parallelBound,                 Unlimited},
    // Small models end at once, with shortest runs.
    {3, FullSearch,         smallNetwork,   parallelBound,                 SmallSearch},
    // Most formulas that fail do so on many runs.
    {4, FormulaWalks,       formula,        bounded,                       BriefWalks},
    // Settles most large networks in linear time.
    {5, InvariantsAndWalks, always,         parallelBound | safetyFormula, QuickChecks},
    // Most invariants that hold follow from the network's own.
    {5, SharedInvariants,   invariant,      parallelBound,                 QuickChecks},
    // The reached states are an invariant.
    {6, FullSearch,         wantsInvariant, bounded,                       ForInvariant},
    // Its lemmas are an invariant.
    {6, Ic3,                wantsInvariant, bounded,                       ForInvariant},
    // They need no unrolling.
    {6, AllInvariants,      wantsInvariant, bounded | safetyFormula,       ForInvariant},
    // Decides everything that fits in memory.
    {7, ReducedSearch,      always,         parallelBound,                 Unlimited},
    // Like threads make most states equal. Without them it gives up at once.
    {7, SymmetricSearch,    always,         bounded | formula | progress,  Unlimited},
    // Longer walks find deeper violations.
    {7, FormulaWalks,       formula,        bounded,                       Unlimited},
    // The same, where the invariants took too long to leave time for a walk.
    {7, Walks,              always,         bounded | formula,             Unlimited},
    // Learns what the structure does not show.
    {7, Ic3,                always,         bounded | progress,            Unlimited},
    // A bound makes the unrolling complete.
    {7, Bmc,                bounded,        parallelBound | progress,      Unlimited},
    // Finds deadlocks too deep for the search.
    {7, BmcForDeadlock,     progress,       parallelBound,                 Unlimited},
    // Pairs, traps and short paths often suffice.
    {7, Induction,          always,         bounded,                       Unlimited},
});
// clang-format on

} // namespace schedule

struct Tuning {
    using Time = std::chrono::microseconds;
    using Milliseconds = std::chrono::milliseconds;

    struct Portfolio {
        /// In order of their rounds.
        std::span<const schedule::Row> rows = schedule::usualRows;
        /// A network with more states than this, in bits, is hardly ever searched to its end in a moment.
        double mostBitsOfSmallNetwork = 64;
        /// A few milliseconds, which is about what setting up a SAT solver costs.
        std::size_t workForSmallSearch = 400'000;
        /// A single process is its own state space, so its search is given work for each transition.
        std::size_t workPerTransition = 32;
        /// The first violation is the one that people read, so a shortest one is worth a longer search.
        std::size_t workForShortestRun = 2'000'000;
        /// A hundredth of a second, and enough for some tens of plans.
        std::size_t workForWalks = 1'000'000;
        std::size_t walkingWorkPerTransition = 100;
        /// The invariants can be hard to reason with, and then the race must not wait for them.
        Time quickChecks = Milliseconds(20);
        /// Their usual cost grows with a large network's transitions.
        Time quickChecksPerTransition{40};
        /// No other method can prove the progress of a large network.
        Time progressChecksPerTransition{2000};
        /// Methods that yield an invariant run alone for this long, or for this share of the time left if that is
        /// less. Then the verdict matters more than its certificate.
        Time forInvariant = std::chrono::seconds(10);
        int shareForInvariant = 8;
        /// Where IC3 shares a core with induction, it starts so many times the quick checks' time later. Both begin
        /// with the pairs, which take about that long, and which often settle the question.
        int ic3Delay = 3;
        /// Walks for deadlock, ERROR and progress have mostly been tried, so they leave the first turns to the proofs.
        Time walksDelay = Milliseconds(600);
        /// The first invariant of several sets up the solver for all, and gets the quick checks' time of so many at
        /// most.
        std::size_t mostPooledChecks = 8;
        /// Long enough to keep caches warm, and short enough that an easy answer does not wait.
        Time turn = Milliseconds(20);
    } portfolio;

    struct Rounds {
        /// Enough for the quick methods of a small model, so that its results come in their order.
        Time firstTurn = Milliseconds(40);
        /// A series of questions that the quick methods answer is not cut off sooner, for the same reason.
        Time leastForQuickQuestions = Milliseconds(500);
        /// Some methods start again in each turn. That wastes at most half as much as the last turn uses.
        int growth = 3;
        /// Until turns are this long, progress properties are checked only as one.
        Time turnForLoneProgress = Milliseconds(1000);
        /// Each formula in a group slows the walks of the others a little.
        std::size_t largestGroup = 32;
        /// Each formula also has a copy of the network. These take some tens of megabytes in all.
        std::size_t mostTransitionsInGroup = 1'000'000;
    } rounds;

    struct Slicing {
        /// A pass makes some actions private for the next. Later ones find little.
        std::size_t mostPasses = 3;
        /// The product in which one process is seen to imply another.
        std::size_t largestPair = 10'000;
        /// Joining private steps may look at so many times a process's transitions.
        std::size_t mostGrowth = 3;
        /// A slice has invariants of its own, so it must leave at most this share of the transitions.
        double worthwhileShare = 0.8;
    } slicing;

    struct Liveness {
        /// The states that a search for a path expands. Most paths have a few steps of one process.
        std::array<std::size_t, 4> nodesByEffort{32, 64, 256, 512};
        /// A free lock has a successor for each thread, so the nodes that wait are limited too.
        std::size_t successorsPerNode = 8;
        /// For all the searches of a proof. Where paths are long, the rules of a recurrent set do better.
        std::size_t work = 20'000'000;
        std::size_t workPerTransition = 5000;
        /// A path to an event may go through a whole protocol.
        std::size_t nodesPerLocation = 4;
        /// A lock that offers more transitions than this is moved only by its users, unless that fails.
        std::size_t busyProcess = 16;
        /// The outcomes of one action that are tried.
        std::size_t mostChoices = 8;
        /// Blockers are moved only for the first processes. At a state of least rank, every search fails.
        std::size_t processesForGreatEffort = 8;
        std::size_t mostWantedActions = 8;
        int mostUnreachedEvents = 2;
        /// The walk that a descent starts from needs a few steps of each process. It takes a random part of this.
        std::size_t walkPerTransition = 16;
        /// A descent that learns no path in so many sweeps over the processes leaves the rest to the solver.
        std::size_t mostIdleSweeps = 16;
        /// The ends of a longer path are not learnt with it.
        std::size_t shortPath = 8;
        /// A proof that needs more candidates is listing the states.
        std::size_t leastRounds = 200;
        std::size_t roundsPerAction = 2;
    } liveness;

    struct Search {
        /// Enough to find a small terminal set behind a loop that a SAT engine has found.
        std::size_t statesAfterLoop = 20'000;
        /// A formula with many fluents has a new letter in nearly every state.
        std::size_t mostLettersKept = 100'000;
        /// Between looks at the memory, and between turns of two searches of one question.
        std::size_t statesPerTurn = 4096;
        /// After a violation, this many more states and an eighth often show many more designs to fail.
        std::size_t statesAfterViolation = 500;
        /// An optional progress check must not hold up the other results for long.
        std::size_t bytesForOptionalProgress = std::size_t{192} << 20U;
        /// Merging groups of processes costs more than it saves on a shorter search.
        std::size_t workBeforeMerging = 30'000'000;
        /// Merging saves interleavings, and a search with so few states at each depth has hardly any.
        std::size_t narrowWidth = 8;
        /// Larger sets of states, or diagrams of them, make obligations that no solver finishes.
        std::size_t mostStatesInInvariant = 10'000'000;
        std::size_t mostNodesInInvariant = 500'000;
    } search;

    struct PersistentSets {
        /// More seeds rarely find a smaller group.
        std::size_t mostSeeds = 16;
        /// The reduction is given up where, after a trial, it keeps twice the steps that it saves, or examines too many
        /// actions for each.
        std::size_t trialSteps = 4000;
        std::size_t trialActions = 500'000;
        std::size_t actionsPerSavedStep = 30;
    } persistentSets;

    struct Groups {
        /// A tenth of a second. What has been merged by then is kept.
        std::size_t work = 10'000'000;
        /// The product of more processes seldom fits the allowance.
        std::size_t mostMembers = 16;
        /// The states and transitions that a product may have beyond twice those of its members.
        std::size_t productAllowance = 200'000;
        /// A group pays for the lifting of runs only if minimising leaves at most this share of its states.
        double worthwhileShare = 0.9;
        /// Knowing Φ_M lets more states merge, but is worth finding twice only for a process with more.
        std::size_t statesOfLargeProcess = 32;
    } groups;

    struct Walks {
        /// Enough for each process to go round a few times.
        std::size_t stepsPerLocation = 8;
        std::size_t leastSteps = 200;
        /// A few milliseconds.
        std::size_t mostSteps = 400'000;
        /// A design that two walks miss is better left to the invariants.
        int beforeGivingUp = 2;

        /// A shorter violation widens to more designs.
        int toImprove = 6;
        /// Designs tried before the invariants while violations are easy to come by, and after them.
        int designsAfterViolation = 2;
        int designsAtFirst = 4;
        int designsOnceViolated = 16;
        /// For formulas. A plan mostly gets stuck after some steps. Longer walks make more plans.
        std::size_t plansPerWalk = 4;
        /// An automaton may need several rounds of the network's loop to come round.
        int earlierVisits = 6;
        /// Each loop that is tried costs a replay.
        int mostRefusedLoops = 12;
        /// Under fair choice, a walk so long that has found a loop is followed by a search for a terminal set.
        std::size_t stepsBeforeSearch = 800;
    } walks;

    struct Invariants {
        /// Pairs cost the square of an action's participants.
        std::size_t mostPartnersForPairs = 64;
        /// A pair's product is a table of this many bits at most.
        std::size_t largestPair = 250'000;
        /// Later rounds hardly ever drop another transition.
        int pairRounds = 3;
        /// Transitions followed in all pairs: some hundredths of a second, and more for each action.
        std::int64_t pairWork = 2'000'000;
        std::int64_t pairWorkPerAction = 500;
        /// Entries combined in the elimination, and more for each term. Dense systems are cut off.
        std::int64_t eliminationWork = 2'000'000;
        std::int64_t eliminationWorkPerTerm = 200;
        /// The difference of two sums helps the solver if this many terms cancel. Only the longest sums are combined.
        std::size_t fewestCancelled = 6;
        std::size_t mostCombined = 6;
        /// Among fewer processes, the pairs say what a reset does. Only the widest actions are looked at.
        std::size_t fewestInReset = 8;
        std::size_t mostResets = 4;
        /// A running sum with more gates slows the solver more than it helps.
        std::size_t largestSum = 1'000'000;
        /// If so many traps do not exclude all candidates, the rest is left to induction.
        std::size_t leastTraps = 32;
        std::size_t trapsPerProcess = 4;
        /// For progress. The closure rule costs the square of an action's participants.
        std::size_t mostPartnersForClosure = 16;
        /// Probing cannot be interrupted, and pays only on long chains of processes.
        std::size_t processesForProbing = 200;
        /// Sets of designs whose invariants are kept. Questions about single designs come in long series.
        std::size_t mostKept = 8;
    } invariants;

    struct Unrolling {
        /// The first steps are added singly, which keeps short counterexamples shortest. Later the depth grows by half.
        std::size_t singleSteps = 16;
        /// Without a bound, a larger unrolling only takes memory from the search.
        std::size_t mostVariables = 400'000;
    } unrolling;

    struct Induction {
        /// Under a bound, no longer path is tried. Nor is it for loops: their paths grow with the square of the state
        /// space, so IC3 finds the strengthening instead.
        std::size_t longestShortPath = 6;
        /// On a network with few variables in each step, long paths soon get hard, and IC3 needs none.
        Time patience = Milliseconds(400);
        std::size_t smallFrame = 1000;
        /// The inductive step's head start. After that it gets half as much time as the base case.
        Time firstCredit = Milliseconds(10);
        /// The base case alone finds violations, so it runs ahead until it is this large.
        std::size_t mostVariablesAhead = 600'000;
        std::size_t mostStepsAhead = 2000;
    } induction;

    struct Ic3 {
        /// Earlier questions whose lemmas are kept. Each is a subset of the one before.
        std::size_t mostQuestionsKept = 3;
        /// States that are blocked in order to keep a literal out of a lemma. More cost more than they gain.
        int mostObstacles = 2;
        /// Spent activation literals slow the solver. It is rebuilt after this many, and a quarter of its variables.
        std::size_t queriesBeforeRebuild = 300;
    } ic3;

    struct Threads {
        /// Past this, the one thread that takes in their work is the limit.
        std::size_t mostHelpers = 31;
        /// A shorter search ends before its helpers have built their tables, which grow with the transitions.
        std::uint32_t statesBeforeHelpers = 20'000;
        double statesPerTransition = 0.25;
        /// Fewer states take about as long to expand as to hand over.
        std::uint32_t leastBatch = 256;
        /// A thread takes a block at a time. With many small ones nobody waits long, and a batch stays in the caches.
        std::size_t wordsPerBlock = 1024;
        std::size_t blocksPerThread = 32;
        /// The obligations that IC3 handles alone. Most questions end sooner than another solver is set up.
        std::size_t stepsBeforeCrew = 300;
        /// In a race, IC3's helpers get at most one part in so many of the cores, and the search gets the rest.
        int crewsPartOfRace = 4;
        /// Most properties are settled within so many rounds, or before a scout has set up its engine.
        std::uint64_t roundsBeforeScouts = 6;
        Time timeBeforeScouts = Milliseconds(50);
        /// A scout's question may take so many times as long as the rounds before it did in all. One that takes longer
        /// is likely to end in a proof, which is of no use to the caller.
        int scoutsPatience = 4;
        /// After so many questions in a row without a violation, it leaves its core to the caller's engines.
        int scoutsMisses = 3;
    } threads;

    struct Programs {
        /// Most atomic sequences are shorter, and need not be watched for a loop without an end.
        std::size_t commandsBeforeLoopCheck = 256;
        /// A cell's range may grow so often before it is widened to the next constant.
        int exactGrowths = 12;
        /// A command that reads decided cells is copied for so many combinations of their values at most.
        std::size_t mostVariants = 64;
        /// The statements of a command that are copied into each one before it in an atomic sequence.
        std::size_t longestCopiedBody = 8;
        /// The search for the dead cells of an array takes milliseconds before a check, and seconds for `lts`.
        std::size_t workForDeadCells = 200'000;
        /// The search of one design for a formula cannot start again with better tables.
        std::size_t workForDeadCellsOfFormula = 1'000'000;
        std::size_t workForThoroughAnalysis = 500'000'000;
        /// A part's environment may hand it every value of a byte.
        std::int64_t mostValuesTried = 256;
        /// The elimination that finds sums is cubic in the counters.
        std::size_t mostCounters = 200;
        /// Past this, the threads mostly wait for each other.
        std::size_t mostThreads = 16;
        /// A shorter search ends sooner than the processes are split into parts. Each later attempt gets a share of the
        /// search's work so far.
        std::size_t workBeforeReview = 2'000'000;
        std::size_t leastWorkForParts = 2'000'000;
        std::size_t searchPerParts = 2;
        /// Few programs have an array that could be a part, so parts get this many times the work of dead cells.
        std::size_t partsPerDeadCells = 20;
        std::size_t reviewGrowth = 4;
        /// The stored states on which a new table is tried.
        std::size_t statesInSample = 512;
        /// Ample steps may go round for ever, so their chains are cut.
        std::size_t mostPassedPerSuccessor = 8;
        /// Where a trial finds too few ample steps, the search looks for none in several times as many states.
        std::size_t looksInTrial = 4000;
        std::size_t looksPerFind = 30;
        std::size_t restPerTrial = 4;
        /// Designs are searched in pieces if together they take more than one part in so many of the memory.
        std::size_t memoryPerFamily = 2;
        /// Stored edges save time, but may take only one part in so many of the memory.
        std::size_t memoryPerEdges = 5;
        /// Each look for loops in all designs costs a good part of the search so far.
        std::size_t visitsBeforeLoops = 4000;
        std::size_t loopGrowth = 4;
        /// The local variables of a process that get a range for each place. Each costs a little in every command.
        std::size_t mostLocalsByPlace = 32;
        /// The search starts again for a table that leaves at most this share of its states as they are.
        double worthwhileShare = 0.75;
        /// Small models get short runs. Deep violations are then found sooner depth first.
        std::size_t statesBreadthFirst = 1000;
        /// For a formula, the breadth-first search then goes on with one state for so many of the other's.
        std::size_t deepPerShallow = 8;
        /// The states that a thread expands in a round. Their successors must fit its cache, and a small search must
        /// stay nearly depth first.
        std::size_t largestBatch = 1024;
        std::size_t statesPerBatched = 256;
        /// A batch gets only one step deeper, so the other rounds take a single state. That finds deep violations.
        std::size_t roundsPerBatch = 16;
        /// Fewer take less time than waking another thread does.
        std::size_t leastSharedBatch = 128;
        /// Beside the search of all designs, one design is tried alone from time to time: at first in so many states,
        /// and then in a small part of what that search has visited.
        std::size_t statesInOneOfMany = 100'000;
        std::size_t visitsPerProbed = 8;
        std::size_t probeGrowth = 3;
        /// The search settles most programs in its first turn. The SAT engines get a part of each turn.
        Time firstSearch = Milliseconds(2000);
        int turnGrowth = 3;
        int searchesPerProof = 8;
        /// Random runs tell how many processes of a kind live at once, where the text does not.
        std::size_t runsForCensus = 16;
        std::size_t stepsAfterLastStart = 2000;
    } programs;

    struct Shards {
        /// Each decision that is tried for a split costs two passes over the network. All together take milliseconds.
        std::size_t mostCandidates = 48;
        std::size_t transitionsPerSplit = 1'000'000;
        /// The two sides of a division may differ by this share of its estimated work, or else one more box is split.
        double tolerance = 0.2;
        std::size_t mostSplits = 6;
        /// A shard that is lost so many times has a fault that will not go away.
        int attempts = 3;
        /// The queue is read less and less often while nothing changes, since all users share Slurm's controller.
        Time firstPoll = Milliseconds(100);
        Time longestPoll = std::chrono::seconds(5);
        int failedPolls = 12;
        /// A network file system may take this long to show a file that another machine has written.
        Time fileDelay = std::chrono::seconds(60);
        /// After a stop, the jobs are cancelled and the finished shards combined within this time.
        Time windingUp = std::chrono::seconds(20);
    } shards;

    struct Counting {
        /// Simplifying ends after so many rounds, or after one that gains less than this part of the literals.
        int mostRounds = 4;
        double leastGain = 0.1;
        /// To try each literal takes quadratic time on a long chain of implications, so a pass ends after so many
        /// steps.
        std::size_t propagationsPerPass = 10'000'000;
        /// A binary clause is tested for redundancy only if one of its literals is in at most so many clauses.
        std::size_t mostNeighbours = 24;
        /// A longer clause is cut into parts, since the search would take its literals one by one.
        std::size_t longestClause = 256;
        std::size_t partLength = 16;
        /// Past these, to eliminate a variable costs more than the search gains.
        std::size_t mostResolutions = 2000;
        std::size_t longestResolvent = 40;
        /// A literal in more clauses than this is not searched for one that subsumes.
        std::size_t mostSubsumers = 40;
        /// A smaller component is compiled sooner than decomposed.
        std::size_t smallestDecomposed = 12;
        /// The missing edges among more neighbours than this are not counted, but taken to be all.
        std::size_t mostCountedNeighbours = 300;
        /// The variables that the first way of branching may look at in one component, before the second has a turn.
        std::int64_t firstTurn = 20'000'000;
        /// So many conflicts later, a conflict counts half.
        std::size_t conflictHalfLife = 256;
        /// Past so many visits to the circuit's nodes, it is cheaper to compile a set together with the constraints.
        double mostVisits = 2e6;
    };

    struct Constraints {
        /// The work that Φ_M gets to become a diagram, before it goes to the solver. A diagram is the better holder
        /// where the behaviour mentions most decisions. In a feature model it mentions few, and a diagram is a long
        /// shot.
        std::size_t workForDiagram = 30'000'000;
        std::size_t workForDiagramOfFeatures = 300'000;
        /// Every question of an engine pays for the diagram's size, so a larger one of a feature model only serves to
        /// count.
        std::size_t mostNodesOfFeatures = 2000;
        /// A model with fewer constraints is no feature model, and one with more is not worth an attempt.
        std::size_t fewConstraints = 32;
        std::size_t manyConstraints = 3000;
        /// What is cheap to know of the mentioned decisions at the start spares the engines many questions.
        std::size_t workForFirstBound = 300'000;
        /// Each combination of the mentioned decisions that is listed costs a few calls to the solver.
        std::size_t mostListedCombinations = 4096;
        /// A count that takes no more comes before the verdicts, since nobody notices the wait.
        std::size_t workForEarlyCount = 2'000'000;
        /// Sums and orders of many decisions do not fall apart into components, but have diagrams of a fair size. So a
        /// feature model that takes longer than nearly all real ones to compile gets one more attempt at a diagram.
        std::size_t workForUsualCount = 100'000'000;
        std::size_t workForLateDiagram = 20'000'000;
        Counting counting;
    } constraints;

    struct Generalising {
        /// Most questions are settled within so many rounds, and looking for other violations would only slow them.
        std::uint64_t roundsBefore = 3;
        /// Where options are safeguards, the minimal designs fail one after another. So one guess goes to the other
        /// extreme.
        std::uint64_t roundOfOppositeGuess = 32;
        /// A violation that depends on no more open decisions is general enough.
        std::ptrdiff_t fewDecisions = 2;
        /// Without its shortcuts, a design may need this many times as many steps to fail.
        std::size_t stepFactor = 12;
        /// Walks that find nothing, before the search by halves ends.
        int mostFailures = 48;
        /// Counting the transitions of each value costs the values times the guard's decisions.
        std::int64_t mostValues = 256;
        std::size_t widestGuard = 8;
        /// Widening with other private steps falls back to the exact steps after this much, and more for each step.
        std::int64_t wideningWork = 100'000;
        std::int64_t wideningWorkPerStep = 64;
    } generalising;

    struct Whole {
        /// The joint answer and further counterexamples come on top of a check, which must not seem to hang for them.
        Time leastAllowance = Milliseconds(20'000);
        int allowanceFactor = 4;
        /// A question about one design is cheap, and a few usually end the search. Where a violation widens to few
        /// other designs there would be thousands, so after these some time goes into settling all the rest at once.
        std::size_t singleQuestionsFirst = 3;
        int speculationFactor = 3;
        /// A session's first answer takes up to this much more processor time, so that later ones need no engine.
        Time firstAnticipation = Milliseconds(8000);
        /// Each such attempt gets at most one part in so many of the time to the deadline.
        int shareOfDeadline = 8;
        /// With the constraints in the solver, telling whether a decision can wait costs a call for each value.
        std::size_t mostDecisionsTried = 1000;
        /// Shrinking a core costs a call to the solver for each of its members.
        std::size_t largestMinimisedCore = 16;
        /// Each search for a run with another reason costs as much as a check.
        std::size_t attemptsPerRun = 8;
        /// Past this, a report shows a run only for the design that it was found in.
        std::size_t workForRunInReport = 100'000'000;
    } whole;

    struct Comparing {
        /// `compare` takes so many distinct behaviours one by one, which lets it minimise each. With more, it follows
        /// all designs at once.
        std::size_t mostCases = 16;
    } comparing;

    struct Loading {
        /// Up to here, the guards of a path through aliases or optional steps are diagrams, which load in milliseconds.
        /// It shapes a model's fingerprint, so a change would make stored certificates invalid.
        std::size_t mostDecisionsInPathDiagram = 48;
        /// A longer chain of aliases gets states, so that it is followed only once. This shapes the fingerprint too.
        std::size_t mostAliasesPassed = 24;
    } loading;

    struct Sampling {
        /// Each design reads the list of combinations that it may cover. Where there are more, a random part stands in.
        std::size_t listedCombinations = 1'000'000;
        /// Such a list is drawn afresh when one part in so many is left.
        std::size_t redrawAt = 8;
        /// A longer reason why settings clash seldom applies again.
        std::size_t longestLearntClause = 8;
        /// The search for a smaller sample ends after this much work, a few seconds, or so many passes without a gain.
        std::size_t workForShrinking = 200'000'000;
        std::size_t idlePasses = 200;
    } sampling;

    /// `diff`, `history` and the language server.
    struct Workspace {
        /// The value for which a decision was taken out is read off so many designs of the new version. A branch
        /// usually shows in the first.
        std::size_t trialDesigns = 32;
        /// Two versions of a process are followed together through so many pairs of states, nearest to the start first.
        std::size_t pairsInLockstep = 20'000;

        /// A request waits this long for a model that is being read.
        std::chrono::milliseconds waitForLoad{3000};
        /// It waits a moment for a check that has just begun, since most end at once.
        std::chrono::milliseconds waitForVerdicts{25};
        std::chrono::milliseconds youngCheck{100};
        /// While verdicts trickle in, the editor hears of them this often.
        std::chrono::milliseconds betweenUpdates{150};
        /// Java takes a second to start, so it waits for a pause in the typing.
        std::chrono::milliseconds pauseBeforeJava{400};
        std::chrono::milliseconds forCounting{3000};
        std::chrono::milliseconds forCodeAction{10'000};
        /// The hover tries each value of so many decisions, if they have no more values than this.
        std::size_t mostWhatIfs = 32;
        /// The search for a model's other files and its Java code reads so many entries of folders, and so many bytes.
        std::size_t entriesSearched = 20'000;
        std::size_t bytesSearched = 4'000'000;
    } workspace;

    /// These are the same for every solver of a program.
    struct Solver {
        /// CryptoMiniSat has no callback, so it runs for a number of conflicts at a time. That number doubles until a
        /// slice takes the usual time. Its own time limit is read too rarely where conflicts are slow.
        std::uint64_t firstConflicts = 256;
        Time usualSlice = Milliseconds(40);
        double longestSliceSeconds = 0.2;
        /// The solver's own schedule starts at some 56,000 conflicts. Our calls are many, and their formulas simplify
        /// well.
        std::uint64_t conflictsBeforeSimplifying = 20'000;
        /// On fewer clauses, search is quicker than probing.
        std::size_t fewestClausesToProbe = 10'000;
        /// From here on a call runs on a thread of its own, which then costs little beside the call.
        std::size_t clausesOfLargeFormula = 100'000;
    } solver;
};

inline constexpr Tuning usualTuning;

} // namespace partialmodel
