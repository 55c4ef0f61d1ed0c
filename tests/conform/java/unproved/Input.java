import java.util.Scanner;

public class Input {
    public static void main(String[] args) {
        Object a = new Object(), b = new Object();
        new Thread(() -> { synchronized (a) { synchronized (b) { } } }).start();
        if (new Scanner(System.in).nextInt() == 7) synchronized (b) { synchronized (a) { } }
    }
}
