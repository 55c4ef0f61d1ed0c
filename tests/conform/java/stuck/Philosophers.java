public class Philosophers implements Runnable {
    final Object left, right;
    Philosophers(Object left, Object right) { this.left = left; this.right = right; }
    public void run() { while (true) synchronized (left) { Thread.yield(); synchronized (right) { } } }
    public static void main(String[] args) {
        Object[] forks = new Object[3];
        for (int i = 0; i < 3; i++) forks[i] = new Object();
        for (int i = 0; i < 3; i++) new Thread(new Philosophers(forks[i], forks[(i + 1) % 3])).start();
    }
}
