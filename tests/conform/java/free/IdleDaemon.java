import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

// A daemon that waits for work when the JVM ends is not stuck.
public class IdleDaemon {
    public static void main(String[] args) throws Exception {
        BlockingQueue<String> jobs = new LinkedBlockingQueue<>();
        Thread helper = new Thread(() -> { try { while (true) jobs.take(); } catch (InterruptedException e) { } });
        helper.setDaemon(true);
        helper.start();
        jobs.put("one");
    }
}
