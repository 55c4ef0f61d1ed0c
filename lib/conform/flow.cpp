#include "conform/flow.hpp"

#include "support/hash.hpp"

#include <algorithm>
#include <numeric>

namespace partialmodel::java {
namespace {

/// Past this many kinds of exception, a routine is taken to throw any of the broad class that each belongs to.
constexpr std::size_t maxOutcomes = 24;
constexpr std::size_t maxOutcomesInLargeGraph = 2;

/// Whether an operation only moves values, and goes on to just one other.
bool isTrivial(const Routine& routine, std::int32_t index) {
    const Op& op = routine.body->ops[index];
    switch (op.kind) {
    case OpKind::Forever:
    case OpKind::Synchronized:
    case OpKind::Call:
        return false;
    case OpKind::Field:
        return op.next.size() == 1 && !routine.sites.contains(index);
    default:
        return op.next.size() == 1;
    }
}

struct Exception {
    TypeId type = none;
    bool isExact = false;
    auto operator<=>(const Exception&) const = default;
};

/// Leads each step past the points at which nothing can happen, most of which are calls that do not matter.
void simplify(std::deque<Point>& points, const Budget& budget) {
    std::vector<PointId> past(points.size());
    std::iota(past.begin(), past.end(), 0);
    // Backwards, so that only a loop's way back meets a point that has not had its turn.
    for (auto id = static_cast<PointId>(points.size()); id-- > 0;) {
        Point& point = points[id];
        budget.tick(5 * (1 + point.moves.size()));
        for (Point::Move& move : point.moves) {
            move.to = past[move.to];
        }
        removeRepeats(point.moves);
        const bool isMarker = point.op->kind == OpKind::Exit || point.op->kind == OpKind::Forever;
        if (!isMarker && point.descents.empty() && point.moves.size() == 1 &&
            point.moves[0] == Point::Move{point.moves[0].to}) {
            past[id] = point.moves[0].to;
        }
    }
    for (Point& point : points) {
        for (Point::Descent& descent : point.descents) {
            for (auto& [outcome, to] : descent.returns) {
                to = past[to];
            }
        }
    }
}

/// Finds the points that can be reached, and each routine's outcomes, together: a call goes on only in the ways in
/// which its routine has been seen to end.
class FlowBuilder {
public:
    FlowBuilder(const CallGraph& graph, const std::set<Callee>& reflectable)
        : graph_(graph), hierarchy_(graph.cast().hierarchy()), reflectable_(reflectable),
          budget_(graph.program().budget()), exits_(graph.routines().size()) {}

    std::deque<Point> build() {
        pointAt(CallGraph::root, 0, {});
        for (PointId next = 0; next < points_.size(); ++next) {
            budget_.tick(100);
            expand(next);
        }
        simplify(points_, budget_);
        return std::move(points_);
    }

private:
    struct Key {
        RoutineId routine;
        std::int32_t op;
        /// `none` unless this is an end.
        std::int32_t end;
        std::vector<Outcome> handling;
        bool operator==(const Key&) const = default;
    };
    /// A point that waits for a routine's outcomes.
    struct Caller {
        PointId point;
        Target target;
        /// An index into the point's descents, or `none`.
        std::int32_t descent = none;
        const Callback* callback = nullptr;
    };
    struct Exits {
        bool isEntry = false;
        /// Those that have an end, and those whose end has been passed on to the callers.
        std::set<Outcome> thrown;
        std::vector<Outcome> outcomes;
        std::vector<Caller> callers;
    };
    enum class Match { Never, Maybe, Always };

    PointId intern(Key key) {
        std::uint64_t hash = mix(mix(mix(0, key.routine), key.op), key.end);
        for (const Outcome outcome : key.handling) {
            hash = mix(hash, outcome);
        }
        const auto fresh = static_cast<PointId>(points_.size());
        const PointId id = ids_.findOrAdd(hash, fresh, [&](PointId known) { return keys_[known] == key; });
        if (id == fresh) {
            const Routine& routine = graph_.routines()[key.routine];
            const auto site = key.end == none ? routine.sites.find(key.op) : routine.sites.end();
            points_.push_back({key.routine, &routine.body->ops[key.op],
                               site == routine.sites.end() ? nullptr : &site->second,
                               key.end == none ? std::nullopt : std::optional<Outcome>(key.end)});
            keys_.push_back(std::move(key));
        }
        return id;
    }

