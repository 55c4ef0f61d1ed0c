package javacalls;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/** What the whole program gives to libraries that may keep it and call it later, by the class that then holds it. */
final class Registrations {
    private static final int NO_LAMBDA = -1;
    /** The JDK's methods in these are done with a callback when they return, or run it on another thread. */
    private static final Set<String> BORROWERS =
        Set.of("java.lang.Class", "java.lang.Throwable", "java.lang.Iterable", "java.util.Iterator", "java.util.Map",
               "java.util.Optional", "java.util.Arrays", "java.util.Collections", "java.util.Timer",
               "java.util.stream.BaseStream", "java.util.stream.Collectors", "java.util.concurrent.Executor",
               "java.util.concurrent.CompletionService", "java.awt.EventQueue", "javax.swing.SwingUtilities");

    private static final Set<String> BUILDING = Set.of("build", "create");

    /** A lambda, or else an object of `type`, passed as a parameter of the type `takenAs`. */
    private record Gift(int lambda, int type, boolean isExact, int takenAs) {
    }
    private record Registration(int holder, Gift gift) {
    }

    private final Set<Registration> all = new LinkedHashSet<>();
    private final Compilation compilation;
    private final Declarations declarations;
    private final Symbols symbols;

    Registrations(Compilation compilation, Declarations declarations, Symbols symbols) {
        this.compilation = compilation;
        this.declarations = declarations;
        this.symbols = symbols;
    }

    List<Json> describe() {
        List<Json> described = new ArrayList<>();
        for (Registration each : all) {
            described.add(new Json()
                              .put("holder", each.holder())
                              .put("lambda", each.gift().lambda())
                              .put("type", each.gift().type())
                              .put("takenAs", each.gift().takenAs())
                              .flag("exact", each.gift().isExact()));
        }
        return described;
    }

    /** A call, a `new` or a method reference, on the class `type`. `method` is null if it is not resolved. */
    void noteCall(ExpressionTree call, ExecutableElement method, int type) {
        if (method != null && !mayKeep(method)) {
            return;
        }
        List<Gift> gifts = giftsOf(call, method);
        TypeElement result = method == null ? null : compilation.classOf(method.getReturnType());
        // A static method of the JDK that has a result, such as `Files.walkFileTree`, keeps things only in that.
        if (result == null || !Compilation.isStatic(method) || !isInJdk((TypeElement)method.getEnclosingElement())) {
            hold(type, gifts);
        }
        // A part belongs to the object that it came from, as in `field.getDocument().addListener(...)`.
        for (ExpressionTree part = receiverOf(call); !gifts.isEmpty() && isLibraryCall(part); part = receiverOf(part)) {
            hold(symbols.typeOf(receiverOf(part)), gifts);
        }
        if (result != null && !isBorrower(result) && !compilation.isInert(result.asType())) {
            hold(symbols.types.of(result), gifts);
            // What a builder makes has the builder's callbacks.
            if (BUILDING.contains(Compilation.name(method))) {
                hold(symbols.types.of(result), List.of(new Gift(NO_LAMBDA, type, false, type)));
            }
        }
    }

    /**
     * The result of a chain of calls is stored as a `type`. That is all that tells the class of a missing library's
     * result or of a proxy, and that a stream's steps are still to run.
     */
    void noteStored(MethodInvocationTree chain, int type) {
        TypeElement stored = symbols.types.elementOf(type);
        boolean isProxy = declarations.classes.containsKey(stored) &&
                          Compilation.lastName(chain.getMethodSelect()).equals("newProxyInstance");
        if (isProxy) {
            symbols.types.entries.get(type).json().flag("proxy", true);
        }
        if (isProxy || stored == null || compilation.inherits(stored, "java.util.stream.BaseStream") ||
            compilation.inherits(stored, "java.util.Iterator")) {
            for (ExpressionTree call = chain; isLibraryCall(call); call = receiverOf(call)) {
                hold(type, giftsOf(call, methodOf(call)));
            }
        }
    }

    private void hold(int holder, List<Gift> gifts) {
        if (holder != TypeTable.UNKNOWN && !isObject(holder)) {
            gifts.forEach(gift -> all.add(new Registration(holder, gift)));
        }
    }

