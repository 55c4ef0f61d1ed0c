package javacalls;

import java.util.function.Predicate;

/** The statements around the present one that a jump can aim at, or that must clean up when one passes. */
final class Jumps {
    enum Kind { LOOP, SWITCH, SWITCH_EXPRESSION, LABEL, CLEANUP }

    /** `again` is where `continue` goes, and `result` is the register that `yield` fills. */
    static final class Scope {
        final Kind kind;
        String label;
        Graph.Op after;
        Graph.Op again;
        int result;
        Runnable cleanup;
        private Scope outer;
        private Graph.Op handler;
        private int depth;

        Scope(Kind kind) {
            this.kind = kind;
        }
    }

    private final Graph graph;
    private Scope innermost;

    Jumps(Graph graph) {
        this.graph = graph;
    }

    Scope open(Kind kind) {
        Scope scope = new Scope(kind);
        scope.outer = innermost;
        scope.handler = graph.handler;
        scope.depth = graph.depth;
        if (kind != Kind.CLEANUP) {
            scope.after = graph.label();
        }
        innermost = scope;
        return scope;
    }

    /** `labels` is the number of labels that stand directly before the loop. */
    Scope openLoop(Graph.Op again, int labels) {
        Scope loop = open(Kind.LOOP);
        Scope scope = loop;
        for (int i = 0; i <= labels; ++i, scope = scope.outer) {
            scope.again = again;
        }
        return loop;
    }

    void close() {
        Scope scope = innermost;
        innermost = scope.outer;
        if (scope.after != null) {
            graph.place(scope.after);
        }
    }

    /** Null if there is none. */
    Scope find(Predicate<Scope> isTarget) {
        Scope scope = innermost;
        while (scope != null && !isTarget.test(scope)) {
            scope = scope.outer;
        }
        return scope;
    }

    /** Adds a copy of each cleanup on the way out to `target` or, if that is null, out of the method. */
    void unwindTo(Scope target) {
        Scope start = innermost;
        Graph.Op handler = graph.handler;
        int depth = graph.depth;
        for (Scope scope = start; scope != target && graph.isReachable(); scope = scope.outer) {
            if (scope.kind == Kind.CLEANUP) {
                innermost = scope.outer;
                graph.handler = scope.handler;
                graph.depth = scope.depth;
                scope.cleanup.run();
            }
        }
        innermost = start;
        graph.handler = handler;
        graph.depth = depth;
    }
}
