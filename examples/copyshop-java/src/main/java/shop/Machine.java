package shop;

import java.util.concurrent.Semaphore;

/** Serves one clerk at a time. */
public abstract class Machine {
    private final Semaphore free = new Semaphore(1);

    public void get() {
        free.acquireUninterruptibly();
    }

    public void put() {
        free.release();
    }
}
