import java.util.Timer;
import java.util.TimerTask;

public class Callback {
    public static void main(String[] args) {
        Object a = new Object(), b = new Object();
        new Timer().schedule(new TimerTask() { public void run() { synchronized (a) { synchronized (b) { } } } }, 0);
        synchronized (b) { synchronized (a) { } }
    }
}
