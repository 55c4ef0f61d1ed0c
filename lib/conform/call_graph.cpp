#include "conform/call_graph.hpp"

#include "conform/resolver.hpp"
#include "conform/signatures.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace partialmodel::java {
namespace {

/// With how many sets of arguments a method is followed, by their `Worth`. After that it is followed with arguments of
/// which nothing is known.
constexpr std::array<std::size_t, 3> maxRoutinesOfMethod{16, 256, 4096};
constexpr std::array<std::size_t, 3> maxRoutinesInLargeGraph{0, 2, 256};
constexpr std::size_t largeGraph = 4000;
constexpr std::ptrdiff_t wideCall = 3;

const Body& oneCall() {
    static const Body body{0, 0, {Op{.kind = OpKind::Call}}};
    return body;
}

} // namespace

CallGraph::CallGraph(Wiring& wiring, std::size_t thread, const std::set<Entry>& entries, Keeps keeps)
    : cast_(wiring.cast()), program_(cast_.hierarchy().program()), budget_(program_.budget()), keeps_(std::move(keeps)),
      values_(wiring, thread), routines_{Routine{.body = &oneCall()}}, readers_(1) {
    std::vector<Target>& starts = routines_[root].sites[0].targets;
    for (const Entry& entry : entries) {
        const auto instance = static_cast<InstanceId>(entry.callee.instance);
        for (const TypeId type : cast_.role(instance).classes) {
            initialised_.insert(cast_.hierarchy().ancestors(type).begin(), cast_.hierarchy().ancestors(type).end());
            const ValueId self = values_.of({Atom::Kind::Instance, type, instance});
            for (const MethodId member : methodsFor(cast_, type, entry.callee)) {
                for (const MethodId method : cast_.hierarchy().lookUp(type, {member, program_.methods[member].name})) {
                    starts.push_back({program_.methods[method].hasBody() ? routineFor(method, {self}) : none, method,
                                      entry.isCall ? std::optional(entry.callee) : std::nullopt});
                }
            }
        }
    }
    solve();
    findWhatMatters();
    shareWideCalls();
}

bool CallGraph::isLarge() const {
    return routines_.size() > largeGraph;
}

RoutineId CallGraph::routineFor(MethodId id, std::vector<ValueId> inputs) {
    const Method& method = program_.methods[id];
    if (method.isVarargs) {
        inputs.resize(std::min(inputs.size(), method.parameters.size()));
    }
    std::pair key{id, std::move(inputs)};
    if (const auto found = byInputs_.find(key); found != byInputs_.end()) {
        return found->second;
    }
    Worth worth = Worth::Little;
    for (const ValueId value : key.second) {
        worth = std::max(worth, values_.worth(value));
    }
    const auto& limits = isLarge() ? maxRoutinesInLargeGraph : maxRoutinesOfMethod;
    if (++routineCounts_[{id, worth}] > limits.at(static_cast<std::size_t>(worth))) {
        key.second = {method.isLambda() ? values_.lambda(id, {}) : values_.unknown(method.owner)};
    }
    const auto [entry, isNew] = byInputs_.try_emplace(std::move(key), routines_.size());
    if (isNew) {
        const Body& body = program_.body(id);
        std::vector<ValueId> registers = entry->first.second;
        registers.resize(body.parameters + 1, values_.unknown(none));
        registers.resize(body.registers, noValue);
        routines_.push_back({id, &body, std::move(registers)});
        readers_.emplace_back();
        open_.insert(entry->second);
    }
    return entry->second;
}

RoutineId CallGraph::choiceAmong(std::vector<Target> targets) {
    if (targets.empty()) {
        return none;
    }
    const auto [entry, isNew] = choices_.try_emplace(std::move(targets), routines_.size());
    if (isNew) {
        routines_.push_back({.body = &oneCall(), .sites = {{0, Site{entry->first}}}});
        readers_.emplace_back();
    }
    return entry->second;
}

/// Values only grow, so this ends. Callees come first, as they have the higher numbers.
void CallGraph::solve() {
    while (!open_.empty() || !waiting_.empty()) {
        if (open_.empty()) {
            // Nothing more is coming: the first call that waits in the last routine goes on with what it has.
            const RoutineId routine = waiting_.rbegin()->first;
            forced_.insert(waiting_.extract(waiting_.lower_bound({routine, 0})));
            open_.insert(routine);
        }
        evaluate(open_.extract(std::prev(open_.end())).value());
    }
}

void CallGraph::evaluate(RoutineId id) {
    Routine& routine = routines_[id];
    const ValueId resultBefore = routine.result;
    for (bool changed = true; changed;) {
        changed = false;
        budget_.tick(20 * routine.body->ops.size());
        for (std::int32_t index = 0; index < std::ssize(routine.body->ops); ++index) {
            const Op& op = routine.body->ops[index];
            const ValueId value = evaluate(id, index);
            if (op.kind == OpKind::Result) {
                routine.result = values_.join(routine.result, value);
            } else if (op.to >= 0) {
                const ValueId joined = values_.join(routine.registers[op.to], value);
                changed = std::exchange(routine.registers[op.to], joined) != joined || changed;
            }
        }
    }
    if (routine.result != resultBefore) {
        open_.insert(readers_[id].begin(), readers_[id].end());
    }
}

