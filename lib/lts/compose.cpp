#include "lts/compose.hpp"

#include "lts/set_table.hpp"
#include "model/interpreter.hpp"
#include "model/state_search.hpp"

#include <fmt/format.h>

#include <tuple>
#include <utility>

namespace partialmodel::lts {
namespace {

using logic::DesignSet;
using logic::noDesigns;
using model::StateId;

/// A composed state is named after the states of this many members.
constexpr std::size_t mostNamedMembers = 6;

/// Finds the designs that reach each state, so that the product has nothing that only a mixture of designs could do.
class Composer {
public:
    Composer(const model::Network& network, logic::Scope& scope, logic::Formulas& formulas)
        : network_(network), scope_(scope), space_(scope.space()), formulas_(formulas), interpreter_(network, scope),
          search_(space_, interpreter_.words(), model::StateSearch::Mode::AnyDepth), store_(search_.store()) {}

    bool explore(std::size_t sizeLimit) {
        const auto fits = [&] {
            return steps_.size() + std::size_t{store_.size()} * interpreter_.words() <= sizeLimit;
        };
        struct Overflow {};
        try {
            interpreter_.forEachStart(logic::allDesigns, [&](const model::Word* state, DesignSet designs) {
                if (scope_.meets(designs)) {
                    starts_.emplace_back(add(state), designs);
                    reach(starts_.back().first, designs);
                }
                if (!fits()) {
                    throw Overflow();
                }
            });
        } catch (const Overflow&) {
            return false;
        }
        while (!search_.finished() && fits()) {
            search_.advance([&](const model::StateSearch::Arrival& arrival) {
                if (!nodes_[arrival.state].isExpanded) {
                    expand(arrival.state);
                }
                for (const Step& step : stepsOf(arrival.state)) {
                    if (step.to != model::errorState) {
                        reach(step.to, space_.both(search_.reached(arrival.state), step.guard));
                    }
                }
            });
        }
        return fits();
    }

    Product result() {
        Product result;
        model::Process& process = result.process;
        for (const model::Process& member : network_.processes) {
            process.alphabet.insert(process.alphabet.end(), member.alphabet.begin(), member.alphabet.end());
        }
        makeSet(process.alphabet);
        process.transitions.reserve(steps_.size());
        for (const StateId state : reached_) {
            addState(state, result);
        }
        // The last start also takes the designs outside the scope.
        process.starts.clear();
        std::vector<logic::Formula> others;
        for (const auto& [state, designs] : starts_) {
            const bool isLast = others.size() + 1 == starts_.size();
            others.push_back(isLast ? !formulas_.any(others) : formulaOf(designs));
            process.starts.push_back({nodes_[state].number, others.back()});
        }
        makeSet(result.afterFinishing);
        return result;
    }

private:
    struct Step {
        model::ActionId action;
        StateId to;
        DesignSet guard;
    };
    struct Node {
        StateId number = 0;
        std::uint32_t firstStep = 0;
        std::uint32_t stepCount = 0;
        bool isExpanded = false;
    };

    std::span<Step> stepsOf(StateId state) {
        return {steps_.data() + nodes_[state].firstStep, nodes_[state].stepCount};
    }

    StateId add(const model::Word* state) {
        const StateId index = store_.add(state).index;
        nodes_.resize(store_.size());
        return index;
    }

    void reach(StateId state, DesignSet designs) {
        space_.budget().tick();
        const DesignSet known = search_.reached(state);
        if (!scope_.meets(space_.minus(designs, known))) {
            return;
        }
        if (known == noDesigns) {
            nodes_[state].number = static_cast<StateId>(reached_.size());
            reached_.push_back(state);
        }
        search_.arrive(state, designs);
    }

    void expand(StateId state) {
        const auto successors = interpreter_.expand(store_[state], logic::allDesigns);
        nodes_[state].firstStep = static_cast<std::uint32_t>(steps_.size());
        nodes_[state].stepCount = static_cast<std::uint32_t>(successors.size());
        nodes_[state].isExpanded = true;
        for (std::size_t at = 0; at < successors.size(); ++at) {
            const StateId to = successors[at].failing ? model::errorState : add(interpreter_.target(at));
            steps_.push_back({successors[at].action, to, successors[at].designs});
        }
    }

    logic::Formula formulaOf(DesignSet designs) {
        const auto [entry, isNew] = formulaOf_.try_emplace(designs);
        if (isNew) {
            entry->second = space_.toFormula(designs, formulas_);
        }
        return entry->second;
    }

    /// A guard needs to be right only in the designs that reach its state.
    logic::Formula guardAt(StateId state, DesignSet guard) {
        const DesignSet here = search_.reached(state);
        if (!scope_.meets(space_.both(here, guard))) {
            return logic::never;
        }
        return scope_.meets(space_.minus(here, guard)) ? formulaOf(guard) : logic::always;
    }

