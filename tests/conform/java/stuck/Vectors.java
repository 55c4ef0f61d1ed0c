import java.util.List;
import java.util.Vector;

public class Vectors {
    public static void main(String[] args) {
        Vector<Integer> a = new Vector<>(List.of(1, 2)), b = new Vector<>(a);
        new Thread(() -> { while (true) a.equals(b); }).start();
        new Thread(() -> { while (true) b.equals(a); }).start();
    }
}
