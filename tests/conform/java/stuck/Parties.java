import java.util.concurrent.CyclicBarrier;

public class Parties {
    public static void main(String[] args) {
        CyclicBarrier barrier = new CyclicBarrier(2);
        for (int i = 0; i < 3; i++) new Thread(() -> { try { barrier.await(); } catch (Exception e) { } }).start();
    }
}
