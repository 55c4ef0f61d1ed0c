import java.util.concurrent.Semaphore;

public class Butler {
    public static void main(String[] args) {
        Semaphore seats = new Semaphore(2);
        Object[] forks = {new Object(), new Object(), new Object()};
        for (int i = 0; i < 3; i++) {
            Object left = forks[i], right = forks[(i + 1) % 3];
            new Thread(() -> {
                while (true) {
                    seats.acquireUninterruptibly();
                    synchronized (left) { synchronized (right) { } }
                    seats.release();
                }
            }).start();
        }
    }
}
