package javacalls.vm;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javacalls.Subject;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** The types, each linked when it is first needed, and the numbering of a state's roots. */
final class Classes {
    /** Their initialisers only prepare what the replaced methods would need. */
    private static final Set<String> NOT_INITIALISED = Set.of("java/lang/Throwable", "jdk/internal/util/ArraysSupport");

    final Type object;
    final Type string;
    final List<Type> users;
    private final Subject subject;
    private final ClassFiles files;
    private final Map<String, Type> types = new HashMap<>();
    private final Map<Object, Integer> roots = new HashMap<>();

    Classes(Subject subject) {
        this.subject = subject;
        files = new ClassFiles(subject);
        object = named("java/lang/Object");
        string = named("java/lang/String");
        users = subject.classes().keySet().stream().sorted().map(this::named).toList();
    }

    /** By its internal name. A class that is nowhere is opaque, and has no members. */
    Type named(String name) {
        Type type = types.get(name);
        if (type != null) {
            return type;
        }
        ClassFiles.Found found = name.startsWith("[") ? null : files.find(name);
        if (found != null) {
            return define(found.node(), found.origin());
        }
        type = add(name, Type.Origin.OPAQUE);
        inherit(type, "java/lang/Object",
                name.startsWith("[") ? List.of("java/lang/Cloneable", "java/io/Serializable") : List.of());
        type.element = name.startsWith("[") ? described(name.substring(1)) : null;
        return type;
    }

    /** By its descriptor. */
    Type described(String descriptor) {
        if (descriptor.length() > 1) {
            return named(org.objectweb.asm.Type.getType(descriptor).getInternalName());
        }
        Type known = types.get(";" + descriptor);
        return known != null ? known : add(";" + descriptor, Type.Origin.OPAQUE);
    }

    Type arrayOf(Type element) {
        return named("[" + descriptorOf(element));
    }

    static String descriptorOf(Type type) {
        return type.name.startsWith(";") ? type.name.substring(1)
        : type.element != null           ? type.name
                                         : "L" + type.name + ";";
    }

    Method model(String type, String key) {
        return named(ClassFiles.MODELS + type).resolve(key);
    }

    /** The same number for equal keys, in every state. */
    int root(Object key) {
        return roots.computeIfAbsent(key, unused -> roots.size());
    }

    Type define(ClassNode node, Type.Origin origin) {
        Type type = add(node.name, origin);
        type.access = node.access;
        type.sourceName = node.sourceFile == null ? type.simpleName() : node.sourceFile;
        type.file = subject.classes().containsKey(node.name) ? subject.classes().get(node.name).file() : -1;
        inherit(type, node.superName, node.interfaces);
        type.isConcurrentCollection |= origin == Type.Origin.MODEL &&
                                       (type.isSubtypeOf("java/util/Collection") || type.isSubtypeOf("java/util/Map"));
        boolean isRead = origin != Type.Origin.OPAQUE && origin != Type.Origin.VALUE;
        for (FieldNode declared : node.fields) {
            List<Field> kind = (declared.access & Opcodes.ACC_STATIC) != 0 ? type.staticFields : type.instanceFields;
            Field field = new Field(type, declared, kind.size());
            type.fields.put(field.name, field);
            if (isRead) {
                kind.add(field);
            }
        }
        if (!isRead || NOT_INITIALISED.contains(node.name)) {
            node.methods.removeIf(method -> method.name.equals("<clinit>"));
        } else if (!type.isInterface() && type.parent.initialiser() != null) {
            initialiseParentFirst(node);
        }
        // Of two methods that differ only in their results, the bridge is left out.
        for (boolean bridges : List.of(false, true)) {
            for (MethodNode declared : node.methods) {
                Method method = new Method(type, declared);
                if (method.has(Opcodes.ACC_BRIDGE) == bridges) {
                    type.methods.putIfAbsent(method.key, method);
                }
            }
        }
        if (type.initialiser() != null || !type.staticFields.isEmpty()) {
            type.root = root(type);
        }
        return type;
    }

    String freshName(String prefix) {
        return prefix + "$$" + types.size();
    }

    private Type add(String name, Type.Origin origin) {
        Type type = new Type(name, types.size(), origin);
        types.put(name, type);
        return type;
    }

    private void inherit(Type type, String parent, List<String> interfaces) {
        if (parent != null) {
            type.parent = named(parent);
            type.supertypes.addAll(type.parent.supertypes);
            type.instanceFields.addAll(type.parent.instanceFields);
            type.isConcurrentCollection = type.parent.isConcurrentCollection;
        }
        interfaces.forEach(name -> type.supertypes.addAll(named(name).supertypes));
    }

    /** The JVM claims a class before it turns to the superclass, and two threads can deadlock on that. */
    private static void initialiseParentFirst(ClassNode node) {
        MethodNode initialiser =
            node.methods.stream().filter(method -> method.name.equals("<clinit>")).findFirst().orElse(null);
        if (initialiser == null) {
            initialiser = new MethodNode(Opcodes.ACC_STATIC | Opcodes.ACC_BRIDGE, "<clinit>", "()V", null, null);
            initialiser.visitInsn(Opcodes.RETURN);
            node.methods.add(initialiser);
        }
        InsnList firstUse = new InsnList();
        firstUse.add(new TypeInsnNode(Opcodes.NEW, node.superName));
        firstUse.add(new InsnNode(Opcodes.POP));
        initialiser.instructions.insert(firstUse);
        ++initialiser.maxStack;
    }
}
