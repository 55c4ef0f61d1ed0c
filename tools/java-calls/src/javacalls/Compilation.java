package javacalls;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** What javac knows about the analysed trees. */
final class Compilation {
    private static final Set<String> INERT =
        Set.of("String", "Integer", "Long", "Short", "Byte", "Character", "Boolean", "Double", "Float");

    final Elements elements;
    final Types types;
    private final Trees trees;
    private final Map<TypeElement, Set<TypeElement>> ancestors = new HashMap<>();
    private final Map<TypeElement, Map<String, List<ExecutableElement>>> methods = new HashMap<>();
    private final Set<Element> inert = new LinkedHashSet<>();
    private TreePath unit;
    private int file;

    Compilation(JavacTask task) {
        elements = task.getElements();
        types = task.getTypes();
        trees = Trees.instance(task);
        INERT.forEach(name -> inert.add(elements.getTypeElement("java.lang." + name)));
    }

    /** Sets the file that the trees in later calls belong to. */
    void enter(CompilationUnitTree tree) {
        unit = new TreePath(tree);
        file = Request.Source.numberOf(tree.getSourceFile().toUri());
    }

    Element element(Tree tree) {
        return trees.getElement(new TreePath(unit, tree));
    }

    /** The method or the constructor that a tree names. Null if javac could not resolve it. */
    ExecutableElement method(Tree callee) {
        return element(callee) instanceof ExecutableElement method &&
                method.getEnclosingElement() instanceof TypeElement owner &&
                owner.asType().getKind() == TypeKind.DECLARED
            ? method
            : null;
    }

    TypeMirror type(Tree tree) {
        return trees.getTypeMirror(new TreePath(unit, tree));
    }

    /** File, line and column. For `a.b`, those of `b`. */
    List<Number> start(Tree tree) {
        long end = endOffset(tree);
        return place(tree instanceof MemberSelectTree select && end > 0
                         ? end - select.getIdentifier().length()
                         : trees.getSourcePositions().getStartPosition(unit.getCompilationUnit(), tree));
    }

    List<Number> end(Tree tree) {
        return endOffset(tree) > 0 ? place(endOffset(tree) - 1) : start(tree);
    }

    private long endOffset(Tree tree) {
        return trees.getSourcePositions().getEndPosition(unit.getCompilationUnit(), tree);
    }

    private List<Number> place(long offset) {
        var lines = unit.getCompilationUnit().getLineMap();
        long line = lines.getLineNumber(Math.max(offset, 0));
        return List.of(file, line, Math.max(offset, 0) - lines.getStartPosition(line) + 1);
    }

    /** The class, then all that it extends or implements, as far as they are not missing. */
    Set<TypeElement> ancestors(TypeElement type) {
        Set<TypeElement> found = ancestors.get(type);
        if (found == null) {
            found = new LinkedHashSet<>(List.of(type));
            ancestors.put(type, found);
            for (TypeMirror parent : types.directSupertypes(type.asType())) {
                if (parent.getKind() == TypeKind.DECLARED) {
                    found.addAll(ancestors(classOf(parent)));
                }
            }
        }
        return found;
    }

    boolean inherits(TypeElement type, String qualifiedName) {
        return ancestors(type).stream().anyMatch(ancestor -> ancestor.getQualifiedName().contentEquals(qualifiedName));
    }

    /** Also an overload that javac drops as a duplicate of one whose parameter is missing. */
    Set<Element> members(TypeElement type) {
        Set<Element> members = new LinkedHashSet<>(type.getEnclosedElements());
        ClassTree tree = trees.getTree(type);
        for (Tree member : tree == null ? List.<Tree>of() : tree.getMembers()) {
            if (member.getKind() == Tree.Kind.METHOD && element(member) != null) {
                members.add(element(member));
            }
        }
        return members;
    }

    /** The methods of this name that the class itself declares. */
    List<ExecutableElement> methods(TypeElement type, String name) {
        return methods
            .computeIfAbsent(
                type,
                key -> ElementFilter.methodsIn(members(key)).stream().collect(Collectors.groupingBy(Compilation::name)))
            .getOrDefault(name, List.of());
    }

    /** The class of a type, of its bound or of its array's elements. Null if it is missing or there is none. */
    TypeElement classOf(TypeMirror type) {
        if (isMissing(type)) {
            return null;
        }
        switch (type.getKind()) {
            case DECLARED:
                return (TypeElement)((DeclaredType)type).asElement();
            case ARRAY:
                return classOf(((ArrayType)type).getComponentType());
            case TYPEVAR, WILDCARD, INTERSECTION, UNION:
                return classOf(bound(type));
            default:
                return null;
        }
    }

    private TypeMirror bound(TypeMirror type) {
        if (type.getKind() == TypeKind.UNION) {
            return ((DeclaredType)type).asElement().asType();
        }
        // As in `(Serializable & Runnable)`, the first bound may be a mere marker.
        if (type.getKind() == TypeKind.INTERSECTION) {
            for (TypeMirror bound : ((IntersectionType)type).getBounds()) {
                if (!isMissing(bound) && !classOf(bound).getEnclosedElements().isEmpty()) {
                    return bound;
                }
            }
        }
        return types.erasure(type);
    }