    void addState(StateId state, Product& result) {
        const DesignSet done = interpreter_.finished(store_[state]);
        DesignSet finished = done;
        const std::span<Step> steps = stepsOf(state);
        space_.budget().tick(network_.processes.size() + 4 * steps.size());
        const auto numberOf = [&](StateId to) { return to == model::errorState ? to : nodes_[to].number; };
        const auto order = [&](const Step& step) { return std::tuple(step.action, numberOf(step.to), step.to); };
        std::ranges::sort(steps, {}, order);
        for (auto step = steps.begin(); step != steps.end(); ++step) {
            if (step + 1 != steps.end() && order(*step) == order(step[1])) {
                step[1].guard = space_.either(step->guard, step[1].guard);
            } else if (const logic::Formula guard = guardAt(state, step->guard); guard != logic::never) {
                result.process.transitions.push_back({numberOf(state), step->action, numberOf(step->to), guard});
                finished = finished == noDesigns ? noDesigns : space_.minus(finished, step->guard);
                if (done != noDesigns && guardAt(state, space_.both(done, step->guard)) != logic::never) {
                    result.afterFinishing.push_back(step->action);
                }
            }
        }
        result.process.states.push_back({.finished = guardAt(state, finished)});
        for (model::ProcessId member = 0; member < network_.processes.size(); ++member) {
            result.locals.push_back(interpreter_.local(store_[state], member));
        }
    }

    const model::Network& network_;
    logic::Scope& scope_;
    logic::DesignSpace& space_;
    logic::Formulas& formulas_;
    model::Interpreter interpreter_;
    model::StateSearch search_;
    model::StateStore& store_;
    std::vector<Node> nodes_;
    std::vector<Step> steps_;
    std::vector<std::pair<StateId, DesignSet>> starts_;
    std::vector<StateId> reached_;
    std::unordered_map<DesignSet, logic::Formula> formulaOf_;
};

/// Gives the states their members' names, and each transition the place of one that takes part in it.
void describe(Product& whole, const model::Network& network, const Budget& budget) {
    const std::size_t members = network.processes.size();
    for (std::size_t state = 0; state < whole.process.states.size(); ++state) {
        budget.tick(members);
        model::LocalState& named = whole.process.states[state];
        for (std::size_t member = 0; member < std::min(members, mostNamedMembers + 1); ++member) {
            const model::LocalState& local = network.processes[member].states[whole.locals[state * members + member]];
            named.where = member == 0 ? local.where : named.where;
            named.name += member == 0 ? "" : " || ";
            named.name += member == mostNamedMembers ? "..." : local.name.empty() && members > 1 ? "_" : local.name;
        }
    }
    const auto participants = network.participants();
    for (model::Transition& transition : whole.process.transitions) {
        budget.tick(4);
        const model::ProcessId member = participants[transition.action].front();
        const StateId local = whole.locals[transition.from * members + member];
        transition.where = network.processes[member].leaving(local, transition.action).front().where;
    }
}

} // namespace

std::optional<Product> product(const model::Network& network, logic::Scope& scope, logic::Formulas& formulas,
                               std::size_t sizeLimit) {
    Composer composer(network, scope, formulas);
    return composer.explore(sizeLimit) ? std::optional(composer.result()) : std::nullopt;
}

model::Process compose(const model::Network& network, logic::Formulas& formulas, const Budget& budget) {
    logic::DesignSpace space(formulas, {}, budget);
    logic::Scope scope(space, logic::allDesigns);
    return compose(network, formulas, scope);
}

model::Process compose(const model::Network& network, logic::Formulas& formulas, logic::Scope& scope) {
    std::optional<Product> whole = product(network, scope, formulas, maxComposedSize);
    if (!whole) {
        throw TooLarge(fmt::format("composing it passes the limit of {} states and transitions", maxComposedSize));
    }
    describe(*whole, network, scope.space().budget());
    whole->process.mustFinish = std::ranges::any_of(
        whole->process.states, [](const model::LocalState& state) { return state.finished != logic::never; });
    return std::move(whole->process);
}

model::Network withoutVariables(model::Network network, const Budget& budget) {
    // Alone and without priority, a process offers all that it does in the network. It keeps its ENDs if it must
    // finish.
    model::Network alone{.actions = std::vector<model::Action>(network.actions.size()), .canFinish = true};
    for (model::Process& process : network.processes) {
        if (!process.variables.empty()) {
            alone.processes = {process};
            alone.processes[0].mustFinish = true;
            model::Process unfolded = compose(alone, network.formulas, budget);
            process.states = std::move(unfolded.states);
            process.starts = std::move(unfolded.starts);
            process.transitions = std::move(unfolded.transitions);
            process.variables.clear();
            process.effects.clear();
        }
    }
    return network;
}

} // namespace partialmodel::lts
