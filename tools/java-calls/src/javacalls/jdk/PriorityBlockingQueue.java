package javacalls.jdk;

import java.util.Comparator;

@SuppressWarnings("serial")
public class PriorityBlockingQueue<E> extends LinkedBlockingDeque<E> {
    private final Comparator<? super E> order;

    public PriorityBlockingQueue() {
        this(0, null);
    }

    public PriorityBlockingQueue(int initialCapacity) {
        this(0, null);
    }

    public PriorityBlockingQueue(int initialCapacity, Comparator<? super E> order) {
        this.order = order;
    }

    @Override
    boolean insert(E element, boolean atEnd) {
        Vm.assume("elements of equal priority leave a queue in the order in which they came");
        super.insert(element, true);
        Vm.indivisible(1);
        try {
            sort(order);
        } finally {
            Vm.indivisible(-1);
        }
        return true;
    }
}
