// The caller's listener runs under the lock.
public class Alien {
    public synchronized void fire(Runnable listener) { listener.run(); }
}
