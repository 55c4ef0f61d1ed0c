#include "archface/assembler.hpp"

#include "archface/arrays.hpp"
#include "archface/owned_lock.hpp"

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
        if (actionOf(id, *step) == Automaton::tau) {
            std::vector<model::ActionId>& actions = calls_[callee];
            const std::string& receiver = architecture_.instances[callee.instance].name;
            actions.push_back(
                addAction({asLabel(fmt::format("{}.{}.{}{}{}", outline.name, receiver, step->path.member->text,
                                               step->value.empty() ? "" : ".", step->value))},
                          Architecture::Call{id, callee, step->value}));
            process.alphabet.push_back(actions.back());
        }
    }
    for (model::Transition& transition : process.transitions) {
        if (transition.action != Automaton::tau) {
            transition.action = actionOf(id, *flow.nodes[transition.action].call);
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
    std::vector<Offer> offers;
    for (model::Transition& transition : pattern.transitions) {
        if (transition.action != Automaton::tau) {
            const Step& call = *flow.nodes[transition.action].call;
            transition.action = static_cast<model::ActionId>(offers.size());
            offers.push_back({rules_.meaningOf(call).call->method, call.value});
        }
    }
    std::set<std::size_t> mentioned;
    for (const Step* step : outline.calls) {
        mentioned.insert(rules_.meaningOf(*step).call->method);
    }
    for (const std::size_t instance : instances) {
        govern(instance, {mentioned.begin(), mentioned.end()}, offers, pattern);
    }
}

void Assembler::addLock(const Lock& lock) {
    const model::Process pattern{
        .states = {{"free", logic::never, lock.where}, {"held", logic::never, lock.where}},
        .transitions = {{0, 0, 1, logic::always, lock.where}, {1, 1, 0, logic::always, lock.where}},
        .where = lock.where};
    for (const std::size_t instance : lock.instances) {
        govern(instance, {std::min(lock.get, lock.put), std::max(lock.get, lock.put)}, {{lock.get}, {lock.put}},
               pattern);
    }
}

void Assembler::addOwnedLocks(const Name& name) {
    bool isKnown = false;
    for (std::size_t id = 0; id < architecture_.instances.size(); ++id) {
        space_.budget().tick(1);
        const Architecture::Instance& instance = architecture_.instances[id];
        if (instance.name == name.text && instance.protocol) {
            reporter_.fail(name.span.begin, "{} has a protocol already", name.text);
        }
        if (instance.name == name.text || instance.name.starts_with(name.text + '[') ||
            architecture_.components[instance.component].name == receivers_.canonical(name.text)) {
            isKnown = true;
            if (!instance.protocol) {
                addOwnedLock(id, name.span.begin);
            }
        }
    }
    if (!isKnown) {
        reporter_.fail(name.span.begin, "the connector has no instance or component {}", name.text);
    }
}

void Assembler::addOwnedLock(std::size_t instance, model::Location where) {
    Architecture::Instance& lock = architecture_.instances[instance];
    const std::vector<Architecture::Method>& methods = architecture_.components[lock.component].methods;
    std::vector<model::ActionId> calls;
    for (std::size_t method = 0; method < methods.size(); ++method) {
        if (isLockMethod(methods[method].name)) {
            lock.governed.push_back(method);
            calls.insert(calls.end(), callsOf({instance, method}).begin(), callsOf({instance, method}).end());
        }
    }
    if (lock.governed.empty()) {
        reporter_.fail(where, "{} cannot be a lock: its component has no method such as lock, unlock or tryLock",
                       lock.name);
    }
    std::optional<model::Process> process =
        ownedLock(architecture_, network_, calls, where, maxTransitions - transitions_, space_.budget());
    if (!process) {
        failOnSize(where);
    }
    process->name = lock.name;
    lock.protocol = network_.processes.size();
    add(std::move(*process));
}

/// `Automaton::tau` if the thread, which is the last to be added, has none yet.
model::ActionId Assembler::actionOf(std::size_t thread, const Step& call) const {
    const std::vector<model::ActionId>& actions = callsOf(calleeOf(call));
    for (auto action = actions.rbegin(); action != actions.rend() && architecture_.calls[*action]->thread == thread;
         ++action) {
        if (architecture_.calls[*action]->value == call.value) {
            return *action;
        }
    }
    return Automaton::tau;
}

std::vector<model::ActionId> Assembler::actionsNamed(const std::string& dottedLabel) const {
    std::vector<model::ActionId> actions = callsNamed(dottedLabel);
    if (const std::size_t dot = dottedLabel.rfind('.'); actions.empty() && dot != std::string::npos) {
        actions = callsNamed(dottedLabel.substr(0, dot));
        std::erase_if(actions, [&](model::ActionId action) {
            return architecture_.calls[action]->value != dottedLabel.substr(dot + 1);
        });
    }
    return actions;
}

std::vector<model::ActionId> Assembler::callsNamed(const std::string& dottedLabel) const {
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
    architecture_.calls.push_back(std::move(call));
    return static_cast<model::ActionId>(network_.actions.size() - 1);
}

const std::vector<model::ActionId>& Assembler::callsOf(Callee callee) const {
    static const std::vector<model::ActionId> none;
    const auto found = calls_.find(callee);
    return found == calls_.end() ? none : found->second;
}

void Assembler::govern(std::size_t instance, const std::vector<std::size_t>& methods, const std::vector<Offer>& offers,
                       const model::Process& pattern) {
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
        const Offer* offer = transition.action == Automaton::tau ? nullptr : &offers[transition.action];
        for (const model::ActionId action : offer == nullptr ? silent : callsOf({instance, offer->method})) {
            transition.action = action;
            if (offer == nullptr || architecture_.calls[action]->fits(offer->value)) {
                process.transitions.push_back(transition);
            }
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