    PointId pointAt(RoutineId routine, std::int32_t op, std::vector<Outcome> handling) {
        const Routine& code = graph_.routines()[routine];
        // Every loop has a choice or a `Forever`. The start stays a point of its own, to which nothing leads back.
        while (op != 0 && isTrivial(code, op)) {
            op = code.body->ops[op].next[0];
        }
        handling.resize(code.body->ops[op].depth);
        return intern({routine, op, none, std::move(handling)});
    }

    /// The ends of an entry method are kept apart, so that each early return can be shown.
    PointId endAfter(PointId from, Outcome outcome) {
        const RoutineId routine = points_[from].routine;
        Exits& exits = exits_[routine];
        if (outcome != returned && !exits.thrown.contains(outcome)) {
            if (exits.thrown.size() >= (graph_.isLarge() ? maxOutcomesInLargeGraph : maxOutcomes)) {
                outcome = outcomeOf({broadClassOf(exceptions_[outcome].type)});
            }
            exits.thrown.insert(outcome);
        }
        return intern({routine, exits.isEntry ? keys_[from].op : 0, static_cast<std::int32_t>(outcome)});
    }

    TypeId broadClassOf(TypeId type) const {
        for (const TypeId broad : {runtimeException_, error_, exception_}) {
            if (hierarchy_.isSubtype(type, broad)) {
                return broad;
            }
        }
        return none;
    }

    bool matters(RoutineId routine) const { return graph_.routines()[routine].matters; }

    Outcome outcomeOf(Exception exception) {
        const auto [entry, isNew] = outcomes_.try_emplace(exception, exceptions_.size());
        if (isNew) {
            exceptions_.push_back(exception);
        }
        return entry->second;
    }

    Match match(Exception thrown, TypeId caught) const {
        if (hierarchy_.isSubtype(thrown.type, caught) || caught == throwable_ ||
            (caught == exception_ && thrown.type != none && !hierarchy_.isComplete(thrown.type))) {
            return Match::Always;
        }
        const bool isBroad = thrown.type == exception_ || thrown.type == throwable_ || thrown.type == runtimeException_;
        const bool mayBeSubclass = !thrown.isExact && (hierarchy_.isSubtype(caught, thrown.type) ||
                                                       (isBroad && !hierarchy_.isComplete(caught)));
        const bool mayExtend = thrown.type == none || caught == none ||
                               (!hierarchy_.isComplete(thrown.type) && !hierarchy_.inSource(caught));
        return mayBeSubclass || mayExtend ? Match::Maybe : Match::Never;
    }

    /// Where control goes when the operation at a point returns or throws.
    std::vector<PointId> continuations(PointId from, Outcome outcome) {
        const Key& key = keys_[from];
        const Routine& routine = graph_.routines()[key.routine];
        const std::vector<Op>& ops = routine.body->ops;
        std::vector<PointId> found;
        if (outcome == returned && routine.method != none) {
            for (const std::int32_t next : ops[key.op].next) {
                found.push_back(pointAt(key.routine, next, key.handling));
            }
            return found;
        }
        for (std::int32_t clause = ops[key.op].handler; clause != none; clause = ops[clause].handler) {
            const auto enter = [&](Outcome caught) {
                std::vector<Outcome> handling = key.handling;
                handling.resize(ops[clause].depth);
                handling.push_back(caught);
                found.push_back(intern({key.routine, clause, none, std::move(handling)}));
            };
            const auto isAlways = [&](TypeId type) { return match(exceptions_[outcome], type) == Match::Always; };
            if (ops[clause].types.empty() || std::ranges::any_of(ops[clause].types, isAlways)) {
                enter(outcome);
                return found;
            }
            for (const TypeId type : ops[clause].types) {
                if (match(exceptions_[outcome], type) == Match::Maybe) {
                    enter(outcomeOf({type}));
                }
            }
        }
        found.push_back(endAfter(from, outcome));
        return found;
    }

    void addMove(PointId from, Point::Move move) {
        if (matters(points_[from].routine)) {
            points_[from].moves.push_back(move);
        }
    }

    /// A call that throws has not taken effect.
    void goOn(PointId from, Outcome outcome, const Target& target = {}) {
        budget_.tick(20);
        const bool throws = outcome != returned;
        for (const PointId to : continuations(from, outcome)) {
            addMove(from, {to, throws ? std::nullopt : target.kept, target.isGuess && !throws, throws});
        }
    }