    /** Whether no code of the project can stand behind a value of this type. */
    boolean isInert(TypeMirror type) {
        if (isMissing(type)) {
            return false;
        }
        if (type instanceof ArrayType array && type.getKind() == TypeKind.ARRAY) {
            return isInert(array.getComponentType());
        }
        return type.getKind().isPrimitive() || type.getKind() == TypeKind.VOID || inert.contains(classOf(type));
    }

    /** Whether an expression before a dot names a class or a package. A missing one is told by its capital. */
    boolean isTypeName(ExpressionTree tree) {
        String name = lastName(TypeTable.head(tree));
        Element element = element(tree);
        if (name.isEmpty() || element instanceof VariableElement) {
            return TypeTable.head(tree) != tree;
        }
        if (element == null || element instanceof PackageElement || isMissing(element.asType())) {
            return Character.isUpperCase(name.charAt(0)) && !name.equals(name.toUpperCase(Locale.ROOT));
        }
        return true;
    }

    /** The value of a literal, of a constant's name or of a comparison of constant ints, and otherwise null. */
    Object constant(ExpressionTree expression) {
        ExpressionTree tree = bare(expression);
        if (tree instanceof LiteralTree literal) {
            return literal.getValue();
        }
        if (tree instanceof BinaryTree pair && operandValue(pair.getLeftOperand()) instanceof Integer left &&
            operandValue(pair.getRightOperand()) instanceof Integer right) {
            return compare(tree.getKind(), left, right);
        }
        boolean isName = tree instanceof IdentifierTree ||
                         (tree instanceof MemberSelectTree select && isTypeName(select.getExpression()));
        return isName && element(tree) instanceof VariableElement variable ? variable.getConstantValue() : null;
    }

    /** Only a plain literal or name counts, since a cast may change a number. */
    private Object operandValue(ExpressionTree operand) {
        return operand == bare(operand) && !(operand instanceof BinaryTree) ? constant(operand) : null;
    }

    private static Boolean compare(Tree.Kind operator, int left, int right) {
        switch (operator) {
            case EQUAL_TO:
                return left == right;
            case NOT_EQUAL_TO:
                return left != right;
            case LESS_THAN:
                return left < right;
            case LESS_THAN_EQUAL:
                return left <= right;
            case GREATER_THAN:
                return left > right;
            case GREATER_THAN_EQUAL:
                return left >= right;
            default:
                return null;
        }
    }

    /** A missing exception counts as checked. */
    boolean isChecked(TypeMirror exception) {
        TypeElement type = classOf(exception);
        return type == null || !(inherits(type, "java.lang.RuntimeException") || inherits(type, "java.lang.Error"));
    }

    /** Whether a missing class is in the type, its elements, its arguments or its bounds. */
    static boolean mentionsMissing(TypeMirror type) {
        if (isMissing(type)) {
            return true;
        }
        switch (type.getKind()) {
            case ARRAY:
                return mentionsMissing(((ArrayType)type).getComponentType());
            case DECLARED:
                return ((DeclaredType)type).getTypeArguments().stream().anyMatch(Compilation::mentionsMissing);
            case WILDCARD:
                return Stream.of(((WildcardType)type).getExtendsBound(), ((WildcardType)type).getSuperBound())
                    .anyMatch(bound -> bound != null && mentionsMissing(bound));
            case TYPEVAR:
                // The bound's own arguments may name the variable again.
                TypeMirror bound = ((TypeVariable)type).getUpperBound();
                return isMissing(bound) || (bound instanceof IntersectionType all &&
                                            all.getBounds().stream().anyMatch(Compilation::isMissing));
            default:
                return false;
        }
    }

    /** Whether javac cannot know all the types to which a value of this one may be assigned. */
    boolean isPartlyKnown(TypeMirror type) {
        TypeElement element = classOf(type);
        return mentionsMissing(type) ||
            (element != null && ancestors(element).stream().anyMatch(this::hasMissingParent));
    }

    private boolean hasMissingParent(TypeElement type) {
        return type.getSuperclass().getKind() == TypeKind.ERROR ||
            type.getInterfaces().stream().anyMatch(Compilation::isMissing) ||
            (trees.getTree(type) != null &&
             trees.getTree(type).getImplementsClause().size() > type.getInterfaces().size());
    }

    static boolean isMissing(TypeMirror type) {
        return type == null || type.getKind() == TypeKind.ERROR || type.getKind() == TypeKind.OTHER ||
            type.getKind() == TypeKind.NONE;
    }

    static boolean isStatic(Element element) {
        return element.getModifiers().contains(Modifier.STATIC);
    }

    static String name(Element element) {
        return element.getSimpleName().toString();
    }

    /** The `b` of `b` or `a.b`, and otherwise empty. */
    static String lastName(Tree tree) {
        if (tree instanceof MemberSelectTree select) {
            return select.getIdentifier().toString();
        }
        return tree instanceof IdentifierTree identifier ? identifier.getName().toString() : "";
    }

    /** An expression without the parentheses and casts around it. */
    static ExpressionTree bare(ExpressionTree tree) {
        if (tree instanceof ParenthesizedTree parenthesized) {
            return bare(parenthesized.getExpression());
        }
        return tree instanceof TypeCastTree cast ? bare(cast.getExpression()) : tree;
    }
}