    private List<Gift> giftsOf(ExpressionTree call, ExecutableElement method) {
        List<Integer> parameters =
            method == null ? List.of() : method.getParameters().stream().map(symbols.types::declared).toList();
        List<Gift> gifts = new ArrayList<>();
        if (call instanceof MemberReferenceTree) {
            parameters.forEach(type -> gifts.add(new Gift(NO_LAMBDA, type, false, type)));
        }
        for (ExpressionTree argument : argumentsOf(call)) {
            int index = Math.min(gifts.size(), parameters.size() - 1);
            gifts.add(giftOf(Compilation.bare(argument), index < 0 ? TypeTable.UNKNOWN : parameters.get(index)));
        }
        gifts.removeIf(gift -> !mayBeCalledLater(gift));
        for (int element : method == null ? List.<Integer>of() : symbols.elementTypes(method)) {
            gifts.add(new Gift(NO_LAMBDA, element, false, element));
        }
        return gifts;
    }

    /** A collection is copied or read at once. */
    private boolean mayBeCalledLater(Gift gift) {
        TypeElement takenAs = symbols.types.elementOf(gift.takenAs());
        return !isObject(gift.takenAs()) && (gift.lambda() != NO_LAMBDA || (gift.type() != TypeTable.UNKNOWN &&
                                                                            (takenAs == null || !isBorrower(takenAs))));
    }

    private Gift giftOf(ExpressionTree value, int takenAs) {
        if (value instanceof LambdaExpressionTree || value instanceof MemberReferenceTree) {
            return new Gift(symbols.synthetic(value), TypeTable.UNKNOWN, true, takenAs);
        }
        if (value instanceof NewClassTree creation) {
            return new Gift(NO_LAMBDA, symbols.created(creation), true, takenAs);
        }
        TypeMirror type = compilation.type(value);
        if (compilation.isInert(type) || value.getKind() == Tree.Kind.NULL_LITERAL) {
            return new Gift(NO_LAMBDA, TypeTable.UNKNOWN, false, takenAs);
        }
        int known = symbols.typeOf(value);
        return new Gift(NO_LAMBDA, known != TypeTable.UNKNOWN ? known : takenAs, false, takenAs);
    }

    private boolean mayKeep(ExecutableElement method) {
        TypeElement owner = (TypeElement)method.getEnclosingElement();
        String name = Compilation.name(method);
        boolean borrows = isInJdk(owner) && method.getKind() != ElementKind.CONSTRUCTOR &&
                          (name.endsWith("Async") || (isBorrower(owner) && !name.endsWith("Handler")));
        return !declarations.classes.containsKey(owner) && !borrows;
    }

    private boolean isBorrower(TypeElement type) {
        return compilation.ancestors(type).stream().anyMatch(
            ancestor -> BORROWERS.contains(ancestor.getQualifiedName().toString()));
    }

    private static boolean isInJdk(TypeElement type) {
        String name = type.getQualifiedName().toString();
        return name.startsWith("java.") || name.startsWith("javax.swing.");
    }

    private boolean isObject(int type) {
        TypeElement element = symbols.types.elementOf(type);
        return element != null && element.getQualifiedName().contentEquals("java.lang.Object");
    }

    private boolean isLibraryCall(ExpressionTree tree) {
        return (tree instanceof MethodInvocationTree || tree instanceof NewClassTree) &&
            (methodOf(tree) == null || !declarations.classes.containsKey(methodOf(tree).getEnclosingElement()));
    }

    private ExecutableElement methodOf(ExpressionTree call) {
        return compilation.method(call instanceof MethodInvocationTree invocation ? invocation.getMethodSelect()
                                                                                  : call);
    }

    /** Null if none is written. */
    private static ExpressionTree receiverOf(ExpressionTree tree) {
        return tree instanceof MethodInvocationTree call && call.getMethodSelect() instanceof MemberSelectTree select
            ? Compilation.bare(select.getExpression())
            : null;
    }

    private static List<? extends ExpressionTree> argumentsOf(ExpressionTree tree) {
        if (tree instanceof MethodInvocationTree call) {
            return call.getArguments();
        }
        return tree instanceof NewClassTree creation ? creation.getArguments() : List.of();
    }
}
