package javacalls.jdk;

import java.io.PrintStream;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Stand-ins for single methods. Each takes the receiver first. */
final class Replacements {
    private Replacements() {
    }

    @Replaces("java/lang/Object.wait")
    static void waitOn(Object object) throws InterruptedException {
        await(object, false);
    }

    @Replaces("java/lang/Object.wait")
    static void waitOn(Object object, long millis) throws InterruptedException {
        await(object, millis != 0);
    }

    @Replaces("java/lang/Object.wait")
    static void waitOn(Object object, long millis, int nanos) throws InterruptedException {
        await(object, millis != 0 || nanos != 0);
    }

    private static void await(Object object, boolean hasTimeout) throws InterruptedException {
        Object monitor = heldMonitor(object);
        Thread self = Vm.currentThread();
        Vm.assume("a thread wakes from a wait only for a reason");
        if (hasTimeout) {
            Thread.assumeAnyTiming();
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        self.waitsOn = monitor;
        Vm.record("waits on", monitor);
        Vm.note(monitor, "Monitor.wait");
        Vm.note(monitor, hasTimeout ? "Monitor.timeout" : "Monitor.resume");
        int holds = Vm.leave(monitor);
        Vm.point(monitor);
        while (true) {
            if (self.waitsOn != null && !self.isInterrupted && !hasTimeout) {
                Vm.block(Vm.NOTIFY, monitor, null, true);
            } else if (Vm.ownerOf(monitor) != null) {
                Vm.block(Vm.MONITOR, monitor, Vm.ownerOf(monitor), false);
            } else {
                break;
            }
        }
        Vm.reenter(monitor, holds);
        if (self.waitsOn != null) {
            self.waitsOn = null;
            Thread.throwIfInterrupted();
        }
    }

    @Replaces("java/lang/Object.notify")
    static void notifyOn(Object object) {
        Object monitor = heldMonitor(object);
        Vm.pointIf(Vm.INTERRUPTS);
        Vm.note(monitor, "Monitor.notify");
        int waiters = 0;
        for (int i = 0; i < Vm.threadCount(); ++i) {
            waiters += waits(Vm.thread(i), monitor) ? 1 : 0;
        }
        Vm.record(waiters == 0 ? "notifies nobody on" : "notifies one thread on", monitor);
        for (int i = 0, left = waiters == 0 ? -1 : Vm.choose(waiters); left >= 0; ++i) {
            if (waits(Vm.thread(i), monitor) && left-- == 0) {
                Vm.thread(i).waitsOn = null;
            }
        }
    }

    @Replaces("java/lang/Object.notifyAll")
    static void notifyAllOn(Object object) {
        Object monitor = heldMonitor(object);
        Vm.pointIf(Vm.INTERRUPTS);
        Vm.record("notifies all on", monitor);
        Vm.note(monitor, "Monitor.notifyAll");
        for (int i = 0; i < Vm.threadCount(); ++i) {
            if (waits(Vm.thread(i), monitor)) {
                Vm.thread(i).waitsOn = null;
            }
        }
    }

    static boolean hasWaiter(Object monitor) {
        for (int i = 0; i < Vm.threadCount(); ++i) {
            if (waits(Vm.thread(i), monitor)) {
                return true;
            }
        }
        return false;
    }

    private static boolean waits(Thread thread, Object monitor) {
        return thread.waitsOn == monitor && !thread.isInterrupted;
    }

    private static Object heldMonitor(Object object) {
        Object monitor = Vm.monitorOf(object);
        if (Vm.ownerOf(monitor) != Vm.currentThread()) {
            throw new IllegalMonitorStateException();
        }
        if (monitor instanceof Thread) {
            Vm.uses(Vm.THREAD_PROBES);
        }
        return monitor;
    }

    @Replaces("java/util/concurrent/TimeUnit.sleep")
    static void sleep(Object unit, long time) throws InterruptedException {
        Thread.sleep(0);
    }

    @Replaces("java/lang/String.valueOf")
    static String valueOf(Object object) {
        return object instanceof String text ? text : object == null ? "null" : object.toString();
    }

    @Replaces("java/lang/StringBuilder.append")
    static StringBuilder append(StringBuilder builder, Object object) {
        return builder.append(text(object));
    }

    @Replaces("java/lang/StringBuffer.append")
    static StringBuffer append(StringBuffer buffer, Object object) {
        return buffer.append(text(object));
    }

    @Replaces("java/lang/StringBuffer.append")
    static StringBuffer append(StringBuffer buffer, StringBuffer other) {
        synchronized (buffer) {
            synchronized (other == null ? buffer : other) {
                return buffer.append(text(other));
            }
        }
    }

    @Replaces("java/io/PrintStream.print")
    static void print(PrintStream out, Object object) {
        out.print(text(object));
    }

    @Replaces({"java/io/PrintStream.println", "java/io/PrintWriter.println", "java/io/PrintWriter.print"})
    static void println(PrintStream out, Object object) {
        out.println(text(object));
    }

    @Replaces({"java/io/PrintStream.printf", "java/io/PrintStream.format"})
    static PrintStream printf(PrintStream out, String format, Object[] arguments) {
        // The stream's own lock is held meanwhile, which matters only if the program's `toString` locks too.
        for (Object argument : arguments) {
            if (!Vm.isPlain(argument)) {
                synchronized (out) {
                    text(argument);
                }
            }
        }
        out.print(format);
        return out;
    }

    @Replaces({"java/lang/String.format", "java/lang/String.formatted"})
    static String format(String format, Object[] arguments) {
        Object[] plain = arguments.clone();
        for (int i = 0; i < plain.length; ++i) {
            plain[i] = Vm.isPlain(plain[i]) ? plain[i] : text(plain[i]);
        }
        return String.format((Locale)null, format, plain);
    }

    @Replaces("java/lang/String.join")
    static String join(CharSequence separator, Iterable<?> parts) {
        StringBuilder joined = new StringBuilder();
        Object before = "";
        for (Object part : parts) {
            joined.append(before).append(part);
            before = separator;
        }
        return joined.toString();
    }

    /** Without a branch on a value that is not known. */
    private static String text(Object object) {
        return Vm.isUnknown(object) ? Vm.unknown() : valueOf(object);
    }

    @Replaces("java/lang/Throwable.toString")
    static String describe(Throwable thrown) {
        return Vm.<String>unknown().trim();
    }

    /** As plain comparisons, which can order identity hash codes. */
    @Replaces("java/lang/Integer.compare")
    static int compare(int left, int right) {
        return left < right ? -1 : left == right ? 0 : 1;
    }

    @Replaces({"java/lang/Math.random", "java/lang/StrictMath.random"})
    static double random() {
        return new Random().nextDouble();
    }

    @Replaces("java/util/Collections.shuffle")
    static void shuffle(List<?> list) {
        Collections.shuffle(list, (java.util.Random)(Object) new Random());
    }

    @Replaces("java/lang/Boolean.getBoolean")
    static boolean getBoolean(String name) {
        return Vm.property(name);
    }

    @Replaces({"java/lang/System.getProperty", "java/lang/System.getenv", "java/lang/Integer.getInteger",
               "java/lang/Long.getLong"})
    static Object
    getProperty(String name) {
        return Vm.isSampling() && !name.contains("separator") && !name.matches("(java|os|user)\\..*|PATH|HOME")
            ? null
            : Vm.unknown();
    }

    @Replaces("java/lang/System.getProperty")
    static String getProperty(String name, String otherwise) {
        Object value = getProperty(name);
        return Vm.isUnknown(value) ? (String)value : otherwise;
    }

    @Replaces("java/lang/Integer.getInteger")
    static Integer getInteger(String name, int otherwise) {
        return Vm.isSampling() ? (Integer)otherwise : Vm.unknown();
    }

    @Replaces("java/lang/Long.getLong")
    static Long getLong(String name, long otherwise) {
        return Vm.isSampling() ? (Long)otherwise : Vm.unknown();
    }

    @Replaces("java/lang/Enum.valueOf")
    static Object valueOf(Class<?> type, String name) {
        for (Object constant : type.getEnumConstants()) {
            if (((Enum<?>)constant).name().equals(name)) {
                return constant;
            }
        }
        throw new IllegalArgumentException();
    }

    @Replaces("java/util/Objects.checkIndex")
    static int checkIndex(int index, int length) {
        if (index < 0 || index >= length) {
            throw new IndexOutOfBoundsException();
        }
        return index;
    }

    @Replaces("java/util/stream/ReferencePipeline.toList")
    static List<Object> toList(Stream<?> stream) {
        return Collections.unmodifiableList(java.util.Arrays.asList(stream.toArray()));
    }

    /** For a `switch` with patterns. */
    static boolean matchesLabel(Object value, Object label) {
        if (label instanceof Integer number) {
            return value instanceof Character letter ? letter == (int)number
                                                     : value instanceof Number other && other.intValue() == number;
        }
        return label.equals(value instanceof Enum<?> constant ? constant.name() : value);
    }
}
