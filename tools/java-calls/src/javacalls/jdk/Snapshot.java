package javacalls.jdk;

import java.util.Collection;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** Goes through a concurrent collection as it once was. */
final class Snapshot<E> implements Iterator<E> {
    private final Collection<E> source;
    private final Object[] elements;
    private int next;

    Snapshot(Collection<E> source) {
        this.source = source;
        elements = source.toArray();
        if (source instanceof ConcurrentLinkedDeque) {
            Vm.assume("an iterator of a concurrent queue sees the queue as it was when it began");
        }
    }

    @Override
    public boolean hasNext() {
        return next < elements.length;
    }

    @Override
    @SuppressWarnings("unchecked")
    public E next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return (E)elements[next++];
    }

    @Override
    public void remove() {
        Vm.point(source);
        source.remove(elements[next - 1]);
    }
}
