package javacalls;

import com.sun.source.tree.ClassTree;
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
import java.util.stream.IntStream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/**
 * Adds calls to one method's graph. Its `dispatch` says how a call finds its target: "virtual" by the receiver's class,
 * "exact" and "static" in the class `type`, and "new" as a constructor. One that has no `method` goes by its `name`.
 */
final class Calls {
    private static final Set<String> EXECUTORS =
        Set.of("java.util.concurrent.Executor", "java.util.concurrent.ExecutorService",
               "java.util.concurrent.ScheduledExecutorService");
    private static final Set<String> CONTAINERS =
        Set.of("java.lang.Iterable", "java.util.Map", "java.util.Optional", "java.util.stream.Stream");
    /** The methods of collections, streams and records that call those of their parts. */
    private static final Set<String> ASKING_PARTS =
        Set.of("toString", "hashCode", "equals", "sort", "sorted", "distinct", "min", "max");

    /** A call while it is put together. `method` is null if javac could not resolve it for certain. */
    private static final class Call {
        String name;
        ExecutableElement method;
        String dispatch = "virtual";
        int receiver = Graph.INERT;
        int type = TypeTable.UNKNOWN;
        List<Integer> arguments = List.of();
        boolean anyArity;
        List<Integer> captures = List.of();
        TypeMirror result;
        String key = "";
        String outcome = "";
        final Set<TypeElement> parts = new LinkedHashSet<>();
        final List<Integer> thrown = new ArrayList<>();
    }

    private final Statements code;
    private final Expressions expressions;
    private final Variables variables;
    private final Compilation compilation;
    private final Symbols symbols;
    private final TypeTable types;
    private final Overloads overloads;

    Calls(Statements code, Expressions expressions) {
        this.code = code;
        this.expressions = expressions;
        variables = code.variables;
        compilation = code.context.compilation;
        symbols = code.context.symbols;
        types = symbols.types;
        overloads = new Overloads(compilation, code.context.declarations);
    }

    int invoke(MethodInvocationTree tree) {
        return add(prepare(tree), tree.getMethodSelect());
    }

    /** A call such as `tryLock` in a condition: once with each result, since a model may tell them apart. */
    void attempt(MethodInvocationTree tree, Graph.Op yes, Graph.Op no) {
        Call call = prepare(tree);
        Graph.Op fails = code.graph.label();
        code.graph.fork(fails);
        call.outcome = "true";
        add(call, tree.getMethodSelect());
        code.graph.jump(yes);
        code.graph.place(fails);
        call.outcome = "false";
        add(call, tree.getMethodSelect());
        code.graph.jump(no);
    }

    private Call prepare(MethodInvocationTree tree) {
        ExpressionTree select = tree.getMethodSelect();
        Call call = begin(Compilation.lastName(select), select);
        if (call.name.equals("this") || call.name.equals("super")) {
            expressions.value(select instanceof MemberSelectTree qualified ? qualified.getExpression() : null);
            call.type = call.name.equals("this") ? types.of(variables.owner) : superclass();
            call.name = "<init>";
            call.dispatch = "exact";
            call.receiver = variables.read(variables.owner);
        } else if (select instanceof MemberSelectTree qualified) {
            ExpressionTree qualifier = qualified.getExpression();
            aim(call, qualifier, compilation.isTypeName(qualifier) ? Graph.INERT : expressions.value(qualifier));
            if (ASKING_PARTS.contains(call.name)) {
                addParts(call, compilation.type(qualifier));
            }
        } else {
            aimAtEnclosing(call);
        }
        pass(call, tree.getArguments());
        if (call.method != null && compilation.type(select) instanceof ExecutableType signature) {
            settleThrown(call, signature);
        }
        call.result = compilation.type(tree);
        call.key = expressions.keyOf(select instanceof MemberSelectTree qualified ? qualified.getExpression() : null,
                                     call.name, tree.getArguments());
        symbols.registrations.noteCall(tree, call.method, call.type);
        return call;
    }

    int construct(NewClassTree tree) {
        Call call = begin("<init>", tree);
        call.dispatch = "new";
        call.type = symbols.created(tree);
        int outer =
            tree.getEnclosingExpression() == null ? Graph.NULL : expressions.value(tree.getEnclosingExpression());
        pass(call, tree.getArguments());
        call.anyArity = tree.getClassBody() != null;
        if (tree.getClassBody() != null && Bodies.lacksConstructor(tree.getClassBody())) {
            call.method = null;
        }
        call.captures = capturesOf(call.type, outer);
        symbols.registrations.noteCall(tree, call.method, call.type);
        return add(call, tree);
    }

