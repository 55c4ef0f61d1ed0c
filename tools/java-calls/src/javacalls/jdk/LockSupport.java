package javacalls.jdk;

public final class LockSupport {
    private LockSupport() {
    }

    public static void park() {
        Thread self = Vm.currentThread();
        Vm.assume("a thread wakes from a wait only for a reason");
        Vm.point(self);
        while (!self.hasPermit && !self.isInterrupted) {
            Vm.block(Vm.UNPARK, self, null, true);
        }
        self.hasPermit = false;
    }

    public static void park(Object blocker) {
        park();
    }

    public static void parkNanos(long nanos) {
        Vm.point(Vm.currentThread());
        Vm.currentThread().hasPermit = false;
    }

    public static void unpark(Thread thread) {
        if (thread != null) {
            Vm.point(thread);
            thread.hasPermit = true;
        }
    }
}
