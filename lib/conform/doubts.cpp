#include "conform/doubts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace partialmodel::java {
namespace {

constexpr std::size_t maxListedCalls = 6;
constexpr std::size_t maxUngroupedDoubts = 3;

/// The variable or the field that an operation's receiver was read from, if there is one.
std::string receiverName(const Program& program, const Body& body, Register receiver) {
    const auto source = std::ranges::find(body.ops, receiver, &Op::to);
    if (receiver <= 0 || source == body.ops.end() || source->kind == OpKind::Call) {
        return "";
    }
    if (source->kind == OpKind::Copy && source->name.empty()) {
        return source->from != receiver ? receiverName(program, body, source->from) : "";
    }
    return source->kind == OpKind::Field && source->index != none ? program.fields[source->index].name : source->name;
}

std::optional<Doubt> ambiguity(const CallGraph& graph, const Point& point, const std::string& thread) {
    Doubt doubt{point.op->at};
    bool mayBeOther = false;
    for (const Target& target : point.site->targets) {
        if (target.isGuess && target.kept) {
            doubt.calls.insert(*target.kept);
        }
        mayBeOther = mayBeOther || (target.isGuess && !target.kept);
    }
    if (doubt.calls.empty()) {
        return std::nullopt;
    }
    const std::string variable = receiverName(graph.program(), *graph.routines()[point.routine].body, point.op->from);
    doubt.message = fmt::format(
        "the receiver is ambiguous: this call could be {}{}; {}", listCalls(graph.cast(), doubt.calls),
        mayBeOther ? ", or on some other object" : "",
        variable.empty()
            ? fmt::format("put the receiver in a variable, and say which it is with --bind {}.VARIABLE=INSTANCE",
                          thread)
            : fmt::format("say which it is with --bind {}.{}=INSTANCE", thread, variable));
    return doubt;
}

std::optional<Doubt> choice(const CallGraph& graph, const Point& point) {
    Doubt doubt{.at = point.op->at, .isCovered = true};
    for (const Target& target : point.site->targets) {
        if (target.kept) {
            doubt.calls.insert(*target.kept);
        }
    }
    if (doubt.calls.size() < 2) {
        return std::nullopt;
    }
    doubt.message = fmt::format(
        "the receiver is ambiguous: this call is {} depending on the path, and each is taken to be possible",
        listCalls(graph.cast(), doubt.calls));
    return doubt;
}

Doubt callback(const CallGraph& graph, const Point& point, const Callback& callback) {
    const Program& program = graph.program();
    const std::vector<Target>& targets = graph.routines()[callback.choice].sites.at(0).targets;
    const auto culprit = std::ranges::find_if(targets, [&](const Target& target) { return graph.matters(target); });
    Doubt doubt{point.op->at, "", graph.routines()[callback.choice].leadsTo};
    const std::string code =
        fmt::format("{}, which may call {}", program.nameOf(culprit->method),
                    doubt.calls.empty() ? "anything by reflection" : listCalls(graph.cast(), doubt.calls));
    doubt.cause = code;
    const Op& op = *point.op;
    switch (callback.reason) {
    case Callback::Reason::Handed:
        doubt.message = fmt::format("{} is unknown code, and may run {}",
                                    op.method != none            ? program.nameOf(op.method)
                                    : op.name == constructorName ? "this constructor"
                                                                 : op.name,
                                    code);
        break;
    case Callback::Reason::UnknownReceiver:
        doubt.message = fmt::format(
            "the receiver's type is not known, so this call could be of {}; give the missing library with --classpath",
            code);
        break;
    case Callback::Reason::Initialiser:
        doubt.message = "if this is the first use of its class, it runs " + code;
        break;
    }
    return doubt;
}

std::optional<Doubt> doubtAt(const CallGraph& graph, const Point& point, const std::string& thread) {
    if (std::optional<Doubt> doubt = ambiguity(graph, point, thread)) {
        return doubt;
    }
    if (point.site->isReflective) {
        return Doubt{point.op->at, "reflection is not followed, and could make any call here"};
    }
    const std::vector<Callback>& callbacks = point.site->callbacks;
    const auto telling =
        std::ranges::find_if(callbacks, [&](const Callback& each) { return graph.routines()[each.choice].matters; });
    return telling != callbacks.end() ? callback(graph, point, *telling) : choice(graph, point);
}

/// A field is taken to be the instance that it is named after, which is wrong once the thread puts another there. What
/// a constructor stores is followed instead.
void addMisnamedFields(const CallGraph& graph, std::map<Place, Doubt>& doubts) {
    const Cast& cast = graph.cast();
    const Program& program = cast.hierarchy().program();
    for (const Routine& routine : graph.routines()) {
        program.budget().tick(routine.body->ops.size());
        for (const Op& op : routine.body->ops) {
            if (op.kind != OpKind::Copy || op.index == none ||
                program.methods[routine.method].name == constructorName) {
                continue;
            }
            const Field& field = program.fields[op.index];
            const InstanceId namesake = cast.instanceNamed(field.name);
            for (const Atom* stored : graph.values().atoms(routine.registers[op.from])) {
                if (namesake != none && stored->kind == Atom::Kind::Instance && stored->id != namesake &&
                    cast.mayBe(field.type, false, namesake)) {
                    doubts[op.at] = {
                        op.at, fmt::format("the field {} is given {}, so its name no longer tells which instance it is",
                                           field.name, cast.architecture().instances[stored->id].name)};
                }
            }
        }
    }
}

} // namespace

