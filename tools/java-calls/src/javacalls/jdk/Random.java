package javacalls.jdk;

/** A search takes any value. A random walk draws one, by the generator that the JDK documents for this class. */
public class Random {
    private static final long MULTIPLIER = 0x5DEECE66DL;
    private static final long MASK = (1L << 48) - 1;

    private boolean isSeeded;
    private long seed;

    public Random() {
    }

    public Random(long seed) {
        setSeed(seed);
    }

    public void setSeed(long given) {
        isSeeded = true;
        seed = Vm.isSampling() ? (given ^ MULTIPLIER) & MASK : 0;
    }

    private int draw(int bits) {
        if (!isSeeded) {
            return (int)(Vm.sample() >>> (64 - bits));
        }
        Vm.point(this);
        seed = (seed * MULTIPLIER + 0xB) & MASK;
        return (int)(seed >>> (48 - bits));
    }

    private boolean draws() {
        if (isSeeded && !Vm.isSampling()) {
            Vm.guessed("takes any value from a random generator that has a seed");
        }
        return Vm.isSampling();
    }

    public int nextInt() {
        return draws() ? draw(32) : Vm.anyInt();
    }

    public int nextInt(int bound) {
        if (Vm.isKnown(bound) && bound <= 0) {
            throw new IllegalArgumentException();
        }
        if (!draws() || !Vm.isKnown(bound)) {
            return Vm.below(bound);
        }
        if ((bound & (bound - 1)) == 0) {
            return (int)((bound * (long)draw(31)) >> 31);
        }
        while (true) {
            int bits = draw(31);
            if (bits - bits % bound + (bound - 1) >= 0) {
                return bits % bound;
            }
        }
    }

    public int nextInt(int least, int bound) {
        return least + nextInt(bound - least);
    }

    public long nextLong() {
        return draws() ? ((long)draw(32) << 32) + draw(32) : Vm.anyLong();
    }

    public long nextLong(long bound) {
        return (long)(nextDouble() * bound);
    }

    public long nextLong(long least, long bound) {
        return least + nextLong(bound - least);
    }

    public boolean nextBoolean() {
        return (draws() ? draw(1) : Vm.choose(2)) != 0;
    }

    public double nextDouble() {
        return draws() ? (((long)draw(26) << 27) + draw(27)) * 0x1.0p-53 : Vm.fraction();
    }

    public double nextDouble(double bound) {
        return nextDouble() * bound;
    }

    public float nextFloat() {
        return draws() ? draw(24) / (float)(1 << 24) : (float)Vm.fraction();
    }

    public double nextGaussian() {
        return Vm.<Double>unknown();
    }
}
