package javacalls.jdk;

/** Where the first thread starts. */
final class Launcher {
    private Launcher() {
    }

    static void main(Thread self) {
        self.beMain(() -> {
            if (Vm.isLibrary()) {
                Client.setUp();
            } else {
                Vm.runMain(Vm.makeMain(), Vm.arguments());
            }
        });
        Thread.live(self);
    }
}
