#pragma once

#include "engine/worker.hpp"

#include <deque>
#include <map>

namespace partialmodel::engine {

/// Properties of one network that are checked together. What an engine learns about one of them while it works on
/// another is kept here. The formulas share one set of walks, and the invariants among them one solver.
class Batch {
public:
    /// The tasks are on the context's plain network, with its options. They and the space must outlive the batch.
    Batch(const Context& context, std::vector<const Task*> members);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    /// Whether this question can be put to the batch.
    bool serves(const Context& context) const;
    /// Makes a member the one that the next questions are about.
    void turnTo(const Task& member) { asker_ = &member; }
    /// The worker for `Method::FormulaWalks` or `Method::SharedInvariants`.
    Worker& worker(schedule::Method method);

    /// The number of open invariants at the first call, whose asker sets up their solver. Later it is 1.
    std::size_t takeSetUpShares();

    /// What is known already. It is Unknown if that does not settle the question.
    Answer recall(const Task& member, DesignSet designs) const;
    /// Keeps a proof for these designs, or a violation.
    void note(const Task& member, DesignSet designs, const Answer& answer);

    /// Nothing more need be found out about a member.
    void dismiss(const Task& member) { known_.try_emplace(&member); }

    // For the workers' engines. While they run, nothing else uses the batch.
    const std::vector<const Task*>& members() const { return members_; }
    const Task& asker() const { return *asker_; }
    bool isSettled(const Task& member) const { return known_.contains(&member); }
    bool isViolated(const Task& member) const { return isSettled(member) && known_.at(&member).violation.settled(); }
    void noteViolation(const Task& member, Answer answer) { known_[&member].violation = std::move(answer); }

private:
    struct Known {
        Answer violation;
        Answer proof;
        DesignSet provedIn = logic::noDesigns;
    };

    Context context_;
    std::vector<const Task*> members_;
    const Task* asker_ = nullptr;
    bool isSetUp_ = false;
    std::map<const Task*, Known> known_;
    std::map<schedule::Method, Worker> workers_;
};

/// The conjunction of invariants, `[]p` and `[]q`, as one: `[](p && q)`. Or of progress properties.
model::Property conjunctionOf(const std::vector<const Task*>& tasks);

/// Walks for the batch's asker until it has a violation, or the budget runs out.
std::unique_ptr<Engine> makeFormulaWalks(const Context& context, Batch& batch);
/// Asks whether the network's invariants allow a position that violates the batch's asker, which is an invariant.
std::unique_ptr<Engine> makeSharedInvariants(const Context& context, Batch& batch);

} // namespace partialmodel::engine
