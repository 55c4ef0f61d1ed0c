// The formatter cannot read `case ... ->`.
// clang-format off
package javacalls.vm;

import static org.objectweb.asm.Opcodes.*;

/** The instructions that compute and compare numbers. */
final class Arithmetic {
    /** An unknown integer with at most this many values is tried with each. */
    static final int SMALL_RANGE = 16;

    private final Machine machine;

    Arithmetic(Machine machine) {
        this.machine = machine;
    }

    /** From IADD to DREM and from ISHL to LXOR. */
    void binary(Frame frame, int opcode) {
        int size = (opcode & 1) + 1;
        Object right = frame.pop(opcode >= ISHL && opcode <= LUSHR ? 1 : size);
        frame.push(apply(frame, opcode, frame.pop(size), right), size);
    }

    Object apply(Frame frame, int opcode, Object left, Object right) {
        if (left instanceof Ref count) {
            return machine.memory.nextCount(count);
        }
        boolean divides = opcode == IDIV || opcode == LDIV || opcode == IREM || opcode == LREM;
        if (divides && (right instanceof Unknown divisor ? divisor.low() <= 0 && machine.guess(2, divisor) == 1
                                                         : ((Number)right).longValue() == 0)) {
            throw new Machine.Raise("java/lang/ArithmeticException");
        }
        Unknown unknown = Unknown.among(left, right);
        if (unknown != null && !isBoundedWithKnown(left, right)) {
            return unknown.derived();
        }
        Object result = unknown != null
                            ? bounds(opcode, unknown, (Number)(left == unknown ? right : left), left == unknown)
                            : exact(opcode, (Number)left, (Number)right);
        boolean staysSmall = (opcode >= IREM && opcode <= DREM) || opcode == IAND || opcode == LAND;
        return frame.method.isUsers() && !staysSmall && unknown == null ? machine.widen(result) : result;
    }

    private static boolean isBoundedWithKnown(Object left, Object right) {
        return left instanceof Unknown unknown ? unknown.isBounded() && right instanceof Number
                                               : ((Unknown)right).isBounded();
    }

    /** Enough for the ways in which programs scale a random number. */
    private Object bounds(int opcode, Unknown unknown, Number known, boolean isLeft) {
        double other = known.doubleValue();
        int operation = opcode <= DREM ? opcode - opcode % 4 : opcode;
        Unknown result = unknown.derived();
        if (operation == IADD) {
            result = unknown.within(unknown.low() + other, unknown.high() + other);
        } else if (operation == IMUL && other > 0) {
            double high = unknown.high() * other;
            result = unknown.within(unknown.low() * other, opcode == FMUL ? Math.max((float)high, high) : high);
        } else if (operation == IREM && isLeft && unknown.low() >= 0 && other > 0) {
            return unknown.within(0, opcode <= LREM ? other - 1 : other);
        }
        return result.low() < Integer.MIN_VALUE || result.high() > Integer.MAX_VALUE ? unknown.derived()
                                                                                     : machine.widen(result);
    }

    private static Object exact(int opcode, Number left, Number right) {
        if (left instanceof Float || left instanceof Double) {
            double a = left.doubleValue();
            double b = right.doubleValue();
            double result = opcode <= DADD   ? a + b
                            : opcode <= DSUB ? a - b
                            : opcode <= DMUL ? a * b
                            : opcode <= DDIV ? a / b
                                             : a % b;
            return left instanceof Float ? (Object)(float)result : (Object)result;
        }
        boolean isInt = left instanceof Integer;
        long a = left.longValue();
        long b = right.longValue();
        long shift = isInt ? b & 31 : b;
        long result = switch (opcode & ~1) {
            case IADD -> a + b;
            case ISUB -> a - b;
            case IMUL -> a * b;
            case IDIV -> a / b;
            case IREM -> a % b;
            case ISHL -> a << shift;
            case ISHR -> a >> shift;
            case IUSHR -> (isInt ? a & 0xFFFFFFFFL : a) >>> shift;
            case IAND -> a & b;
            case IOR -> a | b;
            default -> a ^ b;
        };
        return isInt ? (Object)(int)result : (Object)result;
    }

