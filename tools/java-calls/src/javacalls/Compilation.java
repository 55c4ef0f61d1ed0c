package javacalls;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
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
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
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

    /** The methods of this name that the class itself declares. */
    List<ExecutableElement> methods(TypeElement type, String name) {
        return methods
            .computeIfAbsent(type,
                             key
                             -> ElementFilter.methodsIn(key.getEnclosedElements())
                                    .stream()
                                    .collect(Collectors.groupingBy(Compilation::name)))
            .getOrDefault(name, List.of());
    }

    /** The class of a type, of its bound or of its array's elements. Null if it is missing or there is none. */
    TypeElement classOf(TypeMirror type) {
        if (isMissing(type)) {
            return null;
        }
        return switch (type.getKind()) {
            case DECLARED -> (TypeElement)((DeclaredType)type).asElement();
            case ARRAY -> classOf(((ArrayType)type).getComponentType());
            case TYPEVAR, WILDCARD, INTERSECTION, UNION -> classOf(bound(type));
            default -> null;
        };
    }

    private TypeMirror bound(TypeMirror type) {
        return type.getKind() == TypeKind.UNION ? ((DeclaredType)type).asElement().asType() :
                types.erasure(type);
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

        /** A missing exception counts as checked. */
        boolean isChecked(TypeMirror exception) {
            TypeElement type = classOf(exception);
            return type == null || !(inherits(type, "java.lang.RuntimeException") || inherits(type, "java.lang.Error"));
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
