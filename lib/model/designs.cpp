#include "model/designs.hpp"

#include "constraints/design_solver.hpp"
#include "counting/counter.hpp"
#include "model/program/program.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace partialmodel::model {
namespace {

using logic::DesignSet;
using logic::Formula;
using logic::VariableId;

std::set<Formula> guardsOf(const Network& network, const std::vector<Property>& properties) {
    std::set<Formula> guards;
    const auto add = [&](const auto& parts, auto condition) {
        for (const auto& part : parts) {
            if (part.*condition != logic::always) {
                guards.insert(part.*condition);
            }
        }
    };
    for (const Process& process : network.processes) {
        add(process.starts, &Start::guard);
        add(process.transitions, &Transition::guard);
        add(process.states, &LocalState::finished);
    }
    for (std::size_t id = 0; network.program && id < network.program->cells.size(); ++id) {
        add(network.program->cells[id].starts, &std::pair<Integer, Formula>::second);
    }
    for (const Property& property : properties) {
        if (const auto* formula = property.as<Temporal>()) {
            add(formula->nodes, &Temporal::Node::condition);
            add(formula->fluents, &Fluent::initially);
        } else if (const auto* consistency = property.as<Consistency>()) {
            add(consistency->conditions, &Consistency::Condition::holds);
        }
    }
    return guards;
}

/// For each node, whether it mentions only these decisions.
std::vector<bool> nodesOver(const logic::Formulas& formulas, const std::vector<bool>& decisions) {
    std::vector<bool> nodes(formulas.size());
    for (std::uint32_t id = 0; id < nodes.size(); ++id) {
        const Formula node = Formula::ofNode(id);
        nodes[id] = formulas.isAtom(node) ? decisions[formulas.atom(node).variable]
                                          : std::ranges::all_of(formulas.operands(node), [&](Formula operand) -> bool {
                                                return nodes[operand.node()];
                                            });
    }
    return nodes;
}

DesignSet conjunctionOf(logic::DesignSpace& space, const std::vector<Formula>& constraints) {
    std::vector<DesignSet> sets;
    sets.reserve(constraints.size());
    for (const Formula constraint : constraints) {
        sets.push_back(space.of(constraint));
    }
    return space.all(std::move(sets));
}

} // namespace

std::vector<bool> mentionedDecisions(const Network& network, const std::vector<Property>& properties) {
    const std::set<Formula> guards = guardsOf(network, properties);
    std::vector<bool> mentioned(network.formulas.variableCount());
    for (const Formula node : network.formulas.cone(std::vector(guards.begin(), guards.end()))) {
        if (network.formulas.isAtom(node)) {
            mentioned[network.formulas.atom(node).variable] = true;
        }
    }
    return mentioned;
}

std::vector<Formula> constraintsOf(const PartialModel& model) {
    std::vector<Formula> constraints;
    constraints.reserve(model.constraints.size());
    std::ranges::transform(model.constraints, std::back_inserter(constraints), &Constraint::holds);
    return constraints;
}

struct Designs::Plan {
    Plan(const PartialModel& model, const Network& network, Holder holder, const Tuning::Constraints& numbers)
        : tuning(numbers), mentioned(mentionedDecisions(model.network, model.properties)) {
        if (&network != &model.network) {
            const std::vector<bool> more = mentionedDecisions(network, {});
            std::transform(mentioned.begin(), mentioned.end(), more.begin(), mentioned.begin(), std::logical_or());
        }
        const std::size_t constraints = model.constraints.size();
        isFeatureModel =
            std::ranges::any_of(model.decisions, &Decision::isFeature) ||
            (constraints > tuning.fewConstraints && 2 * std::ranges::count(mentioned, true) < std::ssize(mentioned));
        if (holder == Holder::Either && constraints > 0) {
            diagramWork = !isFeatureModel                        ? tuning.workForDiagram
                          : constraints > tuning.manyConstraints ? 0
                                                                 : tuning.workForDiagramOfFeatures;
        }
        order = decisionOrder(network, diagramWork == 0 ? nodesOver(network.formulas, mentioned) : std::vector<bool>());
    }

