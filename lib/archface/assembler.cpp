#include "archface/assembler.hpp"

#include "archface/arrays.hpp"

#include <algorithm>
#include <set>

namespace partialmodel::archface {

using Callee = Architecture::Callee;

Assembler::Assembler(const Rules& rules, const Receivers& receivers, GuardSpace& space, model::PartialModel& model,
                     Architecture& architecture)
    : rules_(rules), receivers_(receivers), space_(space), network_(model.network), architecture_(architecture),
      reporter_(model) {}

void Assembler::addThread(const Outline& outline, const Flow& flow) {
    Automaton automaton = build(outline, flow, model::Role::Thread);
    const std::size_t id = architecture_.threads.size();
    model::Process process{.name = outline.name,
                           .states = std::move(automaton.states),
                           .transitions = std::move(automaton.transitions),
                           .mustFinish = true,
                           .where = outline.where};
    for (const Step* step : outline.calls) {
        const Callee callee = calleeOf(*step);
        std::vector<model::ActionId>& actions = calls_[callee];
        if (actions.empty() || architecture_.calls[actions.back()]->thread != id) {
            const std::string& receiver = architecture_.instances[callee.instance].name;
            actions.push_back(
                addAction({asLabel(fmt::format("{}.{}.{}", outline.name, receiver, step->path.member->text))},
                          Architecture::Call{id, callee}));
            process.alphabet.push_back(actions.back());
        }
    }
    for (model::Transition& transition : process.transitions) {
        if (transition.action != Automaton::tau) {
            transition.action = callsOf(calleeOf(*flow.nodes[transition.action].call)).back();
        }
    }

    const auto own = receivers_.find(outline.name);
    Architecture::Thread thread{.name = outline.name,
                                .process = static_cast<model::ProcessId>(network_.processes.size()),
                                .instance = own ? own->instance : std::nullopt,
                                .betweenRounds = std::move(automaton.betweenRounds)};
    for (const Outline::Copy& root : std::span(outline.copies).first(outline.roots)) {
        for (const Definition* clause : rules_.all()[root.rule].clauses) {
            Architecture::Behaviour behaviour{.where = clause->path.span.begin};
            if (clause->path.member && thread.instance) {
                behaviour.entry = {*thread.instance, *receivers_.findMethod(own->component, clause->path.member->text)};
            }
            const auto start = automaton.stateOf.find(flow.entries[thread.behaviours.size()]);
            behaviour.start = start == automaton.stateOf.end() ? 0 : start->second;
            thread.behaviours.push_back(behaviour);
        }
    }
    threadNamed_.emplace(outline.name, id);
    architecture_.threads.push_back(std::move(thread));
    add(std::move(process));
}

void Assembler::addProtocol(const Outline& outline, const Flow& flow, const std::vector<std::size_t>& instances) {
    Automaton automaton = build(outline, flow, model::Role::Protocol);
    model::Process pattern{
        .states = std::move(automaton.states), .transitions = std::move(automaton.transitions), .where = outline.where};
    for (model::Transition& transition : pattern.transitions) {
        if (transition.action != Automaton::tau) {
            transition.action = rules_.meaningOf(*flow.nodes[transition.action].call).call->method;
        }
    }
    std::set<std::size_t> mentioned;
    for (const Step* step : outline.calls) {
        mentioned.insert(rules_.meaningOf(*step).call->method);
    }
    for (const std::size_t instance : instances) {
        govern(instance, {mentioned.begin(), mentioned.end()}, pattern);
    }
}

void Assembler::addLock(const Lock& lock) {
    const model::Process pattern{
        .states = {{"free", logic::never, lock.where}, {"held", logic::never, lock.where}},
        .transitions = {{0, static_cast<model::ActionId>(lock.get), 1, logic::always, lock.where},
                        {1, static_cast<model::ActionId>(lock.put), 0, logic::always, lock.where}},
        .where = lock.where};
    for (const std::size_t instance : lock.instances) {
        govern(instance, {std::min(lock.get, lock.put), std::max(lock.get, lock.put)}, pattern);
    }
}

std::vector<model::ActionId> Assembler::actionsNamed(const std::string& dottedLabel) const {
    const std::string label = withBrackets(dottedLabel);
    const std::size_t last = label.rfind('.');
    const std::size_t first = label.find('.');
    if (last == std::string::npos) {
        return {};
    }
    const std::size_t start = first == last ? 0 : first + 1;
    const std::string name = label.substr(start, last - start);
    const auto receiver = receivers_.find(name);
    const auto method = receiver ? receivers_.findMethod(receiver->component, label.substr(last + 1)) : std::nullopt;
    const auto thread = threadNamed_.find(receivers_.canonical(label.substr(0, first)));
    if (!method || (start > 0 && thread == threadNamed_.end())) {
        return {};
    }
    std::vector<model::ActionId> actions;
    for (const std::size_t instance :
         receiver->instance ? std::vector{*receiver->instance} : receivers_.details(receiver->component).instances) {
        std::span<const model::ActionId> calls = callsOf({instance, *method});
        if (start > 0) {
            calls = std::ranges::equal_range(calls, thread->second, {},
                                             [&](model::ActionId call) { return architecture_.calls[call]->thread; });
        }
        actions.insert(actions.end(), calls.begin(), calls.end());
    }
    std::ranges::sort(actions);
    return actions;
}

Automaton Assembler::build(const Outline& outline, const Flow& flow, model::Role role) {
    std::optional<Automaton> automaton = automatonOf(flow, role, space_, maxTransitions - transitions_);
    if (!automaton) {
        failOnSize(outline.where);
    }
    return std::move(*automaton);
}

Callee Assembler::calleeOf(const Step& call) const {
    const Receivers::Target& target = *rules_.meaningOf(call).call;
    return {*target.instance, target.method};
}

model::ActionId Assembler::addAction(model::Action action, std::optional<Architecture::Call> call) {
    network_.actions.push_back(std::move(action));
    architecture_.calls.push_back(call);
    return static_cast<model::ActionId>(network_.actions.size() - 1);
}

const std::vector<model::ActionId>& Assembler::callsOf(Callee callee) const {
    static const std::vector<model::ActionId> none;
    const auto found = calls_.find(callee);
    return found == calls_.end() ? none : found->second;
}

void Assembler::govern(std::size_t instance, const std::vector<std::size_t>& methods, const model::Process& pattern) {
    Architecture::Instance& governed = architecture_.instances[instance];
    governed.protocol = network_.processes.size();
    governed.governed = methods;
    model::Process process{
        .name = governed.name, .role = model::Role::Protocol, .states = pattern.states, .where = pattern.where};
    for (const std::size_t method : methods) {
        const std::vector<model::ActionId>& calls = callsOf({instance, method});
        process.alphabet.insert(process.alphabet.end(), calls.begin(), calls.end());
    }
    const std::vector silent{Automaton::tau};
    for (model::Transition transition : pattern.transitions) {
        for (const model::ActionId action :
             transition.action == Automaton::tau ? silent : callsOf({instance, transition.action})) {
            transition.action = action;
            process.transitions.push_back(transition);
        }
        space_.budget().tick(20);
        if (transitions_ + process.transitions.size() > maxTransitions) {
            failOnSize(pattern.where);
        }
    }
    add(std::move(process));
}

void Assembler::add(model::Process process) {
    std::optional<model::ActionId> tau;
    for (model::Transition& transition : process.transitions) {
        if (transition.action == Automaton::tau) {
            tau = tau ? *tau : addAction({process.name + ".tau", model::Visibility::Internal}, std::nullopt);
            transition.action = *tau;
        }
    }
    // States count too, since a protocol's are copied for each instance.
    transitions_ += std::max(process.transitions.size(), process.states.size());
    if (transitions_ > maxTransitions) {
        failOnSize(process.where);
    }
    model::normalise(process, network_.formulas);
    network_.processes.push_back(std::move(process));
}

void Assembler::failOnSize(model::Location where) const {
    reporter_.fail(where, "the threads and protocols have more than the limit of {} transitions", maxTransitions);
}

} // namespace partialmodel::archface
