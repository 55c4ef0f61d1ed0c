package javacalls;

import java.util.ArrayList;
import java.util.List;

/**
 * The control flow of one method, as operations on registers. Register 0 holds the receiver, and the arguments follow.
 * Code that cannot be reached is left out.
 */
final class Graph {
    /** In place of a register: a string or a number, and `null`. */
    static final int INERT = -1;
    static final int NULL = -2;

    static final class Op extends Json {
        final int number;
        private final List<Integer> next = new ArrayList<>(1);
        private boolean reached;

        private Op(int number) {
            this.number = number;
        }
    }

    /** The `catch` that first sees an exception thrown here, or null. */
    Op handler;
    /** How many exceptions are being handled here. */
    int depth;
    private final List<Op> ops = new ArrayList<>();
    private final int parameters;
    private int registers;
    private Op last;
    private int joins;

    Graph(int parameters) {
        this.parameters = parameters;
        registers = parameters + 1;
        last = label();
    }

    int register() {
        return registers++;
    }

    int size() {
        return ops.size();
    }

    boolean isReachable() {
        return last != null;
    }

    /** Stays the same for as long as the code runs in a straight line. */
    int stretch() {
        return joins;
    }

    /** An operation that is not yet part of any path. */
    Op create(String kind) {
        Op op = new Op(ops.size());
        op.put("op", kind).put("next", op.next);
        if (handler != null) {
            op.put("handler", handler.number);
        }
        if (depth != 0) {
            op.put("depth", depth);
        }
        ops.add(op);
        return op;
    }

    Op label() {
        return create("skip");
    }

    Json add(String kind) {
        if (last == null) {
            return new Json();
        }
        Op op = create(kind);
        fork(op);
        last = op;
        return op;
    }

    /** Adds an operation that no other follows. */
    Json end(String kind) {
        Json op = add(kind);
        stop();
        return op;
    }

    /** Control may go to `target`, or go on. */
    void fork(Op target) {
        if (last != null) {
            last.next.add(target.number);
            target.reached = true;
        }
    }

    void jump(Op target) {
        fork(target);
        stop();
    }

    /** Control goes only to where it has forked. */
    void stop() {
        last = null;
    }

    /** Goes on at a label, which the present path falls into. */
    void place(Op label) {
        fork(label);
        last = label.reached ? label : null;
        ++joins;
    }

    /** Goes on at a `catch`, which only exceptions lead to. */
    void resume(Op clause) {
        last = clause;
        ++joins;
    }

    Json describe() {
        return new Json().put("parameters", parameters).put("registers", registers).put("ops", ops);
    }
}
