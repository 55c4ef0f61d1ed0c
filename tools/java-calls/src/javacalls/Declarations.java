package javacalls;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/** A first pass over all files, for what one must know of the whole program before describing any method. */
final class Declarations extends TreeScanner<Void, Void> {
    record Declared(ClassTree tree, CompilationUnitTree unit) {
    }
    /** An expression that is stored in a field. */
    record Write(VariableElement field, ExpressionTree value, CompilationUnitTree unit) {
    }

    final Map<TypeElement, Declared> classes = new LinkedHashMap<>();
    final List<Write> writes = new ArrayList<>();
    /** Whether a class of the source decides for itself where an executor's tasks run. */
    boolean hasOwnExecutor;
    private final Map<Element, Tree> writtenTypes = new HashMap<>();
    private final Set<Element> reassigned = new HashSet<>();
    private final Map<TypeElement, List<Element>> captures = new HashMap<>();
    private final Map<Element, Integer> depthOfLocal = new HashMap<>();
    private final List<TypeElement> enclosing = new ArrayList<>();
    private final Compilation compilation;
    private CompilationUnitTree unit;

    Declarations(Compilation compilation) {
        this.compilation = compilation;
    }

    /** The type of a variable or of a method's result, as the source spells it. Null if there is no such source. */
    Tree writtenType(Element element) {
        return writtenTypes.get(element);
    }

    boolean isReassigned(Element variable) {
        return reassigned.contains(variable);
    }

    /** What an object of the class remembers: the classes around it, innermost first, then the locals that it uses. */
    List<Element> captures(TypeElement type) {
        return captures.getOrDefault(type, List.of());
    }

    @Override
    public Void visitCompilationUnit(CompilationUnitTree tree, Void unused) {
        unit = tree;
        compilation.enter(tree);
        return scan(tree.getTypeDecls(), null);
    }

    @Override
    public Void visitClass(ClassTree tree, Void unused) {
        if (!(compilation.element(tree) instanceof TypeElement type) || Compilation.isMissing(type.asType()) ||
            classes.putIfAbsent(type, new Declared(tree, unit)) != null) {
            return null;
        }
        hasOwnExecutor |= !compilation.methods(type, "execute").isEmpty() &&
                          compilation.inherits(type, "java.util.concurrent.Executor");
        List<Element> outer = new ArrayList<>();
        if (!Compilation.isStatic(type)) {
            enclosing.forEach(around -> outer.add(0, around));
        }
        captures.put(type, outer);
        enclosing.add(type);
        super.visitClass(tree, null);
        enclosing.remove(enclosing.size() - 1);
        return null;
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
        writtenTypes.put(compilation.element(tree), tree.getReturnType());
        return super.visitMethod(tree, null);
    }

    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
        if (compilation.element(tree) instanceof VariableElement variable) {
            writtenTypes.put(variable, tree.getType());
            if (!variable.getKind().isField()) {
                depthOfLocal.put(variable, enclosing.size());
            } else if (tree.getInitializer() != null) {
                writes.add(new Write(variable, tree.getInitializer(), unit));
            }
        }
        return super.visitVariable(tree, null);
    }

    @Override
    public Void visitAssignment(AssignmentTree tree, Void unused) {
        if (compilation.element(Compilation.bare(tree.getVariable())) instanceof VariableElement variable) {
            reassigned.add(variable);
            if (variable.getKind().isField()) {
                // A parameter that goes into another object's field says nothing about the object under construction.
                boolean isForeign =
                    tree.getVariable() instanceof MemberSelectTree select &&
                    !Compilation.lastName(select.getExpression()).equals("this") &&
                    depthOfLocal.containsKey(compilation.element(Compilation.bare(tree.getExpression())));
                writes.add(new Write(variable, isForeign ? tree : tree.getExpression(), unit));
            }
        }
        return super.visitAssignment(tree, null);
    }

    @Override
    public Void visitIdentifier(IdentifierTree tree, Void unused) {
        Element element = compilation.element(tree);
        for (int depth = depthOfLocal.getOrDefault(element, enclosing.size()); depth < enclosing.size(); ++depth) {
            List<Element> captured = captures.get(enclosing.get(depth));
            if (!captured.contains(element)) {
                captured.add(element);
            }
        }
        return null;
    }
}
