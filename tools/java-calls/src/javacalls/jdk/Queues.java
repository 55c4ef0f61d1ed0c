package javacalls.jdk;

/** Lists of threads, as arrays that never change. */
final class Queues {
    private Queues() {
    }

    static Thread[] with(Thread[] threads, Thread added) {
        Thread[] longer = new Thread[threads.length + 1];
        System.arraycopy(threads, 0, longer, 0, threads.length);
        longer[threads.length] = added;
        return longer;
    }

    /** Without its last occurrence, if it has one. */
    static Thread[] without(Thread[] threads, Thread removed) {
        for (int index = threads.length - 1; index >= 0; --index) {
            if (threads[index] == removed) {
                Thread[] shorter = new Thread[threads.length - 1];
                System.arraycopy(threads, 0, shorter, 0, index);
                System.arraycopy(threads, index + 1, shorter, index, shorter.length - index);
                return shorter;
            }
        }
        return threads;
    }

    static int count(Thread[] threads, Thread counted) {
        int count = 0;
        for (Thread thread : threads) {
            count += thread == counted ? 1 : 0;
        }
        return count;
    }
}
