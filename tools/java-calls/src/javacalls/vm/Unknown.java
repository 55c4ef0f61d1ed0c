package javacalls.vm;

/**
 * Any value of its type. A number lies between `low` and `high`.
 *
 * @param origin where it came from: an input, or arithmetic that was widened
 * @param hashOf if not null, the value is this object's identity hash code
 */
record Unknown(Site origin, boolean isWidened, double low, double high, Ref hashOf) {
    Unknown(Site origin, boolean isWidened) {
        this(origin, isWidened, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, null);
    }

    boolean isBounded() {
        return low > Double.NEGATIVE_INFINITY && high < Double.POSITIVE_INFINITY;
    }

    Unknown within(double least, double most) {
        return new Unknown(origin, isWidened, least, most, null);
    }

    /** A value that is computed from this one. */
    Unknown derived() {
        return new Unknown(origin, isWidened);
    }

    /** Of two operands, the one to blame for an unknown result. Null if both are known. */
    static Unknown among(Object left, Object right) {
        if (left instanceof Unknown unknown && (unknown.isWidened || !(right instanceof Unknown))) {
            return unknown;
        }
        return right instanceof Unknown unknown ? unknown : null;
    }
}
