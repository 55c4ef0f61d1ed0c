package javacalls;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/** Adds expressions to one method's graph, in the order in which Java evaluates them. */
final class Expressions {
    final Calls calls;
    private final Statements code;
    private final Graph graph;
    private final Variables variables;
    private final Compilation compilation;
    private final Symbols symbols;

    Expressions(Statements code) {
        this.code = code;
        graph = code.graph;
        variables = code.variables;
        compilation = code.context.compilation;
        symbols = code.context.symbols;
        calls = new Calls(code, this);
    }

    int value(ExpressionTree tree) {
        return value(tree, TypeTable.UNKNOWN);
    }

    /** Returns the register that holds the value. `expected` is the declared type that takes it, if one does. */
    int value(ExpressionTree tree, int expected) {
        if (tree == null || tree instanceof LiteralTree) {
            return tree != null && tree.getKind() == Tree.Kind.NULL_LITERAL ? Graph.NULL : Graph.INERT;
        } else if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree) {
            return named(tree);
        } else if (tree instanceof MethodInvocationTree call) {
            int result = calls.invoke(call);
            if (expected != TypeTable.UNKNOWN) {
                symbols.registrations.noteStored(call, expected);
            }
            return result;
        } else if (tree instanceof NewClassTree creation) {
            return calls.construct(creation);
        } else if (tree instanceof ParenthesizedTree parenthesized) {
            return value(parenthesized.getExpression(), expected);
        } else if (tree instanceof TypeCastTree cast) {
            return cast(cast);
        } else if (tree instanceof AssignmentTree assignment) {
            return assign(Compilation.bare(assignment.getVariable()), assignment.getExpression());
        } else if (tree instanceof LambdaExpressionTree || tree instanceof MemberReferenceTree) {
            return lambda(tree, expected, false);
        } else if (tree instanceof ConditionalExpressionTree choice) {
            int to = graph.register();
            branch(choice.getCondition(),
                   ()
                       -> variables.copy(value(choice.getTrueExpression(), expected), to),
                   () -> variables.copy(value(choice.getFalseExpression(), expected), to));
            return to;
        } else if (tree instanceof SwitchExpressionTree choice) {
            return code.choose(choice.getExpression(), choice.getCases(), Jumps.Kind.SWITCH_EXPRESSION);
        } else if (tree instanceof ArrayAccessTree access) {
            int array = value(access.getExpression());
            value(access.getIndex());
            return compilation.isInert(compilation.type(tree))
                ? Graph.INERT
                : element(array, tree, keyOf(access.getExpression(), "[]", List.of(access.getIndex())));
        } else if (isShortCircuit(tree)) {
            branch(tree, () -> {}, () -> {});
        } else if (tree instanceof BinaryTree sum && tree.getKind() == Tree.Kind.PLUS) {
            concatenate(sum.getLeftOperand(), sum.getRightOperand());
        } else if (tree instanceof CompoundAssignmentTree sum && tree.getKind() == Tree.Kind.PLUS_ASSIGNMENT) {
            concatenate(sum.getVariable(), sum.getExpression());
        } else {
            partsOf(tree).forEach(this::evaluate);
            if (tree.getKind() == Tree.Kind.NEW_ARRAY && !compilation.isInert(compilation.type(tree))) {
                return element(Graph.INERT, tree, "new [] " + compilation.start(tree));
            }
        }
        return Graph.INERT;
    }

    /** An array stands as any of its elements. */
    private int element(int array, ExpressionTree tree, String key) {
        int to = graph.register();
        graph.add("unknown")
            .put("from", array)
            .put("to", to)
            .put("type", symbols.types.of(compilation.type(tree)))
            .put("key", key);
        return to;
    }

    /** Spells a look-up whose arguments are all constants. For any other it is empty. */
    String keyOf(ExpressionTree receiver, String name, List<? extends ExpressionTree> arguments) {
        StringBuilder key = new StringBuilder(Compilation.lastName(receiver)).append('.').append(name);
        for (ExpressionTree argument : arguments) {
            Object constant = compilation.constant(argument);
            if (constant == null && !(compilation.element(argument) instanceof VariableElement field &&
                                      Compilation.isStatic(field) && field.getModifiers().contains(Modifier.FINAL))) {
                return "";
            }
            key.append(' ').append(constant != null ? compilation.elements.getConstantExpression(constant) : argument);
        }
        return key.toString();
    }

    /** The patterns and the guard of a case, in a Java that has them. */
    void evaluateLabels(CaseTree branch) {
        for (Tree part : partsOf(branch)) {
            if (part != branch.getBody() && !(part instanceof StatementTree) &&
                !branch.getExpressions().contains(part)) {
                evaluate(part);
            }
        }
    }

    private void evaluate(Tree part) {
        if (part instanceof ExpressionTree expression) {
            value(expression);
        } else if (part instanceof VariableTree binding) {
            variables.assign(compilation.element(binding), variables.unknown(TypeTable.UNKNOWN));
        } else if (part.getKind().name().equals("DECONSTRUCTION_PATTERN")) {
            deconstruct(partsOf(part));
        } else {
            partsOf(part).forEach(this::evaluate);
        }
    }

    /** A record pattern, as its type and then its nested patterns. It calls the accessors until one does not match. */
    private void deconstruct(List<Tree> parts) {
        TypeElement record = compilation.classOf(compilation.type(parts.get(0)));
        List<? extends Element> components = record == null ? List.of() : record.getRecordComponents();
        int whole = variables.unknown(symbols.types.of(record));
        Graph.Op mismatch = graph.label();
        for (int i = 1; i < parts.size(); ++i) {
            graph.fork(mismatch);
            if (i <= components.size()) {
                calls.implicit(whole, record, Compilation.name(components.get(i - 1)), parts.get(i));
            }
            evaluate(parts.get(i));
        }
        graph.place(mismatch);
    }

    private static List<Tree> partsOf(Tree tree) {
        List<Tree> parts = new ArrayList<>();
        tree.accept(new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree part, Void unused) {
                if (part != null) {
                    parts.add(part);
                }
                return null;
            }
        }, null);
        return parts;
    }

    private int unknown(TypeMirror type) {
        return compilation.isInert(type) ? Graph.INERT : variables.unknown(symbols.types.of(type));
    }

    private int cast(TypeCastTree tree) {
        int type = symbols.types.written(tree.getType());
        int from = value(tree.getExpression(), type);
        if (compilation.isInert(compilation.type(tree.getType()))) {
            return Graph.INERT;
        }
        int to = graph.register();
        graph.add("copy").put("from", from).put("to", to).put("type", type);
        return to;
    }

    private void concatenate(ExpressionTree left, ExpressionTree right) {
        for (ExpressionTree operand : List.of(left, right)) {
            int register = value(operand);
            if (register >= 0 && !compilation.isInert(compilation.type(operand))) {
                calls.implicit(register, compilation.classOf(compilation.type(operand)), "toString", operand);
            }
        }
    }

    private int assign(ExpressionTree target, ExpressionTree source) {
        Element variable = compilation.element(target);
        if (variable instanceof VariableElement && !variable.getKind().isField()) {
            return variables.assign(variable, value(source, symbols.types.declared(variable)));
        }
        value(target);
        if (!(variable instanceof VariableElement field)) {
            return value(source);
        }
        return store(field, value(source, symbols.types.declared(field)), target);
    }

    int store(VariableElement field, int from, Tree target) {
        if (from >= 0) {
            graph.add("copy").put("from", from).put("index", symbols.field(field)).put("at", compilation.start(target));
        }
        return from;
    }

    private int named(ExpressionTree tree) {
        String name = Compilation.lastName(tree);
        ExpressionTree qualifier = tree instanceof MemberSelectTree select ? select.getExpression() : null;
        if (name.equals("this") || name.equals("super")) {
            Element outer = qualifier == null ? null : compilation.element(qualifier);
            return variables.read(outer != null && variables.enclosingClasses().contains(outer) ? outer
                                                                                                : variables.owner);
        }
        Element element = compilation.element(tree);
        if (element instanceof PackageElement || compilation.isTypeName(tree)) {
            return Graph.INERT;
        }
        if (element instanceof VariableElement && !element.getKind().isField()) {
            return variables.read(element);
        }
        int base = value(qualifier);
        if (!(element instanceof VariableElement field)) {
            // An undeclared name can only be a field of a class that is missing.
            int to = graph.register();
            graph.add("field").put("to", to).put("name", name);
            return to;
        }
        if (!(field.getEnclosingElement() instanceof TypeElement) || name.equals("class") ||
            field.getConstantValue() != null) {
            return unknown(compilation.type(tree));
        }
        boolean needsThis = qualifier == null && !Compilation.isStatic(field) && !compilation.isInert(field.asType());
        return field(field, needsThis ? variables.read(variables.classWith(field)) : base, tree);
    }

    int field(VariableElement field, int base, Tree use) {
        boolean isInert = compilation.isInert(field.asType());
        if (isInert && !Compilation.isStatic(field)) {
            return Graph.INERT;
        }
        int to = graph.register();
        graph.add("field")
            .put("to", to)
            .put("from", base)
            .put("index", symbols.field(field))
            .put("type", use instanceof ExpressionTree ? symbols.types.of(compilation.type(use)) : TypeTable.UNKNOWN)
            .put("at", compilation.start(use));
        return isInert ? Graph.INERT : to;
    }

    /** A lambda is detached if it goes straight to another thread, from which no call of the project gets it back. */
    int lambda(ExpressionTree tree, int expected, boolean isDetached) {
        int type = symbols.types.of(compilation.type(tree));
        List<Integer> captures = new ArrayList<>();
        if (tree instanceof MemberReferenceTree reference &&
            !compilation.isTypeName(reference.getQualifierExpression())) {
            captures.add(value(reference.getQualifierExpression()));
        }
        for (Element captured : code.context.writeLambda(
                 tree, variables.owner,
                 expected != TypeTable.UNKNOWN && symbols.types.elementOf(expected) == null ? expected : type,
                 isDetached)) {
            captures.add(variables.read(captured));
        }
        int to = graph.register();
        graph.add("lambda").put("to", to).put("method", symbols.synthetic(tree)).put("captures", captures);
        return to;
    }

    void branch(ExpressionTree condition, Runnable then, Runnable otherwise) {
        Graph.Op yes = graph.label();
        Graph.Op no = graph.label();
        Graph.Op after = graph.label();
        test(condition, yes, no);
        graph.place(yes);
        then.run();
        graph.jump(after);
        graph.place(no);
        otherwise.run();
        graph.place(after);
    }

    void test(ExpressionTree condition, Graph.Op yes, Graph.Op no) {
        ExpressionTree tree = Compilation.bare(condition);
        if (compilation.constant(tree) instanceof Boolean truth) {
            graph.jump(truth ? yes : no);
        } else if (tree.getKind() == Tree.Kind.LOGICAL_COMPLEMENT) {
            test(((UnaryTree)tree).getExpression(), no, yes);
        } else if (isShortCircuit(tree)) {
            boolean isAnd = tree.getKind() == Tree.Kind.CONDITIONAL_AND;
            Graph.Op second = graph.label();
            test(((BinaryTree)tree).getLeftOperand(), isAnd ? second : yes, isAnd ? no : second);
            graph.place(second);
            test(((BinaryTree)tree).getRightOperand(), yes, no);
        } else if (tree instanceof MethodInvocationTree call &&
                   Compilation.lastName(call.getMethodSelect()).matches("try.*|offer")) {
            calls.attempt(call, yes, no);
        } else {
            value(tree);
            graph.fork(yes);
            graph.jump(no);
        }
    }

    private static boolean isShortCircuit(Tree tree) {
        return tree.getKind() == Tree.Kind.CONDITIONAL_AND || tree.getKind() == Tree.Kind.CONDITIONAL_OR;
    }
}
