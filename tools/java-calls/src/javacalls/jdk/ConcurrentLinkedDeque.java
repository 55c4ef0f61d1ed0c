package javacalls.jdk;

import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.Spliterator;
import java.util.Spliterators;

/** The base of all concurrent queues here. Each call on one of them is a step of its own. */
@SuppressWarnings("serial")
public class ConcurrentLinkedDeque<E> extends LinkedList<E> {
    public ConcurrentLinkedDeque() {
    }

    public ConcurrentLinkedDeque(Collection<? extends E> elements) {
        super(elements);
    }

    @Override
    public Iterator<E> iterator() {
        return new Snapshot<>(this);
    }

    @Override
    public Spliterator<E> spliterator() {
        return Spliterators.spliterator(toArray(), Spliterator.ORDERED);
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return 0;
    }
}
