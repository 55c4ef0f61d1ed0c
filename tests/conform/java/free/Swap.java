import java.util.concurrent.Exchanger;

public class Swap {
    public static void main(String[] args) throws Exception {
        Exchanger<String> place = new Exchanger<>();
        new Thread(() -> { try { place.exchange("a"); } catch (InterruptedException e) { } }).start();
        place.exchange("b");
    }
}
