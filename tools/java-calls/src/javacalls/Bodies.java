package javacalls;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;

/** Writes the graph of every method, constructor, static initialiser and lambda. */
final class Bodies {
    final Compilation compilation;
    final Declarations declarations;
    final Symbols symbols;
    private final PrintWriter out;
    private final Map<Tree, List<Element>> capturesOfLambda = new HashMap<>();

    Bodies(Compilation compilation, Declarations declarations, Symbols symbols, PrintWriter out) {
        this.compilation = compilation;
        this.declarations = declarations;
        this.symbols = symbols;
        this.out = out;
    }

    void writeAll() {
        declarations.classes.forEach((type, declared) -> {
            compilation.enter(declared.unit());
            ClassTree tree = declared.tree();
            symbols.types.entries.get(symbols.types.of(type)).json().put("at", compilation.start(tree));
            for (Tree member : tree.getMembers()) {
                if (member instanceof MethodTree method && compilation.element(method) instanceof
                                                               ExecutableElement element) {
                    writeMethod(type, tree, method, element);
                } else if (compilation.element(member) instanceof VariableElement field &&
                           !compilation.isInert(field.asType())) {
                    symbols.field(field);
                }
            }
            if (type.getNestingKind() == NestingKind.ANONYMOUS && lacksConstructor(tree)) {
                writeConstructor(type, tree);
            }
            writeStaticInitialiser(type, tree);
            for (RecordComponentElement component : type.getRecordComponents()) {
                writeAccessor(type, tree, component.getAccessor());
            }
        });
    }

    private void writeMethod(TypeElement owner, ClassTree ownerTree, MethodTree tree, ExecutableElement method) {
        int number = symbols.method(method);
        List<Number> at = compilation.start(tree.getReturnType() != null ? tree.getReturnType() : tree);
        symbols.recordOf(number)
            .put("at", at)
            .put("throws", tree.getThrows().stream().filter(this::isCheckedClass).map(symbols.types::written).toList())
            .flag("annotatedOverride",
                  tree.getModifiers().getAnnotations().stream().anyMatch(
                      annotation -> Compilation.lastName(annotation.getAnnotationType()).equals("Override")));
        if (tree.getBody() == null) {
            return;
        }
        Statements code = begin(owner, tree.getParameters(), false);
        code.resultType = symbols.types.declared(method);
        if (method.getModifiers().contains(Modifier.SYNCHRONIZED)) {
            code.graph.add("synchronized").put("at", at);
        }
        List<? extends StatementTree> statements = tree.getBody().getStatements();
        boolean initialises = method.getKind() == ElementKind.CONSTRUCTOR &&
                              statements.stream().noneMatch(statement -> calls(statement, "this"));
        if (initialises && statements.stream().noneMatch(statement -> calls(statement, "super"))) {
            initialise(code, ownerTree, false);
        }
        for (StatementTree statement : statements) {
            code.run(statement);
            if (calls(statement, "super")) {
                initialise(code, ownerTree, false);
            }
        }
        if (initialises && owner.getKind() == ElementKind.RECORD) {
            for (VariableElement parameter : method.getParameters()) {
                VariableElement field = fieldNamed(owner, parameter);
                // Unless the constructor is written out in full, it ends by storing its parameters.
                if (!declarations.isReassigned(field)) {
                    symbols.addOrigin(field, parameter);
                    code.expressions.store(field, code.variables.read(parameter), ownerTree);
                }
            }
        }
        finish(number, code, tree.getBody());
    }

    private boolean isCheckedClass(Tree exception) {
        var type = compilation.type(exception);
        return Compilation.isMissing(type) || (type.getKind() != TypeKind.TYPEVAR && compilation.isChecked(type));
    }

    private static boolean calls(StatementTree statement, String name) {
        return statement instanceof ExpressionStatementTree expression &&
            expression.getExpression() instanceof MethodInvocationTree call &&
            Compilation.lastName(call.getMethodSelect()).equals(name);
    }

    private void initialise(Statements code, ClassTree tree, boolean statics) {
        for (Tree member : tree.getMembers()) {
            if (member instanceof BlockTree block && block.isStatic() == statics) {
                code.run(block);
            } else if (member instanceof VariableTree field && field.getInitializer() != null &&
                       compilation.element(field) instanceof VariableElement element &&
                       Compilation.isStatic(element) == statics) {
                int value = code.expressions.value(field.getInitializer(), symbols.types.declared(element));
                code.expressions.store(element, value, field);
            }
        }
    }

