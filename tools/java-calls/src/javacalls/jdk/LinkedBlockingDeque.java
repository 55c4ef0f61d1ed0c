package javacalls.jdk;

import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.TimeUnit;

/** The base of all blocking queues here. */
@SuppressWarnings("serial")
public class LinkedBlockingDeque<E> extends ConcurrentLinkedDeque<E> implements BlockingDeque<E> {
    private final int capacity;

    public LinkedBlockingDeque() {
        this(Integer.MAX_VALUE);
    }

    public LinkedBlockingDeque(int capacity) {
        this.capacity = capacity;
        Vm.noteLevel(this, Math.min(capacity, 1));
    }

    /** All insertions end here. */
    boolean insert(E element, boolean atEnd) {
        if (super.size() >= capacity) {
            return false;
        }
        super.add(atEnd ? super.size() : 0, Vm.isUnknown(element) ? element : Objects.requireNonNull(element));
        Vm.record("adds to", this);
        Vm.noteLevel(this, Math.min(capacity, super.size() + 1));
        return true;
    }

    private void put(E element, boolean atEnd) throws InterruptedException {
        Thread.throwIfInterrupted();
        Vm.note(this, "Queue.put");
        while (!insert(element, atEnd)) {
            Thread.await(Vm.ROOM, this, null);
        }
    }

    private E take(boolean atEnd) throws InterruptedException {
        Thread.throwIfInterrupted();
        Vm.note(this, "Queue.take");
        while (super.size() == 0) {
            Thread.await(Vm.ELEMENT, this, null);
        }
        Vm.record("takes from", this);
        return atEnd ? super.pollLast() : super.pollFirst();
    }

    private boolean offer(E element, boolean atEnd) {
        boolean fits = insert(element, atEnd);
        Vm.note(this, fits ? "Queue.offer:true" : "Queue.offer:false");
        return fits;
    }

    private E poll(boolean atEnd) {
        Vm.note(this, super.size() > 0 ? "Queue.poll:true" : "Queue.poll:false");
        return atEnd ? super.pollLast() : super.pollFirst();
    }

    @Override
    public E poll() {
        return poll(false);
    }

    static void beginTimed() throws InterruptedException {
        Thread.assumeAnyTiming();
        Thread.throwIfInterrupted();
    }

    private void add(E element, boolean atEnd) {
        if (!offer(element, atEnd)) {
            throw new IllegalStateException();
        }
    }

    @Override
    public boolean add(E element) {
        add(element, true);
        return true;
    }

    @Override
    public boolean addAll(Collection<? extends E> elements) {
        for (E element : elements) {
            add(element, true);
        }
        return !elements.isEmpty();
    }

    @Override
    public void addFirst(E element) {
        add(element, false);
    }

    @Override
    public void addLast(E element) {
        add(element, true);
    }

    @Override
    public boolean offer(E element) {
        return offer(element, true);
    }

    @Override
    public boolean offerFirst(E element) {
        return offer(element, false);
    }

    @Override
    public boolean offerLast(E element) {
        return offer(element, true);
    }

    @Override
    public boolean offer(E element, long time, TimeUnit unit) throws InterruptedException {
        return offerLast(element, time, unit);
    }

    @Override
    public boolean offerFirst(E element, long time, TimeUnit unit) throws InterruptedException {
        beginTimed();
        return offer(element, false);
    }

    @Override
    public boolean offerLast(E element, long time, TimeUnit unit) throws InterruptedException {
        beginTimed();
        return offer(element, true);
    }

    @Override
    public void put(E element) throws InterruptedException {
        put(element, true);
    }

    @Override
    public void putFirst(E element) throws InterruptedException {
        put(element, false);
    }

    @Override
    public void putLast(E element) throws InterruptedException {
        put(element, true);
    }

    @Override
    public E take() throws InterruptedException {
        return take(false);
    }

    @Override
    public E takeFirst() throws InterruptedException {
        return take(false);
    }

    @Override
    public E takeLast() throws InterruptedException {
        return take(true);
    }

    @Override
    public E poll(long time, TimeUnit unit) throws InterruptedException {
        return pollFirst(time, unit);
    }

    @Override
    public E pollFirst(long time, TimeUnit unit) throws InterruptedException {
        beginTimed();
        return poll(false);
    }

    @Override
    public E pollLast(long time, TimeUnit unit) throws InterruptedException {
        beginTimed();
        return poll(true);
    }

    @Override
    public int remainingCapacity() {
        return capacity - super.size();
    }

    @Override
    public int drainTo(Collection<? super E> target) {
        return drainTo(target, Integer.MAX_VALUE);
    }

    @Override
    public int drainTo(Collection<? super E> target, int most) {
        int count = 0;
        for (; count < most && super.size() > 0; ++count) {
            target.add(super.pollFirst());
        }
        return count;
    }
}
