import java.util.Random;

public class Crowd {
    static final Random RANDOM = new Random();
    int balance;
    static void transfer(Crowd from, Crowd to) {
        synchronized (from) { Thread.yield(); synchronized (to) { from.balance--; to.balance++; } }
    }
    public static void main(String[] args) {
        Crowd[] accounts = new Crowd[5];
        for (int i = 0; i < 5; i++) accounts[i] = new Crowd();
        for (int i = 0; i < 20; i++) {
            new Thread(() -> { while (true) transfer(accounts[RANDOM.nextInt(5)], accounts[RANDOM.nextInt(5)]); }).start();
        }
    }
}