    Tuning::Constraints tuning;
    std::vector<bool> mentioned;
    bool isFeatureModel = false;
    /// Nothing stands for no limit.
    std::optional<std::size_t> diagramWork;
    std::vector<VariableId> order;
};

Designs::Designs(const PartialModel& model, const Network& network, const Budget& budget, Holder holder,
                 const Tuning::Constraints& tuning)
    : Designs(model, network, budget, Plan(model, network, holder, tuning)) {}

Designs::Designs(const PartialModel& model, const Network& network, const Budget& budget, const Plan& plan)
    : space(network.formulas, plan.order, budget), model_(model), network_(network), tuning_(plan.tuning),
      isFeatureModel_(plan.isFeatureModel), unmentioned_(plan.mentioned) {
    unmentioned_.flip();
    std::ranges::copy_if(space.order(), std::back_inserter(mentioned_),
                         [&](VariableId id) { return !unmentioned_[id]; });
    if (!plan.diagramWork) {
        all = buildDiagram();
        return;
    }
    const auto exact =
        plan.diagramWork == 0 ? std::nullopt : space.attempt(*plan.diagramWork, [&] { return buildDiagram(); });
    if (exact && (!isFeatureModel_ || space.nodesUnder(*exact).size() <= tuning_.mostNodesOfFeatures)) {
        all = *exact;
    } else {
        spareDiagram_ = exact;
        useSolver(plan);
    }
}

Designs::~Designs() = default;

DesignSet Designs::buildDiagram() {
    return conjunctionOf(space, constraintsOf(model_));
}

void Designs::adoptSpareDiagram() {
    all = std::exchange(spareDiagram_, std::nullopt).value();
    solver_.reset();
}

void Designs::useSolver(const Plan& plan) {
    std::vector<Formula> constraints = constraintsOf(model_);
    solver_ = std::make_unique<constraints::DesignSolver>(network_.formulas, constraints, space);
    if (!solver_->meets({})) {
        all = logic::noDesigns;
        return;
    }
    if (tuning_.workForFirstBound == 0) {
        return;
    }
    const std::vector<bool> nodes = nodesOver(network_.formulas, plan.mentioned);
    std::erase_if(constraints, [&](Formula constraint) { return !nodes[constraint.node()]; });
    logic::Cube possible;
    for (const VariableId decision : mentioned_) {
        if (space.domain(decision).size() == 2) {
            possible.emplace(decision, solver_->possibleValues(decision));
        }
    }
    all = logic::designsOf(space, possible);
    all = space.attempt(tuning_.workForFirstBound, [&] { return space.both(all, conjunctionOf(space, constraints)); })
              .value_or(all);
}

bool Designs::meets(DesignSet set) {
    if (space.both(all, set) == logic::noDesigns) {
        return false;
    }
    if (!solver_ || solver_->meets({set})) {
        return true;
    }
    all = space.minus(all, space.complement(alike(space.complement(set))));
    return false;
}

std::optional<logic::Valuation> Designs::nearest(DesignSet set, const logic::Valuation& preferred) {
    const DesignSet members = space.both(all, set);
    if (members == logic::noDesigns) {
        return std::nullopt;
    }
    const logic::Valuation member = logic::nearest(space, members, preferred);
    return solver_ ? solver_->nearest(set, member, mentioned_) : member;
}

std::optional<logic::Valuation> Designs::first(DesignSet set) {
    return nearest(set, logic::first(space, logic::allDesigns));
}

bool Designs::complete(logic::Valuation& member) {
    if (!solver_) {
        return true;
    }
    if (solver_->meets(solver_->valuesOf(member, mentioned_))) {
        member = solver_->design();
        return true;
    }
    all = space.minus(all, logic::designsOf(space, solver_->cubeAround(member, mentioned_, logic::allDesigns)));
    return false;
}

DesignSet Designs::alike(DesignSet set) {
    return solver_ ? space.forget(set, unmentioned_) : set;
}

