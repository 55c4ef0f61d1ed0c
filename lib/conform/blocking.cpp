#include "conform/blocking.hpp"

#include "conform/doubts.hpp"

#include <algorithm>
#include <array>

namespace partialmodel::java {
namespace {

/// The methods of a class and its subclasses, each between blanks.
struct WaitingMethods {
    std::string_view owner;
    std::string_view names;
};

constexpr auto waitingMethods = std::to_array<WaitingMethods>({
    {"java.lang.Object", " wait "},
    {"java.lang.Thread", " join suspend "},
    {"java.lang.Process", " waitFor "},
    {"java.lang.ref.ReferenceQueue", " remove "},
    {"java.util.concurrent.locks.Lock", " lock lockInterruptibly "},
    {"java.util.concurrent.locks.Condition", " await awaitUninterruptibly "},
    {"java.util.concurrent.locks.LockSupport", " park "},
    {"java.util.concurrent.locks.StampedLock", " readLock writeLock readLockInterruptibly writeLockInterruptibly "},
    {"java.util.concurrent.locks.AbstractOwnableSynchronizer",
     " acquire acquireInterruptibly acquireShared acquireSharedInterruptibly "},
    {"java.util.concurrent.Semaphore", " acquire acquireUninterruptibly "},
    {"java.util.concurrent.CountDownLatch", " await "},
    {"java.util.concurrent.CyclicBarrier", " await "},
    {"java.util.concurrent.Phaser", " arriveAndAwaitAdvance awaitAdvance awaitAdvanceInterruptibly "},
    {"java.util.concurrent.Exchanger", " exchange "},
    {"java.util.concurrent.BlockingQueue", " put take putFirst putLast takeFirst takeLast transfer "},
    {"java.util.concurrent.Future", " get join invoke invokeAll quietlyJoin quietlyInvoke "},
    {"java.util.concurrent.ExecutorService", " invoke invokeAll invokeAny awaitTermination close "},
    {"java.util.concurrent.CompletionService", " take "},
    {"java.util.concurrent.SubmissionPublisher", " submit "},
    {"java.util.concurrent.StructuredTaskScope", " join close "},
    {"java.io.PipedInputStream", " read "},
    {"java.io.PipedOutputStream", " write "},
    {"java.io.PipedReader", " read "},
    {"java.io.PipedWriter", " write "},
    {"java.nio.channels.FileChannel", " lock "},
    {"java.awt.EventQueue", " invokeAndWait "},
    {"javax.swing.SwingUtilities", " invokeAndWait "},
});
/// Of a missing library, only the name can tell.
constexpr std::string_view waitingNames =
    " lock lockInterruptibly acquire acquireUninterruptibly await awaitUninterruptibly take join wait enter ";

bool waits(const Hierarchy& hierarchy, const Op& op) {
    const std::string word = ' ' + op.name + ' ';
    if (op.method == none && waitingNames.find(word) != std::string_view::npos) {
        return true;
    }
    const TypeId owner = op.method == none ? op.type : hierarchy.program().methods[op.method].owner;
    return std::ranges::any_of(waitingMethods, [&](const WaitingMethods& methods) {
        const TypeId type = hierarchy.named(methods.owner);
        return type != none && methods.names.find(word) != std::string_view::npos &&
               std::ranges::any_of(std::array{owner, op.type},
                                   [&](TypeId each) { return each != none && hierarchy.isSubtype(each, type); });
    });
}

std::string nameOfWait(const Program& program, const Op& op) {
    return op.kind == OpKind::Synchronized ? "synchronized" : op.method == none ? op.name : program.nameOf(op.method);
}

bool isGovernedCall(const CallGraph& graph, const Target& target) {
    return target.kept && isGoverned(graph.cast().architecture(), *target.kept);
}

/// The routines for which no protocol can answer. A protocol stands for what its method does to its own object, unless
/// that method goes on to calls of the model, or to other objects of the project.
std::set<RoutineId> exposedRoutines(const CallGraph& graph) {
    std::set<std::pair<RoutineId, bool>> seen{{CallGraph::root, false}};
    std::set<RoutineId> exposed;
    for (std::vector open(seen.begin(), seen.end()); !open.empty();) {
        const auto [id, isCovered] = open.back();
        open.pop_back();
        const auto reach = [&](RoutineId next, bool covered) {
            if (next != none && seen.emplace(next, covered).second) {
                open.emplace_back(next, covered);
            }
        };
        const Routine& routine = graph.routines()[id];
        if (!isCovered) {
            exposed.insert(id);
        }
        for (const auto& [index, site] : routine.sites) {
            graph.program().budget().tick(10 * site.targets.size());
            const bool staysInObject = isCovered && (routine.method == none || routine.body->ops[index].from == 0);
            for (const Target& target : site.targets) {
                reach(target.routine, staysInObject || (isGovernedCall(graph, target) && target.routine != none &&
                                                        graph.routines()[target.routine].leadsTo.empty()));
            }
            for (const Callback& callback : site.callbacks) {
                reach(callback.choice, false);
            }
        }
    }
    return exposed;
}

} // namespace

void findBlocking(const CallGraph& graph, const std::deque<Point>& flow, std::map<Place, Blocking>& found) {
    const Program& program = graph.program();
    const std::set<RoutineId> exposed = exposedRoutines(graph);
    const auto leavesModel = [&](const Target& target) {
        return target.routine == none && !isGovernedCall(graph, target);
    };
    for (const Point& point : flow) {
        program.budget().tick(20);
        const Op& op = *point.op;
        const bool isMonitor = op.kind == OpKind::Synchronized;
        if (isMonitor ||
            (op.kind == OpKind::Call && point.site != nullptr &&
             std::ranges::any_of(point.site->targets, leavesModel) && waits(graph.cast().hierarchy(), op))) {
            Blocking& blocking = found[op.at];
            blocking.what = nameOfWait(program, op);
            blocking.isInProtocol = blocking.isInProtocol && !exposed.contains(point.routine);
        }
    }
}

std::map<Place, Blocking> findLocking(const Hierarchy& hierarchy, bool (*passes)(const Method&)) {
    constexpr std::string_view awaitsEnd = " join get close invokeAll awaitTermination ";
    const Program& program = hierarchy.program();
    std::map<Place, Blocking> found;
    for (MethodId id = 0; id < std::ssize(program.methods); ++id) {
        if (!program.methods[id].hasBody() || !passes(program.methods[id])) {
            continue;
        }
        for (const Op& op : program.body(id).ops) {
            const bool leavesSource =
                op.kind == OpKind::Call && (op.method == none || !hierarchy.inSource(program.methods[op.method].owner));
            if (op.kind == OpKind::Synchronized || (leavesSource && waits(hierarchy, op) &&
                                                    awaitsEnd.find(' ' + op.name + ' ') == std::string_view::npos)) {
                found[op.at] = {nameOfWait(program, op), false};
            }
        }
    }
    return found;
}

bool needsThreadsToMove(const model::Property& property) {
    const auto* formula = property.as<model::Temporal>();
    if (formula == nullptr) {
        return property.as<model::DeadlockFreedom>() != nullptr || property.as<model::Progress>() != nullptr;
    }
    // For each node, whether it promises that something will happen, and whether its negation does.
    using Operator = model::Temporal::Op;
    std::vector<std::pair<bool, bool>> promises;
    for (const model::Temporal::Node& node : formula->nodes) {
        bool holding = node.op == Operator::Eventually || node.op == Operator::Until || node.op == Operator::Next;
        bool failing = node.op == Operator::Always || node.op == Operator::WeakUntil || node.op == Operator::Next;
        for (std::size_t index = 0; index < node.operands.size(); ++index) {
            auto [plain, negated] = promises[node.operands[index]];
            if (node.op == Operator::Iff) {
                plain = negated = plain || negated;
            } else if (node.op == Operator::Not || (node.op == Operator::Implies && index == 0)) {
                std::swap(plain, negated);
            }
            holding = holding || plain;
            failing = failing || negated;
        }
        promises.emplace_back(holding, failing);
    }
    return promises.back().first;
}

} // namespace partialmodel::java
