#include "engine/batch.hpp"

namespace partialmodel::engine {
namespace {

using model::Temporal;

/// Adds a propositional node of a violation to a formula. Equal fluents are shared.
std::uint32_t addProposition(Temporal& formula, const ltl::Violation& violation, ltl::NodeId proposition) {
    const auto add = [&](Temporal::Node node) {
        formula.nodes.push_back(std::move(node));
        return static_cast<std::uint32_t>(formula.nodes.size() - 1);
    };
    std::vector<std::uint32_t> copies;
    for (ltl::NodeId id = 0; id <= proposition; ++id) {
        const ltl::Node& node = violation.nodes[id];
        Temporal::Node copy{.condition = node.condition, .actions = node.actions};
        if (node.op == ltl::Op::Fluent) {
            const model::Fluent& fluent = violation.fluents[node.observer - violation.firstObserver];
            copy.op = Temporal::Op::Fluent;
            copy.fluent = std::ranges::find(formula.fluents, fluent) - formula.fluents.begin();
            if (copy.fluent == formula.fluents.size()) {
                formula.fluents.push_back(fluent);
            }
        } else if (node.op != ltl::Op::Rigid) {
            copy.op = node.op == ltl::Op::Actions ? Temporal::Op::Actions
                      : node.op == ltl::Op::And   ? Temporal::Op::And
                                                  : Temporal::Op::Or;
        }
        for (const ltl::NodeId operand : node.operands) {
            copy.operands.push_back(copies[operand]);
        }
        const std::uint32_t plain = add(std::move(copy));
        copies.push_back(node.negated ? add({Temporal::Op::Not, {plain}}) : plain);
    }
    return copies.back();
}

} // namespace

model::Property conjunctionOf(const std::vector<const Task*>& tasks) {
    const std::string name = tasks.front()->property().name + " and others";
    if (tasks.front()->progress() != nullptr) {
        model::Progress all{.isOptional = true};
        for (const Task* task : tasks) {
            all.goals.insert(all.goals.end(), task->progress()->goals.begin(), task->progress()->goals.end());
            all.isOptional = all.isOptional && task->progress()->isOptional;
        }
        return {name, std::move(all)};
    }
    Temporal all;
    Temporal::Node anyIsBad{Temporal::Op::Or};
    for (const Task* task : tasks) {
        anyIsBad.operands.push_back(addProposition(all, *task->violation(), *task->violation()->badPosition()));
    }
    all.nodes.push_back(std::move(anyIsBad));
    for (const Temporal::Op op : {Temporal::Op::Not, Temporal::Op::Always}) {
        all.nodes.push_back({op, {static_cast<std::uint32_t>(all.nodes.size() - 1)}});
    }
    return {name, std::move(all)};
}

Batch::Batch(const Context& context, std::vector<const Task*> members)
    : context_(context), members_(std::move(members)) {}

bool Batch::serves(const Context& context) const {
    return &context.space == &context_.space && std::ranges::count(members_, &context.task) > 0 &&
           context.space.includes(context_.universe, context.universe);
}

Worker& Batch::worker(schedule::Method method) {
    const auto make = [this, method](const Context& inner) {
        return method == schedule::Method::FormulaWalks ? makeFormulaWalks(inner, *this)
                                                        : makeSharedInvariants(inner, *this);
    };
    return workers_.try_emplace(method, context_, make).first->second;
}

std::size_t Batch::takeSetUpShares() {
    const auto isOpen = [&](const Task* task) { return task->isInvariant() && (task == asker_ || !isSettled(*task)); };
    return std::exchange(isSetUp_, true) ? 1 : std::ranges::count_if(members_, isOpen);
}

Answer Batch::recall(const Task& member, DesignSet designs) const {
    const auto found = known_.find(&member);
    if (found == known_.end()) {
        return {};
    }
    const Known& known = found->second;
    if (known.violation.settled() && context_.space.contains(designs, known.violation.trace.design)) {
        return known.violation;
    }
    return known.proof.settled() && (known.provedIn == designs || context_.space.includes(known.provedIn, designs))
               ? known.proof
               : Answer();
}

void Batch::note(const Task& member, DesignSet designs, const Answer& answer) {
    if (answer.kind == Answer::Kind::Proved) {
        known_[&member].proof = answer;
        known_[&member].provedIn = designs;
    } else if (answer.kind == Answer::Kind::Violated) {
        noteViolation(member, answer);
    }
}

} // namespace partialmodel::engine
