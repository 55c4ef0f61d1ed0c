package javacalls.jdk;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;

@SuppressWarnings("serial")
public class CopyOnWriteArrayList<E> extends ArrayList<E> {
    public CopyOnWriteArrayList() {
    }

    public CopyOnWriteArrayList(Collection<? extends E> elements) {
        super(elements);
    }

    public boolean addIfAbsent(E element) {
        return !contains(element) && super.add(element);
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
    public void forEach(Consumer<? super E> action) {
        iterator().forEachRemaining(action);
    }
}
