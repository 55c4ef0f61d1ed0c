package javacalls;

import com.sun.source.tree.AssertTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.BreakTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.tree.YieldTree;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Name;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;

/** Adds statements to one method's graph. */
final class Statements {
    final Bodies context;
    final Graph graph;
    final Variables variables;
    final Jumps jumps;
    final Exceptions exceptions;
    final Expressions expressions;
    /** What a method is declared to return. */
    int resultType = TypeTable.UNKNOWN;
    private final Compilation compilation;

    Statements(Bodies context, Graph graph, TypeElement owner, boolean inLambda) {
        this.context = context;
        this.graph = graph;
        compilation = context.compilation;
        variables = new Variables(context, graph, owner, inLambda);
        jumps = new Jumps(graph);
        exceptions = new Exceptions(this);
        expressions = new Expressions(this);
    }

    void run(StatementTree tree) {
        run(tree, 0);
    }

    private void run(StatementTree tree, int labels) {
        if (tree instanceof ExpressionStatementTree statement) {
            expressions.value(statement.getExpression());
        } else if (tree instanceof BlockTree block) {
            block.getStatements().forEach(this::run);
        } else if (tree instanceof VariableTree variable) {
            declare(variable);
        } else if (tree instanceof IfTree choice) {
            expressions.branch(choice.getCondition(),
                               () -> run(choice.getThenStatement()), () -> run(choice.getElseStatement()));
        } else if (tree instanceof ReturnTree exit) {
            leave(exit.getExpression() == null ? Graph.INERT : expressions.value(exit.getExpression(), resultType),
                  exit);
        } else if (tree instanceof ThrowTree raise) {
            exceptions.raise(raise);
        } else if (tree instanceof TryTree attempt) {
            exceptions.attempt(attempt);
        } else if (tree instanceof WhileLoopTree loop) {
            loop(loop.getCondition(), loop.getStatement(), List.of(), false, labels);
        } else if (tree instanceof DoWhileLoopTree loop) {
            loop(loop.getCondition(), loop.getStatement(), List.of(), true, labels);
        } else if (tree instanceof ForLoopTree loop) {
            loop.getInitializer().forEach(this::run);
            loop(loop.getCondition(), loop.getStatement(), loop.getUpdate(), false, labels);
        } else if (tree instanceof EnhancedForLoopTree loop) {
            forEach(loop, labels);
        } else if (tree instanceof SwitchTree choice) {
            choose(choice.getExpression(), choice.getCases(), Jumps.Kind.SWITCH);
        } else if (tree instanceof LabeledStatementTree labelled) {
            jumps.open(Jumps.Kind.LABEL).label = labelled.getLabel().toString();
            run(labelled.getStatement(), labels + 1);
            jumps.close();
        } else if (tree instanceof BreakTree jump) {
            jump(target(jump.getLabel(), Jumps.Kind.SWITCH), scope -> scope.after);
        } else if (tree instanceof ContinueTree jump) {
            jump(target(jump.getLabel(), Jumps.Kind.LOOP), scope -> scope.again);
        } else if (tree instanceof YieldTree jump) {
            yieldValue(jump.getValue());
        } else if (tree instanceof SynchronizedTree block) {
            expressions.value(block.getExpression());
            graph.add("synchronized").put("at", compilation.start(block));
            run(block.getBlock());
        } else if (tree instanceof AssertTree assertion) {
            Graph.Op after = graph.label();
            graph.fork(after);
            expressions.branch(assertion.getCondition(), () -> {}, () -> expressions.value(assertion.getDetail()));
            graph.place(after);
        }
    }

    /** Returns the register that holds the variable's first value. */
    int declare(VariableTree tree) {
        Element variable = compilation.element(tree);
        if (tree.getInitializer() == null) {
            variables.declare(variable);
            return Graph.NULL;
        }
        return variables.assign(
            variable, expressions.value(tree.getInitializer(), context.symbols.types.written(tree.getType())));
    }

    void leave(int result, Tree tree) {
        graph.add("result").put("from", result);
        jumps.unwindTo(null);
        graph.end("exit").put("at", compilation.start(tree));
    }

    private static Predicate<Jumps.Scope> target(Name label, Jumps.Kind besidesLoops) {
        return scope
            -> label != null ? label.toString().equals(scope.label)
                             : scope.kind == Jumps.Kind.LOOP || scope.kind == besidesLoops;
    }

    /** A jump without a target is an error in the source, and is taken to do nothing. */
    private void jump(Predicate<Jumps.Scope> isTarget, Function<Jumps.Scope, Graph.Op> destination) {
        Jumps.Scope target = jumps.find(isTarget);
        if (target != null && destination.apply(target) != null) {
            jumps.unwindTo(target);
            graph.jump(destination.apply(target));
        }
    }