void Designs::settleGuards() {
    if (!solver_ || std::exchange(guardsSettled_, true)) {
        return;
    }
    std::vector<DesignSet> implied{all};
    for (const Formula guard : guardsOf(network_, model_.properties)) {
        for (const Formula side : {guard, !guard}) {
            if (!solver_->meets({space.of(side)})) {
                implied.push_back(space.of(!side));
            }
        }
    }
    all = space.attempt(tuning_.workForDiagram + tuning_.workForFirstBound, [&] { return space.all(implied); })
              .value_or(all);
}

bool Designs::tighten() {
    if (const auto exact =
            solver_ ? solver_->project(logic::allDesigns, mentioned_, tuning_.mostListedCombinations) : all) {
        all = *exact;
        return true;
    }
    settleGuards();
    return false;
}

std::vector<logic::ValueSet> Designs::possibleValues() {
    return solver_ && all != logic::noDesigns ? solver_->possibleValues() : logic::possibleValues(space, all);
}

void Designs::compile(const Budget& budget) {
    budget.check();
    budget.report([] { return "counting the designs"; });
    std::vector<bool> observed = unmentioned_;
    observed.flip();
    counter_ = std::make_unique<counting::Counter>(network_.formulas, constraintsOf(model_), space, observed,
                                                   tuning_.counting, budget);
}

bool Designs::countsAtOnce() {
    if (solver_ && !counter_ && !spareDiagram_ && !std::exchange(triedEarlyCount_, true)) {
        try {
            compile(space.budget().withWorkLimit(tuning_.workForEarlyCount));
        } catch (const Interrupted&) {
            return false;
        }
    }
    return !solver_ || counter_ || spareDiagram_;
}

void Designs::prepareCount(const Budget& budget, Budget::Clock::duration allowance) {
    const auto succeeds = [&](const std::function<void()>& attempt) {
        try {
            attempt();
            return true;
        } catch (const Interrupted&) {
            budget.check();
            return false;
        }
    };
    const auto draw = [&](const Budget& part) { spareDiagram_ = space.under(part, [&] { return buildDiagram(); }); };
    if (!isFeatureModel_) {
        if (!succeeds([&] { compile(budget.withTimeLimit(allowance / 4)); })) {
            draw(budget);
        }
    } else if (model_.constraints.size() > tuning_.manyConstraints || (!succeeds([&] {
                   compile(budget.withWorkLimit(tuning_.workForUsualCount));
               }) && !succeeds([&] { draw(budget.withWorkLimit(tuning_.workForLateDiagram)); }))) {
        compile(budget);
    }
}

std::string Designs::count(DesignSet set, Budget::Clock::duration allowance) {
    if (!solver_ || all == logic::noDesigns) {
        return logic::count(space, space.both(all, set));
    }
    // A count that fails must leave time to give the other answers.
    allowance = std::min(allowance, space.budget().timeLeft() / 4 * 3);
    const Budget budget = space.budget().withTimeLimit(allowance);
    try {
        if (!counter_ && !spareDiagram_) {
            prepareCount(budget, allowance);
        }
        return counter_ ? counter_->count(set, budget) : logic::count(space, space.both(*spareDiagram_, set));
    } catch (const Interrupted& interruption) {
        uncounted_ = interruption.what();
    } catch (const std::bad_alloc&) {
        uncounted_ = "the machine ran out of memory";
    }
    return "";
}

Design named(const PartialModel& model, const logic::Valuation& design) {
    Design result;
    for (logic::VariableId decision = 0; decision < model.decisions.size(); ++decision) {
        result.emplace(model.decisions[decision].name, design[decision]);
    }
    return result;
}

DesignPattern named(const PartialModel& model, const logic::Cube& cube) {
    DesignPattern pattern;
    for (const auto& [decision, intervals] : cube) {
        std::vector<int>& values = pattern[model.decisions[decision].name];
        for (const logic::Interval& interval : intervals) {
            for (std::int64_t value = interval.low; value <= interval.high; ++value) {
                values.push_back(static_cast<int>(value));
            }
        }
    }
    return pattern;
}

} // namespace partialmodel::model
