package javacalls.vm;

/** Counts work, in units of about one instruction. Unlike time, it is the same in every run. */
final class Effort {
    /** Ends the attempt that used up its share. */
    static final class Exhausted extends RuntimeException {
        private static final long serialVersionUID = 1;

        Exhausted() {
            super(null, null, false, false);
        }
    }

    private static final long BETWEEN_LOOKS_AT_CLOCK = 100_000;

    long instructions;
    private final long deadline;
    private long nextLook;
    private long spent;
    private long limit;

    /** The deadline is in milliseconds since 1970. */
    Effort(long deadline) {
        this.deadline = deadline;
    }

    boolean isLate() {
        return System.currentTimeMillis() > deadline;
    }

    long spent() {
        return spent;
    }

    void allow(long work) {
        limit = spent + work;
        nextLook = spent;
    }

    void spend(long work) {
        spent += work;
        if (spent > nextLook) {
            if (spent > limit || isLate()) {
                throw new Exhausted();
            }
            nextLook = Math.min(limit, spent + BETWEEN_LOOKS_AT_CLOCK);
        }
    }
}