    void negate(Frame frame, int opcode) {
        int size = (opcode & 1) + 1;
        Object value = frame.pop(size);
        Number minusOne = opcode <= LNEG ? (Number)(-1) : (Number)(-1D);
        frame.push(value instanceof Unknown unknown ? unknown.derived()
                                                    : exact(opcode - INEG + IMUL, (Number)value, minusOne),
                   size);
    }

    /** From I2L to I2S. */
    void convert(Frame frame, int opcode) {
        char from = "IIIJJJFFFDDDIII".charAt(opcode - I2L);
        char to = "JFDIFDIJDIJFBCS".charAt(opcode - I2L);
        Object value = frame.pop(Field.sizeOf(from));
        frame.push(value instanceof Unknown unknown ? convert(unknown, from, to) : convert((Number)value, to),
                   Field.sizeOf(to));
    }

    private Object convert(Unknown value, char from, char to) {
        if (!value.isBounded() || "IJD".indexOf(to) < 0 || Math.max(-value.low(), value.high()) > Integer.MAX_VALUE) {
            return value.derived();
        }
        if (to == 'D' || from == 'I' || from == 'J') {
            return value;
        }
        int low = (int)value.low();
        int high = (int)value.high();
        return (long)high - low < SMALL_RANGE ? convert(low + machine.choose(high - low + 1), to)
                                              : value.within(low, high);
    }

    static Object convert(Number value, char to) {
        return switch (to) {
            case 'J' -> (Object)value.longValue();
            case 'F' -> (Object)value.floatValue();
            case 'D' -> (Object)value.doubleValue();
            case 'B' -> (Object)(int)value.byteValue();
            case 'S' -> (Object)(int)value.shortValue();
            case 'C' -> (Object)(int)(char)value.intValue();
            default -> (Object)value.intValue();
        };
    }

    /** From LCMP to DCMPG. */
    void compare(Frame frame, int opcode) {
        int size = opcode == FCMPL || opcode == FCMPG ? 1 : 2;
        Object right = frame.pop(size);
        Object left = frame.pop(size);
        Unknown unknown = Unknown.among(left, right);
        if (unknown != null) {
            frame.push(unknown.within(low(left) > high(right)    ? 1
                                      : low(left) >= high(right) ? 0
                                                                 : -1,
                                      high(left) < low(right)    ? -1
                                      : high(left) <= low(right) ? 0
                                                                 : 1));
        } else if (opcode == LCMP) {
            frame.push(Long.compare((Long)left, (Long)right));
        } else {
            int unordered = opcode == FCMPG || opcode == DCMPG ? 1 : -1;
            frame.push(low(left) < low(right)    ? -1
                       : low(left) > low(right)  ? 1
                       : low(left) == low(right) ? 0
                                                 : unordered);
        }
    }

    /** `relation` counts from IFEQ. */
    boolean holds(int relation, Object left, Object right) {
        if (left instanceof Integer a && right instanceof Integer b) {
            return holds(relation, Integer.compare(a, b));
        }
        if (left instanceof Ref || right instanceof Ref) {
            return holds(relation, left.equals(right) ? 0 : 1);
        }
        if (left instanceof Unknown a && right instanceof Unknown b && a.hashOf() != null && b.hashOf() != null) {
            return holds(relation, machine.compareHashCodes(a.hashOf(), b.hashOf()));
        }
        boolean[] possible = {low(left) < high(right), low(left) <= high(right) && low(right) <= high(left),
                              high(left) > low(right)};
        boolean mayHold = false;
        boolean mayFail = false;
        for (int sign = -1; sign <= 1; ++sign) {
            mayHold |= possible[sign + 1] && holds(relation, sign);
            mayFail |= possible[sign + 1] && !holds(relation, sign);
        }
        return mayHold && (!mayFail || machine.guess(2, Unknown.among(left, right)) == 1);
    }

    private static boolean holds(int relation, int sign) {
        return switch (IFEQ + relation) {
            case IFEQ -> sign == 0;
            case IFNE -> sign != 0;
            case IFLT -> sign < 0;
            case IFGE -> sign >= 0;
            case IFGT -> sign > 0;
            default -> sign <= 0;
        };
    }

    private static double low(Object value) {
        return value instanceof Unknown unknown ? unknown.low() : ((Number)value).doubleValue();
    }

    private static double high(Object value) {
        return value instanceof Unknown unknown ? unknown.high() : ((Number)value).doubleValue();
    }
}
