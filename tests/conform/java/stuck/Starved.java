import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class Starved {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(() -> pool.submit(() -> 1).get()).get();
        pool.shutdown();
    }
}
