package shop;

public class Clerk {
    private final Printer printer;
    private final Scanner scanner;

    public Clerk(Printer printer, Scanner scanner) {
        this.printer = printer;
        this.scanner = scanner;
    }

    public void copy(String original) {
        if (original.isEmpty()) {
            return;
        }
        takeMachines();
        try {
            printer.print(scanner.scan(original));
        } finally {
            printer.put();
            scanner.put();
        }
    }

    private void takeMachines() {
        printer.get();
        scanner.get();
    }
}
