package javacalls.vm;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;

/**
 * Hashes a state to 128 bits. Objects are numbered in the order in which they are met, so their addresses and the
 * garbage do not count. The garbage is dropped on the way.
 */
final class Fingerprints {
    record Fingerprint(long first, long second) {
    }

    private final Effort effort;
    private long first;
    private long second;
    private int[] numbers = new int[0];
    private int[] met = new int[0];
    private int count;
    private int words;

    Fingerprints(Effort effort) {
        this.effort = effort;
    }

    /** Under `symmetry`, states that differ by a permutation of their threads are mostly the same. */
    Fingerprint of(State state, boolean symmetry) {
        if (numbers.length < state.heap.length) {
            numbers = new int[state.heap.length];
            met = new int[state.heap.length];
        }
        first = second = count = words = 0;
        JavaThread[] threads = state.threads.toArray(new JavaThread[0]);
        if (symmetry) {
            Arrays.sort(threads, Comparator.comparingLong(Fingerprints::outline));
        }
        mix(threads.length + ((long)state.unjoined << 32) + (state.hasExited ? 1 << 30 : 0));
        for (JavaThread thread : threads) {
            add(thread);
        }
        add(state.exclusive);
        if (state.madeParts != null) {
            state.madeParts.stream().forEach(this::mix);
        }
        state.byHashCode.forEach(this::add);
        for (int root = 0; root < state.roots.length; ++root) {
            if (state.roots[root] != null) {
                mix(-root);
                add(state.roots[root]);
            }
        }
        for (int next = 0; next < count; ++next) {
            add(state.heap[met[next]]);
        }
        for (int index = 0; index < state.heap.length; ++index) {
            if (numbers[index] == 0) {
                state.heap[index] = null;
            }
            numbers[index] = 0;
        }
        effort.spend(words / 2 + 50);
        return new Fingerprint(first, second);
    }

    /** A hash of a thread that no numbering of objects changes. */
    private static long outline(JavaThread thread) {
        long hash = 0;
        for (Frame frame = thread.top; frame != null; frame = frame.caller) {
            hash = hash * 1_000_003 + frame.site().id;
            BitSet live = frame.method.liveAt(frame.pc);
            for (int slot = live.nextSetBit(0); slot >= 0; slot = live.nextSetBit(slot + 1)) {
                hash = hash * 31 + (frame.slots[slot] instanceof Integer number ? number : -1);
            }
        }
        return hash;
    }

    private void add(JavaThread thread) {
        add(thread.object);
        mix(thread.held.size() + (thread.isDaemon ? 1L << 32 : 0) + ((long)thread.indivisible << 33));
        if (thread.lastCall != null) {
            mix(thread.lastCall.number);
        }
        thread.held.forEach(hold -> add(hold.lock()));
        for (Frame frame = thread.top; frame != null; frame = frame.caller) {
            mix(frame.isAtomic ? ~frame.site().id : frame.site().id);
            add(frame.monitor);
            BitSet live = frame.method.liveAt(frame.pc);
            int locals = frame.method.node.maxLocals;
            for (int slot = 0; slot < frame.top; ++slot) {
                if (slot >= locals || live.get(slot)) {
                    add(frame.slots[slot]);
                } else if (frame.slots[slot] != null) {
                    frame.slots[slot] = null;
                }
            }
        }
    }

    private void add(HeapObject object) {
        mix(object.birth.site().id);
        mix(object.type.id + ((long)object.length << 24) + (object.isShared ? Long.MIN_VALUE : 0));
        if (object.part != null) {
            mix(object.part.number);
        }
        if (object.owner != null) {
            mix(object.holds);
            add(object.owner);
        }
        if (object.guards != null) {
            mix(~object.guards.length);
            for (Memory.Guard guard : object.guards) {
                add(guard.object());
                mix(guard.kind().ordinal());
            }
        }
        if (object.slots != null) {
            for (Object value : object.slots) {
                add(value);
            }
        }
    }

    private void add(Object value) {
        if (value == null) {
            mix(1L << 32);
        } else if (value instanceof Ref ref) {
            if (numbers[ref.index()] == 0) {
                met[count] = ref.index();
                numbers[ref.index()] = ++count;
            }
            mix(2L << 32 | numbers[ref.index()]);
        } else if (value instanceof Integer number) {
            mix(3L << 32 | Integer.toUnsignedLong(number));
        } else if (value instanceof Unknown unknown) {
            mix(Double.doubleToLongBits(unknown.low()));
            mix(Double.doubleToLongBits(unknown.high()));
            add(unknown.hashOf());
        } else if (value instanceof Constant constant) {
            mix(4L << 32 | constant.type().id);
            add(constant.value());
        } else if (value instanceof Type type) {
            mix(5L << 32 | type.id);
        } else if (value instanceof Long number) {
            mix(6L << 32);
            mix(number);
        } else {
            String text = value.toString();
            mix(7L << 32 | text.length());
            for (int i = 0; i < text.length(); ++i) {
                mix(text.charAt(i));
            }
        }
    }

    private void mix(long word) {
        ++words;
        first = (first ^ word) * 0x9E3779B97F4A7C15L;
        first ^= first >>> 29;
        second = (Long.rotateLeft(second, 31) + word + 1) * 0xC2B2AE3D27D4EB4FL;
        second ^= second >>> 33;
    }
}
