import java.util.concurrent.Phaser;

public class NoStandIn {
    public static void main(String[] args) { new Phaser(2).arriveAndAwaitAdvance(); }
}