    void expand(PointId id) {
        const Point& point = points_[id];
        const Op& op = *point.op;
        if (point.end) {
            addOutcome(point.routine, *point.end);
        } else if (op.kind == OpKind::Exit) {
            addMove(id, {endAfter(id, returned)});
        } else if (op.kind == OpKind::Throw) {
            goOn(id, outcomeOf({op.type, op.isExact}));
        } else if (op.kind == OpKind::Rethrow) {
            goOn(id, keys_[id].handling.at(op.index));
        } else if (op.kind == OpKind::Call) {
            for (const Target& target : point.site->targets) {
                call(id, target);
            }
        } else {
            goOn(id, returned);
        }
        if (point.site != nullptr) {
            addUnresolved(id, *point.site);
        }
    }

    void call(PointId from, const Target& target) {
        const Op& op = *points_[from].op;
        if (target.routine == none) {
            goOn(from, returned, target);
        } else {
            await({from, target});
        }
        // Where kept calls are made inside, only the body can tell which of them come before an exception.
        if (graph_.routines()[points_[from].routine].method == none || (!target.kept && graph_.matters(target))) {
            return;
        }
        const MethodId declarer = op.method != none ? op.method : target.method;
        for (const TypeId type : op.types) {
            goOn(from, outcomeOf({type}));
        }
        if (declarer != none) {
            for (const TypeId type : hierarchy_.program().methods[declarer].throws) {
                goOn(from, outcomeOf({type}));
            }
        }
    }

    void addUnresolved(PointId from, const Site& site) {
        for (const Callback& callback : site.callbacks) {
            if (matters(callback.choice) || callback.throwsThrough) {
                await({from, {.routine = callback.choice, .isGuess = true}, none, &callback});
            }
        }
        if (site.isReflective) {
            for (const Callee& callee : reflectable_) {
                addMove(from, {from, callee, true});
            }
        }
    }

    void await(Caller caller) {
        const RoutineId callee = caller.target.routine;
        exits_[callee].isEntry = exits_[callee].isEntry || caller.point == 0;
        const PointId start = pointAt(callee, 0, {});
        if (matters(callee)) {
            std::vector<Point::Descent>& descents = points_[caller.point].descents;
            caller.descent = static_cast<std::int32_t>(descents.size());
            descents.push_back({start, caller.target.kept, caller.target.isGuess});
        }
        exits_[callee].callers.push_back(caller);
        for (const Outcome outcome : exits_[callee].outcomes) {
            resume(caller, outcome);
        }
    }

    void addOutcome(RoutineId routine, Outcome outcome) {
        Exits& exits = exits_[routine];
        if (std::ranges::find(exits.outcomes, outcome) == exits.outcomes.end()) {
            exits.outcomes.push_back(outcome);
            for (const Caller& caller : exits.callers) {
                resume(caller, outcome);
            }
        }
    }

    void resume(const Caller& caller, Outcome outcome) {
        if (caller.descent != none) {
            const std::vector<PointId> next =
                caller.callback != nullptr ? std::vector{caller.point} : continuations(caller.point, outcome);
            for (const PointId to : next) {
                budget_.tick(20);
                points_[caller.point].descents[caller.descent].returns.emplace_back(outcome, to);
            }
        } else if (caller.callback == nullptr) {
            goOn(caller.point, outcome, caller.target);
        } else if (outcome != returned && !isChecked(exceptions_[outcome].type)) {
            goOn(caller.point, outcome);
        }
    }

    bool isChecked(TypeId type) const { return hierarchy_.isComplete(type) && broadClassOf(type) == exception_; }

    const CallGraph& graph_;
    const Hierarchy& hierarchy_;
    const std::set<Callee>& reflectable_;
    const Budget& budget_;
    const TypeId throwable_ = hierarchy_.named("java.lang.Throwable");
    const TypeId exception_ = hierarchy_.named("java.lang.Exception");
    const TypeId runtimeException_ = hierarchy_.named("java.lang.RuntimeException");
    const TypeId error_ = hierarchy_.named("java.lang.Error");
    std::deque<Point> points_;
    IndexTable ids_;
    std::deque<Key> keys_;

    /// By outcome. The first stands for none.
    std::vector<Exception> exceptions_{Exception{}};
    std::map<Exception, Outcome> outcomes_;
    std::vector<Exits> exits_;
};

} // namespace

std::deque<Point> flowOf(const CallGraph& graph, const std::set<Callee>& reflectable) {
    return FlowBuilder(graph, reflectable).build();
}

} // namespace partialmodel::java
