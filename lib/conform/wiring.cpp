#include "conform/wiring.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace partialmodel::java {
namespace {

/// A result that is passed up through more methods than this counts as a look-up.
constexpr unsigned maxResultDepth = 32;

} // namespace

Wiring::Wiring(const Cast& cast) : cast_(cast), hierarchy_(cast.hierarchy()), program_(hierarchy_.program()) {}

const std::optional<Wiring::Crossing>& Wiring::crossing(FieldId field) {
    const auto known = crossings_.find(field);
    return known != crossings_.end() ? known->second : crossings_[field] = findCrossing(field);
}

std::optional<Wiring::Crossing> Wiring::findCrossing(FieldId id) {
    using Kind = Source::Kind;
    const Field& field = program_.fields[id];
    if (cast_.instanceNamed(field.name) == none || cast_.candidates(field.type, false).instances.size() < 2) {
        return std::nullopt;
    }
    const Supply& supply = supplyOf(id);
    const auto because = [&](std::string reason) { return Crossing{stores_.at(id)[0].op->at, std::move(reason)}; };
    const bool isSetAgain =
        supply.isPerRound || (!field.isStatic && cast_.candidates(field.owner, false).instances.size() != 1);
    // A parameter is an end if nothing calls its method.
    const auto supplied =
        std::ranges::count_if(supply.ends, [](const Source& end) { return end.kind != Kind::Parameter; });
    for (const Source& end : supply.ends) {
        if (end.kind == Kind::Field && areRivals(id, end.id)) {
            return because("is given " + program_.fields[end.id].name);
        }
        if (end.kind == Kind::Parameter && cast_.isComponentMethod(program_.methods[end.id].name)) {
            return because("is given an argument of " + program_.nameOf(end.id));
        }
        if (isSetAgain && (end.kind == Kind::Varying || (end.kind == Kind::Fixed && supplied > 1))) {
            return because("is given what a look-up finds, which may differ each time");
        }
    }
    for (FieldId other = 0; other < std::ssize(program_.fields); ++other) {
        program_.budget().tick(10);
        if (areRivals(id, other) &&
            std::ranges::any_of(supplyOf(other).ends, [&](const Source& end) { return supply.ends.contains(end); })) {
            return because(fmt::format("may be given the same object as {}.{}",
                                       program_.types[program_.fields[other].owner].name, program_.fields[other].name));
        }
    }
    return std::nullopt;
}

/// Whether the other field is named after another instance, which this one could hold.
bool Wiring::areRivals(FieldId id, FieldId other) const {
    const Field& field = program_.fields[id];
    const Field& rival = program_.fields[other];
    const InstanceId namesake = cast_.instanceNamed(rival.name);
    return namesake != none && rival.name != field.name && cast_.mayBe(field.type, false, namesake) &&
           cast_.mayBe(rival.type, false, namesake);
}

const Wiring::Supply& Wiring::supplyOf(FieldId id) {
    const auto [entry, isNew] = supplies_.try_emplace(id);
    Supply& supply = entry->second;
    if (!isNew) {
        return supply;
    }
    indexUses();
    const Source start{Source::Kind::Field, id};
    Sources seen{start};
    for (std::vector<Source> open{start}; !open.empty();) {
        const Source source = open.back();
        open.pop_back();
        const std::vector<std::pair<MethodId, Register>> from = feeders(source);
        if (source != start && (from.empty() || (source.kind == Source::Kind::Field && areRivals(id, source.id)))) {
            supply.ends.insert(source);
            continue;
        }
        supply.isPerRound = supply.isPerRound || (source.kind == Source::Kind::Parameter &&
                                                  cast_.isComponentMethod(program_.methods[source.id].name));
        for (const auto& [method, value] : from) {
            std::ranges::copy_if(sourcesOf(method, {value}, 0), std::back_inserter(open),
                                 [&](const Source& next) { return seen.insert(next).second; });
        }
    }
    return supply;
}

/// The registers, anywhere in the program, whose values go into a source.
std::vector<std::pair<MethodId, Register>> Wiring::feeders(const Source& source) {
    std::vector<std::pair<MethodId, Register>> found;
    const auto add = [&](const Use& use, const std::vector<Register>& registers, std::int32_t index) {
        if (index >= 0 && index < std::ssize(registers)) {
            found.emplace_back(use.method, registers[index]);
        }
    };
    if (source.kind == Source::Kind::Field) {
        for (const Use& use : stores_[source.id]) {
            found.emplace_back(use.method, use.op->from);
        }
    } else if (source.kind == Source::Kind::Captured) {
        const Method& method = program_.methods[source.id];
        for (const Use& use : method.isLambda() ? lambdas_[source.id] : constructions_[method.owner]) {
            add(use, use.op->captures, source.index);
        }
    } else if (source.kind == Source::Kind::Parameter) {
        const Method& method = program_.methods[source.id];
        for (const Use& use : calls_[method.name]) {
            program_.budget().tick();
            const Op& call = *use.op;
            const bool fitsByName =
                call.method == none && (method.name != constructorName || call.type == method.owner);
            if (call.method == source.id || fitsByName || std::ranges::count(method.overrides, call.method) != 0) {
                add(use, call.arguments, source.index - 1);
            }
        }
    }
    return found;
}

