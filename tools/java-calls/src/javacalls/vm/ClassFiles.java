package javacalls.vm;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javacalls.Subject;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/** Finds the bytes of a class, and says how its code is to be treated. No class is loaded into the real JVM. */
final class ClassFiles {
    record Found(ClassNode node, Type.Origin origin) {
    }

    static final String MODELS = "javacalls/jdk/";
    /** A stand-in takes the place of the class in these that has its name. */
    private static final List<String> MODELLED_PACKAGES =
        List.of("java/lang/", "java/util/concurrent/", "java/util/concurrent/locks/", "java/util/concurrent/atomic/",
                "java/util/");
    private static final Pattern VALUES =
        Pattern.compile("java/lang/(String|StringBuilder|StringBuffer|Integer|Long|Short|Byte|Character|Boolean|Double|"
                        + "Float|Math|StrictMath)|java/math/Big(Integer|Decimal)");
    private static final Pattern INTERPRETED = Pattern.compile(
        "(java/lang/(Enum|Record|Number|Iterable|Throwable)|java/.*(Exception|Error)|jdk/internal/util/ArraysSupport|"
        +
        "java/util/(function|stream)/(?!Tripwire)\\w+|java/util/((?!Weak)\\w*(List|Map|Set|Queue|Deque|Collection|Sort|"
        + "Comparator|terator|SummaryStatistics)s?|Arrays|Objects|Optional\\w*|Vector|Stack|Hashtable|Dictionary|"
        + "Enumeration|Observable|EventObject|DualPivotQuicksort|KeyValueHolder)|"
        + "java/util/concurrent/(TimeUnit|AbstractExecutorService|ExecutorCompletionService|ExecutorService|"
        + "ConcurrentMap))(\\$.*)?");

    private final Map<String, Subject.ClassFile> users;
    private final ClassLoader classPath;
    private final Map<String, String> realNames = new HashMap<>();
    private final Remapper toRealNames = new Remapper() {
        @Override
        public String map(String name) {
            return name.startsWith(MODELS) ? realNames.computeIfAbsent(name, ClassFiles::realName) : name;
        }
    };

    ClassFiles(Subject subject) {
        users = subject.classes();
        URL[] entries = new URL[subject.classPath().size()];
        try {
            for (int i = 0; i < entries.length; ++i) {
                entries[i] = new File(subject.classPath().get(i)).toURI().toURL();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        classPath = new URLClassLoader(entries, null);
    }

    /** Null if there is no such class. */
    Found find(String name) {
        if (users.containsKey(name)) {
            return new Found(parse(users.get(name).bytes(), 0, false), Type.Origin.USER);
        }
        String model = MODELS + name.substring(name.lastIndexOf('/') + 1);
        byte[] bytes = name.startsWith("java") ? read(ClassFiles.class.getClassLoader(), model) : null;
        if (bytes != null && toRealNames.map(model).equals(name)) {
            boolean isPlain = name.endsWith("Replacements") || name.endsWith("Launcher");
            return new Found(parse(bytes, 0, true), isPlain ? Type.Origin.LIBRARY : Type.Origin.MODEL);
        }
        bytes = read(ClassLoader.getPlatformClassLoader(), name);
        if (bytes == null) {
            bytes = read(classPath, name);
            return bytes == null ? null : new Found(parse(bytes, 0, false), Type.Origin.LIBRARY);
        }
        if (INTERPRETED.matcher(name).matches()) {
            return new Found(parse(bytes, 0, false), Type.Origin.LIBRARY);
        }
        return new Found(parse(bytes, ClassReader.SKIP_CODE, false),
                         VALUES.matcher(name).matches() ? Type.Origin.VALUE : Type.Origin.OPAQUE);
    }

    private static String realName(String model) {
        String simple = model.substring(MODELS.length());
        return MODELLED_PACKAGES.stream()
            .filter(prefix -> Object.class.getResource("/" + prefix + simple.split("\\$")[0] + ".class") != null)
            .findFirst()
            .map(prefix -> prefix + simple)
            .orElse(model);
    }

    private static byte[] read(ClassLoader loader, String name) {
        try (InputStream in = loader.getResourceAsStream(name + ".class")) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private ClassNode parse(byte[] given, int options, boolean isModel) {
        // ASM refuses versions that came after it, though they add no instruction.
        byte[] bytes = given.clone();
        bytes[6] = 0;
        bytes[7] = (byte)Math.min(bytes[7], Opcodes.V17);
        ClassNode node = new ClassNode();
        new ClassReader(bytes).accept(isModel ? new ClassRemapper(node, toRealNames) : node,
                                      options | ClassReader.SKIP_FRAMES);
        return node;
    }
}