std::string listCalls(const Cast& cast, const std::set<Callee>& calls) {
    std::string text;
    std::size_t listed = 0;
    for (const Callee& call : calls) {
        if (listed == maxListedCalls) {
            return fmt::format("{} or {} more", text, calls.size() - listed);
        }
        ++listed;
        text += (listed == 1 ? "" : listed == calls.size() ? " or " : ", ") + cast.nameOf(call);
    }
    return text;
}

std::vector<Doubt> groupByCause(std::vector<Doubt> doubts) {
    std::map<std::string, std::size_t> counts;
    for (Doubt& doubt : doubts) {
        doubt.cause = doubt.cause.empty() ? doubt.message : doubt.cause;
        ++counts[doubt.cause];
    }
    std::vector<Doubt> grouped;
    for (Doubt& doubt : doubts) {
        std::size_t& count = counts[doubt.cause];
        if (count > maxUngroupedDoubts) {
            doubt.message += fmt::format(" ({} more places have this cause)", std::exchange(count, 0) - 1);
        } else if (count == 0) {
            continue;
        }
        grouped.push_back(std::move(doubt));
    }
    return grouped;
}

bool isGoverned(const Architecture& architecture, Callee callee) {
    return std::ranges::binary_search(architecture.instances[callee.instance].governed, callee.method);
}

std::vector<Doubt> findDoubts(const CallGraph& graph, const std::deque<Point>& flow, const std::string& thread) {
    std::map<Place, Doubt> doubts;
    for (const Point& point : flow) {
        graph.program().budget().tick(20);
        const auto known = doubts.find(point.op->at);
        if (point.site == nullptr || graph.routines()[point.routine].method == none ||
            (known != doubts.end() && !known->second.isCovered)) {
            continue;
        }
        if (std::optional<Doubt> doubt = doubtAt(graph, point, thread)) {
            doubts.insert_or_assign(point.op->at, std::move(*doubt));
        }
    }
    const bool isAmbiguous = std::ranges::any_of(doubts, [](const auto& entry) { return !entry.second.isCovered; });
    for (const auto& [field, crossing] : graph.values().crossedFields()) {
        if (isAmbiguous) {
            doubts[crossing.at] = {
                crossing.at,
                fmt::format("the field {0} {1}, so its name does not tell which instance it is; say which with --bind "
                            "{2}.{0}=INSTANCE",
                            graph.program().fields[field].name, crossing.reason, thread)};
        }
    }
    addMisnamedFields(graph, doubts);
    std::vector<Doubt> inOrder;
    std::ranges::transform(doubts, std::back_inserter(inOrder), [](auto& entry) { return std::move(entry.second); });
    return inOrder;
}

} // namespace partialmodel::java
