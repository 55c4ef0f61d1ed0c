#pragma once

#include "engine/inductive_invariant.hpp"
#include "logic/cnf.hpp"
#include "support/tuning.hpp"

#include <partialmodel/check.hpp>

#include <atomic>

namespace partialmodel::engine {

using encode::Task;
using encode::Trace;
using logic::DesignSet;

struct Answer {
    enum class Kind { Proved, NoneWithinBound, Violated, Unknown };

    Kind kind = Kind::Unknown;
    /// For `Unknown`.
    std::string reason;
    /// For `Violated`: a run of one of the designs asked about, and any more designs that are known to fail.
    Trace trace;
    DesignSet failing = logic::noDesigns;
    /// For `Proved`, if the task wants it and the method has one. A reduced search has none, nor has a k-induction with
    /// k above 1.
    SharedInvariant invariant;
    /// The method that settled it, as the output names it.
    std::string engine;
    /// If the portfolio answered, the row of its schedule that did.
    const schedule::Row* row = nullptr;
    /// For `Unknown`: the budget's turn has ended, and the same question will go on from there.
    bool isPaused = false;
    Statistics statistics;

    static Answer unknown(std::string reason) { return {Kind::Unknown, std::move(reason)}; }
    static Answer violated(Trace trace) { return {Kind::Violated, "", std::move(trace)}; }
    bool settled() const { return kind != Kind::Unknown; }
};

class Batch;
class InvariantStore;
class PackedSearches;

/// What all the engines and properties of one model have in common. Several threads may use it at once.
struct Shared {
    explicit Shared(const Tuning& numbers = usualTuning);

    Tuning tuning;
    std::shared_ptr<InvariantStore> invariants;
    std::shared_ptr<PackedSearches> packedSearches;
    /// The properties that are checked together, if there are several. Only the thread that asks the questions uses it.
    Batch* batch = nullptr;
    /// See `CoreLease`.
    std::shared_ptr<std::atomic<int>> coresInUse = std::make_shared<std::atomic<int>>(0);
};

/// What an engine works on. The task, its network and the space must outlive the engine.
struct Context {
    const Task& task;
    logic::DesignSpace& space;
    /// Every question is about some of these designs.
    DesignSet universe;
    std::shared_ptr<const Shared> shared = std::make_shared<Shared>();

    const Tuning& tuning() const { return shared->tuning; }
    const Budget& budget() const { return space.budget(); }
    /// The same, for another task over the same decisions.
    Context with(const Task& other) const { return {other, space, universe, shared}; }
};

class Engine {
public:
    virtual ~Engine() = default;
    /// Within this set of designs, which is not empty, does any violate the property? It may throw `Interrupted`, and
    /// can be asked again afterwards.
    virtual Answer ask(DesignSet designs) = 0;
};

/// The engine that the task's options name.
std::unique_ptr<Engine> makeEngine(const Context& context);

std::unique_ptr<Engine> makeBmc(const Context& context);
std::unique_ptr<Engine> makeInduction(const Context& context);
std::unique_ptr<Engine> makeIc3(const Context& context);
std::unique_ptr<Engine> makeExplicit(const Context& context);
std::unique_ptr<Engine> makePortfolio(const Context& context);

/// Keeps the larger of each size.
void absorb(Statistics& total, const Statistics& part);
Statistics sizeOf(const logic::ClauseSink& clauses, std::size_t depth);

/// Gives a proof the invariant that `make` returns, if the task wants one. The proof stands even if that is cut short.
void attachInvariant(Answer& answer, const Task& task, const std::function<SharedInvariant()>& make,
                     bool coversLiveness = false);

/// Runs a SAT engine's `search`, which is told whether to look for loops too. Under fair choice a proof still counts,
/// and so does a finite violation. A loop may be unfair, and counts only if a search from it finds a fair one.
Answer searchFairly(const Context& context, const std::function<Answer(bool withLoops)>& search);

} // namespace partialmodel::engine
