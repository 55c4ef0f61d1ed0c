package javacalls.jdk;

/** A made-up user of a library. */
final class Client {
    private static final int CALLS = 3;

    private Client() {
    }

    static void setUp() {
        Object[] results = new Object[Vm.planSetUp()];
        for (int step = 0; step < results.length; ++step) {
            results[step] = call(results, step);
        }
        for (int left = Vm.choose(4) == 0 ? 3 : 2, number = 1; left > 0; --left, ++number) {
            new Thread(() -> {
                for (int call = 0; call < CALLS; ++call) {
                    call(results, -1);
                }
            }, "client-" + number).start();
        }
    }

    private static Object call(Object[] results, int step) {
        Object result;
        try {
            result = Vm.callLibrary(results, step);
        } catch (Throwable thrown) {
            result = null;
        }
        if (Vm.holdsLocks()) {
            Vm.lose("a method leaves a lock to its caller, who then answers for the order");
        }
        return result;
    }
}
