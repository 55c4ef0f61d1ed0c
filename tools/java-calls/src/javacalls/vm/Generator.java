// The formatter cannot read `case ... ->`.
// clang-format off
package javacalls.vm;

import static org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Writes the code that the JVM would make for an `invokedynamic`, as a static method that takes its arguments. */
final class Generator {
    private static final Type OBJECT = Type.getType(Object.class);
    private static final String BUILDER = "java/lang/StringBuilder";

    private final Classes classes;

    Generator(Classes classes) {
        this.classes = classes;
    }

    /** Null for a bootstrap method that is not known. */
    Method link(Site site) {
        InvokeDynamicInsnNode call = (InvokeDynamicInsnNode)site.node;
        ClassNode holder = newClass(site.method.owner.name);
        Consumer<GeneratorAdapter> body = switch (call.bsm.getName()) {
            case "metafactory", "altMetafactory" -> code -> lambda(code, call, holder);
            case "makeConcatWithConstants", "makeConcat" -> code -> concatenation(code, call);
            case "bootstrap" ->
                call.bsm.getOwner().endsWith("/ObjectMethods") ? code -> recordMethod(code, call) : null;
            case "typeSwitch", "enumSwitch" -> code -> patternSwitch(code, call);
            default -> null;
        };
        return body == null ? null : define(holder, site.method.owner.origin, call.desc, body);
    }

    /** A method that takes the receiver, if any, and the arguments of `target` as objects, and returns an object. */
    Method adapter(Method target) {
        int tag = target.isConstructor() ? H_NEWINVOKESPECIAL : target.isStatic() ? H_INVOKESTATIC : H_INVOKEVIRTUAL;
        Handle handle = new Handle(tag, target.owner.name, target.name, target.node.desc, false);
        Type[] taken = new Type[parametersOf(handle).length];
        Arrays.fill(taken, OBJECT);
        return define(newClass(target.owner.name), javacalls.vm.Type.Origin.USER,
                      Type.getMethodDescriptor(OBJECT, taken), code -> forward(code, handle, taken, code::loadArg));
    }

    private ClassNode newClass(String host) {
        ClassNode node = new ClassNode();
        node.name = classes.freshName(host);
        node.superName = OBJECT.getInternalName();
        return node;
    }

    private Method define(ClassNode holder, javacalls.vm.Type.Origin origin, String descriptor,
                          Consumer<GeneratorAdapter> body) {
        add(holder, ACC_STATIC, "$link", descriptor, body);
        javacalls.vm.Type type = classes.define(holder, origin);
        type.isLambda = true;
        type.methods.values().forEach(method -> method.isGenerated = true);
        return type.resolve(Method.keyOf("$link", descriptor));
    }

    private static void add(ClassNode holder, int access, String name, String descriptor,
                            Consumer<GeneratorAdapter> body) {
        MethodNode node = new MethodNode(access | ACC_PUBLIC, name, descriptor, null, null);
        GeneratorAdapter code = new GeneratorAdapter(node, node.access, name, descriptor);
        body.accept(code);
        code.returnValue();
        node.maxLocals = Type.getArgumentsAndReturnSizes(descriptor) >> 2;
        node.maxStack = 2 * (node.maxLocals + holder.fields.size()) + 6;
        holder.methods.add(node);
    }

    private static void lambda(GeneratorAdapter factory, InvokeDynamicInsnNode call, ClassNode holder) {
        Type self = Type.getObjectType(holder.name);
        Type[] captured = Type.getArgumentTypes(call.desc);
        holder.interfaces.add(Type.getReturnType(call.desc).getInternalName());
        factory.newInstance(self);
        for (int i = 0; i < captured.length; ++i) {
            holder.visitField(ACC_FINAL, "captured$" + i, captured[i].getDescriptor(), null, null);
            factory.dup();
            factory.loadArg(i);
            factory.putField(self, "captured$" + i, captured[i]);
        }
        Type[] exact = ((Type)call.bsmArgs[2]).getArgumentTypes();
        Type[] given = Arrays.copyOf(captured, captured.length + exact.length);
        System.arraycopy(exact, 0, given, captured.length, exact.length);
        // After the flags come the marker interfaces and the bridges.
        for (int i = 0; i < call.bsmArgs.length; i = i == 0 ? 3 : i + 1) {
            if (call.bsmArgs[i] instanceof Type marker && marker.getSort() == Type.OBJECT) {
                holder.interfaces.add(marker.getInternalName());
            } else if (call.bsmArgs[i] instanceof Type signature) {
                add(holder, 0, call.name, signature.getDescriptor(),
                    code -> forward(code, (Handle)call.bsmArgs[1], given, index -> {
                        if (index < captured.length) {
                            code.loadThis();
                            code.getField(self, "captured$" + index, captured[index]);
                        } else {
                            code.loadArg(index - captured.length);
                        }
                    }));
            }
        }
    }

    private static Type[] parametersOf(Handle target) {
        boolean hasReceiver = target.getTag() != H_INVOKESTATIC && target.getTag() != H_NEWINVOKESPECIAL;
        return Type.getArgumentTypes(hasReceiver
                                         ? "(" + Type.getObjectType(target.getOwner()) + target.getDesc().substring(1)
                                         : target.getDesc());
    }

