package javacalls.jdk;

import java.util.Set;
import java.util.Spliterator;

@SuppressWarnings("serial")
public class CopyOnWriteArraySet<E> extends CopyOnWriteArrayList<E> implements Set<E> {
    @Override
    public boolean add(E element) {
        return addIfAbsent(element);
    }

    @Override
    public Spliterator<E> spliterator() {
        return super.spliterator();
    }
}
