import java.util.ArrayList;
import java.util.List;

public class Reentry {
    int count;
    synchronized void outer() { inner(); }
    synchronized void inner() { count++; }
    public static void main(String[] args) throws Exception {
        Reentry shared = new Reentry();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 100; i++) threads.add(new Thread(shared::outer));
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
    }
}
