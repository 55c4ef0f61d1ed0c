import java.util.concurrent.Semaphore;

public class Permits {
    public void both(Semaphore first, Semaphore second) { first.acquireUninterruptibly(); second.acquireUninterruptibly(); }
}
