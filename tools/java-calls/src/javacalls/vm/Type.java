package javacalls.vm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/** A class, an interface, an array type or, under its descriptor, a primitive type. */
final class Type {
    enum Origin {
        /** The code under test. */
        USER,
        /** From the class path or the JDK, and interpreted like the user's. */
        LIBRARY,
        /** A stand-in from `javacalls.jdk`. */
        MODEL,
        /** Strings and numbers, whose methods the real JVM evaluates. */
        VALUE,
        /** The rest of the JDK, whose code is not read. */
        OPAQUE
    }

    final String name;
    final int id;
    final Origin origin;
    int access;
    /** The number of a user class's source file. */
    int file = -1;
    String sourceName = "";
    Type parent;
    /** Of an array type. */
    Type element;
    /** With the type itself. */
    final Set<Type> supertypes = new LinkedHashSet<>(List.of(this));
    final Map<String, Method> methods = new LinkedHashMap<>();
    final Map<String, Field> fields = new HashMap<>();
    /** With the inherited ones. */
    final List<Field> instanceFields = new ArrayList<>();
    final List<Field> staticFields = new ArrayList<>();
    /** Whether each call on such an object is one indivisible step. */
    boolean isConcurrentCollection;
    boolean isLambda;
    /** Where a state keeps its static fields. */
    int root = -1;
    private final Map<String, Method> resolved = new HashMap<>();

    Type(String name, int id, Origin origin) {
        this.name = name;
        this.id = id;
        this.origin = origin;
    }

    boolean isJdk() {
        return origin != Origin.USER && name.startsWith("java/");
    }

    boolean isInterface() {
        return (access & Opcodes.ACC_INTERFACE) != 0;
    }

    boolean isSubtypeOf(Type other) {
        return supertypes.contains(other) ||
            (element != null && other.element != null && element.isSubtypeOf(other.element));
    }

    boolean isSubtypeOf(String other) {
        return supertypes.stream().anyMatch(type -> type.name.equals(other));
    }

    Method initialiser() {
        return methods.get("<clinit>()");
    }

    /** Declared or inherited, or else null. */
    Field field(String fieldName) {
        return supertypes.stream()
            .map(type -> type.fields.get(fieldName))
            .filter(field -> field != null)
            .findFirst()
            .orElse(null);
    }

    /** The method that an object of this class runs for a {@link Method#key}. It may be abstract, or null. */
    Method resolve(String key) {
        return resolved.computeIfAbsent(key, this::lookUp);
    }

    private Method lookUp(String key) {
        for (Type type = this; type != null; type = key.startsWith("<") ? null : type.parent) {
            Method method = type.methods.get(key);
            if (method != null) {
                return method;
            }
        }
        Method best = null;
        for (Type type : supertypes) {
            Method method = type.isInterface() ? type.methods.get(key) : null;
            if (method != null && !method.isStatic() &&
                (best == null || type.isSubtypeOf(best.owner) ||
                 (best.isAbstract() && !best.owner.isSubtypeOf(type)))) {
                best = method;
            }
        }
        return best;
    }

    /** Such as `Bank.Account`. */
    String simpleName() {
        if (element != null) {
            return element.simpleName() + "[]";
        }
        return name.substring(name.lastIndexOf('/') + 1).replaceAll("\\$(?=\\D)", ".");
    }
}
