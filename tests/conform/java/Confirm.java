import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs the main method of each class that it is given, and prints those whose threads the JVM finds stuck. */
public class Confirm {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final long PATIENCE_MILLIS = 60_000;

    public static void main(String[] names) throws Exception {
        for (String name : names) {
            ThreadGroup group = new ThreadGroup(name);
            new Thread(group, () -> run(name)).start();
            long end = System.currentTimeMillis() + PATIENCE_MILLIS;
            for (String before = null; System.currentTimeMillis() < end && group.activeCount() > 0; Thread.sleep(40)) {
                String now = rest(group);
                if (now != null && now.equals(before)) {
                    System.out.println(name);
                    break;
                }
                before = now;
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private static void run(String name) {
        try {
            Class.forName(name).getMethod("main", String[].class).invoke(null, (Object)new String[0]);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Null unless all threads wait without a timeout, and none for a lock that is free. */
    private static String rest(ThreadGroup group) {
        Thread[] threads = new Thread[100];
        List<String> states = new ArrayList<>();
        for (Thread thread : Arrays.copyOf(threads, group.enumerate(threads))) {
            ThreadInfo info = THREADS.getThreadInfo(thread.getId(), 1);
            if (info == null) {
                return null;
            }
            // A thread that waits for a class counts as runnable, but takes no time.
            boolean awaitsClass = info.getThreadState() == Thread.State.RUNNABLE && info.getStackTrace().length > 0 &&
                                  info.getStackTrace()[0].getMethodName().equals("<clinit>");
            boolean isBlocked = info.getThreadState() == Thread.State.BLOCKED && info.getLockOwnerId() >= 0;
            if (!awaitsClass && !isBlocked && info.getThreadState() != Thread.State.WAITING) {
                return null;
            }
            states.add(info.getThreadId() + " " + THREADS.getThreadCpuTime(info.getThreadId()));
        }
        return states.isEmpty() ? null : states.toString();
    }
}
