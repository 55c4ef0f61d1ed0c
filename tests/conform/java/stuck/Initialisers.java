public class Initialisers {
    static void pause() { try { Thread.sleep(300); } catch (InterruptedException e) { } }
    static class A { static int x; static { pause(); x = B.y; } }
    static class B { static int y; static { pause(); y = A.x; } }
    public static void main(String[] args) {
        new Thread(() -> System.out.print(A.x)).start();
        System.out.print(B.y);
    }
}
