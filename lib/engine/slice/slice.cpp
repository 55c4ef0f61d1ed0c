#include "engine/slice/slice.hpp"

#include "engine/slice/reductions.hpp"

#include <map>

namespace partialmodel::engine {
namespace {

using namespace model;

std::size_t sizeOfNetwork(const Network& network) {
    std::size_t transitions = 0;
    for (const Process& process : network.processes) {
        transitions += process.transitions.size();
    }
    return transitions;
}

/// Each action must be in some alphabet. One more process refuses those that are left out.
void refuseTheRest(Network& network) {
    const std::vector<std::vector<ProcessId>> participants = network.participants();
    Process& rest = network.processes.emplace_back(Process{.name = "the rest", .states = {{}}});
    for (ActionId action = 0; action < participants.size(); ++action) {
        if (participants[action].empty()) {
            rest.alphabet.push_back(action);
        }
    }
}

/// A shortest way by joined steps to a transition on an action, ending with that transition.
std::vector<const Transition*> wayTo(const Process& process, StateId start, ActionId action,
                                     std::optional<StateId> target, const std::vector<bool>& joined,
                                     const logic::Evaluation& truth) {
    std::map<StateId, const Transition*> cameBy{{start, nullptr}};
    std::vector<StateId> queue{start};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        for (const Transition& t : process.leaving(queue[next])) {
            if (t.action == action && target.value_or(t.to) == t.to && truth(t.guard)) {
                std::vector<const Transition*> way;
                for (const Transition* step = &t; step != nullptr; step = cameBy[step->from]) {
                    way.push_back(step);
                }
                return {way.rbegin(), way.rend()};
            }
            if (target && joined[t.action] && cameBy.emplace(t.to, &t).second) {
                queue.push_back(t.to);
            }
        }
    }
    throw std::logic_error("a run of a slice is none of the network");
}

/// The model's invariants outlive the slice, so it has its own.
std::shared_ptr<const Shared> sharedBySlice(const Context& context) {
    auto shared = std::make_shared<Shared>(context.tuning());
    shared->coresInUse = context.shared->coresInUse;
    return shared;
}

class Sliced final : public Engine {
public:
    Sliced(const Context& context, Slice slice, const Worker::Factory& make)
        : outer_(context), slice_(std::move(slice)),
          task_(slice_.network(), context.task.property(), context.task.options()),

          engine_(make({task_, context.space, context.universe, sharedBySlice(context)})) {}

    Answer ask(DesignSet designs) override {
        Answer answer = engine_->ask(designs);
        if (answer.kind == Answer::Kind::Violated) {
            answer.trace.run = slice_.lift(std::move(answer.trace.run), answer.trace.design);
            if (const ltl::Violation* violation = outer_.task.violation()) {
                answer.trace.run = withObservers(*violation, answer.trace.run);
            }
        }
        return answer;
    }

private:
    Context outer_;
    Slice slice_;
    Task task_;
    std::unique_ptr<Engine> engine_;
};

} // namespace

bool Slice::suits(const Task& task) {
    const Network& network = task.network();
    if (!task.options().reduce || task.options().bound || task.wantsInvariant() || network.hasPriority() ||
        network.hasVariables()) {
        return false;
    }
    if (!task.isInvariant() || task.violation()->uses(ltl::Op::Actions)) {
        return task.isSafety();
    }
    // The start is a position only if the first action changes no fluent, so it must surely be no bad one.
    const ltl::Violation& violation = *task.violation();
    struct MayHoldAtStart {
        const ltl::Violation& violation;

        int leaf(const ltl::Node& node) const {
            const logic::Formula plain =
                node.isAtom() ? violation.fluents[node.observer - violation.firstObserver].initially : node.condition;
            return (node.negated ? !plain : plain) != logic::never ? 1 : 0;
        }
        static int both(int a, int b) { return a & b; }
        static int either(int a, int b) { return a | b; }
    };
    return ltl::truthWhenIdle(violation, MayHoldAtStart{violation})[violation.root] == 0;
}

Slice::Slice(const Task& task, const Budget& budget, const Tuning::Slicing& tuning) : original_(task.plainNetwork()) {
    const std::vector<bool> seen =
        task.violation() != nullptr ? task.violation()->sees : std::vector<bool>(original_.actions.size());
    for (bool shrinks = true; shrinks && passes_.size() < tuning.mostPasses;) {
        Pass pass{passes_.empty() ? original_ : network()};
        const std::size_t before = sizeOfNetwork(pass.result);
        budget.tick(32 * before);
        pass.keepsProcess = keepCone(pass.result, seen, task.isSafety());
        dropImplied(pass.result, pass.keepsProcess, budget, tuning);
        pass.joined = joinPrivateSteps(pass.result, seen, budget, tuning);
        refuseTheRest(pass.result);
        shrinks = sizeOfNetwork(pass.result) < before;
        passes_.push_back(std::move(pass));
    }
}

Run Slice::lift(Run run, const logic::Valuation& design) const {
    for (std::size_t index = passes_.size(); index-- > 0;) {
        const Pass& pass = passes_[index];
        const Network& network = index == 0 ? original_ : passes_[index - 1].result;
        const logic::Evaluation own(network.formulas, design);
        const std::vector<std::vector<ProcessId>> participants = network.participants();
        GlobalState state;
        for (const Process& process : network.processes) {
            state.push_back(std::ranges::find_if(process.starts, std::cref(own), &Start::guard)->state);
        }
        Run lifted;
        for (std::size_t step = 0; step < run.size(); ++step) {
            const auto [action, given] = run[step];
            std::vector<Move> moves;
            for (const ProcessId id : participants[action]) {
                const auto move = std::ranges::find(given, id, &Move::process);
                const auto target =
                    pass.keepsProcess[id] ? std::optional(move != given.end() ? move->to : state[id]) : std::nullopt;
                const std::vector<const Transition*> way =
                    wayTo(network.processes[id], state[id], action, target, pass.joined, own);
                for (const Transition* t : std::span(way).first(way.size() - 1)) {
                    lifted.append(t->action, std::array{Move{id, t->to}});
                }
                state[id] = way.back()->to;
                if (state[id] != way.back()->from) {
                    moves.push_back({id, state[id]});
                }
            }
            lifted.append(action, moves);
        }
        run = std::move(lifted);
    }
    return run;
}

std::unique_ptr<Engine> makeSliced(const Context& context, const Worker::Factory& make) {
    if (!Slice::suits(context.task)) {
        return make(context);
    }
    const Tuning::Slicing& tuning = context.tuning().slicing;
    Slice slice(context.task, context.budget(), tuning);
    const auto share = static_cast<double>(sizeOfNetwork(slice.network())) /
                       static_cast<double>(sizeOfNetwork(context.task.plainNetwork()) + 1);
    // Joining steps may add guards, which the context's sets of designs would not know.
    const bool hasSameGuards = slice.network().formulas.size() == context.task.plainNetwork().formulas.size();
    return share <= tuning.worthwhileShare && hasSameGuards ? std::make_unique<Sliced>(context, std::move(slice), make)
                                                            : make(context);
}

} // namespace partialmodel::engine