    /** A call without arguments that the language makes, such as `close`. `type` is null if it is missing. */
    int implicit(int receiver, TypeElement type, String name, Tree cause) {
        Call call = new Call();
        call.name = name;
        call.receiver = receiver;
        call.type = types.of(type);
        if (type != null) {
            call.method = compilation.ancestors(type)
                              .stream()
                              .flatMap(ancestor -> compilation.methods(ancestor, name).stream())
                              .filter(method -> method.getParameters().isEmpty())
                              .findFirst()
                              .orElse(null);
        }
        if (ASKING_PARTS.contains(name)) {
            addParts(call, compilation.type(cause));
        }
        call.result = call.method == null ? null : call.method.getReturnType();
        return add(call, cause);
    }

    /** How many arguments a method reference takes. It is 0 if its interface is missing. */
    static int arityOf(Compilation compilation, MemberReferenceTree tree) {
        TypeElement type = compilation.classOf(compilation.type(tree));
        return type == null ? 0
                            : ElementFilter.methodsIn(compilation.elements.getAllMembers(type))
                                  .stream()
                                  .filter(method -> method.getModifiers().contains(Modifier.ABSTRACT))
                                  .filter(method -> !Compilation.name(method).equals("equals"))
                                  .mapToInt(method -> method.getParameters().size())
                                  .max()
                                  .orElse(0);
    }

    /** The body of a method reference. Its receiver, if it has one of its own, is the first thing that it captured. */
    int forward(MemberReferenceTree tree, int parameters) {
        ExpressionTree qualifier = tree.getQualifierExpression();
        Call call = begin(tree.getName().toString(), tree);
        call.anyArity = compilation.classOf(compilation.type(tree)) == null;
        int first = 1;
        if (tree.getMode() == MemberReferenceTree.ReferenceMode.NEW) {
            call.dispatch = "new";
            call.type = types.written(qualifier);
        } else if (!compilation.isTypeName(qualifier)) {
            int receiver = code.graph.register();
            code.graph.add("captured").put("to", receiver).put("index", 0).put("type", symbols.typeOf(qualifier));
            aim(call, qualifier, receiver);
        } else {
            aim(call, qualifier, Graph.INERT);
            if (call.method == null || !Compilation.isStatic(call.method)) {
                call.dispatch = "virtual";
                call.receiver = call.method == null || parameters == 0 ? variables.unknown(call.type) : first++;
                call.anyArity |= call.method == null;
            }
        }
        if (call.method != null && overloads.mayHaveChosenWrongly(call.method, types.elementOf(call.type))) {
            call.method = null;
        }
        call.arguments = IntStream.rangeClosed(first, parameters).boxed().toList();
        symbols.registrations.noteCall(tree, call.method, call.type);
        return add(call, tree);
    }

    private Call begin(String name, Tree callee) {
        Call call = new Call();
        call.name = name;
        call.method = compilation.method(callee);
        return call;
    }

    private int superclass() {
        ClassTree tree = code.context.declarations.classes.get(variables.owner).tree();
        return tree.getExtendsClause() != null ? types.written(tree.getExtendsClause())
                                               : types.of(variables.owner.getSuperclass());
    }

    private void aim(Call call, ExpressionTree qualifier, int receiver) {
        call.receiver = receiver;
        call.type = symbols.typeOf(qualifier);
        if (Compilation.lastName(qualifier).equals("super")) {
            call.dispatch = "exact";
            call.type = call.method == null ? superclass() : call.type;
        } else if (compilation.isTypeName(qualifier) || (call.method != null && Compilation.isStatic(call.method))) {
            call.dispatch = "static";
        }
    }

    private void aimAtEnclosing(Call call) {
        if (call.method != null && Compilation.isStatic(call.method)) {
            call.dispatch = "static";
            call.type = types.of((TypeElement)call.method.getEnclosingElement());
            return;
        }
        TypeElement type = call.method != null ? variables.classWith(call.method)
                                               : variables.enclosingClasses()
                                                     .stream()
                                                     .filter(around -> hasMethod(around, call.name))
                                                     .findFirst()
                                                     .orElse(variables.owner);
        call.type = types.of(type);
        call.receiver = variables.read(type);
    }

    private boolean hasMethod(TypeElement type, String name) {
        return compilation.ancestors(type).stream().anyMatch(
            ancestor -> !compilation.methods(ancestor, name).isEmpty());
    }

