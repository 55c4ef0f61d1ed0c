package javacalls.jdk;

import java.util.Collection;

@SuppressWarnings("serial")
public class ConcurrentLinkedQueue<E> extends ConcurrentLinkedDeque<E> {
    public ConcurrentLinkedQueue() {
    }

    public ConcurrentLinkedQueue(Collection<? extends E> elements) {
        addAll(elements);
    }
}
