package javacalls.jdk;

@SuppressWarnings("serial")
public class ArrayBlockingQueue<E> extends LinkedBlockingDeque<E> {
    public ArrayBlockingQueue(int capacity) {
        super(capacity);
    }

    public ArrayBlockingQueue(int capacity, boolean isFair) {
        super(capacity);
    }
}
