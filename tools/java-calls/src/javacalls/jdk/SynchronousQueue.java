package javacalls.jdk;

import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

public class SynchronousQueue<E> extends AbstractQueue<E> implements BlockingQueue<E> {
    /** A thread that waits to give or to take. */
    private static final class Party<E> {
        E element;
        boolean isMet;
    }

    private final LinkedList<Party<E>> givers = new LinkedList<>();
    private final LinkedList<Party<E>> takers = new LinkedList<>();
    private final boolean isFair;

    public SynchronousQueue() {
        this(false);
    }

    public SynchronousQueue(boolean isFair) {
        this.isFair = isFair;
    }

    private Party<E> meet(LinkedList<Party<E>> parties) {
        Party<E> party = isFair ? parties.pollFirst() : parties.pollLast();
        if (party != null) {
            party.isMet = true;
            Vm.record("meets another thread at", this);
        }
        return party;
    }

    /** Returns null if the time is up. */
    private Party<E> await(LinkedList<Party<E>> parties, E element, boolean hasTimeout) throws InterruptedException {
        Party<E> self = new Party<>();
        self.element = element;
        parties.add(self);
        if (hasTimeout) {
            Vm.point(this);
        }
        while (!self.isMet && !hasTimeout && !Vm.currentThread().isInterrupted) {
            Vm.block(parties == givers ? Vm.TAKER : Vm.ELEMENT, this, null, true);
        }
        if (self.isMet) {
            return self;
        }
        parties.remove(self);
        Thread.throwIfInterrupted();
        return null;
    }

    @Override
    public boolean offer(E element) {
        Party<E> taker = meet(takers);
        if (taker != null) {
            taker.element = element;
        }
        return taker != null;
    }

    @Override
    public E poll() {
        Party<E> giver = meet(givers);
        return giver == null ? null : giver.element;
    }

    @Override
    public void put(E element) throws InterruptedException {
        if (!offer(element)) {
            await(givers, element, false);
        }
    }

    @Override
    public boolean offer(E element, long time, TimeUnit unit) throws InterruptedException {
        LinkedBlockingDeque.beginTimed();
        return offer(element) || await(givers, element, true) != null;
    }

    @Override
    public E take() throws InterruptedException {
        return givers.isEmpty() ? await(takers, null, false).element : poll();
    }

    @Override
    public E poll(long time, TimeUnit unit) throws InterruptedException {
        LinkedBlockingDeque.beginTimed();
        Party<E> party = givers.isEmpty() ? await(takers, null, true) : meet(givers);
        return party == null ? null : party.element;
    }

    @Override
    public E peek() {
        return null;
    }

    @Override
    public int size() {
        return 0;
    }

    @Override
    public int remainingCapacity() {
        return 0;
    }

    @Override
    public Iterator<E> iterator() {
        return Collections.emptyIterator();
    }

    @Override
    public int drainTo(Collection<? super E> target) {
        return drainTo(target, Integer.MAX_VALUE);
    }

    @Override
    public int drainTo(Collection<? super E> target, int most) {
        int count = 0;
        for (; count < most && !givers.isEmpty(); ++count) {
            target.add(poll());
        }
        return count;
    }
}
