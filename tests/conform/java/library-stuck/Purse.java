public class Purse {
    private int coins;
    public synchronized void add(int count) { coins += count; }
    public synchronized void give(Purse other) { coins--; other.add(1); }
}
