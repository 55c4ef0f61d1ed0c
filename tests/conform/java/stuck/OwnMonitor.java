import java.util.concurrent.Semaphore;

// The field is written under the thread's monitor, and read by that thread without it.
public class OwnMonitor extends Thread {
    volatile int phase;
    synchronized void flip() { phase = 1; phase = 0; }
    public void run() {
        while (phase == 0) { }
        done = true;
        new Semaphore(0).acquireUninterruptibly();
    }
    static volatile boolean done;
    public static void main(String[] args) {
        OwnMonitor worker = new OwnMonitor();
        worker.start();
        while (!done) worker.flip();
    }
}