    /** javac gives an anonymous class no constructor if it cannot resolve that of the superclass. */
    static boolean lacksConstructor(ClassTree tree) {
        return tree.getMembers().stream().noneMatch(
            member -> member instanceof MethodTree method && method.getName().contentEquals("<init>"));
    }

    private void writeConstructor(TypeElement type, ClassTree tree) {
        Statements code = begin(type, List.of(), false);
        initialise(code, tree, false);
        int number = symbols.synthetic(tree.getModifiers());
        symbols.recordOf(number)
            .put("name", "<init>")
            .put("owner", symbols.types.of(type))
            .put("at", compilation.start(tree));
        finish(number, code, tree);
    }

    private void writeStaticInitialiser(TypeElement type, ClassTree tree) {
        Statements code = begin(type, List.of(), false);
        initialise(code, tree, true);
        if (code.graph.size() > 1) {
            int number = symbols.synthetic(tree);
            symbols.recordOf(number)
                .put("name", "<clinit>")
                .put("owner", symbols.types.of(type))
                .put("at", compilation.start(tree))
                .flag("static", true);
            finish(number, code, tree);
        }
    }

    private void writeAccessor(TypeElement record, ClassTree tree, ExecutableElement accessor) {
        if (accessor != null && declarations.writtenType(accessor) == null) {
            Statements code = begin(record, List.of(), false);
            code.leave(code.expressions.field(fieldNamed(record, accessor), 0, tree), tree);
            symbols.recordOf(symbols.method(accessor)).put("at", compilation.start(tree));
            finish(symbols.method(accessor), code, tree);
        }
    }

    private static VariableElement fieldNamed(TypeElement record, Element namesake) {
        return ElementFilter.fieldsIn(record.getEnclosedElements())
            .stream()
            .filter(field -> field.getSimpleName().equals(namesake.getSimpleName()))
            .findFirst()
            .orElse((VariableElement)(namesake instanceof VariableElement ? namesake : null));
    }

    /** Writes a lambda or a method reference the first time that it is met, and returns what it captures. */
    List<Element> writeLambda(ExpressionTree tree, TypeElement owner, int type, boolean isDetached) {
        if (!capturesOfLambda.containsKey(tree)) {
            int number = symbols.synthetic(tree);
            symbols.recordOf(number)
                .put("name", "<lambda>")
                .put("owner", symbols.types.of(owner))
                .put("at", compilation.start(tree))
                .put("implements", type)
                .flag("detached", isDetached);
            Statements code = tree instanceof LambdaExpressionTree lambda
                                  ? lambdaBody(lambda, owner)
                                  : referenceBody((MemberReferenceTree)tree, owner);
            finish(number, code, tree);
            capturesOfLambda.put(tree, code.variables.captures);
        }
        return capturesOfLambda.get(tree);
    }

    private Statements lambdaBody(LambdaExpressionTree tree, TypeElement owner) {
        Statements code = begin(owner, tree.getParameters(), true);
        if (tree.getBody() instanceof ExpressionTree expression) {
            code.leave(code.expressions.value(expression), expression);
        } else {
            code.run((StatementTree)tree.getBody());
        }
        return code;
    }

    private Statements referenceBody(MemberReferenceTree tree, TypeElement owner) {
        int parameters = Calls.arityOf(compilation, tree);
        Statements code = new Statements(this, new Graph(parameters), owner, true);
        code.leave(code.expressions.calls.forward(tree, parameters), tree);
        return code;
    }

    private Statements begin(TypeElement owner, List<? extends VariableTree> parameters, boolean inLambda) {
        Statements code = new Statements(this, new Graph(parameters.size()), owner, inLambda);
        for (int i = 0; i < parameters.size(); ++i) {
            code.variables.assign(compilation.element(parameters.get(i)), i + 1);
        }
        return code;
    }

    private void finish(int method, Statements code, Tree body) {
        code.graph.add("result").put("from", Graph.INERT);
        code.graph.end("exit").put("at", compilation.end(body));
        out.append(Integer.toString(method)).append(' ').append(code.graph.describe().toString()).append('\n');
    }
}
