package javacalls.jdk;

public final class ThreadLocalRandom extends Random {
    public static ThreadLocalRandom current() {
        return new ThreadLocalRandom();
    }
}