ValueId CallGraph::evaluate(RoutineId id, std::int32_t index) {
    Routine& routine = routines_[id];
    const Op& op = routine.body->ops[index];
    const auto read = [&](Register from) {
        return from >= 0 ? routine.registers[from]
                         : values_.of({from == nullRegister ? Atom::Kind::Null : Atom::Kind::Inert});
    };
    const auto readAll = [&](std::vector<ValueId> values, const std::vector<Register>& registers) {
        std::ranges::transform(registers, std::back_inserter(values), read);
        return values;
    };
    switch (op.kind) {
    case OpKind::Unknown:
        return values_.unknown(op.type);
    case OpKind::Copy:
        return values_.ofVariable(values_.narrowed(read(op.from), op.type), op.name);
    case OpKind::Captured:
        return values_.ofVariable(values_.narrowed(captured(routine, op), op.type), op.name);
    case OpKind::Field:
        if (op.index == none) {
            return values_.readUndeclared(op.name);
        }
        if (program_.fields[op.index].isStatic && !routine.sites.contains(index)) {
            routine.sites[index] = Resolver(*this, routine, op).initialise(program_.fields[op.index].owner);
        }
        return read(op.from) == noValue ? noValue
                                        : values_.narrowed(values_.readField(op.index, read(op.from)), op.type);
    case OpKind::Lambda: {
        std::vector<ValueId> captures = readAll({}, op.captures);
        return std::ranges::count(captures, noValue) != 0 ? noValue : values_.lambda(op.method, std::move(captures));
    }
    case OpKind::Call:
        return call(id, index, readAll(readAll({read(op.from)}, op.arguments), op.captures));
    case OpKind::Result:
        return values_.narrowed(read(op.from), program_.methods[routine.method].result);
    default:
        return noValue;
    }
}

ValueId CallGraph::call(RoutineId id, std::int32_t index, std::vector<ValueId> inputs) {
    Routine& routine = routines_[id];
    const Op& op = routine.body->ops[index];
    Site& site = routine.sites[index];
    if (site.inputs != inputs) {
        std::optional<Site> resolved = Resolver(*this, routine, op).resolve(inputs, forced_.contains({id, index}));
        if (!resolved) {
            waiting_.emplace(id, index);
            return noValue;
        }
        waiting_.erase({id, index});
        site = std::move(*resolved);
        site.inputs = std::move(inputs);
    }
    if (op.to < 0 || op.dispatch == Dispatch::New) {
        return site.result;
    }
    ValueId result = site.result;
    budget_.tick(10 * site.targets.size());
    for (const Target& target : site.targets) {
        if (target.routine != none) {
            readers_[target.routine].insert(id);
            result = values_.join(result, routines_[target.routine].result);
        }
    }
    return values_.narrowed(result, op.result);
}

ValueId CallGraph::captured(const Routine& routine, const Op& op) {
    const Method& method = program_.methods[routine.method];
    ValueId value = noValue;
    for (const Atom* self : values_.atoms(routine.registers[0])) {
        const bool isOwn = method.isLambda() || (self->kind == Atom::Kind::Made && self->type == method.owner);
        const bool isKnown = isOwn && op.index != none && op.index < std::ssize(self->captures);
        value = values_.join(value, isKnown ? self->captures[op.index] : values_.unknown(op.type));
    }
    return value;
}

void CallGraph::findWhatMatters() {
    std::vector<std::vector<RoutineId>> callers(routines_.size());
    std::vector<RoutineId> unresolved{root};
    std::map<Callee, std::vector<RoutineId>> makers;
    for (RoutineId id = 0; id < std::ssize(routines_); ++id) {
        for (const auto& [index, site] : routines_[id].sites) {
            budget_.tick(site.targets.size());
            for (const Target& target : site.targets) {
                if (target.kept) {
                    makers[*target.kept].push_back(id);
                }
                if (target.routine != none) {
                    callers[target.routine].push_back(id);
                }
            }
            for (const Callback& callback : site.callbacks) {
                callers[callback.choice].push_back(id);
            }
            if (site.isReflective) {
                unresolved.push_back(id);
            }
        }
    }
    // `mark` returns whether the routine was new to it.
    const auto markCallers = [&](std::vector<RoutineId> open, auto mark) {
        while (!open.empty()) {
            const RoutineId id = open.back();
            open.pop_back();
            budget_.tick();
            if (mark(routines_[id])) {
                routines_[id].matters = true;
                open.insert(open.end(), callers[id].begin(), callers[id].end());
            }
        }
    };
    markCallers(unresolved, [](const Routine& routine) { return !routine.matters; });
    for (const auto& [kept, ids] : makers) {
        markCallers(ids, [call = kept](Routine& routine) { return routine.leadsTo.insert(call).second; });
    }
}

/// Many calls have the same long list of overrides. As one choice, the list is explored once for all of them.
void CallGraph::shareWideCalls() {
    for (RoutineId id = 0, count = static_cast<RoutineId>(routines_.size()); id < count; ++id) {
        for (auto& [index, site] : routines_[id].sites) {
            budget_.tick(10 * site.targets.size());
            const auto isShareable = [&](const Target& target) {
                return !target.kept && !target.isGuess && matters(target);
            };
            if (routines_[id].method == none || std::ranges::count_if(site.targets, isShareable) < wideCall) {
                continue;
            }
            std::vector<Target> shared;
            std::ranges::copy_if(site.targets, std::back_inserter(shared), isShareable);
            std::erase_if(site.targets, isShareable);
            site.targets.push_back({choiceAmong(std::move(shared))});
            routines_[site.targets.back().routine].matters = true;
        }
    }
}

} // namespace partialmodel::java