    private void yieldValue(ExpressionTree tree) {
        int value = expressions.value(tree);
        Jumps.Scope target = jumps.find(scope -> scope.kind == Jumps.Kind.SWITCH_EXPRESSION);
        if (target != null) {
            variables.copy(value, target.result);
            jump(scope -> scope == target, scope -> scope.after);
        }
    }

    private void loop(ExpressionTree condition, StatementTree body, List<? extends StatementTree> updates,
                      boolean bodyFirst, int labels) {
        Graph.Op test = graph.label();
        Graph.Op start = graph.label();
        Jumps.Scope loop = jumps.openLoop(graph.label(), labels);
        if (!bodyFirst) {
            graph.place(test);
            repeatIf(condition, start, loop.after);
        }
        graph.place(start);
        run(body);
        graph.place(loop.again);
        updates.forEach(this::run);
        if (bodyFirst) {
            repeatIf(condition, start, loop.after);
        } else {
            graph.jump(test);
        }
        jumps.close();
    }

    private void repeatIf(ExpressionTree condition, Graph.Op start, Graph.Op after) {
        if (condition == null || Boolean.TRUE.equals(compilation.constant(condition))) {
            graph.add("forever");
            graph.jump(start);
        } else {
            expressions.test(condition, start, after);
        }
    }

    private void forEach(EnhancedForLoopTree tree, int labels) {
        ExpressionTree source = tree.getExpression();
        int collection = expressions.value(source);
        var type = compilation.type(source);
        boolean iterates = type == null || type.getKind() != TypeKind.ARRAY;
        TypeElement iteratorType = compilation.elements.getTypeElement("java.util.Iterator");
        int iterator =
            iterates ? expressions.calls.implicit(collection, compilation.classOf(type), "iterator", source) : 0;
        Jumps.Scope loop = jumps.openLoop(graph.label(), labels);
        graph.place(loop.again);
        if (iterates) {
            expressions.calls.implicit(iterator, iteratorType, "hasNext", source);
        }
        graph.fork(loop.after);
        if (iterates) {
            expressions.calls.implicit(iterator, iteratorType, "next", source);
        }
        variables.assign(compilation.element(tree.getVariable()), variables.unknown(TypeTable.UNKNOWN));
        run(tree.getStatement());
        graph.jump(loop.again);
        jumps.close();
    }

    /** A switch statement or expression. Returns the register that holds an expression's value. */
    int choose(ExpressionTree selector, List<? extends CaseTree> cases, Jumps.Kind kind) {
        expressions.value(selector);
        Jumps.Scope scope = jumps.open(kind);
        scope.result = graph.register();
        List<Graph.Op> starts = cases.stream().map(unused -> graph.label()).toList();
        for (int i = 0; i < cases.size(); ++i) {
            // A guard runs only if its pattern matches.
            Graph.Op next = graph.label();
            graph.fork(next);
            expressions.evaluateLabels(cases.get(i));
            graph.fork(starts.get(i));
            graph.place(next);
        }
        if (kind == Jumps.Kind.SWITCH && !isExhaustive(selector, cases)) {
            graph.fork(scope.after);
        }
        graph.stop();
        for (int i = 0; i < cases.size(); ++i) {
            graph.place(starts.get(i));
            CaseTree branch = cases.get(i);
            if (branch.getBody() == null) {
                branch.getStatements().forEach(this::run);
                continue;
            }
            if (branch.getBody() instanceof ExpressionTree value) {
                variables.copy(expressions.value(value), scope.result);
            } else {
                run((StatementTree)branch.getBody());
            }
            graph.jump(scope.after);
        }
        jumps.close();
        return scope.result;
    }

    /**
     * A case without constants is the default or a pattern. A switch must cover everything if it has a pattern or
     * `null`, or is on an interface.
     */
    private boolean isExhaustive(ExpressionTree selector, List<? extends CaseTree> cases) {
        TypeElement type = compilation.classOf(compilation.type(selector));
        if (cases.stream()
                .map(CaseTree::getExpressions)
                .anyMatch(labels -> labels.isEmpty() || labels.get(0).getKind() == Tree.Kind.NULL_LITERAL) ||
            (type != null && type.getKind().isInterface())) {
            return true;
        }
        return type != null && type.getKind() == ElementKind.ENUM &&
            cases.stream().mapToLong(branch -> branch.getExpressions().size()).sum() ==
                type.getEnclosedElements()
                    .stream()
                    .filter(member -> member.getKind() == ElementKind.ENUM_CONSTANT)
                    .count();
    }
}
