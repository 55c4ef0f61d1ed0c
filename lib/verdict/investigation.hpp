#pragma once

#include "engine/engine.hpp"
#include "model/designs.hpp"

#include <set>

namespace partialmodel::verdict {

using logic::DesignSet;

/// What is known of Φ_p, the designs in which a property holds.
struct Finding {
    Satisfiable holds = Satisfiable::Unknown;
    Satisfiable fails = Satisfiable::Unknown;
    /// Whether a column says only that there is no violation within the bound.
    bool restsOnBound = false;
    std::optional<logic::Valuation> witness;
    /// The evidence for all designs if none fails, else for the witness. It may be null.
    engine::SharedInvariant invariant;
    std::optional<engine::Trace> counterexample;
    /// Designs known to fail. If Φ_M is in the solver, it may hold valuations that are no designs.
    DesignSet failing = logic::noDesigns;
    /// Whether all other designs are proved to hold.
    bool exact = false;
    std::string reason;
    /// The method that settled the table's last open column.
    std::string engine;
    /// The rows of the portfolio's schedule that gave an answer.
    std::set<const schedule::Row*> rows;
    Statistics statistics;

    Verdict verdict() const;
};

enum class Depth {
    /// Only whether some design fails.
    Refute,
    /// The two columns of the table.
    Table,
    /// Every design that fails.
    Exact,
};

/// Puts questions to the task's engine. A limit or a cancellation leaves the rest open, with the reason.
///
/// Without `designs`, every member of the universe counts as a design. With them, the universe must be what their `all`
/// is or was. If that is only an upper bound, a violation counts once the solver has found a design that has it.
Finding investigate(const engine::Context& context, Depth depth, model::Designs* designs = nullptr);

/// Single questions about a property that needs an engine. The engine keeps what it has learnt from one to the next.
class Inquiry {
public:
    explicit Inquiry(const engine::Context& context);
    ~Inquiry();

    /// Does one of these members of the universe violate it? If so, the finding has that run as its counterexample, and
    /// more failing designs. It may throw `Interrupted`.
    engine::Answer::Kind ask(DesignSet designs);
    /// Adds designs that are known to fail to those of the finding.
    void exclude(DesignSet failing);
    const Finding& finding() const;
    /// A valuation that is likely to hold.
    logic::Valuation guess();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

/// `investigate`, a turn at a time.
class Investigation {
public:
    virtual ~Investigation() = default;
    /// Goes on until the finding is final, and says so, or until the turn of the context's budget is over.
    virtual bool proceed() = 0;
    /// What the engine had done on its last question is lost.
    virtual void freeEngine() = 0;

    Finding finding;
};
std::unique_ptr<Investigation> startInvestigation(const engine::Context& context, Depth depth, model::Designs* designs);

} // namespace partialmodel::verdict