    private static void forward(GeneratorAdapter code, Handle target, Type[] given, Consumer<Integer> load) {
        boolean constructs = target.getTag() == H_NEWINVOKESPECIAL;
        if (constructs) {
            code.newInstance(Type.getObjectType(target.getOwner()));
            code.dup();
        }
        Type[] taken = parametersOf(target);
        for (int i = 0; i < taken.length; ++i) {
            load.accept(i);
            convert(code, given[i], taken[i]);
        }
        int opcode = target.getTag() == H_INVOKESTATIC                  ? INVOKESTATIC
                     : constructs || target.getTag() == H_INVOKESPECIAL ? INVOKESPECIAL
                                                                        : INVOKEVIRTUAL;
        code.visitMethodInsn(opcode, target.getOwner(), target.getName(), target.getDesc(), false);
        convert(code, constructs ? OBJECT : Type.getReturnType(target.getDesc()), code.getReturnType());
    }

    private static void convert(GeneratorAdapter code, Type from, Type to) {
        boolean fromObject = from.getSort() >= Type.ARRAY;
        boolean toObject = to.getSort() >= Type.ARRAY;
        if (to.getSort() == Type.VOID || (fromObject && toObject)) {
            return;
        }
        if (toObject) {
            code.valueOf(from);
        } else if (fromObject) {
            code.unbox(from.equals(Type.getType(Character.class)) ? Type.CHAR_TYPE : to);
        } else {
            code.cast(from, to);
        }
    }

    private static void concatenation(GeneratorAdapter code, InvokeDynamicInsnNode call) {
        Type[] parts = code.getArgumentTypes();
        String recipe = call.bsmArgs.length == 0 ? "\1".repeat(parts.length) : (String)call.bsmArgs[0];
        beginText(code);
        int argument = 0;
        int constant = 1;
        for (String piece : recipe.split("(?<=[\1\2])|(?=[\1\2])")) {
            if (piece.equals("\1")) {
                code.loadArg(argument);
                append(code, parts[argument++]);
            } else {
                code.push(piece.equals("\2") ? call.bsmArgs[constant++].toString() : piece);
                append(code, OBJECT);
            }
        }
        endText(code);
    }

    private static void beginText(GeneratorAdapter code) {
        code.visitTypeInsn(NEW, BUILDER);
        code.dup();
        code.visitMethodInsn(INVOKESPECIAL, BUILDER, "<init>", "()V", false);
    }

    private static void append(GeneratorAdapter code, Type type) {
        code.valueOf(type);
        code.visitMethodInsn(INVOKEVIRTUAL, BUILDER, "append", "(Ljava/lang/Object;)L" + BUILDER + ";", false);
    }

    private static void endText(GeneratorAdapter code) {
        code.visitMethodInsn(INVOKEVIRTUAL, BUILDER, "toString", "()Ljava/lang/String;", false);
    }

    private static void recordMethod(GeneratorAdapter code, InvokeDynamicInsnNode call) {
        Type record = (Type)call.bsmArgs[0];
        List<Handle> fields = Arrays.stream(call.bsmArgs).skip(2).map(Handle.class ::cast).toList();
        if (call.name.equals("toString")) {
            beginText(code);
            String separator = record.getClassName().replaceAll(".*[.$]\\d*", "") + "[";
            for (Handle field : fields) {
                code.push(separator + field.getName() + "=");
                append(code, OBJECT);
                loadBoxed(code, 0, field);
                append(code, OBJECT);
                separator = ", ";
            }
            code.push(fields.isEmpty() ? separator + "]" : "]");
            append(code, OBJECT);
            endText(code);
        } else if (call.name.equals("hashCode")) {
            code.push(0);
            for (Handle field : fields) {
                code.push(31);
                code.visitInsn(IMUL);
                loadBoxed(code, 0, field);
                code.visitMethodInsn(INVOKESTATIC, "java/util/Objects", "hashCode", "(Ljava/lang/Object;)I", false);
                code.visitInsn(IADD);
            }
        } else {
            Label differs = new Label();
            code.loadArg(1);
            code.instanceOf(record);
            for (Handle field : fields) {
                code.ifZCmp(IFEQ, differs);
                loadBoxed(code, 0, field);
                loadBoxed(code, 1, field);
                callEquals(code);
            }
            code.returnValue();
            code.mark(differs);
            code.push(false);
        }
    }

    private static void loadBoxed(GeneratorAdapter code, int argument, Handle field) {
        code.loadArg(argument);
        code.visitFieldInsn(GETFIELD, field.getOwner(), field.getName(), field.getDesc());
        code.valueOf(Type.getType(field.getDesc()));
    }

    private static void callEquals(GeneratorAdapter code) {
        code.visitMethodInsn(INVOKESTATIC, "java/util/Objects", "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z",
                             false);
    }

    /** The number of the first label, from the second argument on, that matches the first. */
    private static void patternSwitch(GeneratorAdapter code, InvokeDynamicInsnNode call) {
        Label present = new Label();
        code.loadArg(0);
        code.ifNonNull(present);
        code.push(-1);
        code.returnValue();
        code.mark(present);
        for (int i = 0; i < call.bsmArgs.length; ++i) {
            Label next = new Label();
            code.loadArg(1);
            code.push(i);
            code.ifICmp(IFGT, next);
            code.loadArg(0);
            if (call.bsmArgs[i] instanceof Type type) {
                code.instanceOf(type);
            } else {
                code.visitLdcInsn(call.bsmArgs[i]);
                code.valueOf(call.bsmArgs[i] instanceof Integer ? Type.INT_TYPE : OBJECT);
                code.visitMethodInsn(INVOKESTATIC, ClassFiles.MODELS + "Replacements", "matchesLabel",
                                     "(Ljava/lang/Object;Ljava/lang/Object;)Z", false);
            }
            code.ifZCmp(IFEQ, next);
            code.push(i);
            code.returnValue();
            code.mark(next);
        }
        code.push(call.bsmArgs.length);
    }
}
