package shop;

import java.util.List;

public final class Main {
    public static void main(String[] arguments) {
        Printer printer = new Printer();
        Scanner scanner = new Scanner();
        for (List<String> pile : List.of(List.of("a letter", "a map"), List.of("a ticket", "a poem"))) {
            Clerk clerk = new Clerk(printer, scanner);
            new Thread(() -> pile.forEach(clerk::copy)).start();
        }
    }
}
