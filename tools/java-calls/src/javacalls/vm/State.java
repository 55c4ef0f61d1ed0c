package javacalls.vm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** All that decides how a program goes on, and how it got here. */
final class State {
    HeapObject[] heap = new HeapObject[32];
    /** Static fields, the monitors of constants, and inputs that stay as they were first read. */
    Object[] roots = new Object[16];
    final List<JavaThread> threads = new ArrayList<>();
    /** A thread that stopped only in order to make a choice, so that no other may move. Or the one that exits. */
    Ref exclusive;
    /** The threads and pools whose end nobody has waited for. At 1, all others are over for certain. */
    int unjoined = 1;
    /** The objects whose identity hash codes have been compared, in ascending order. */
    List<Ref> byHashCode = List.of();
    boolean hasExited;
    /** For a {@link Recorder}, the numbers of the parts that have been made. It is replaced, and never changed. */
    BitSet madeParts;
    /** How many threads were made without a name. Only random walks count them. */
    int unnamed;

    Event history;
    boolean restsOnGuess;
    int births;
    int starts;
    /** In nanoseconds. Only random walks have one. */
    long clock;
    /** Varies the identity hash codes between random walks. */
    int salt;
    final Object version = new Object();
    private int firstFree;

    State copy() {
        State copy = new State();
        copy.heap = heap.clone();
        copy.roots = roots.clone();
        copy.threads.addAll(threads);
        copy.exclusive = exclusive;
        copy.unjoined = unjoined;
        copy.byHashCode = byHashCode;
        copy.history = history;
        copy.restsOnGuess = restsOnGuess;
        copy.births = births;
        copy.starts = starts;
        copy.clock = clock;
        copy.salt = salt;
        copy.madeParts = madeParts;
        copy.unnamed = unnamed;
        return copy;
    }

    HeapObject get(Ref ref) {
        return heap[ref.index()];
    }

    /** The object, as one that no other state has. */
    HeapObject own(Ref ref) {
        HeapObject object = heap[ref.index()];
        return object.version == version ? object : (heap[ref.index()] = object.copy(version));
    }

    Ref add(Type type, Site site, Object[] slots) {
        while (firstFree < heap.length && heap[firstFree] != null) {
            ++firstFree;
        }
        if (firstFree == heap.length) {
            heap = Arrays.copyOf(heap, heap.length * 3 / 2);
        }
        heap[firstFree] = new HeapObject(new HeapObject.Birth(type, site, births++), slots);
        heap[firstFree].version = version;
        return new Ref(firstFree);
    }

    Object root(int index) {
        return index < roots.length ? roots[index] : null;
    }

    void setRoot(int index, Object value) {
        if (index >= roots.length) {
            roots = Arrays.copyOf(roots, index + 8);
        }
        roots[index] = value;
    }

    /** Null if it has not started, or has ended. */
    JavaThread thread(Ref object) {
        return threads.stream().filter(thread -> thread.object.equals(object)).findFirst().orElse(null);
    }

    /** Whether the JVM has ended. */
    boolean isOver() {
        for (JavaThread thread : threads) {
            if (!thread.isDaemon) {
                return hasExited;
            }
        }
        return true;
    }
}
