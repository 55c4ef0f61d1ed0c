package javacalls.vm;

/** A call in progress. While it calls another, `pc` stays at that call. */
final class Frame {
    final Method method;
    final Site[] code;
    final Frame caller;
    final int depth;
    /** The locals, and then the operand stack. */
    final Object[] slots;
    /** Whether it belongs to an operation that a stand-in makes indivisible. */
    final boolean isAtomic;
    final Object version;
    int pc;
    int top;
    /** The monitor of a synchronized method, once it is held. */
    Ref monitor;

    Frame(Method method, Frame caller, boolean isAtomic, Object version) {
        this.method = method;
        this.caller = caller;
        this.isAtomic = isAtomic;
        this.version = version;
        code = method.code();
        depth = caller == null ? 0 : caller.depth + 1;
        top = method.node.maxLocals;
        slots = new Object[top + method.node.maxStack + 1];
    }

    Frame copy(Object newVersion) {
        Frame copy = new Frame(method, caller, isAtomic, newVersion);
        System.arraycopy(slots, 0, copy.slots, 0, top);
        copy.pc = pc;
        copy.top = top;
        copy.monitor = monitor;
        return copy;
    }

    Site site() {
        return code[pc];
    }

    void push(Object value) {
        slots[top++] = value;
    }

    void push(Object value, int size) {
        if (size > 0) {
            slots[top++] = value;
        }
        if (size == 2) {
            slots[top++] = null;
        }
    }

    Object pop() {
        return slots[--top];
    }

    Object pop(int size) {
        top -= size;
        return size == 0 ? null : slots[top];
    }

    /** The innermost place in the user's code, or else this one. */
    Site userSite() {
        for (Frame frame = this; frame != null; frame = frame.caller) {
            if (frame.method.isUsers()) {
                return frame.site();
            }
        }
        return site();
    }
}
