import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

public class ManyTasks {
    static final Lock FIRST = new ReentrantLock();
    static final Object SECOND = new Object();
    static final List<Integer> SEEN = new ArrayList<>();
    static int add(int number) {
        FIRST.lock();
        try { synchronized (SECOND) { SEEN.add(number); return SEEN.size(); } } finally { FIRST.unlock(); }
    }
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        List<Future<Integer>> results = new ArrayList<>();
        for (int i = 0; i < 1000; i++) { int number = i; results.add(pool.submit(() -> add(number))); }
        for (Future<Integer> result : results) System.out.println("size " + result.get());
        pool.shutdown();
    }
}