/// Within one method, and the methods whose results it uses.
Wiring::Sources Wiring::sourcesOf(MethodId id, std::vector<Register> open, unsigned depth) {
    using Kind = Source::Kind;
    const Method& method = program_.methods[id];
    Sources sources;
    for (std::set<Register> seen; !open.empty();) {
        const Register value = open.back();
        open.pop_back();
        program_.budget().tick(50);
        if (value < 0 || !seen.insert(value).second) {
            continue;
        }
        if (std::cmp_less_equal(value, program_.body(id).parameters)) {
            // A lambda's callers are mostly libraries.
            sources.insert({value == 0 || method.isLambda() ? Kind::Varying : Kind::Parameter, id, value});
        }
        for (const Op* op : writers_[{id, value}]) {
            if (op->kind == OpKind::Copy) {
                open.push_back(op->from);
            } else if (op->kind == OpKind::Captured) {
                sources.insert({Kind::Captured, id, op->index});
            } else if (op->kind == OpKind::Field && op->index != none) {
                sources.insert({Kind::Field, op->index});
            } else if (op->kind == OpKind::Field) {
                sources.insert({.kind = Kind::Fixed, .key = op->name});
            } else if (op->kind == OpKind::Call && op->dispatch != Dispatch::New) {
                addResult(id, *op, sources, open, depth);
            } else {
                sources.insert(op->kind == OpKind::Unknown ? lookUp(id, *op) : Source{Kind::Made, id, value});
            }
        }
    }
    return sources;
}

/// What a method makes or looks up belongs to the call, so that two calls of one factory are two objects.
void Wiring::addResult(MethodId caller, const Op& call, Sources& sources, std::vector<Register>& open, unsigned depth) {
    using Kind = Source::Kind;
    if (hierarchy_.returnsItsArgument(call)) {
        open.push_back(call.arguments[0]);
        return;
    }
    std::set<MethodId> callees{call.method};
    if (call.method != none && call.dispatch == Dispatch::Virtual && hierarchy_.inSource(call.type)) {
        for (const TypeId type : hierarchy_.classesOf(call.type)) {
            const std::vector<MethodId>& found = hierarchy_.lookUp(type, {call.method, call.name});
            callees.insert(found.begin(), found.end());
        }
    }
    std::erase_if(callees, [&](MethodId callee) { return callee == none || !program_.methods[callee].hasBody(); });
    bool looksUp = callees.empty() || depth == maxResultDepth;
    bool makes = false;
    for (const MethodId callee : looksUp ? std::set<MethodId>() : callees) {
        for (const Source& result : resultsOf(callee, depth + 1)) {
            if (result.kind == Kind::Parameter && result.index <= std::ssize(call.arguments)) {
                open.push_back(call.arguments[result.index - 1]);
            } else if (result.kind == Kind::Made || result.kind == Kind::Varying) {
                (result.kind == Kind::Made ? makes : looksUp) = true;
            } else {
                sources.insert(result);
            }
        }
    }
    if (looksUp || makes) {
        sources.insert(looksUp ? lookUp(caller, call) : Source{Kind::Made, caller, call.to});
    }
}

/// It is fixed if constants alone lead to it from `this`, a class, a field, a new object or a new array.
Wiring::Source Wiring::lookUp(MethodId method, const Op& op) {
    const Source fixed{.kind = Source::Kind::Fixed, .key = op.key};
    for (const Op* step = &op; step->kind == OpKind::Copy || !step->key.empty();) {
        program_.budget().tick(20);
        if (step->from <= 0) {
            return fixed;
        }
        const std::vector<const Op*>& writers = writers_[{method, step->from}];
        if (writers.size() != 1 || writers[0] >= step) {
            break;
        }
        step = writers[0];
        if (step->kind == OpKind::Field || step->dispatch == Dispatch::New) {
            return fixed;
        }
    }
    return {Source::Kind::Varying, method, op.to};
}

const Wiring::Sources& Wiring::resultsOf(MethodId method, unsigned depth) {
    // A recursive call meets this first entry, and so counts as a look-up.
    const auto [entry, isNew] = results_.try_emplace(method, Sources{{Source::Kind::Varying}});
    if (isNew) {
        std::vector<Register> results;
        for (const Op& op : program_.body(method).ops) {
            if (op.kind == OpKind::Result) {
                results.push_back(op.from);
            }
        }
        entry->second = sourcesOf(method, std::move(results), depth);
    }
    return entry->second;
}

void Wiring::indexUses() {
    if (std::exchange(isIndexed_, true)) {
        return;
    }
    for (MethodId method = 0; method < std::ssize(program_.methods); ++method) {
        if (!program_.methods[method].hasBody()) {
            continue;
        }
        for (const Op& op : program_.body(method).ops) {
            program_.budget().tick(30);
            if (op.to >= 0) {
                writers_[{method, op.to}].push_back(&op);
            }
            if (op.kind == OpKind::Copy && op.index != none) {
                stores_[op.index].push_back({method, &op});
            } else if (op.kind == OpKind::Lambda) {
                lambdas_[op.method].push_back({method, &op});
            } else if (op.kind == OpKind::Call) {
                calls_[op.name].push_back({method, &op});
                if (op.dispatch == Dispatch::New) {
                    constructions_[op.type].push_back({method, &op});
                }
            }
        }
    }
}

} // namespace partialmodel::java
