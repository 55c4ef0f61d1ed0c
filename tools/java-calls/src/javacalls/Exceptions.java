package javacalls;

import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.UnionTypeTree;
import com.sun.source.tree.VariableTree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/**
 * Adds `throw` and `try` to a graph. A `catch` operation takes the exceptions of its types, or all if it has none, and
 * passes the others to its own handler. A `finally` block is copied to each way out.
 */
final class Exceptions {
    /** `callee` is null if javac could not resolve it. `thrown` may gain exceptions beyond those it declares. */
    private record Call(ExecutableElement callee, List<Integer> thrown) {
    }

    private final Statements code;
    private final Graph graph;
    private final Compilation compilation;
    private final TypeTable types;
    private final List<Call> calls = new ArrayList<>();
    private final List<TypeMirror> raised = new ArrayList<>();
    private final Map<Element, Integer> depthOfCaught = new HashMap<>();

    Exceptions(Statements code) {
        this.code = code;
        graph = code.graph;
        compilation = code.context.compilation;
        types = code.context.symbols.types;
    }

    void noteCall(ExecutableElement callee, List<Integer> thrown) {
        calls.add(new Call(callee, thrown));
        if (callee != null) {
            callee.getThrownTypes().stream().filter(compilation::isChecked).forEach(raised::add);
        }
    }

    void raise(ThrowTree tree) {
        ExpressionTree exception = Compilation.bare(tree.getExpression());
        code.expressions.value(exception);
        raised.add(compilation.type(exception));
        Element variable = compilation.element(exception);
        Json op;
        if (depthOfCaught.containsKey(variable)) {
            op = graph.end("rethrow").put("index", depthOfCaught.get(variable));
        } else if (exception instanceof NewClassTree creation) {
            op = graph.end("throw").put("type", code.context.symbols.created(creation)).flag("exact", true);
        } else {
            op = graph.end("throw").put("type", types.of(compilation.type(tree.getExpression())));
        }
        op.put("at", compilation.start(tree));
    }

    void attempt(TryTree tree) {
        if (tree.getFinallyBlock() == null) {
            tryAndCatch(tree);
        } else {
            Runnable cleanup = () -> code.run(tree.getFinallyBlock());
            withCleanup(() -> tryAndCatch(tree), cleanup, cleanup);
        }
    }

    private void withCleanup(Runnable body, Runnable cleanup, Runnable cleanupAfterThrow) {
        Graph.Op outer = graph.handler;
        Graph.Op after = graph.label();
        Graph.Op thrown = graph.create("catch");
        code.jumps.open(Jumps.Kind.CLEANUP).cleanup = cleanup;
        graph.handler = thrown;
        body.run();
        graph.handler = outer;
        code.jumps.close();
        if (graph.isReachable()) {
            cleanup.run();
        }
        graph.jump(after);
        graph.resume(thrown);
        ++graph.depth;
        cleanupAfterThrow.run();
        graph.end("rethrow").put("index", graph.depth - 1);
        --graph.depth;
        graph.place(after);
    }

    private void tryAndCatch(TryTree tree) {
        Graph.Op outer = graph.handler;
        Graph.Op after = graph.label();
        List<? extends CatchTree> catches = tree.getCatches();
        Graph.Op[] clauses = new Graph.Op[catches.size()];
        for (int i = clauses.length - 1; i >= 0; --i) {
            clauses[i] = graph.create("catch");
            clauses[i].put("types", caughtBy(catches.get(i)).stream().map(types::written).toList());
            graph.handler = clauses[i];
        }
        int firstCall = calls.size();
        int firstRaised = raised.size();
        withResources(tree, 0);
        for (CatchTree clause : catches) {
            caughtBy(clause).forEach(type
                                     -> inferThrowers(type, calls.subList(firstCall, calls.size()),
                                                      raised.subList(firstRaised, raised.size())));
        }
        graph.handler = outer;
        for (int i = 0; i < clauses.length; ++i) {
            graph.jump(after);
            graph.resume(clauses[i]);
            Element variable = compilation.element(catches.get(i).getParameter());
            if (variable != null && !code.context.declarations.isReassigned(variable)) {
                depthOfCaught.put(variable, graph.depth);
            }
            ++graph.depth;
            code.variables.assign(variable, code.variables.unknown(TypeTable.UNKNOWN));
            code.run(catches.get(i).getBlock());
            --graph.depth;
        }
        graph.place(after);
    }

    private static List<? extends Tree> caughtBy(CatchTree clause) {
        Tree type = clause.getParameter().getType();
        return type instanceof UnionTypeTree union ? union.getTypeAlternatives() : List.of(type);
    }

    /**
     * A catch clause is evidence of what the code outside the project throws. If its block calls nothing else, all
     * those calls may throw. So may the unresolved calls, where nothing else explains a checked exception.
     */
    private void inferThrowers(Tree caught, List<Call> inside, List<TypeMirror> explained) {
        TypeMirror type = compilation.type(caught);
        TypeElement exception = compilation.classOf(type);
        boolean isSpecific =
            exception == null || !List.of("Exception", "Throwable").contains(Compilation.name(exception));
        boolean isExplained =
            explained.stream()
                .map(compilation::classOf)
                .anyMatch(
                    other -> other != null && exception != null && compilation.ancestors(other).contains(exception));
        boolean isChecked = isSpecific && compilation.isChecked(type);
        boolean callsOnlyOutside =
            inside.stream().noneMatch(call
                                      -> call.callee() != null && code.context.declarations.classes.containsKey(
                                                                      call.callee().getEnclosingElement()));
        for (Call call : inside) {
            boolean isUnresolved = call.callee() == null;
            boolean isConstructor = !isUnresolved && Compilation.name(call.callee()).equals("<init>");
            if (isChecked ? isUnresolved && (callsOnlyOutside || !isExplained)
                          : callsOnlyOutside && !isExplained && !isConstructor) {
                call.thrown().add(types.written(caught));
            }
        }
    }

    private void withResources(TryTree tree, int first) {
        if (first == tree.getResources().size()) {
            code.run(tree.getBlock());
            return;
        }
        Tree resource = tree.getResources().get(first);
        int value = resource instanceof VariableTree variable ? code.declare(variable)
                                                              : code.expressions.value((ExpressionTree)resource);
        TypeElement type = compilation.classOf(compilation.type(resource));
        Runnable close = () -> code.expressions.calls.implicit(value, type, "close", resource);
        withCleanup(() -> withResources(tree, first + 1), close, () -> suppressing(close));
    }

    private void suppressing(Runnable action) {
        Graph.Op outer = graph.handler;
        Graph.Op after = graph.label();
        Graph.Op suppressed = graph.create("catch");
        graph.handler = suppressed;
        action.run();
        graph.handler = outer;
        graph.jump(after);
        graph.resume(suppressed);
        graph.place(after);
    }
}