    private void pass(Call call, List<? extends ExpressionTree> arguments) {
        String owner = call.method == null ? "" : call.method.getEnclosingElement().toString();
        boolean submits = EXECUTORS.contains(owner) ||
                          (owner.equals("java.util.concurrent.CompletableFuture") && call.name.endsWith("Async"));
        boolean detaches = owner.equals("java.lang.Thread") || (submits && !code.context.declarations.hasOwnExecutor);
        call.arguments = new ArrayList<>();
        for (ExpressionTree argument : arguments) {
            int index = call.arguments.size();
            int expected = call.method != null && index < call.method.getParameters().size()
                               ? types.declared(call.method.getParameters().get(index))
                               : TypeTable.UNKNOWN;
            boolean isLambda = argument instanceof LambdaExpressionTree || argument instanceof MemberReferenceTree;
            call.arguments.add(isLambda ? expressions.lambda(argument, expected, detaches)
                                        : expressions.value(argument, expected));
            addParts(call, compilation.type(argument));
        }
        if (call.method != null && overloads.mayHaveChosenWrongly(call.method, types.elementOf(call.type), arguments)) {
            call.method = null;
        }
    }

    /** Adds the classes of the source that a collection or a record of this type may contain, at any depth. */
    private void addParts(Call call, TypeMirror type) {
        TypeElement whole = compilation.classOf(type);
        if (whole == null || type.getKind() != TypeKind.DECLARED) {
            return;
        }
        List<TypeMirror> parts = new ArrayList<>();
        whole.getRecordComponents().forEach(component -> parts.add(component.asType()));
        if (CONTAINERS.stream().anyMatch(container -> compilation.inherits(whole, container))) {
            parts.addAll(((DeclaredType)type).getTypeArguments());
        }
        for (TypeMirror part : parts) {
            TypeElement element = compilation.classOf(part);
            boolean inSource = code.context.declarations.classes.containsKey(element);
            if (inSource ? call.parts.add(element) : element != null && element.getRecordComponents().isEmpty()) {
                addParts(call, part);
            }
        }
    }

    /** Adds the checked exceptions that the method declares as type variables. */
    private void settleThrown(Call call, ExecutableType signature) {
        List<? extends TypeMirror> declared = call.method.getThrownTypes();
        List<? extends TypeMirror> settled = signature.getThrownTypes();
        for (int i = 0; i < Math.min(declared.size(), settled.size()); ++i) {
            if (declared.get(i).getKind() == TypeKind.TYPEVAR && !Compilation.isMissing(settled.get(i)) &&
                compilation.isChecked(settled.get(i))) {
                call.thrown.add(types.of(settled.get(i)));
            }
        }
    }

    /** `outer` is the object before `.new`, or `Graph.NULL`. */
    private List<Integer> capturesOf(int type, int outer) {
        List<Integer> registers = new ArrayList<>();
        TypeElement created = types.elementOf(type);
        for (Element captured : code.context.declarations.captures(created)) {
            if (!(captured instanceof TypeElement around)) {
                registers.add(variables.read(captured));
            } else if (outer != Graph.NULL) {
                registers.add(registers.isEmpty() && !created.getSimpleName().isEmpty()
                                  ? outer
                                  : variables.unknown(types.of(around)));
            } else if (variables.enclosingClasses().contains(around)) {
                registers.add(variables.read(around));
            } else {
                registers.add(variables.unknown(types.of(around)));
            }
        }
        return registers;
    }

    private int add(Call call, Tree tree) {
        code.exceptions.noteCall(call.method, call.thrown);
        Json op = code.graph.add("call")
                      .put("name", call.name)
                      .put("dispatch", call.dispatch)
                      .put("from", call.receiver)
                      .put("type", call.type)
                      .put("arguments", call.arguments)
                      .put("captures", call.captures)
                      .put("types", call.thrown)
                      .put("at", compilation.start(tree))
                      .flag("anyArity", call.anyArity);
        if (call.method != null) {
            op.put("method", symbols.method(call.method));
        }
        if (!call.outcome.isEmpty()) {
            op.put("outcome", call.outcome);
        }
        if (!call.parts.isEmpty()) {
            op.put("parts", call.parts.stream().map(types::of).toList());
        }
        if (compilation.isInert(call.result)) {
            return Graph.INERT;
        }
        int to = code.graph.register();
        op.put("to", to).put("result", types.of(call.result));
        if (!call.key.isEmpty()) {
            op.put("key", call.key);
        }
        return to;
    }
}
