// The strongest invariant: the reachable states, folded into a decision diagram. Each state of the network carries a
// set of the designs that reach it, together with what a violation of the formula would still owe there.

#include "certify/make/search.hpp"
#include "model/stepper.hpp"

#include <deque>
#include <numeric>
#include <utility>

namespace partialmodel::proof {
namespace {

using logic::DesignSet;
using logic::noDesigns;
using model::Word;

constexpr std::uint32_t maxFoldedStates = 10'000'000;
constexpr std::size_t maxDiagramNodes = 500'000;

/// The processes come first, so that the sets that the states carry are the diagram's leaves.
std::vector<logic::VariableId> orderOf(const Goal& goal, const Vocabulary& words, const Alignment& alignment) {
    std::vector<logic::VariableId> order = alignment.variableOfProcess;
    while (words.firstProcess + order.size() < words.formulas.variableCount()) {
        order.push_back(static_cast<logic::VariableId>(words.firstProcess + order.size()));
    }
    std::ranges::copy(model::decisionOrder(goal.subject.network), std::back_inserter(order));
    return order;
}

class Reachable {
public:
    Reachable(const Goal& goal, const Budget& budget)
        : network_(goal.task.network()), budget_(budget), words_(goal.subject, goal.task.property()),
          alignment_(goal.task, words_), space_(words_.formulas, orderOf(goal, words_, alignment_), budget),
          scope_(space_, designsOf(goal)), stepper_(network_, scope_), store_(stepper_.words()) {}

    std::optional<Invariant> find() {
        if (!explore()) {
            return std::nullopt;
        }
        const DesignSet diagram = fold();
        if (space_.nodesUnder(diagram).size() > maxDiagramNodes) {
            return std::nullopt;
        }
        return Invariant{words_.write(space_.toFormula(diagram, words_.formulas))};
    }

private:
    DesignSet designsOf(const Goal& goal) {
        std::vector<DesignSet> parts{space_.of(goal.subject.constraints(words_.formulas))};
        for (logic::VariableId id = 0; goal.design && id < goal.design->size(); ++id) {
            parts.push_back(space_.within(id, {(*goal.design)[id], (*goal.design)[id]}));
        }
        return space_.all(std::move(parts));
    }

    bool explore() {
        // The obligations assume the scope, so the sets need not repeat it.
        const DesignSet start = words_.monitor ? space_.of(words_.owed[words_.monitor->root]) : logic::allDesigns;
        stepper_.forEachStart(start, [&](const Word* state, DesignSet set) { arrive(state, set); });
        while (!pending_.empty() && store_.size() <= maxFoldedStates) {
            const std::uint32_t index = pending_.front();
            pending_.pop_front();
            queued_[index] = false;
            const auto successors = stepper_.expand(store_[index], reached_[index]);
            budget_.tick(8 + 8 * successors.size());
            for (std::size_t step = 0; step < successors.size(); ++step) {
                const auto& [action, set, failing] = successors[step];
                if (!failing && scope_.meets(set)) {
                    arrive(stepper_.target(step), words_.monitor ? progress(set, action, stepper_.target(step)) : set);
                }
            }
        }
        return pending_.empty();
    }

    void arrive(const Word* state, DesignSet set) {
        if (set == noDesigns) {
            return;
        }
        const std::uint32_t index = store_.add(state).index;
        reached_.resize(store_.size(), noDesigns);
        queued_.resize(store_.size());
        const DesignSet wider = space_.either(reached_[index], set);
        if (std::exchange(reached_[index], wider) != wider && !queued_[index]) {
            queued_[index] = true;
            pending_.push_back(index);
        }
    }

    /// What is owed after a step. Owing more is always allowed, so each debt can be replaced by what pays it.
    DesignSet progress(DesignSet set, model::ActionId action, const Word* target) {
        const Monitor& monitor = *words_.monitor;
        Monitor::Values fluents(monitor.fluents.size());
        for (auto id = static_cast<model::ProcessId>(network_.processes.size() - fluents.size());
             id < network_.processes.size(); ++id) {
            fluents[alignment_.variableOfProcess[id] - words_.firstFluent] =
                Formula::constant(stepper_.local(target, id) == 1);
        }
        const auto happens = [&](const std::vector<model::ActionId>& actions) {
            return Formula::constant(std::ranges::binary_search(actions, action));
        };
        budget_.tick(4 * monitor.nodes.size());
        const Monitor::Values truth = monitor.truth(words_.formulas, happens, fluents, &words_.owed);
        Monitor::Values payments;
        for (const std::uint32_t node : monitor.owable) {
            payments.push_back(truth[node]);
        }
        const auto [entry, isNew] = progressed_.emplace(std::pair(set, payments), noDesigns);
        if (isNew) {
            const auto pay = [&](logic::Atom atom) {
                return atom.variable < words_.firstProcess ? words_.formulas.within(atom.variable, atom.values)
                                                           : payments[atom.variable - words_.fluent(fluents.size())];
            };
            const Formula before = space_.toFormula(set, words_.formulas);
            entry->second = space_.of(substitute(words_.formulas, before, words_.formulas, pay, budget_));
        }
        return entry->second;
    }

    /// From the last process up, joins the states that agree on all the processes before it.
    DesignSet fold() {
        const auto processes = static_cast<model::ProcessId>(network_.processes.size());
        const auto local = [&](std::uint32_t state, model::ProcessId id) { return stepper_.local(store_[state], id); };
        const auto firstDifference = [&](std::uint32_t a, std::uint32_t b) {
            model::ProcessId id = 0;
            while (id < processes && local(a, id) == local(b, id)) {
                ++id;
            }
            budget_.tick(1 + id);
            return id;
        };
        std::vector<std::uint32_t> states(store_.size());
        std::iota(states.begin(), states.end(), 0);
        std::ranges::sort(states, [&](std::uint32_t a, std::uint32_t b) {
            const model::ProcessId id = firstDifference(a, b);
            return id < processes && local(a, id) < local(b, id);
        });
        std::vector<std::vector<logic::DesignSpace::Edge>> edges(processes);
        DesignSet below = noDesigns;
        for (std::size_t index = 0; index < states.size(); ++index) {
            const bool isLast = index + 1 == states.size();
            const model::ProcessId parting = isLast ? 0 : firstDifference(states[index], states[index + 1]);
            below = reached_[states[index]];
            for (model::ProcessId id = processes; id-- > parting;) {
                const auto value = static_cast<int>(local(states[index], id));
                skipTo(edges[id], value - 1);
                edges[id].push_back({value, below});
                if (isLast || id > parting) {
                    skipTo(edges[id], static_cast<int>(network_.processes[id].states.size()) - 1);
                    below = space_.make(id, std::exchange(edges[id], {}));
                }
            }
        }
        return below;
    }

    static void skipTo(std::vector<logic::DesignSpace::Edge>& edges, int value) {
        if (value > (edges.empty() ? -1 : edges.back().high)) {
            edges.push_back({value, noDesigns});
        }
    }

    const model::Network& network_;
    const Budget& budget_;
    Vocabulary words_;
    Alignment alignment_;
    logic::DesignSpace space_;
    logic::Scope scope_;
    model::Stepper stepper_;
    model::StateStore store_;
    std::vector<DesignSet> reached_;
    std::vector<bool> queued_;
    std::deque<std::uint32_t> pending_;
    std::map<std::pair<DesignSet, Monitor::Values>, DesignSet> progressed_;
};

} // namespace

std::optional<Invariant> invariantFromReachableStates(const Goal& goal, const Budget& budget) {
    return Reachable(goal, budget).find();
}

} // namespace partialmodel::proof
