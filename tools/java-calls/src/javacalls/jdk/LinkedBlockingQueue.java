package javacalls.jdk;

import java.util.Collection;

@SuppressWarnings("serial")
public class LinkedBlockingQueue<E> extends LinkedBlockingDeque<E> {
    public LinkedBlockingQueue() {
    }

    public LinkedBlockingQueue(int capacity) {
        super(capacity);
    }

    public LinkedBlockingQueue(Collection<? extends E> elements) {
        addAll(elements);
    }
}
